#include "export/export.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/list.h"
#include "export/formats.h"
#include "export/plain_words.h"
#include "export/publication.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "reduce/naming.h"
#include "report/text.h"
#include "value/text.h"

namespace misfold {
namespace {

// Nothing in a comment may end it, or join the next line to it. Python would
// take "coding:" for the encoding in which to read the rest.
std::string OnOneLine(std::string text) {
  for (char& c : text) c = c < ' ' || c == '\\' ? ' ' : c;
  return absl::StrReplaceAll(
      text, {{"coding:", "coding :"}, {"coding=", "coding ="}});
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
  MakeNamesPlain(reproducer.graph);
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
  std::vector<std::string> lines = {
      PlainTitle(finding),
      finding.target.empty() ? "" : "Seen in " + finding.target};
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

absl::StatusOr<Exported> WriteExport(const Finding& finding,
                                     absl::string_view format) {
  using Writer = absl::StatusOr<Exported> (*)(const Reproducer&);
  const std::map<absl::string_view, Writer> formats = {
      {"hlo", ExportHlo},
      {"stablehlo", ExportStableHlo},
      {"jax",
       [](const Reproducer& r) {
         return ExportScript(r, "jax", PipelineCaveat(r.finding));
       }},
      {"gtest", ExportGtest},
      {"iree", [](const Reproducer& r) { return ExportScript(r, "iree"); }},
      {"lit", ExportLit},
      {"onnx", ExportOnnx},
      {"onnxtxt", ExportOnnxText},
      {"python", [](const Reproducer& r) { return ExportScript(r, "python"); }},
      {"issue", ExportIssue}};
  const auto chosen = formats.find(format);
  MISFOLD_REQUIRE(chosen != formats.end(), "--format takes ", kExportFormats,
                  ", not '", format, "'");
  MISFOLD_ASSIGN_OR_RETURN(const Reproducer reproducer,
                           Reproducer::Of(finding));
  return chosen->second(reproducer);
}

absl::StatusOr<Exported> Export(const Finding& finding,
                                absl::string_view format, Weights weights) {
  MISFOLD_ASSIGN_OR_RETURN(const Publication publication,
                           Publication::Of(finding, weights));
  return publication.WithCaveat(WriteExport(publication.finding, format));
}

}  // namespace misfold
