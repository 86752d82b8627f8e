#include "report/check_report.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "report/text.h"

namespace misfold {
namespace {

std::string TallyText(const Tally& tally) {
  if (tally.compared + tally.undecided + tally.unspecified == 0)
    return "no rewrite to compare";
  std::string text = Plural(tally.compared, "element") + " compared";
  if (tally.undecided > 0)
    absl::StrAppend(&text, ", ", tally.undecided, " undecided");
  if (tally.unspecified > 0)
    absl::StrAppend(&text, ", ", tally.unspecified, " unspecified");
  return text;
}

// Empty for an output that was judged.
std::string WhyOutputWasNotJudged(const Tally& tally) {
  const std::string of_all = absl::StrCat(
      " of ",
      Plural(tally.compared + tally.undecided + tally.unspecified, "element"));
  if (tally.undecided > tally.compared)
    return absl::StrCat(
        "rounding allows so many values for ", tally.undecided, of_all,
        " that agreement says nothing.\n"
        "      Give other --inputs, use a wider float type, or make an earlier "
        "tensor the output.");
  if (tally.compared == 0 && tally.unspecified > 0)
    return absl::StrCat(
        "the specification gives no value for ", tally.unspecified, of_all,
        ".\n      Look for an integer division by zero, an index or conversion "
        "out of range, or a\n      reduction whose init is no identity, and "
        "change the graph or its --inputs.");
  return "";
}

// `none` or `skipped`, how much was compared, and for each output that was not
// judged the reason and what the user can do.
std::string AgreementText(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  const bool judged = verdict.skipped.empty();
  std::string text = absl::StrCat(
      judged ? "none" : "skipped", finding.target.empty() ? "" : "  ",
      finding.target, "  ",
      judged ? TallyText(verdict.tally) : verdict.skipped.text(), "\n");
  for (int k = 0; k < std::ssize(verdict.output_tallies); ++k) {
    const std::string why = WhyOutputWasNotJudged(verdict.output_tallies[k]);
    if (!why.empty())
      absl::StrAppend(&text, "    ", OutputName(finding.graph, k),
                      " was not judged: ", why, "\n");
  }
  if (judged && verdict.basis == Basis::kEstimate)
    absl::StrAppend(&text,
                    "    This is an estimate: the results agree within the "
                    "measured rounding noise.\n");
  if (!verdict.message.empty())
    absl::StrAppend(&text, "    ", verdict.message, "\n");
  if (!verdict.allowances.empty())
    absl::StrAppend(&text, "    It agrees only with the target's allowance ",
                    absl::StrJoin(verdict.allowances, " and "), ".\n");
  return text;
}

std::string ProofLine(const CheckResult& result) {
  const Proof& proof = result.proof;
  const Verdict& verdict = result.finding.verdict;
  if (Fails(verdict.kind, /*strict=*/false) || !verdict.skipped.empty())
    return "";
  const std::string tested = absl::StrCat(
      "tested on ", Plural(result.input_sets, "set"), " of inputs");
  if (proof.status != Proof::Status::kProved)
    return absl::StrCat("    ", tested, "; not proved: ", proof.cause, "\n");
  return absl::StrCat(
      "    ", proof.omits_execution ? "the rewritten graph is " : "",
      "proved for all finite inputs at these shapes",
      proof.rounds_constants ? ", up to the rounding of constants" : "",
      proof.omits_execution ? "; its execution was " + tested : "", "\n");
}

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
                      ProofLine(result), OutputErrorLines(result),
                      SizeLines(result.sizes), LayerTable(result.layers));
}

}  // namespace misfold
