#include "check/check.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gen/inputs.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ops/ops.h"
#include "targets/worker_target.h"

namespace misfold {
namespace {

bool NeedsBetterInputs(const Verdict& verdict) {
  if (verdict.kind != Kind::kNone) return false;
  return verdict.skipped.empty() ? verdict.suspicious
                                 : verdict.skipped == kAllUndecided ||
                                       verdict.skipped == kAllUnspecified;
}

int64_t InputElements(const Graph& graph) {
  return Shape::Tuple(InputShapes(graph)).element_count();
}

constexpr int64_t kManyInputElements = 1 << 18;

}  // namespace

Verdict JudgeThoroughly(const Graph& graph, const Answer& answer,
                        absl::Span<const Tensors> inputs) {
  Verdict verdict = Judge(graph, answer, inputs);
  if (!NeedsBetterInputs(verdict) || InputElements(graph) > kManyInputElements)
    return verdict;
  // Outputs belong to the inputs that they were computed from.
  Answer graphs;
  absl::c_copy_if(answer.stages, std::back_inserter(graphs.stages),
                  [](const Stage& stage) { return stage.graph.has_value(); });
  if (graphs.stages.empty()) return verdict;
  Random random(Fingerprint(graph));
  Verdict second = Judge(graph, graphs, MakeTellingInputs(graph, random));
  if (second.kind != Kind::kNone) return second;
  if (second.skipped.empty() && !verdict.skipped.empty()) {
    verdict.skipped.clear();
    verdict.tally = second.tally;
  }
  return verdict;
}

bool NeedsInputs(const TargetInfo& target, const Options& options) {
  return target.executes && (target.executes_with.empty() ||
                             options.contains(target.executes_with));
}

absl::StatusOr<Graph> GraphFor(const TargetInfo& target, Graph graph) {
  if (target.takes_composite_ops || HasOnlyCoreOps(graph)) return graph;
  return LowerToCoreOps(Ops(), graph);
}

absl::StatusOr<Outcome> Check(Target& target, const Graph& graph,
                              const Options& options,
                              const std::vector<Tensors>& inputs,
                              const std::string& last_stage) {
  Request request = {.graph = &graph,
                     .options = options,
                     .trace = true,
                     .last_stage = last_stage};
  if (NeedsInputs(target.info(), options)) request.inputs = inputs;
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers,
                           target.Run({&request, 1}));
  Verdict verdict = JudgeThoroughly(graph, answers[0], inputs);
  return Outcome{std::move(answers[0]), std::move(verdict)};
}

absl::StatusOr<std::vector<Tensors>> OwnInputs(const Graph& graph) {
  MISFOLD_RETURN_IF_ERROR(CheckMemory(graph));
  Random random(0);
  if (InputElements(graph) > kManyInputElements)
    return std::vector<Tensors>{
        MakeInputs(graph, InputStyle::kFractions, random)};
  return MakeInputSets(graph, InputElements(graph) > 1000 ? 5 : 25, random);
}

Symptom Symptom::Of(const Verdict& verdict) {
  // What a verifier says of a malformed graph depends on the graph.
  const bool is_incidental = verdict.kind == Kind::kInvalidOutput &&
                             !absl::StrContains(verdict.message, ".cc:");
  return {verdict.kind, verdict.place.stage, verdict.place.pass,
          is_incidental ? "" : Gist(verdict.message)};
}

bool IsSlowToRepeat(const Verdict& verdict) {
  return verdict.kind == Kind::kHang &&
         absl::StartsWith(verdict.message, kOutOfTime);
}

std::string Gist(absl::string_view message) {
  constexpr size_t kWords = 14;
  std::vector<absl::string_view> words;
  for (absl::string_view word :
       absl::StrSplit(message.substr(0, message.find('\n')),
                      absl::ByAnyChar(" (),"), absl::SkipEmpty())) {
    // What follows a shape, an instruction or a shape rule's complaint is about
    // one graph.
    if (words.size() == kWords || word == "INVALID_ARGUMENT:" ||
        absl::StartsWith(word, "%") || absl::StartsWith(word, "\"") ||
        (absl::StrContains(word, '[') && absl::StrContains("sufbp", word[0])))
      break;
    const bool is_source_line =
        absl::StrContains(word, ".cc:") || absl::StrContains(word, ".h:");
    if (is_source_line) {
      words.push_back(word.substr(word.rfind('/') + 1));
    } else if (absl::c_none_of(word, absl::ascii_isdigit)) {
      words.push_back(word);
    }
  }
  return absl::StrJoin(words, " ");
}

}  // namespace misfold
