// Markdown for a bug tracker.

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "export/reproducer.h"
#include "report/markup.h"
#include "report/text.h"
#include "value/text.h"

namespace misfold {
namespace {

std::string ValueLines(const Tensors& tensors, const Graph& graph,
                       std::string (*name_of)(const Graph&, int)) {
  std::string lines;
  for (int i = 0; i < std::ssize(tensors); ++i)
    absl::StrAppend(&lines, name_of(graph, i), " = ",
                    tensors[i].shape().ToString(), " ", TensorText(tensors[i]),
                    "\n");
  return lines;
}

std::string Section(absl::string_view title, absl::string_view code) {
  return code.empty() ? ""
                      : absl::StrCat("\n## ", title, "\n\n", CodeBlock(code));
}

}  // namespace

absl::StatusOr<Exported> ExportIssue(const Reproducer& reproducer) {
  const Finding& finding = reproducer.finding;
  const Verdict& verdict = finding.verdict;
  const std::string place = PlaceText(finding);
  std::string text = absl::StrCat(
      "# ",
      EscapeMarkdown(absl::StrCat(KindName(verdict.kind),
                                  place.empty() ? "" : " in " + place, ": ",
                                  OpChain(finding.graph))),
      "\n\n", CodeBlock(absl::StrJoin(Differences(finding), "\n")),
      "\n- Version: ", EscapeMarkdown(finding.target), "\n");
  for (const auto& [label, line] : Circumstances(finding))
    absl::StrAppend(&text, "- ", label.empty() ? "" : label + ": ",
                    EscapeMarkdown(line), "\n");
  if (IsPlanted(finding))
    text += "- This fault was planted with --set faults.\n";
  absl::StrAppend(
      &text, "- Found by misfold ", MISFOLD_VERSION, "\n",
      Section("Reproducer", DialectText(finding.graph)),
      Section("Inputs",
              ValueLines(reproducer.inputs, finding.graph, InputName)),
      Section("Expected",
              ValueLines(reproducer.expected, finding.graph, OutputName)),
      Section("Actual",
              verdict.actual.empty()
                  ? verdict.message
                  : ValueLines(verdict.actual, finding.graph, OutputName)),
      Section("What the pass was given",
              finding.before ? DialectText(*finding.before) : ""),
      Section("What it became",
              finding.optimized ? DialectText(*finding.optimized) : ""));
  return Exported{std::move(text)};
}

}  // namespace misfold
