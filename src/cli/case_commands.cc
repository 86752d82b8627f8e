// The commands that take one case: eval, check, diff and reduce.

#include "absl/strings/numbers.h"
#include "campaign/investigator.h"
#include "campaign/replay.h"
#include "cli/common.h"
#include "dialects/list.h"
#include "findings/tensor_json.h"
#include "interp/interpreter.h"
#include "ops/defaults.h"
#include "reduce/cost.h"
#include "report/agreement.h"
#include "report/text.h"
#include "support/memory.h"
#include "value/text.h"

namespace misfold {
namespace {

// As WithinMemory, and the error names the value that is most to blame.
template <typename Work>
auto WithinMemoryFor(const Graph& graph, absl::string_view activity,
                     const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc& failure) {
    const Node& largest =
        *absl::c_max_element(graph.nodes, [](const Node& a, const Node& b) {
          const auto size = [](const Node& node) {
            return node.shape.is_tuple() ? 0 : node.shape.element_count();
          };
          return size(a) < size(b);
        });
    return absl::ResourceExhaustedError(absl::StrCat(
        OutOfMemoryError(activity, failure).message(),
        "; the largest value is ", largest.name,
        largest.name.empty() ? "" : " = ", largest.shape.ToString()));
  }
}

// A graph that there is no memory to judge is skipped.
absl::StatusOr<Outcome> Judged(
    const Graph& graph, const std::function<absl::StatusOr<Outcome>()>& judge) {
  absl::StatusOr<Outcome> outcome = WithinMemoryFor(graph, "comparing", judge);
  if (!absl::IsResourceExhausted(outcome.status())) return outcome;
  return Outcome{
      .verdict = {.skipped = std::string(outcome.status().message())}};
}

absl::StatusOr<std::vector<Tensors>> InputsOf(const CaseFile& read,
                                              const std::string& path) {
  MISFOLD_RETURN_IF_ERROR(At(path, CheckMemory(read.graph)));
  if (read.inputs) return std::vector<Tensors>{*read.inputs};
  return WithinMemoryFor(read.graph, "making up inputs for " + path,
                         [&] { return OwnInputs(read.graph); });
}

absl::StatusOr<CaseFile> ReadCaseOf(const Flags& flags,
                                    CaseReading reading = {}) {
  MISFOLD_REQUIRE(
      absl::c_count(flags.paths, "-") + (flags.inputs == "-" ? 1 : 0) <= 1,
      "only one file can come from standard input");
  reading.inputs = flags.inputs;
  for (const std::string& dim : flags.dims) {
    const size_t equals = dim.rfind('=');
    int64_t& size = reading.sizes[dim.substr(0, equals)];
    MISFOLD_REQUIRE(equals != std::string::npos &&
                        absl::SimpleAtoi(dim.substr(equals + 1), &size) &&
                        size >= 0,
                    "--dim takes NAME=N, not '", dim, "'");
  }
  return WithinMemory(
      absl::StrCat("reading ", flags.paths[0], " with ",
                   flags.inputs.empty() ? "its inputs" : flags.inputs),
      [&] { return ReadCase(flags.paths[0], reading); });
}

// A case, and the target that it is to be run on.
struct Trial {
  OpenedTarget opened;
  Graph graph;
  Options options;
  std::vector<Tensors> inputs;
  bool has_own_inputs = false;
};

absl::StatusOr<Graph> ReadStableHlo(const Flags& flags,
                                    const std::string& text) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetSpec spec, ChooseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened, OpenTarget(spec));
  if (!opened.target->info().reads_stablehlo)
    return absl::UnimplementedError("the target reads no other text");
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Answer> answers,
      opened.target->Run(
          {Request{.stablehlo = std::string(Source("", text).text())}}));
  Answer& answer = answers[0];
  MISFOLD_REQUIRE(!answer.stages.empty() && answer.stages[0].graph,
                  flags.paths[0], ": ", answer.skipped, answer.failure.message);
  return *std::move(answer.stages[0].graph);
}

absl::StatusOr<Trial> PrepareTrial(const Flags& flags) {
  MISFOLD_ASSIGN_OR_RETURN(const CaseFile read,
                           ReadCaseOf(flags, {.read_stablehlo =
                                                  [&](const std::string& text) {
                                                    return ReadStableHlo(flags,
                                                                         text);
                                                  },
                                              .feeds_defaults = true}));
  MISFOLD_ASSIGN_OR_RETURN(const TargetSpec spec,
                           ChooseTarget(flags, read.target));
  Trial trial;
  MISFOLD_ASSIGN_OR_RETURN(trial.inputs, InputsOf(read, flags.paths[0]));
  MISFOLD_ASSIGN_OR_RETURN(trial.opened, OpenTarget(spec));
  const TargetInfo& info = trial.opened.target->info();
  MISFOLD_ASSIGN_OR_RETURN(trial.graph, GraphFor(info, read.graph));
  trial.options = OptionsFor(info, read.options, trial.opened.options);
  trial.has_own_inputs = !read.inputs;
  return trial;
}

// Large defaults are not fed, unless the target turns out to drop one.
absl::StatusOr<Outcome> CheckTrial(Trial& trial) {
  Target& target = *trial.opened.target;
  MISFOLD_ASSIGN_OR_RETURN(
      Outcome outcome, Check(target, trial.graph, trial.options, trial.inputs));
  const Graph* last = LastGraph(outcome.answer);
  if (!trial.has_own_inputs || last == nullptr ||
      outcome.verdict.kind != Kind::kNone ||
      absl::c_linear_search(outcome.verdict.allowances, kConstantDefaults))
    return outcome;
  std::optional<Graph> fed = WithUnusedDefaultFed(Ops(), trial.graph, *last);
  if (!fed) return outcome;
  trial.graph = *std::move(fed);
  MISFOLD_ASSIGN_OR_RETURN(trial.inputs, OwnInputs(trial.graph));
  return Check(target, trial.graph, trial.options, trial.inputs);
}

Exit Announce(const Finding& finding, const Flags& flags, Console& console) {
  const Verdict& verdict = finding.verdict;
  if (flags.json) {
    console.out << FindingValue(finding).Document();
  } else {
    console.out << (verdict.kind == Kind::kNone ? AgreementText(finding)
                                                : FindingText(finding));
  }
  if (Fails(verdict.kind, flags.strict)) return Exit::kFinding;
  return verdict.skipped.empty() ? Exit::kNothingNew : Exit::kNotJudged;
}

}  // namespace

absl::StatusOr<Exit> EvalCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const CaseFile read, ReadCaseOf(flags));
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Tensors> inputs,
                           InputsOf(read, flags.paths[0]));
  const absl::StatusOr<Tensors> outputs = Evaluate(read.graph, inputs[0]);
  MISFOLD_RETURN_IF_ERROR(At(flags.paths[0], outputs.status()));
  if (flags.json) {
    JsonValue json = JsonValue::Object();
    json.Set("outputs", TensorsValue(*outputs))
        .Set("shapes", ShapesValue(*outputs));
    if (!read.inputs) json.Set("inputs", TensorsValue(inputs[0]));
    console.out << json.Line() << "\n";
    return Exit::kNothingNew;
  }
  const auto print = [&](const std::string& name, const Tensor& tensor) {
    const int64_t open = absl::c_count_if(
        tensor.elements(),
        [](const Element& x) { return (x.marks & kAnyValue) != 0; });
    console.out << name << " = " << tensor.shape().ToString() << " "
                << TensorText(tensor)
                << (open > 0 ? absl::StrCat("  (", Plural(open, "element"),
                                            " unspecified)")
                             : "")
                << "\n";
  };
  for (int i = 0; !read.inputs && i < std::ssize(inputs[0]); ++i)
    print("input " + InputName(read.graph, i), inputs[0][i]);
  for (int i = 0; i < std::ssize(*outputs); ++i)
    print(OutputName(read.graph, i), (*outputs)[i]);
  return Exit::kNothingNew;
}

absl::StatusOr<Exit> CheckCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(Trial trial, PrepareTrial(flags));
  MISFOLD_ASSIGN_OR_RETURN(const Outcome outcome, Judged(trial.graph, [&] {
                             return CheckTrial(trial);
                           }));
  return Announce(PlainFinding(trial.opened.target->info(), trial.graph,
                               trial.options, outcome),
                  flags, console);
}

absl::StatusOr<Exit> DiffCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(CaseFile before,
                           ReadCaseOf(flags, {.feeds_defaults = true}));
  MISFOLD_ASSIGN_OR_RETURN(
      Graph after,
      ReadRewrittenGraph(IsFolder(flags.paths[1]) ? GraphPath(flags.paths[1])
                                                  : Path(flags.paths[1]),
                         before.graph));
  MISFOLD_REQUIRE(
      InputShapes(after) == InputShapes(before.graph), flags.paths[0],
      " takes ", Shape::Tuple(InputShapes(before.graph)).ToString(), ", but ",
      flags.paths[1], " takes ", Shape::Tuple(InputShapes(after)).ToString());
  if (std::optional<Graph> fed =
          before.inputs || &DialectOf(after) != &DialectOf(before.graph)
              ? std::nullopt
              : WithUnusedDefaultFed(Ops(), before.graph, after)) {
    before.graph = *std::move(fed);
    after.Append(before.graph[Parameters(before.graph).back()]);
  }
  MISFOLD_RETURN_IF_ERROR(At(flags.paths[1], CheckMemory(after)));
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Tensors> inputs,
                           InputsOf(before, flags.paths[0]));
  Answer answer;
  answer.stages.push_back({.graph = std::move(after)});
  MISFOLD_ASSIGN_OR_RETURN(
      const Outcome outcome, Judged(before.graph, [&] {
        Verdict verdict = JudgeThoroughly(before.graph, answer, inputs);
        return Outcome{std::move(answer), std::move(verdict)};
      }));
  return Announce(PlainFinding({}, before.graph, {}, outcome), flags, console);
}

absl::StatusOr<Exit> ReduceCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(Trial trial, PrepareTrial(flags));
  if (absl::c_any_of(trial.graph.nodes, [](const Node& node) {
        return node.op->name == kUnfedDefault;
      }))
    MISFOLD_RETURN_IF_ERROR(CheckTrial(trial).status());
  Target& target = *trial.opened.target;
  MISFOLD_ASSIGN_OR_RETURN(
      Specimen specimen,
      Examine(target, trial.graph, trial.options, trial.inputs));
  const Verdict verdict = specimen.outcome.verdict;
  if (verdict.kind == Kind::kNone) {
    console.err << "misfold: there is nothing to reduce\n";
    return Announce(PlainFinding(target.info(), trial.graph, trial.options,
                                 specimen.outcome),
                    flags, console);
  }
  MISFOLD_ASSIGN_OR_RETURN(
      const Specimen again,
      Examine(target, trial.graph, trial.options, {verdict.inputs}));
  if (again.symptom() != specimen.symptom()) {
    console.err << "misfold: the case is not repeatable: it gave "
                << KindName(verdict.kind) << ", and then "
                << KindName(again.outcome.verdict.kind) << "\n";
    return Exit::kNotJudged;
  }

  MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock, LockFolder(flags.out));
  ProgressLine progress(console);
  Ledger ledger(flags.out, [](const Finding& /*finding*/) {});
  const std::function<bool()> interrupted = CatchInterrupts(console);
  target.ObeyStops(StopWhen(interrupted));
  // Until the defect has its id, the best case so far is kept under this name.
  const Path unfinished = Path(flags.out) / "best-so-far";
  Cost saved = CostOf(specimen.graph);
  const auto save = [&](const Specimen& best) {
    if (CostOf(best.graph) > saved || best.symptom() != again.symptom())
      return absl::OkStatus();
    saved = CostOf(best.graph);
    progress.Show(absl::StrCat(
        "reducing: ", Plural(OperationCount(best.graph), "op"), " left"));
    return WriteFinding(
        unfinished,
        PlainFinding(target.info(), best.graph, best.options, best.outcome),
        /*durable=*/false);
  };
  MISFOLD_RETURN_IF_ERROR(save(specimen));
  Investigator investigator(
      target, ledger,
      {.strict = flags.strict || !Fails(verdict.kind, /*strict=*/false),
       .hooks = {.improved = save, .should_stop = interrupted}});
  const absl::Status status = investigator.Investigate(std::move(specimen));
  progress.Clear();
  if (absl::IsCancelled(status)) {
    console.err
        << "misfold: stopped before the case had an id; to go on, reduce "
        << unfinished.string() << "\n";
  } else {
    MISFOLD_RETURN_IF_ERROR(status);
    MISFOLD_RETURN_IF_ERROR(RemoveFinding(unfinished));
  }
  for (const Ledger::Entry& entry : ledger.Hit()) {
    console.out << FindingText(entry.finding) << "    saved   "
                << (ledger.findings_folder() / entry.finding.id).string()
                << "\n\n";
  }
  return Fails(verdict.kind, flags.strict) ? Exit::kFinding : Exit::kNothingNew;
}

}  // namespace misfold
