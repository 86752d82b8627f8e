#include "report/html.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "report/diagram.h"
#include "report/markup.h"
#include "report/text.h"

namespace misfold {
namespace {

std::string Tagged(absl::string_view tag, absl::string_view text) {
  return Tag(tag, EscapeMarkup(text));
}

std::string ListRow(const Finding& finding, const std::string& anchor) {
  const Kind kind = finding.verdict.kind;
  const std::string order = absl::StrCat(static_cast<int>(Kind::kWrongValue) -
                                         static_cast<int>(kind));
  // The spaces keep the words apart for the filter.
  const std::array cells = {
      Tag("td", Tag("a", EscapeMarkup(finding.id), {{"href", "#" + anchor}})),
      Tag("td",
          absl::StrCat(KindName(kind), IsPlanted(finding) ? " (planted)" : ""),
          {{"data-key", order}}),
      Tagged("td", finding.target),
      Tagged("td", PlaceText(finding)),
      Tagged("td", OpChain(finding.graph)),
      Tagged("td", absl::StrCat(finding.hits)),
      Tagged("td", RequiredSetupMark(finding)),
      Tagged("td", KnownMark(finding).empty() ? "" : "yes")};
  return Tag("tr", absl::StrJoin(cells, " "));
}

std::string TensorPanel(const std::string& title, const Tensor& tensor,
                        const std::vector<int64_t>& marked) {
  return Tag("div", Tagged("h3", absl::StrCat(title, ": ",
                                              tensor.shape().ToString())) +
                        TensorDiagram(tensor, marked));
}

std::string TensorPanels(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  std::string html;
  for (int i = 0; i < std::ssize(verdict.inputs); ++i)
    html += TensorPanel("Input " + InputName(finding.graph, i),
                        verdict.inputs[i], {});
  for (int i = 0; i < std::ssize(verdict.expected); ++i) {
    std::vector<int64_t> marked;
    for (const ElementPlace& place : verdict.wrong) {
      if (place.output == i) marked.push_back(place.offset);
    }
    html += TensorPanel("Expected " + OutputName(finding.graph, i),
                        verdict.expected[i], marked);
    if (i < std::ssize(verdict.actual))
      html += TensorPanel("Actual " + OutputName(finding.graph, i),
                          verdict.actual[i], marked);
  }
  return Tag("div", html, {{"class", "tensors"}});
}

std::string GraphPanel(absl::string_view side, absl::string_view title,
                       const Graph& graph, const Graph* other) {
  return Tag("div", Tagged("h3", title) + GraphDiagram(graph, other),
             {{"class", side}});
}

std::string FindingSection(const Finding& finding, const std::string& anchor) {
  std::string html = Tagged("h2", Headline(finding));
  for (const std::string& line : Differences(finding))
    html += Tagged("pre", line);
  std::string terms;
  for (const auto& [label, line] : Circumstances(finding))
    absl::StrAppend(&terms, Tagged("dt", label), " ", Tagged("dd", line), " ");
  html += Tag("dl", terms);
  const Graph& before = finding.before ? *finding.before : finding.graph;
  const Graph* after = finding.optimized ? &*finding.optimized : nullptr;
  if (finding.before)
    html += GraphPanel("case", "The case", finding.graph, nullptr);
  std::string sides = GraphPanel("before", "Before", before, after);
  if (after != nullptr) sides += GraphPanel("after", "After", *after, &before);
  html += Tag("div", sides, {{"class", "sides"}});
  return Tag("section", html + TensorPanels(finding), {{"id", anchor}});
}

}  // namespace

std::string TriagePage(const std::vector<StoredFinding>& findings) {
  std::string rows;
  std::string sections;
  for (size_t i = 0; i < findings.size(); ++i) {
    const std::string anchor = absl::StrCat("f", i + 1);
    rows += ListRow(findings[i].finding, anchor) + "\n";
    sections += FindingSection(findings[i].finding, anchor) + "\n";
  }
  return absl::StrReplaceAll(
      EmbeddedPage()[0].text,
      {{"$COUNT", Plural(std::ssize(findings), "finding")},
       {"$ROWS", rows},
       {"$SECTIONS", sections}});
}

}  // namespace misfold
