#include "export/export.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "export/reproducer.h"
#include "export/stablehlo.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ops/ops.h"
#include "reduce/naming.h"
#include "report/text.h"
#include "targets/options.h"
#include "value/text.h"

namespace misfold {
namespace {

absl::StatusOr<Exported> ExportStableHlo(const Reproducer& reproducer) {
  const std::string module = PrintStableHlo(reproducer.graph);
  const std::string caveat = PipelineCaveat(reproducer.finding);
  return Exported{reproducer.Comment("//", {caveat}) + module, caveat};
}

// Nothing in a comment may end it, or join the next line to it.
std::string OnOneLine(std::string text) {
  for (char& c : text) c = c < ' ' || c == '\\' ? ' ' : c;
  return text;
}

}  // namespace

absl::StatusOr<Reproducer> Reproducer::Of(const Finding& finding) {
  Reproducer reproducer = {.finding = finding,
                           .inputs = finding.verdict.inputs};
  MISFOLD_REQUIRE(reproducer.inputs.size() == InputShapes(finding.graph).size(),
                  finding.id,
                  " has no inputs; `misfold reduce` makes a finding of it");
  MISFOLD_ASSIGN_OR_RETURN(const Graph lowered,
                           LowerToCoreOps(Ops(), finding.graph));
  reproducer.graph = BindInputs(Ops(), lowered, reproducer.inputs);
  if (Fingerprint(reproducer.graph) != Fingerprint(finding.graph))
    NameNodes(reproducer.graph);
  MISFOLD_ASSIGN_OR_RETURN(reproducer.expected,
                           Evaluate(reproducer.graph, reproducer.inputs));
  return reproducer;
}

bool Reproducer::IsChecked(const Element& x) const {
  const Kind kind = finding.verdict.kind;
  const uint8_t disputed = (kind == Kind::kOverflow ? 0 : kWrapped) |
                           (kind == Kind::kFloatSpecial ? 0 : kSpecial);
  return (x.marks & (kOpen | kAnyValue | disputed)) == 0;
}

std::string Reproducer::Comment(
    absl::string_view marker,
    const std::vector<std::string>& more_lines) const {
  std::vector<std::string> lines = {Headline(finding)};
  for (int i = 0; i < std::ssize(inputs); ++i)
    lines.push_back(absl::StrCat(InputName(finding.graph, i), " = ",
                                 TensorText(inputs[i])));
  absl::c_copy(Differences(finding), std::back_inserter(lines));
  absl::c_copy(more_lines, std::back_inserter(lines));
  std::string comment;
  for (const std::string& line : lines)
    absl::StrAppend(
        &comment,
        line.empty() ? "" : absl::StrCat(marker, " ", OnOneLine(line), "\n"));
  return comment;
}

std::string PipelineCaveat(const Finding& finding) {
  const absl::string_view target = finding.target;
  if (!target.empty() && !absl::StartsWith(target, "xla") &&
      !absl::StartsWith(target, "jax"))
    return absl::StrCat("This was found in ", target,
                        ", so XLA may not show it.");
  const auto cpu = finding.conditions.presets.find("cpu");
  const bool shows_on_cpu = cpu == finding.conditions.presets.end()
                                ? finding.options.empty()
                                : cpu->second;
  const bool picks_passes =
      finding.options.contains(std::string(kPassesOption));
  if (shows_on_cpu && !picks_passes) return "";
  if (finding.options.empty())
    return "The bug does not show under the options of XLA's CPU pipeline, and "
           "JAX cannot set others; use --format gtest.";
  return absl::StrCat(
      "The bug needs ", OptionsText(finding.options),
      ", which JAX cannot set and XLA's pipeline may not; use --format gtest.");
}

absl::StatusOr<Exported> Export(const Finding& finding,
                                absl::string_view format) {
  using Format = std::pair<absl::string_view,
                           absl::StatusOr<Exported> (*)(const Reproducer&)>;
  static constexpr std::array<Format, 8> kFormats = {
      {{"hlo", ExportHlo},
       {"stablehlo", ExportStableHlo},
       {"jax", ExportJax},
       {"gtest", ExportGtest},
       {"onnx", ExportOnnx},
       {"onnxtxt", ExportOnnxText},
       {"python", ExportPython},
       {"issue", ExportIssue}}};
  const auto* chosen = absl::c_find_if(
      kFormats, [&](const Format& known) { return known.first == format; });
  MISFOLD_REQUIRE(chosen != kFormats.end(), "--format takes ", kExportFormats,
                  ", not '", format, "'");
  MISFOLD_ASSIGN_OR_RETURN(const Reproducer reproducer,
                           Reproducer::Of(finding));
  return chosen->second(reproducer);
}

}  // namespace misfold
