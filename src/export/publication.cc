#include "export/publication.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "dialects/properties.h"
#include "reduce/naming.h"
#include "reduce/weights.h"
#include "support/json.h"
#include "support/status.h"

namespace misfold {
namespace {

absl::Status CheckHasNoWeights(const Finding& finding) {
  const bool is_reduced = !finding.pattern.empty();
  // A campaign makes up large constants of its own, and those are round.
  const bool is_from_campaign = is_reduced && finding.first_seen_s > 0;
  Tensors weights;
  absl::c_copy_if(ConstantsOf(finding.graph), std::back_inserter(weights),
                  is_from_campaign ? IsTrainedWeight : IsWeight);
  if (!is_from_campaign)
    absl::c_copy_if(finding.verdict.inputs, std::back_inserter(weights),
                    IsTrainedWeight);
  MISFOLD_REQUIRE(
      weights.empty(), finding.id, " holds weights, such as an array ",
      weights[0].shape().ToString(), ", and an export would show them. ",
      is_reduced ? "`misfold reduce` keeps only those that the failure needs."
                 : "`misfold reduce` puts made-up numbers in their place.",
      " To export them, add --with-weights");
  return absl::OkStatus();
}

// Removes each `start` up to the bracket that closes it.
void EraseBracketed(const std::string& start, char close, std::string& text) {
  for (size_t at = 0; (at = text.find(start, at)) != std::string::npos;) {
    size_t end = at + start.size();
    if (at > 0 && absl::ascii_isalnum(text[at - 1])) {
      at = end;
      continue;
    }
    bool is_quoted = false;
    for (int depth = 1; end < text.size() && depth > 0 && text[end] != '\n';
         ++end) {
      if (text[end] == '"' && text[end - 1] != '\\') is_quoted = !is_quoted;
      if (is_quoted) continue;
      depth +=
          (text[end] == start.back() ? 1 : 0) - (text[end] == close ? 1 : 0);
    }
    text.erase(at, end - at);
  }
}

// "/home/me/model.py:3" gives "model.py:3". In quotes, a path may have blanks.
void EraseFolders(std::string& text) {
  for (size_t at = 0; (at = text.find('/', at)) != std::string::npos; ++at) {
    const char before = at == 0 ? ' ' : text[at - 1];
    if (!absl::StrContains(" \t\n\"'(=[", before)) continue;
    const size_t end = text.find_first_of(
        before == '"' || before == '\'' ? "\"'\n" : " \t\n\"'", at);
    const size_t last = text.rfind('/', end);
    if (last > at + 1) text.erase(at, last + 1 - at);
  }
}

std::string WithoutControls(absl::string_view stored) {
  std::string text = ValidUtf8(stored);
  for (char& c : text)
    c = absl::ascii_iscntrl(c) && c != '\n' && c != '\t' ? ' ' : c;
  return text;
}

// A tool's message quotes the op that it fails on, with its source.
std::string PublicText(absl::string_view stored) {
  std::string text = WithoutControls(stored);
  EraseBracketed("metadata={", '}', text);
  EraseBracketed("loc(", ')', text);
  EraseFolders(text);
  return text;
}

void MakeTextsPublic(Finding& finding) {
  for (std::string* text :
       {&finding.target, &finding.verdict.message, &finding.verdict.place.stage,
        &finding.verdict.place.pass})
    *text = PublicText(*text);
  for (auto* texts : {&finding.conditions.needs,
                      &finding.conditions.does_not_need, &finding.influence}) {
    for (std::string& text : *texts) text = WithoutControls(text);
  }
  for (const auto& [name, value] : std::exchange(finding.options, {}))
    finding.options[WithoutControls(name)] = PublicText(value);
}

// A file that cannot be edited is not shown: the graph is written anew.
void MakeGraphPublic(Graph& graph, std::string& message) {
  const FileEditor* editor = FileEditorOf(graph);
  if (editor == nullptr) {
    graph.original = nullptr;
    return MakeNamesPlain(graph);
  }
  PublicFile file = editor->without_metadata(graph);
  // A short label tells nothing, and may be part of any word.
  constexpr size_t kShortLabel = 12;
  std::erase_if(file.new_labels, [](const auto& labels) {
    return labels.first.size() <= kShortLabel;
  });
  absl::StrReplaceAll(file.new_labels, &message);
  auto original = std::make_shared<Graph::Original>(*graph.original);
  original->bytes = std::move(file.bytes);
  graph.original = std::move(original);
}

bool IsPlainName(const std::string& name) {
  return absl::c_all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_.-%", c);
  });
}

}  // namespace

absl::StatusOr<Publication> Publication::Of(Finding finding, Weights weights) {
  if (weights == Weights::kRefuse)
    MISFOLD_RETURN_IF_ERROR(CheckHasNoWeights(finding));
  std::string caveat;
  if (FileEditorOf(finding.graph) == nullptr &&
      HasDirective(finding.graph, Directive::Kind::kHint))
    caveat =
        "The case's file has layouts or other hints, which the export leaves "
        "out. The failure may need them.";
  MakeGraphPublic(finding.graph, finding.verdict.message);
  for (std::optional<Graph>* other : {&finding.before, &finding.optimized}) {
    if (*other) MakeGraphPublic(**other, finding.verdict.message);
  }
  finding.stages.clear();
  MakeTextsPublic(finding);
  return Publication{std::move(finding), std::move(caveat)};
}

absl::StatusOr<Exported> Publication::WithCaveat(
    absl::StatusOr<Exported> exported) const {
  if (exported.ok() && !caveat.empty())
    absl::StrAppend(&exported->caveat, exported->caveat.empty() ? "" : "\n",
                    caveat);
  return exported;
}

void MakeNamesPlain(Graph& graph) {
  if (!IsPlainName(graph.name)) graph.name.clear();
  if (absl::c_any_of(graph.nodes,
                     [](const Node& node) { return !IsPlainName(node.name); }))
    NameNodes(graph);
  for (Node& node : graph.nodes) {
    for (Body& body : node.bodies) {
      Graph plain = *body;
      MakeNamesPlain(plain);
      body = std::make_shared<const Graph>(std::move(plain));
    }
  }
}

}  // namespace misfold
