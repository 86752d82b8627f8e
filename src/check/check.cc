#include "check/check.h"

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "dialects/properties.h"
#include "ir/builder.h"
#include "ops/defaults.h"
#include "ops/shard_map.h"
#include "targets/options.h"

namespace misfold {
namespace {

std::optional<CanonicalPass> AliasOf(const TargetInfo& target,
                                     const std::string& pass) {
  const size_t rule = pass.rfind('/') + 1;
  const auto found = target.aliases.find(pass.substr(rule));
  if (found == target.aliases.end()) return std::nullopt;
  return CanonicalPass{pass.substr(0, rule) + found->second.name,
                       found->second.spans_stages};
}

absl::StatusOr<Outcome> RunAlone(Target& target, const Graph& graph,
                                 const Options& options,
                                 const std::vector<Tensors>& inputs,
                                 const std::string& last_stage,
                                 bool trace = true) {
  Request request = {.graph = &graph,
                     .options = options,
                     .trace = trace,
                     .last_stage = last_stage,
                     .wants_rules = trace};
  if (NeedsInputs(target.info(), options)) request.inputs = inputs;
  MISFOLD_ASSIGN_OR_RETURN(Answer answer, target.RunOne(request));
  Verdict verdict =
      Judge(graph, answer, inputs, trace ? Effort::kPlace : Effort::kEstimate);
  return Outcome{std::move(answer), std::move(verdict)};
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
// Without one, the passes that fired are tried first.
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
  std::vector<int64_t> guesses;
  for (int64_t i = 0; i < std::ssize(passes); ++i) {
    const std::optional<CanonicalPass> alias =
        AliasOf(target.info(), passes[i]);
    if (suspect.empty() ? absl::c_linear_search(failed.answer.fired, passes[i])
                        : (alias ? alias->name : passes[i]) == suspect)
      guesses.insert(guesses.end(), {i + 1, i});
  }
  while (shown_from - hidden_from > 1) {
    int64_t first = (hidden_from + shown_from) / 2;
    for (const int64_t guess : guesses) {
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
  if (Fails(verdict.kind, /*strict=*/false) && verdict.place.pass.empty() &&
      !IsSlowToRepeat(verdict)) {
    MISFOLD_ASSIGN_OR_RETURN(
        verdict.place.pass,
        BlameBySwitchingOff(target, graph, options, outcome, suspect));
  }
  if (!verdict.place.canonical)
    verdict.place.canonical = AliasOf(target.info(), verdict.place.pass);
  return outcome;
}

absl::Status RefuseOtherPlacement(const TargetInfo& target,
                                  const Graph& graph) {
  if (!target.takes_devices && (graph.devices > 1 || HasShardMap(graph)))
    return NotJudgedError(absl::StrCat(
        target.label, " cannot run a graph with shardings, here over ",
        graph.devices, " devices; the target jax can"));
  if (!target.takes_circumstances && graph.circumstances != 0)
    return NotJudgedError(absl::StrCat(target.label,
                                       " cannot run a graph with ",
                                       CircumstancesOf(graph)[0]->text));
  return absl::OkStatus();
}

// A file can say more of its shardings than a graph, so the target gets that.
absl::StatusOr<Graph> LoweredWithItsText(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(Graph lowered, LowerToCoreOps(Ops(), graph));
  lowered.dialect = graph.dialect;
  KeepFileText(*FileText(graph), graph.original->directives, lowered);
  return lowered;
}

absl::StatusOr<Graph> InDialectOf(const TargetInfo& target, Graph graph) {
  const Dialect& given = DialectOf(graph);
  const Dialect* alike = DialectWithOpsOf(given, target);
  const Dialect& wanted = alike != nullptr ? *alike : DialectOf(target);
  MISFOLD_REQUIRE(&given == &wanted || wanted.has_core_ops, target.label,
                  " takes ", wanted.title, " models: the graph is ",
                  given.one_graph, ", and no ", wanted.title, " model");
  MISFOLD_RETURN_IF_ERROR(RefuseDirectives(graph, kExecution));
  MISFOLD_RETURN_IF_ERROR(RefuseOtherPlacement(target, graph));
  if (graph.devices > 1 && FileText(graph) != nullptr)
    return LoweredWithItsText(graph);
  const bool is_taken_as_it_is =
      &given == &wanted &&
      (!wanted.has_core_ops || target.takes_composite_ops ||
       HasOnlyCoreOps(graph, wanted.name));
  // A pass on misfold's own graphs has no notion of a compiler's hints.
  if (!target.takes_composite_ops &&
      !(is_taken_as_it_is && FileText(graph) != nullptr))
    MISFOLD_RETURN_IF_ERROR(RefuseDirectives(graph, kHint));
  if (is_taken_as_it_is) return graph;
  MISFOLD_ASSIGN_OR_RETURN(graph, LowerToCoreOps(Ops(), graph));
  graph.dialect = &wanted;
  return graph;
}

}  // namespace

bool NeedsInputs(const TargetInfo& target, const Options& options) {
  return target.executes && (target.executes_with.empty() ||
                             options.contains(target.executes_with));
}

GeneratorConfig ConfigFor(const TargetInfo& target, GeneratorConfig config) {
  config.favoured_ops = target.favoured_ops;
  const Dialect& dialect =
      absl::c_linear_search(target.other_dialects, config.dialect)
          ? *config.dialect
          : DialectOf(target);
  config.favoured_types = dialect.search.usual_types != 0
                              ? dialect.search.usual_types
                              : target.favoured_types;
  config.dialect = &dialect;
  if (config.types == kArrayTypes)
    config.types = target.types != 0 ? target.types : dialect.search.types;
  return config;
}

absl::StatusOr<Graph> GraphFor(const TargetInfo& target, Graph graph) {
  MISFOLD_ASSIGN_OR_RETURN(graph, InDialectOf(target, std::move(graph)));
  if (target.circumstances.empty()) return graph;
  const bool is_as_read = IsAsRead(graph);
  for (const std::string& name : target.circumstances)
    graph.circumstances |= CircumstanceBit(DialectOf(graph), name);
  if (is_as_read) {
    auto original = std::make_shared<Graph::Original>(*graph.original);
    original->fingerprint = Fingerprint(graph);
    graph.original = std::move(original);
  }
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

}  // namespace misfold
