#include "report/campaign_report.h"

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "report/markup.h"
#include "report/text.h"
#include "report/width.h"
#include "support/status.h"

namespace misfold {
namespace {

// Why finding nothing new would not be a pass.
std::vector<std::string> Doubts(const CampaignResult& result) {
  const Summary& summary = result.summary;
  std::vector<std::string> doubts = result.gaps;
  if (CheckedTooLittle(summary))
    doubts.emplace_back(
        summary.graphs == 0
            ? "no graph was run to its end, so this run shows nothing"
            : "nearly all graphs were skipped, so this run shows nothing");
  if (summary.expects_rewrite && !summary.rewrote)
    doubts.emplace_back(
        "the target rewrote no graph, not even the models given with --like");
  if (summary.unfinished > 0)
    doubts.push_back(absl::StrCat(Plural(summary.unfinished, "failing case"),
                                  " in unfinished/ still to be reduced; run "
                                  "`misfold fuzz` again with this --out"));
  return doubts;
}

std::string CountsText(const Counts& counts) {
  return absl::StrJoin(counts, "; ", absl::PairFormatter(": "));
}

std::string Totals(const Summary& summary) {
  return absl::StrFormat("%s, seed %d: checked %d of %d graphs in %.1f s",
                         summary.target, summary.seed, summary.checked,
                         summary.graphs, summary.seconds);
}

std::string CoverageText(const Summary& summary) {
  if (!summary.untried_pairs) return "";
  return absl::StrCat(Plural(std::ssize(summary.rewrites), "kind"),
                      " of rewrite seen, ",
                      Plural(std::ssize(*summary.untried_pairs), "op pair"),
                      " never tried; summary.json lists them");
}

std::string ReachText(const Summary& summary) {
  if (!summary.rewrote && summary.graphs > 0)
    return "the target rewrote no graph, so no rewrite was tested";
  if (summary.rules.empty()) return "";
  constexpr size_t kMostNamed = 8;
  const std::vector<std::string> never = NeverFired(summary);
  return absl::StrCat(
      summary.rules.size() - never.size(), " of ",
      Plural(std::ssize(summary.rules), "rule"), " fired",
      never.empty() ? "" : "; never: ",
      absl::StrJoin(absl::MakeConstSpan(never).subspan(0, kMostNamed), ", "),
      never.size() > kMostNamed ? ", and more in summary.json" : "");
}

std::vector<std::vector<std::string>> Details(const Summary& summary) {
  std::vector<std::vector<std::string>> rows = {
      {"changed", CountsText(summary.changed)},
      {"skipped", CountsText(summary.skipped)},
      {"reach", ReachText(summary)},
      {"proofs", CountsText(summary.proofs)},
      {"coverage", CoverageText(summary)},
      {"only with --strict", CountsText(summary.tolerated)},
      {"allowances", CountsText(summary.allowances)},
      {"in the baseline", CountsText(summary.known)},
      {"fixed", absl::StrJoin(summary.fixed, "; ")}};
  std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
  return rows;
}

std::string TestCase(const Summary& summary, const std::string& name,
                     const std::string& content) {
  return absl::StrCat("  <testcase classname=\"", EscapeMarkup(summary.target),
                      "\" name=\"", EscapeMarkup(name), "\">", content,
                      "</testcase>\n");
}

std::string JUnitXml(const CampaignResult& result) {
  const Summary& summary = result.summary;
  const std::string doubts = absl::StrJoin(Doubts(result), "; ");
  std::string cases = TestCase(
      summary, "campaign",
      doubts.empty()
          ? ""
          : absl::StrCat("<error message=\"", EscapeMarkup(doubts), "\"/>"));
  for (const Finding& finding : result.findings) {
    cases += TestCase(
        summary, finding.id,
        absl::StrCat("<failure message=\"", EscapeMarkup(Headline(finding)),
                     "\">", EscapeMarkup(FindingText(finding)), "</failure>"));
  }
  for (const auto& [id, hits] : summary.known)
    cases += TestCase(summary, id, "<skipped message=\"in the baseline\"/>");
  return absl::StrFormat(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"misfold\" "
      "tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" "
      "time=\"%.3f\">\n%s</testsuite>\n",
      1 + result.findings.size() + summary.known.size(), result.findings.size(),
      doubts.empty() ? 0 : 1, summary.known.size(), summary.seconds, cases);
}

std::string SummaryMarkdown(const CampaignResult& result) {
  std::string text = absl::StrCat(
      "## misfold: ", Plural(std::ssize(result.findings), "new finding"),
      "\n\n", EscapeMarkdown(Totals(result.summary)), "\n\n");
  for (const std::string& doubt : Doubts(result))
    absl::StrAppend(&text, "- **", EscapeMarkdown(doubt), "**\n");
  for (const std::string& warning : result.warnings)
    absl::StrAppend(&text, "- warning: ", EscapeMarkdown(warning), "\n");
  for (const auto& row : Details(result.summary))
    absl::StrAppend(&text, "- ", row[0], ": ", EscapeMarkdown(row[1]), "\n");
  for (const Finding& finding : result.findings)
    absl::StrAppend(&text, "\n### ", EscapeMarkdown(finding.id), "\n\n",
                    CodeBlock(FindingText(finding)));
  return text;
}

}  // namespace

std::string CampaignText(const Path& out, const CampaignResult& result,
                         size_t width) {
  std::string text = absl::StrCat(Totals(result.summary), "\n",
                                  Table(Details(result.summary)));
  for (const std::string& doubt : Doubts(result))
    absl::StrAppend(&text, doubt, "\n");
  if (result.findings.empty()) {
    if (IsInconclusive(result)) return text + "the result is incomplete\n";
    if (result.warnings.empty()) return text + "no new findings\n";
    return absl::StrCat(text, "nothing new in what was merged, with ",
                        Plural(std::ssize(result.warnings), "warning"), "\n");
  }
  absl::StrAppend(&text, Plural(std::ssize(result.findings), "new finding"),
                  " in ", (out / "findings").string(), ":\n");
  std::vector<std::vector<std::string>> rows;
  rows.reserve(result.findings.size());
  for (const Finding& finding : result.findings)
    rows.push_back({"", finding.id, Headline(finding),
                    RequiredSetupMark(finding), KnownMark(finding)});
  return text + FittedTable(rows, width);
}

absl::Status WriteCiReports(const Path& out, const CampaignResult& result) {
  MISFOLD_RETURN_IF_ERROR(WriteFile(out / "junit.xml", JUnitXml(result)));
  return WriteFile(out / "summary.md", SummaryMarkdown(result));
}

}  // namespace misfold
