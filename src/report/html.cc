#include "report/html.h"

#include "absl/strings/str_replace.h"
#include "report/diagram.h"
#include "report/markup.h"
#include "report/text.h"

namespace misfold {
namespace {

constexpr absl::string_view kPage = R"html(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>misfold: $COUNT</title>
<style>
body { font: 14px/1.45 system-ui, sans-serif; color: #1f2328; margin: 0 auto; padding: 16px 24px; max-width: 1200px; }
header { display: flex; gap: 24px; align-items: baseline; }
h1 { font-size: 20px; margin: 0 0 12px; } h2 { font-size: 16px; margin: 20px 0 6px; } h3 { font-size: 13px; color: #59636e; margin: 10px 0 4px; }
input { font: inherit; padding: 3px 8px; width: 260px; }
#scroll { max-height: 34vh; overflow: auto; border: 1px solid #d1d9e0; }
#list { border-collapse: collapse; width: 100%; }
#list th, #list td { text-align: left; padding: 3px 10px; white-space: nowrap; }
#list th { position: sticky; top: 0; background: #f6f8fa; }
#list th button { all: unset; cursor: pointer; } #list th button:focus-visible { outline: auto; }
#list th[aria-sort=ascending] button::after { content: " \25B2"; } #list th[aria-sort=descending] button::after { content: " \25BC"; }
#list tbody tr { cursor: pointer; } #list tr.chosen { background: #ddf4ff; } a { color: #0969da; }
pre, .grid, svg text, code { font: 12px ui-monospace, "DejaVu Sans Mono", monospace; } pre { white-space: pre-wrap; margin: 4px 0; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 12px; margin: 6px 0; } dt { color: #59636e; } dd { margin: 0; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 16px; } .sides > div { min-width: 0; }
.tensors { display: flex; flex-wrap: wrap; gap: 0 36px; }
svg { max-width: 100%; } svg path { fill: none; stroke: #818b98; } svg rect { fill: #f6f8fa; stroke: #818b98; }
.before .changed rect { fill: #fff8c5; stroke: #9a6700; stroke-width: 2; } .after .changed rect { fill: #ffebe9; stroke: #cf222e; stroke-width: 2; }
.grid { border-collapse: collapse; margin-bottom: 6px; } .grid td { border: 1px solid #d1d9e0; padding: 2px 8px; text-align: right; }
.grid td.wrong { background: #ffebe9; border: 2px solid #cf222e; font-weight: bold; }
</style>
<header><h1>misfold: $COUNT</h1><input id="filter" type="search" placeholder="Filter" aria-label="Filter"></header>
<div id="scroll"><table id="list">
<thead><tr><th><button>Finding</button><th><button>Kind</button><th><button>Target</button><th><button>Place</button><th><button>Ops</button><th><button>Hits</button><th><button>Shows</button><th><button>Known</button></thead>
<tbody>
$ROWS</tbody></table></div>
$SECTIONS<script>
const body = document.querySelector("#list tbody");
const rows = [...body.rows];
const sections = [...document.querySelectorAll("section")];
function choose(chosen) {
  rows.forEach((row, i) => {
    row.classList.toggle("chosen", row === chosen);
    sections[i].hidden = row !== chosen;
  });
}
for (const row of rows) {
  row.onclick = (event) => {
    event.preventDefault();
    history.replaceState(null, "", row.querySelector("a").hash);
    choose(row);
  };
}
document.querySelector("#filter").oninput = (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  rows.forEach((row, i) => {
    const text = [row, ...sections[i].querySelectorAll("dl, pre")].map((part) => part.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  });
  choose([...body.rows].find((row) => !row.hidden));
};
const headings = [...document.querySelectorAll("#list th")];
headings.forEach((heading, column) => {
  heading.onclick = () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const key = (row) => row.cells[column].dataset.key ?? row.cells[column].textContent;
    body.append(...[...rows].sort((a, b) => sign * key(a).localeCompare(key(b), "en", {numeric: true})));
  };
});
choose(rows[sections.findIndex((section) => "#" + section.id === location.hash)] ?? rows[0]);
</script>
</html>
)html";

std::string Tagged(absl::string_view tag, absl::string_view text) {
  return absl::StrCat("<", tag, ">", EscapeMarkup(text), "</", tag, ">");
}

std::string ListRow(const Finding& finding, size_t number) {
  const Kind kind = finding.verdict.kind;
  return absl::StrCat(
      "<tr><td><a href=\"#f", number, "\">", EscapeMarkup(finding.id),
      "</a></td> <td data-key=\"",
      static_cast<int>(Kind::kWrongValue) - static_cast<int>(kind), "\">",
      KindName(kind), IsPlanted(finding) ? " (planted)" : "", "</td> ",
      Tagged("td", finding.target), " ", Tagged("td", PlaceText(finding)), " ",
      Tagged("td", OpChain(finding.graph)), " <td>", finding.hits, "</td> ",
      Tagged("td", RequiredSetupMark(finding)), " ",
      Tagged("td", KnownMark(finding).empty() ? "" : "yes"), "</tr>\n");
}

std::string TensorPanel(const std::string& title, const Tensor& tensor,
                        const std::vector<int64_t>& marked) {
  return absl::StrCat(
      "<div>",
      Tagged("h3", absl::StrCat(title, ": ", tensor.shape().ToString())),
      TensorDiagram(tensor, marked), "</div>");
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
  return absl::StrCat("<div class=\"tensors\">", html, "</div>");
}

std::string GraphPanel(absl::string_view side, absl::string_view title,
                       const Graph& graph, const Graph* other) {
  return absl::StrCat("<div class=\"", side, "\">", Tagged("h3", title),
                      GraphDiagram(graph, other), "</div>");
}

std::string FindingSection(const Finding& finding, size_t number) {
  std::string html = absl::StrCat("<section id=\"f", number, "\">",
                                  Tagged("h2", Headline(finding)));
  for (const std::string& line : Differences(finding))
    html += Tagged("pre", line);
  html += "<dl>";
  for (const auto& [label, line] : Circumstances(finding))
    absl::StrAppend(&html, Tagged("dt", label), " ", Tagged("dd", line), " ");
  html += "</dl>";
  const Graph& before = finding.before ? *finding.before : finding.graph;
  const Graph* after = finding.optimized ? &*finding.optimized : nullptr;
  if (finding.before)
    html += GraphPanel("case", "The case", finding.graph, nullptr);
  absl::StrAppend(
      &html, "<div class=\"sides\">",
      GraphPanel("before", "Before", before, after),
      after != nullptr ? GraphPanel("after", "After", *after, &before) : "",
      "</div>");
  return absl::StrCat(html, TensorPanels(finding), "</section>\n");
}

}  // namespace

std::string TriagePage(const std::vector<StoredFinding>& findings) {
  std::string rows;
  std::string sections;
  for (size_t i = 0; i < findings.size(); ++i) {
    rows += ListRow(findings[i].finding, i + 1);
    sections += FindingSection(findings[i].finding, i + 1);
  }
  return absl::StrReplaceAll(
      kPage, {{"$COUNT", Plural(std::ssize(findings), "finding")},
              {"$ROWS", rows},
              {"$SECTIONS", sections}});
}

}  // namespace misfold
