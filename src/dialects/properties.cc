#include "dialects/properties.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "support/status.h"

namespace misfold {
namespace {

bool Fits(const PropertyRule& rule, absl::string_view name) {
  absl::string_view start = rule.name;
  return absl::ConsumeSuffix(&start, "*") ? absl::StartsWith(name, start)
                                          : name == rule.name;
}

bool SaysNothing(const PropertyRule& rule, absl::string_view value) {
  std::string text(value);
  std::erase_if(text, absl::ascii_isspace);
  return text == "{}" || text == "[]" ||
         (!rule.neutral.empty() && text == rule.neutral);
}

Shape SignatureOf(const Graph& graph) {
  std::vector<Shape> shapes;
  for (NodeId id : Parameters(graph)) shapes.push_back(graph[id].shape);
  return Shape::Tuple(std::move(shapes));
}

}  // namespace

bool PropertyLog::Admit(absl::string_view name, absl::string_view value,
                        Placer placed) {
  const auto* rule = absl::c_find_if(
      rules_, [&](const PropertyRule& known) { return Fits(known, name); });
  if (rule == rules_.end()) return false;
  if (rule->kind && !SaysNothing(*rule, value)) Add(*rule->kind, name, placed);
  return true;
}

void PropertyLog::Add(Directive::Kind kind, absl::string_view name,
                      Placer placed) {
  if (seen_.emplace(kind, name).second)
    directives_.push_back({kind, std::string(placed(Invalid(name)).message())});
}

void KeepFileText(std::string text, std::vector<Directive> directives,
                  Graph& graph) {
  graph.original = std::make_shared<const Graph::Original>(
      Graph::Original{.fingerprint = Fingerprint(graph),
                      .bytes = std::move(text),
                      .signature = SignatureOf(graph),
                      .directives = std::move(directives)});
}

const std::string* FileText(const Graph& graph) {
  const Graph::Original* file = graph.original.get();
  return file != nullptr && !file->bytes.empty() &&
                 file->signature == SignatureOf(graph) &&
                 file->fingerprint == Fingerprint(graph)
             ? &file->bytes
             : nullptr;
}

bool HasDirective(const Graph& graph, Directive::Kind kind) {
  return graph.original != nullptr &&
         absl::c_any_of(graph.original->directives,
                        [&](const Directive& directive) {
                          return directive.kind == kind;
                        }) &&
         graph.original->fingerprint == Fingerprint(graph);
}

absl::Status RefuseDirectives(const Graph& graph, Directive::Kind kind) {
  if (!HasDirective(graph, kind)) return absl::OkStatus();
  std::string message =
      kind == kExecution
          ? "no target can be told to run a program with these:"
          : "the target cannot be sent the file's own text, so it would not "
            "get these:";
  for (const Directive& directive : graph.original->directives) {
    if (directive.kind == kind)
      absl::StrAppend(&message, "\n    ", directive.description);
  }
  return NotJudgedError(absl::StrCat(
      message, "\n    Remove them to judge the program without them."));
}

}  // namespace misfold
