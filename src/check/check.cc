#include "check/check.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/list.h"
#include "dialects/properties.h"
#include "ir/builder.h"
#include "ir/pinned_size.h"
#include "ops/defaults.h"
#include "oracle/estimate.h"
#include "retired/pass_names.h"
#include "targets/options.h"
#include "targets/worker_target.h"

namespace misfold {
namespace {

absl::StatusOr<Outcome> RunAlone(Target& target, const Graph& graph,
                                 const Options& options,
                                 const std::vector<Tensors>& inputs,
                                 const std::string& last_stage,
                                 bool trace = true) {
  Request request = {.graph = &graph,
                     .options = options,
                     .trace = trace,
                     .last_stage = last_stage};
  if (NeedsInputs(target.info(), options)) request.inputs = inputs;
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers,
                           target.Run({&request, 1}));
  Verdict verdict = JudgeWithoutPlace(graph, answers[0], inputs);
  return Outcome{std::move(answers[0]), std::move(verdict)};
}

bool NeedsTrace(const Graph& graph, const Outcome& outcome) {
  // Only a graph shows that the default of an input was dropped.
  const bool has_defaults = absl::c_any_of(graph.nodes, [](const Node& node) {
    return IsOptionalInput(node) || node.op->name == kUnfedDefault;
  });
  return outcome.verdict.kind != Kind::kNone ||
         (has_defaults && outcome.answer.has_unread_stage);
}

// One bug may break a graph in several ways, depending on the passes after it.
// It may also leave one that cannot be judged.
bool StillShows(const Graph& graph, const Verdict& verdict, Kind kind) {
  return verdict.kind == kind ||
         (IsMalformation(kind) &&
          (IsMalformation(verdict.kind) ||
           (!verdict.skipped.empty() && IsDefinedOn(graph, verdict.inputs))));
}

// The last pass that the failure needs; those before it only prepare the graph.
// Empty if it stays with all of them off. Two runs confirm a right `suspect`.
absl::StatusOr<std::string> BlameBySwitchingOff(Target& target,
                                                const Graph& graph,
                                                Options options,
                                                const Outcome& failed,
                                                absl::string_view suspect) {
  const Verdict& verdict = failed.verdict;
  const OptionInfo* option =
      FindOption(target.info(), target.info().blame_option);
  const Graph* executed = LastGraph(failed.answer);
  const bool is_execution = verdict.stage < std::ssize(failed.answer.stages) &&
                            !failed.answer.stages[verdict.stage].graph;
  if (option == nullptr) return "";
  const std::vector<std::string>& passes = option->members;
  const std::vector<std::string> already_off = ListedIn(options, option->name);
  // Bisect. The failure disappears if the passes from `hidden_from` on are
  // switched off, and remains if only those from `shown_from` on are.
  int64_t hidden_from = -1;
  int64_t shown_from = std::ssize(passes);
  const int64_t suspected =
      absl::c_find_if(passes,
                      [&](const std::string& pass) {
                        return ReleasedPassName(pass) == suspect;
                      }) -
      passes.begin();
  while (shown_from - hidden_from > 1) {
    int64_t first = (hidden_from + shown_from) / 2;
    for (const int64_t guess : {suspected + 1, suspected}) {
      if (guess > hidden_from && guess < shown_from) first = guess;
    }
    std::vector<std::string> off = already_off;
    off.insert(off.end(), passes.begin() + first, passes.end());
    options[option->name] = absl::StrJoin(off, ",");
    MISFOLD_ASSIGN_OR_RETURN(const Outcome outcome,
                             RunAlone(target, graph, options, {verdict.inputs},
                                      verdict.place.stage, /*trace=*/false));
    // A kernel that reads uninitialized memory fails intermittently. If the
    // same graph was executed, the passes made no difference.
    const Graph* now = LastGraph(outcome.answer);
    const bool runs_the_same =
        is_execution &&
        Fingerprint(now != nullptr ? *now : graph) ==
            Fingerprint(executed != nullptr ? *executed : graph) &&
        !outcome.answer.has_unread_stage && !failed.answer.has_unread_stage;
    const bool shows =
        runs_the_same || StillShows(graph, outcome.verdict, verdict.kind);
    (shows ? shown_from : hidden_from) = first;
  }
  return hidden_from < 0 ? "" : passes[hidden_from];
}

// Whether the answer ends with `stage`, and nothing in it was left unjudged.
bool HasJudged(const Outcome& outcome, absl::string_view stage) {
  const Answer& answer = outcome.answer;
  return outcome.verdict.skipped.empty() && !answer.stages.empty() &&
         answer.stages.back().place.stage == stage;
}

absl::StatusOr<Outcome> TraceAndBlame(Target& target, const Graph& graph,
                                      const Options& options,
                                      const std::vector<Tensors>& inputs,
                                      const std::string& last_stage,
                                      absl::string_view suspect) {
  MISFOLD_ASSIGN_OR_RETURN(
      Outcome outcome, RunAlone(target, graph, options, inputs, last_stage));
  Verdict& verdict = outcome.verdict;
  NamePlace(graph, outcome.answer, verdict);
  if (Fails(verdict.kind, /*strict=*/false) && verdict.place.pass.empty() &&
      !IsSlowToRepeat(verdict)) {
    MISFOLD_ASSIGN_OR_RETURN(
        verdict.place.pass,
        BlameBySwitchingOff(target, graph, options, outcome, suspect));
  }
  return outcome;
}

// PASS/NAME_pattern_7 is one of many spellings that share a matcher, and with
// it their defects.
absl::string_view WithoutSpelling(absl::string_view pass) {
  const absl::string_view stem =
      pass.substr(0, pass.find_last_not_of("0123456789") + 1);
  return absl::StrContains(stem, '/') && absl::EndsWith(stem, "_pattern_")
             ? stem
             : pass;
}

bool HasOnlyOpsOf(const Dialect& dialect, const Graph& graph) {
  return absl::c_all_of(graph.nodes, [&](const Node& node) {
    return (node.op->dialect.empty() ? node.op->lower == nullptr
                                     : node.op->dialect == dialect.name) &&
           absl::c_all_of(node.bodies, [&](const Body& body) {
             return HasOnlyOpsOf(dialect, *body);
           });
  });
}

}  // namespace

bool IsDefinedOn(const Graph& graph, const Tensors& inputs) {
  return IsModelSized(graph) ||
         Judge(graph, Answer(), {&inputs, 1}).skipped.empty();
}

bool NeedsInputs(const TargetInfo& target, const Options& options) {
  return target.executes && (target.executes_with.empty() ||
                             options.contains(target.executes_with));
}

GeneratorConfig ConfigFor(const TargetInfo& target, GeneratorConfig config) {
  config.favoured_ops = target.favoured_ops;
  const Dialect& dialect = DialectOf(target);
  config.favoured_types = dialect.search.usual_types != 0
                              ? dialect.search.usual_types
                              : target.favoured_types;
  SetDialect(dialect, config);
  if (config.types == kArrayTypes)
    config.types = target.types != 0 ? target.types : dialect.search.types;
  return config;
}

absl::StatusOr<Graph> GraphFor(const TargetInfo& target, Graph graph) {
  const Dialect& wanted = DialectOf(target);
  const Dialect& given = DialectOf(graph);
  MISFOLD_REQUIRE(&given == &wanted || wanted.has_core_ops, target.label,
                  " takes ", wanted.title, " models: the graph is ",
                  given.one_graph, ", and no ", wanted.title, " model");
  const bool is_taken_as_it_is =
      &given == &wanted &&
      (!wanted.has_core_ops || target.takes_composite_ops ||
       HasOnlyOpsOf(wanted, graph));
  MISFOLD_RETURN_IF_ERROR(RefuseDirectives(graph, kExecution));
  // A pass on misfold's own graphs has no notion of a compiler's hints.
  if (!target.takes_composite_ops &&
      !(is_taken_as_it_is && FileText(graph) != nullptr))
    MISFOLD_RETURN_IF_ERROR(RefuseDirectives(graph, kHint));
  if (is_taken_as_it_is) return graph;
  MISFOLD_ASSIGN_OR_RETURN(graph, LowerToCoreOps(Ops(), graph));
  graph.dialect = &wanted;
  return graph;
}

absl::StatusOr<Outcome> Check(Target& target, const Graph& graph,
                              const Options& options,
                              const std::vector<Tensors>& inputs,
                              const std::string& last_stage) {
  // A trace holds a whole model for each stage, and only a failure needs it.
  if (NeedsInputs(target.info(), options) && last_stage.empty() &&
      IsModelSized(graph)) {
    absl::StatusOr<Outcome> quick =
        RunAlone(target, graph, options, inputs, last_stage, /*trace=*/false);
    if (!quick.ok() || !NeedsTrace(graph, *quick)) return quick;
  }
  return TraceAndBlame(target, graph, options, inputs, last_stage, "");
}

absl::StatusOr<Outcome> CheckFor(const Symptom& expected, Target& target,
                                 const Graph& graph, const Options& options,
                                 const std::vector<Tensors>& inputs) {
  // A target that is blamed by switching passes off runs once for each stage of
  // a trace, and most of a reducer's candidates do not fail.
  if (NeedsInputs(target.info(), options) && !expected.stage.empty() &&
      !target.info().blame_option.empty()) {
    absl::StatusOr<Outcome> quick = RunAlone(target, graph, options, inputs,
                                             expected.stage, /*trace=*/false);
    if (!quick.ok() ||
        (!NeedsTrace(graph, *quick) && HasJudged(*quick, expected.stage)))
      return quick;
  }
  return TraceAndBlame(target, graph, options, inputs, expected.stage,
                       expected.pass);
}

Symptom Symptom::Of(const Verdict& verdict) {
  if (verdict.kind == Kind::kInvalidOutput &&
      absl::StrContains(verdict.message, kPinnedSize))
    return {verdict.kind, verdict.place.stage, verdict.place.pass,
            std::string(kPinnedSize)};
  // A Python worker adds the cause of a wrapped error. Stored ids lack it.
  const absl::string_view message =
      absl::string_view(verdict.message)
          .substr(0, verdict.message.find("\nCaused by "));
  // What a verifier says of a malformed graph depends on the graph.
  const bool is_incidental =
      verdict.kind > Kind::kInvalidOutput ||
      (verdict.kind == Kind::kInvalidOutput && !HasSourceLine(message));
  const absl::string_view pass =
      absl::StrContains(verdict.message, kLastPassNote)
          ? ""
          : WithoutSpelling(ReleasedPassName(verdict.place.pass));
  return {verdict.kind, verdict.place.stage, std::string(pass),
          is_incidental ? "" : Gist(message)};
}

bool IsSlowToRepeat(const Verdict& verdict) {
  return verdict.kind == Kind::kHang &&
         (absl::StartsWith(verdict.message, kOutOfTime) ||
          absl::StartsWith(verdict.message, kOutOfMemory));
}

bool HasSourceLine(absl::string_view text) {
  return absl::StrContains(text, ".cc:") || absl::StrContains(text, ".h:");
}

bool NamesCrashCause(absl::string_view message) {
  return absl::StartsWith(message, "died of ");
}

std::string Gist(absl::string_view message) {
  if (NamesCrashCause(message))
    return std::string(message.substr(0, message.find(": ")));
  constexpr size_t kWords = 14;
  std::vector<absl::string_view> words;
  for (absl::string_view word :
       absl::StrSplit(message.substr(0, message.find('\n')),
                      absl::ByAnyChar(" (),"), absl::SkipEmpty())) {
    // What follows a shape, an instruction or a shape rule's complaint is about
    // one graph.
    if (words.size() == kWords || word == "INVALID_ARGUMENT:" ||
        absl::StrContains("%\"'", word[0]) ||
        (absl::StrContains(word, '[') && absl::StrContains("sufbp", word[0])))
      break;
    if (HasSourceLine(word)) {
      words.push_back(word.substr(word.rfind('/') + 1));
    } else if (absl::c_none_of(word, absl::ascii_isdigit)) {
      words.push_back(word);
    }
  }
  return absl::StrJoin(words, " ");
}

}  // namespace misfold
