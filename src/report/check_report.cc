#include "report/check_report.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "report/agreement.h"
#include "report/text.h"

namespace misfold {
namespace {

std::string ErrorFigure(double error) { return absl::StrFormat("%.2g", error); }

std::string OutputErrorLines(const CheckResult& result) {
  std::string text;
  for (int k = 0; k < std::ssize(result.errors); ++k)
    absl::StrAppend(&text, "    ", OutputName(result.finding.graph, k),
                    "  largest error ", ErrorFigure(result.errors[k].absolute),
                    " absolute, ", ErrorFigure(result.errors[k].relative),
                    " relative\n");
  return text;
}

// A line for each verdict, with the sizes that gave it.
std::string SizeLines(const std::vector<SizeVerdict>& sizes) {
  std::map<std::string, std::vector<std::string>> by_verdict;
  for (const auto& [dims, kind, skipped] : sizes) {
    const std::string verdict =
        kind != Kind::kNone ? std::string(KindName(kind))
        : skipped.empty()
            ? "agrees"
            : absl::StrCat("not judged (", skipped.summary(), ")");
    by_verdict[verdict].push_back(DimsText(dims));
  }
  std::string text;
  for (auto& [verdict, all] : by_verdict) {
    constexpr size_t kMostListed = 6;
    if (all.size() > kMostListed + 1) {
      all[kMostListed] =
          absl::StrCat("and ", all.size() - kMostListed, " more");
      all.resize(kMostListed + 1);
    }
    absl::StrAppend(&text, "    ", verdict, " at ", absl::StrJoin(all, "; "),
                    "\n");
  }
  return text;
}

std::string LayerTable(const std::vector<LayerError>& layers) {
  if (layers.empty()) return "";
  std::vector<std::vector<std::string>> rows = {
      {"absolute", "relative", "op", "shape", "tensor", "partner"}};
  for (const LayerError& layer : layers) {
    const bool is_matched = !layer.partner.empty();
    rows.push_back({is_matched ? ErrorFigure(layer.error.absolute) : "-",
                    is_matched ? ErrorFigure(layer.error.relative) : "-",
                    layer.op, layer.shape.ToString(), layer.tensor,
                    is_matched ? layer.partner : "-"});
  }
  return "\n" + Table(rows);
}

}  // namespace

std::string CheckText(const CheckResult& result) {
  const Finding& finding = result.finding;
  return absl::StrCat(finding.verdict.kind == Kind::kNone
                          ? AgreementText(finding)
                          : FindingText(finding),
                      OutputErrorLines(result), SizeLines(result.sizes),
                      LayerTable(result.layers));
}

}  // namespace misfold
