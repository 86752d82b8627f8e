#include "export/issue.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "dialects/list.h"
#include "export/formats.h"
#include "export/plain_words.h"
#include "findings/known.h"
#include "findings/rank.h"
#include "report/markup.h"
#include "report/text.h"
#include "targets/install.h"
#include "value/text.h"

namespace misfold {
namespace {

// Puts each word that Markdown or a tracker would act on into a code span. That
// reads better than backslashes, also where it is not rendered.
std::string Prose(absl::string_view text) {
  return absl::StrJoin(
      absl::StrSplit(text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty()), " ",
      [](std::string* out, absl::string_view word) {
        const size_t end = word.find_last_not_of(".,:") + 1;
        const std::string name =
            absl::StrReplaceAll(word.substr(0, end), {{"`", "'"}});
        const bool is_link =
            absl::StrContains(name, "://") ||
            absl::StrContains(absl::AsciiStrToLower(name), "www.");
        const char* mark = is_link || name.find_first_of("\\*_[]<>|#~&$!@=") !=
                                          std::string::npos
                               ? "`"
                               : "";
        absl::StrAppend(out, mark, name, mark, word.substr(end));
      });
}

std::string WithoutAt(absl::string_view label) {
  return absl::StrReplaceAll(label, {{"@", " "}});
}

std::string ValueLines(const Tensors& tensors, const Graph& graph,
                       std::string (*name_of)(const Graph&, int)) {
  std::string lines;
  for (int i = 0; i < std::ssize(tensors); ++i)
    absl::StrAppend(&lines, name_of(graph, i), ": ",
                    PlainTypeName(TypeName(tensors[i].type())), "[",
                    absl::StrJoin(tensors[i].dims(), ","),
                    "] = ", TensorText(tensors[i]), "\n");
  return lines;
}

std::string Section(absl::string_view title, absl::string_view code) {
  return code.empty() ? ""
                      : absl::StrCat("\n## ", title, "\n\n", CodeBlock(code));
}

std::string Bullets(absl::string_view lead,
                    const std::vector<std::string>& clauses) {
  if (clauses.empty()) return "";
  std::string text = absl::StrCat("\n", lead, "\n\n");
  for (const std::string& clause : clauses)
    absl::StrAppend(&text, "- ", Prose(PlainCondition(clause)), "\n");
  return text;
}

std::string ConditionsSection(const Finding& finding) {
  std::vector<std::string> needs = finding.conditions.needs;
  if (const absl::string_view oddity = DegeneracyOf(finding); !oddity.empty())
    needs.emplace_back(oddity);
  if (!finding.dims.empty())
    needs.push_back(absl::StrCat(
        "the dynamic sizes ",
        absl::StrJoin(finding.dims, " and ", absl::PairFormatter("="))));
  std::string text = absl::StrCat(
      "\n## When it happens\n\n", Prose(PlainRequiredSetup(finding)),
      IsPlanted(finding) ? " The fault was planted on purpose.\n" : "\n",
      Bullets("In the graph below, it depends on the following:", needs),
      Bullets("It does not matter that:", finding.conditions.does_not_need));
  for (const std::string& sentence : finding.influence)
    absl::StrAppend(&text, "\n", Prose(sentence),
                    absl::EndsWith(sentence, ".") ? "\n" : ".\n");
  return text;
}

std::string VersionsSection(const Finding& finding, const ProductInfo& product,
                            const std::vector<ScriptRun>& runs) {
  std::string text = "\n## Versions\n\n";
  if (!finding.target.empty())
    absl::StrAppend(&text, "- Seen in ", Prose(WithoutAt(finding.target)),
                    ", on Linux.", product.version_note.empty() ? "" : " ",
                    product.version_note, "\n");
  for (const ScriptRun& run : runs) {
    if (run.end == ScriptRun::End::kFailed)
      absl::StrAppend(&text, "- The script below fails with ",
                      WithoutAt(run.target), ".\n");
    if (run.end == ScriptRun::End::kPassed)
      absl::StrAppend(&text, "- The same graph comes out right with ",
                      WithoutAt(run.target), ".\n");
  }
  return absl::StrCat(text, "- Found by the fuzzer misfold ", MISFOLD_VERSION,
                      ".\n");
}

// Why the issue has no script that was seen to fail.
std::string ScriptCaveat(const Finding& finding, const ProductInfo& product,
                         const std::vector<ScriptRun>& runs) {
  if (product.scripts.empty()) return "";
  if (const absl::StatusOr<Exported> script =
          WriteExport(finding, product.scripts[0].format);
      script.ok() && script->has_placeholder)
    return "The script has not been run. " + script->caveat;
  if (runs.empty())
    return absl::StrCat("The script has not been run; `misfold setup ",
                        product.scripts[0].runner, "` installs what it needs.");
  const ScriptRun& last = runs.back();
  if (last.end == ScriptRun::End::kFailed) return "";
  return absl::StrCat(last.end == ScriptRun::End::kPassed
                          ? "The script does not show the defect on "
                          : "The script cannot run on ",
                      last.target, ":\n", last.output);
}

absl::StatusOr<std::string> ScriptSection(const Finding& finding,
                                          const ProductInfo& product,
                                          const std::vector<ScriptRun>& runs) {
  if (product.scripts.empty()) return "";
  const bool failed =
      !runs.empty() && runs.back().end == ScriptRun::End::kFailed;
  const ScriptKind& kind = failed ? runs.back().kind : product.scripts[0];
  MISFOLD_ASSIGN_OR_RETURN(const Exported script,
                           WriteExport(finding, kind.format));
  return absl::StrCat(
      "\n## To reproduce\n\n", CodeBlock(script.text, kind.language),
      failed ? absl::StrCat("\nWith ", WithoutAt(runs.back().target),
                            " it prints:\n\n", CodeBlock(runs.back().output))
             : "\nThis script has not been seen to fail.\n");
}

}  // namespace

absl::StatusOr<Exported> IssueWithRuns(const Reproducer& reproducer,
                                       const std::vector<ScriptRun>& runs) {
  const Finding& finding = reproducer.finding;
  const Verdict& verdict = finding.verdict;
  const ProductInfo product = ProductOf(TargetSpec::Parse(finding.target).name);
  const KnownDefect* known = FindKnownDefect(finding);
  MISFOLD_ASSIGN_OR_RETURN(const std::string script,
                           ScriptSection(finding, product, runs));
  // For a wrong execution, both are the graph that was run.
  const bool has_other_start =
      finding.before &&
      (!finding.optimized ||
       Fingerprint(*finding.before) != Fingerprint(*finding.optimized));
  Exported issue;
  issue.text = absl::StrCat(
      "# ", Prose(PlainTitle(finding)), "\n",
      known != nullptr ? absl::StrCat("\n", known->description, "\n") : "",
      ConditionsSection(finding), VersionsSection(finding, product, runs),
      Section("Graph", DialectText(finding.graph)),
      Section("Inputs",
              ValueLines(reproducer.inputs, finding.graph, InputName)),
      Section("Expected",
              // Only the verdict has the outputs that circumstances add.
              ValueLines(verdict.expected.size() > reproducer.expected.size()
                             ? verdict.expected
                             : reproducer.expected,
                         finding.graph, OutputName)),
      Section("Actual",
              verdict.actual.empty()
                  ? verdict.message
                  : ValueLines(verdict.actual, finding.graph, OutputName)),
      Section("The graph before the pass",
              has_other_start ? DialectText(*finding.before) : ""),
      Section(verdict.place.pass.empty() ? "The optimized graph"
                                         : "The graph after the pass",
              finding.optimized ? DialectText(*finding.optimized) : ""),
      script);
  std::vector<std::string> caveats = {
      known != nullptr && !known->report.empty()
          ? "It has been reported already: " + known->report
          : "",
      product.advice, ScriptCaveat(finding, product, runs)};
  std::erase(caveats, "");
  issue.caveat = absl::StrJoin(caveats, "\n");
  return issue;
}

absl::StatusOr<Exported> ExportIssue(const Reproducer& reproducer) {
  return IssueWithRuns(reproducer, {});
}

}  // namespace misfold
