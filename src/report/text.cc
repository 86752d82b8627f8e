#include "report/text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/list.h"
#include "findings/check_result.h"
#include "findings/known.h"
#include "findings/rank.h"
#include "ir/op.h"
#include "ops/bodies.h"
#include "reduce/naming.h"
#include "targets/options.h"
#include "value/text.h"

namespace misfold {
namespace {

constexpr int kMostListedNodes = 40;

std::string Padded(std::string text, size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

std::string Abridged(const std::string& text) {
  constexpr size_t kLongest = 240;
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + " ...";
}

size_t NameWidth(const Graph& graph) {
  size_t width = 0;
  for (const Node& node : graph.nodes)
    width = std::max(width, node.name.size());
  return width;
}

// The lines of a loop's, a branch's or a call's bodies.
std::string BodyLines(const Node& node, const std::string& indent) {
  std::string lines;
  for (int b = 0; b < std::ssize(node.bodies) && IsControlFlow(node); ++b) {
    Graph body = *node.bodies[b];
    const auto spelling =
        absl::c_find_if(node.op->spelling, [&](const Spelling& one) {
          return one.syntax == Syntax::kBody && one.field == b && !one.alias;
        });
    absl::StrAppend(&lines, indent,
                    spelling == node.op->spelling.end()
                        ? absl::StrCat("branch ", b)
                        : std::string(spelling->key),
                    ":");
    if (body.size() > kMostListedNodes) {
      absl::StrAppend(&lines, " ", Plural(OperationCount(body), "op"), "\n");
      continue;
    }
    if (absl::c_any_of(body.nodes,
                       [](const Node& inner) { return inner.name.empty(); }))
      NameNodes(body);
    lines += '\n';
    const std::vector<std::string> texts = OwnTextOfNodes(body);
    if (body.root + 1 < body.size()) body[body.root].name.insert(0, "ROOT ");
    for (NodeId id = 0; id < body.size(); ++id) {
      absl::StrAppend(
          &lines, indent, "  ", Padded(body[id].name, NameWidth(body)), " = ",
          Abridged(texts[id]), "\n", BodyLines(body[id], indent + "    "));
    }
  }
  return lines;
}

// The graph as code of its own format, and then its inputs.
std::string CodeListing(const Finding& finding) {
  std::string listing;
  for (const std::string& line :
       DialectOf(finding.graph).listing(finding.graph))
    absl::StrAppend(&listing, "    ", Abridged(line), "\n");
  for (int k = 0; k < std::ssize(finding.verdict.inputs); ++k)
    absl::StrAppend(&listing, "    # ", InputName(finding.graph, k), " = ",
                    Abridged(TensorText(finding.verdict.inputs[k])), "\n");
  return listing;
}

std::string Listing(const Finding& finding) {
  const Graph& graph = finding.graph;
  if (DialectOf(graph).listing != nullptr) return CodeListing(finding);
  const std::vector<std::string> texts = OwnTextOfNodes(graph);
  const bool has_plain_inputs =
      finding.verdict.inputs.size() == Parameters(graph).size();
  std::string listing;
  for (NodeId id = 0; id < graph.size(); ++id) {
    std::string line = absl::StrCat(Padded(graph[id].name, NameWidth(graph)),
                                    " = ", Abridged(texts[id]));
    if (graph[id].op->role == Role::kParameter && has_plain_inputs) {
      line = absl::StrCat(
          Padded(line, 44), "  ",
          Abridged(TensorText(finding.verdict.inputs[graph[id].attribute(0)])));
    }
    absl::StrAppend(&listing, "    ", line, "\n",
                    BodyLines(graph[id], "      "));
  }
  return listing;
}

// The lines of `rewritten` that `original` does not have.
std::string ChangedLines(const Graph& original, const Graph& rewritten) {
  const std::vector<uint64_t> known = NodeFingerprints(original);
  const std::vector<uint64_t> fingerprints = NodeFingerprints(rewritten);
  const std::vector<std::string> texts = OwnTextOfNodes(rewritten);
  const size_t width = std::max(NameWidth(original), NameWidth(rewritten));
  if (fingerprints[rewritten.root] == known[original.root])
    return "    (unchanged)\n";
  if (rewritten.size() > kMostListedNodes)
    return absl::StrCat("    (", Plural(OperationCount(rewritten), "op"),
                        ")\n");
  std::string lines;
  for (NodeId id = 0; id < rewritten.size(); ++id) {
    if (!absl::c_linear_search(known, fingerprints[id])) {
      absl::StrAppend(&lines, "    ", Padded(rewritten[id].name, width), " = ",
                      Abridged(texts[id]), "\n",
                      BodyLines(rewritten[id], "      "));
    } else if (id == rewritten.root) {
      absl::StrAppend(&lines, "    ",
                      Padded(original[original.root].name, width), " = ",
                      rewritten[id].name, "\n");
    }
  }
  return lines;
}

std::string History(const Finding& finding) {
  std::string text;
  const Place& place = finding.verdict.place;
  for (const auto& [stage, graph] : finding.stages) {
    const bool is_blamed = stage == place.stage;
    // A later pass of the stage may have changed what the blamed one made.
    const Graph& result =
        is_blamed && finding.optimized ? *finding.optimized : graph;
    absl::StrAppend(&text, "  after ", stage, is_blamed ? ", wrongly" : "",
                    "\n", ChangedLines(finding.graph, result));
  }
  if (!finding.stages.empty()) return text;
  if (finding.before)
    absl::StrAppend(&text, "  first became\n",
                    ChangedLines(finding.graph, *finding.before));
  if (finding.optimized)
    absl::StrAppend(&text, finding.before ? "  and then\n" : "  became\n",
                    ChangedLines(finding.graph, *finding.optimized));
  return text;
}

std::string ShapesText(const Tensors& tensors) {
  return absl::StrJoin(tensors, ", ",
                       [](std::string* out, const Tensor& tensor) {
                         tensor.shape().AppendTo(*out);
                       });
}

std::string RequiredSetupSentence(const Finding& finding) {
  if (finding.id.empty() || finding.verdict.kind == Kind::kNone) return "";
  constexpr std::array<const char*, 3> kSettings = {
      "end to end with default settings", "only with an option",
      "only in a pass run alone"};
  const absl::string_view oddity = DegeneracyOf(finding);
  return absl::StrCat(kSettings[static_cast<int>(RequiredSetupOf(finding))],
                      oddity.empty() ? ", on an ordinary graph"
                                     : ", on a degenerate graph with ",
                      oddity);
}

}  // namespace

std::string RequiredSetupMark(const Finding& finding) {
  return absl::StrCat(RequiredSetupName(RequiredSetupOf(finding)),
                      DegeneracyOf(finding).empty() ? "" : ", degenerate");
}

std::string KnownMark(const Finding& finding) {
  const KnownDefect* known = FindKnownDefect(finding);
  if (known == nullptr) return "";
  return known->report.empty() ? "known" : "known: " + known->report;
}

std::string Plural(int64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string OpChain(const Graph& graph) {
  constexpr size_t kLongestChain = 5;
  std::vector<absl::string_view> names;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (IsOperation(graph, id)) names.push_back(graph[id].op->name);
  }
  return names.size() > kLongestChain || names.empty()
             ? Plural(std::ssize(names), "op")
             : absl::StrJoin(names, " -> ");
}

std::string PlaceText(const Finding& finding) {
  const Place& place = finding.verdict.place;
  std::vector<std::string> parts;
  if (!place.stage.empty() && (place.pass.empty() || !finding.stages.empty() ||
                               DialectOf(finding.graph).has_programs))
    parts.push_back("stage " + place.stage);
  if (!place.pass.empty()) parts.push_back("pass " + place.pass);
  if (place.sweep > 1) parts.push_back(absl::StrCat("sweep ", place.sweep));
  return absl::StrJoin(parts, ", ");
}

std::string Headline(const Finding& finding) {
  std::vector<std::string> parts = {std::string(KindName(finding.verdict.kind)),
                                    finding.target, PlaceText(finding),
                                    OpChain(finding.graph)};
  if (!finding.id.empty())
    parts.push_back(absl::StrCat("(", Plural(finding.hits, "hit"), ")"));
  if (IsPlanted(finding)) parts.emplace_back("planted");
  std::erase(parts, "");
  return absl::StrJoin(parts, "  ");
}

std::vector<std::string> Differences(const Finding& finding) {
  constexpr size_t kMostElements = 4;
  const Verdict& verdict = finding.verdict;
  if (verdict.kind == Kind::kWrongShape)
    return {absl::StrCat("expected ", ShapesText(verdict.expected), ", got ",
                         ShapesText(verdict.actual))};
  std::vector<std::string> lines;
  for (absl::string_view line :
       absl::StrSplit(verdict.message, '\n', absl::SkipWhitespace())) {
    if (lines.size() < kMostElements) lines.emplace_back(line);
  }
  for (const ElementPlace& place :
       absl::MakeConstSpan(verdict.wrong).subspan(0, kMostElements)) {
    const Tensor& expected = verdict.expected[place.output];
    const Element actual = verdict.actual[place.output].At(place.offset);
    const std::string wanted =
        ElementText(expected.type(), expected.At(place.offset));
    const std::string got = ElementText(expected.type(), actual);
    // A stored value has no marks, but only an open one is equal and wrong.
    const bool is_open = (actual.marks & kUnspecified) != 0 || got == wanted;
    lines.push_back(absl::StrCat(
        OutputElementName(finding.graph, verdict.expected, place),
        "  expected ", wanted, ", got ",
        is_open ? "a value that the specification leaves open" : got));
  }
  if (verdict.wrong.size() > kMostElements)
    lines.push_back(
        absl::StrCat("and ", verdict.wrong.size() - kMostElements, " more"));
  if (verdict.basis == Basis::kEstimate && !verdict.wrong.empty())
    lines.emplace_back(
        "This is an estimate: the difference is far beyond the measured "
        "rounding noise.");
  lines.insert(lines.end(), finding.influence.begin(), finding.influence.end());
  return lines;
}

std::vector<std::pair<std::string, std::string>> Circumstances(
    const Finding& finding) {
  const Conditions& conditions = finding.conditions;
  std::vector<std::pair<std::string, std::string>> lines = {
      {"shows", RequiredSetupSentence(finding)},
      {"needs", absl::StrJoin(conditions.needs, "; ")},
      {"",
       conditions.does_not_need.empty()
           ? ""
           : "does not need " + absl::StrJoin(conditions.does_not_need, "; ")},
      {"sizes", DimsText(finding.dims)},
      {"options", OptionsText(finding.options)},
      {"presets", absl::StrJoin(conditions.presets, "; ",
                                [](std::string* out, const auto& preset) {
                                  absl::StrAppend(out,
                                                  preset.second ? "shows under "
                                                                : "not under ",
                                                  preset.first);
                                })},
      {"note", finding.note}};
  if (const KnownDefect* known = FindKnownDefect(finding)) {
    lines.emplace_back("known", absl::StrCat("as reproducers/", known->id, ": ",
                                             known->description));
    lines.emplace_back(
        "report", known->report.empty() ? "none was found" : known->report);
    lines.emplace_back("not on", absl::StrJoin(known->passes_on, ", "));
  }
  lines.emplace_back("id", finding.id);
  std::erase_if(lines, [](const auto& line) { return line.second.empty(); });
  return lines;
}

std::string FindingText(const Finding& finding) {
  std::string text = Headline(finding) + "\n\n";
  if (finding.graph.size() <= kMostListedNodes)
    absl::StrAppend(&text, Listing(finding), History(finding), "\n");
  for (const std::string& line : Differences(finding))
    absl::StrAppend(&text, "    ", line, "\n");
  for (const auto& [label, line] : Circumstances(finding))
    absl::StrAppend(&text, "    ", Padded(label, 8), line, "\n");
  return text;
}

std::string Table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += Padded(row[i], widths[i] + 2);
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

}  // namespace misfold
