#include "api/sized_case.h"

#include "absl/strings/str_join.h"
#include "api/branches.h"
#include "api/layers.h"
#include "api/parts.h"
#include "api/sizes.h"
#include "dialects/list.h"
#include "dialects/properties.h"
#include "inputs/own_inputs.h"
#include "interp/interpreter.h"
#include "ir/edit.h"
#include "proof/prover.h"
#include "reduce/naming.h"
#include "support/memory.h"
#include "support/status.h"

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

std::string ReadingActivity(const Path& graph, const Path& inputs) {
  return absl::StrCat("reading ", graph.string(), " with ",
                      inputs.empty() ? "its inputs" : inputs.string());
}

absl::Status KeepInRange(const std::string& name, NumberRange range,
                         SizedCase& sized) {
  const std::vector<Shape> shapes = InputShapes(sized.graph);
  std::vector<std::string> names(shapes.size());
  for (int k = 0; k < std::ssize(names); ++k)
    names[k] = InputName(sized.graph, k);
  const size_t k = absl::c_find(names, name) - names.begin();
  MISFOLD_REQUIRE(k < names.size(), "there is no such input; the graph has ",
                  absl::StrJoin(names, ", "));
  MISFOLD_REQUIRE(absl::c_none_of(Parameters(sized.graph),
                                  [&](NodeId id) {
                                    return sized.graph[id].name == name &&
                                           sized.graph[id].literal.has_value();
                                  }),
                  "that input decides sizes, so give it with --inputs");
  const DType type = shapes[k].type;
  const double highest =
      IsFloat(type) ? FormatOf(type).max
                    : std::min(static_cast<double>(MaxInteger(type)), 0x1p53);
  const double lowest =
      IsFloat(type) ? -highest
                    : std::max(static_cast<double>(MinInteger(type)), -0x1p53);
  MISFOLD_REQUIRE(range.low >= lowest && range.high <= highest,
                  "it is too wide for ", TypeName(type));
  MISFOLD_REQUIRE(IsFloat(type) ? range.low <= range.high
                                : std::ceil(range.low) <= range.high,
                  "it holds no value of type ", TypeName(type));
  Random random(StableHash(name));
  for (Tensors& set : sized.inputs)
    set[k] = NumbersInRange(shapes[k], range, random);
  return absl::OkStatus();
}

bool AreInRanges(const SizedCase& sized, const Tensors& inputs) {
  for (int k = 0; k < std::ssize(inputs); ++k) {
    const auto range = sized.ranges.find(InputName(sized.graph, k));
    for (int64_t i = 0; range != sized.ranges.end() && i < inputs[k].size();
         ++i) {
      const double x = inputs[k].At(i).number(inputs[k].type());
      if (x < range->second.low || x > range->second.high) return false;
    }
  }
  return true;
}

// Higher for a verdict that is more important to show.
int Urgency(const Verdict& verdict) {
  if (Fails(verdict.kind, /*strict=*/false)) return 3;
  if (verdict.kind != Kind::kNone) return 2;
  return verdict.skipped.empty() ? 1 : 0;
}

// While nothing fails, counts and errors are of all sizes together.
void AddSizedCase(SizedCase sized, bool is_first, JudgedCase& judged) {
  const Verdict& verdict = sized.outcome.verdict;
  CheckResult& result = judged.result;
  Verdict& shown = judged.sized.outcome.verdict;
  if (!sized.dims.empty())
    result.sizes.push_back({sized.dims, verdict.kind, verdict.skipped});
  if (is_first) result.proof = sized.proof;
  result.proof.Add(sized.proof);
  result.input_sets += std::ssize(sized.inputs);
  const std::vector<Deviation> errors = OutputErrors(verdict);
  if (is_first || Urgency(verdict) > Urgency(shown)) {
    result.errors = errors;
    judged.sized = std::move(sized);
  } else if (Urgency(verdict) == 1 && Urgency(shown) == 1) {
    shown.tally += verdict.tally;
    shown.basis = std::max(shown.basis, verdict.basis);
    for (const std::string& name : verdict.allowances) {
      if (!absl::c_linear_search(shown.allowances, name))
        shown.allowances.push_back(name);
    }
    result.errors.resize(std::max(result.errors.size(), errors.size()));
    for (size_t k = 0; k < errors.size(); ++k) result.errors[k].Add(errors[k]);
  }
}

bool HasSecondReading(const Graph& graph) {
  return graph.original != nullptr &&
         graph.original->reading == SizeReading::kFirst;
}

class CaseJudge {
 public:
  using Judge = absl::FunctionRef<absl::Status(SizedCase&, bool is_last)>;

  CaseJudge(UnboundCase unbound, const InputRanges& ranges,
            absl::string_view activity, Judge judge, SessionObserver& observer)
      : unbound_(std::move(unbound)),
        ranges_(ranges),
        activity_(activity),
        judge_(judge),
        observer_(observer) {}

  bool has_functions() const { return !unbound_.model().functions.empty(); }

  absl::StatusOr<JudgedCase> JudgeFunctions() {
    const std::vector<PublicFunction>& functions = unbound_.model().functions;
    PartVerdicts verdicts;
    for (size_t i = 0; i < functions.size(); ++i) {
      observer_.OnActivity(absl::StrCat(activity_, " ", functions[i].name));
      MISFOLD_RETURN_IF_ERROR(
          verdicts.Add(functions[i].name, JudgeFunction(i)));
    }
    return std::move(verdicts).Finish("function");
  }

  absl::StatusOr<JudgedCase> JudgeBindings() {
    // Most cases leave nothing open, and their weights are read only once.
    absl::StatusOr<SizedCase> next = unbound_.OpenDimensions().empty()
                                         ? MakeSizedCase(unbound_, {}, ranges_)
                                         : absl::UnimplementedError("");
    std::vector<Binding> bindings(1);
    if (next.ok()
            ? HasMadeUpShapeInput(unbound_, next->graph)
            : absl::IsUnimplemented(next.status()) && !unbound_.is_settled()) {
      observer_.OnActivity("choosing sizes");
      MISFOLD_ASSIGN_OR_RETURN(bindings, ChooseBindings(unbound_));
      next = MakeSizedCase(unbound_, bindings[0], ranges_);
    }
    MISFOLD_RETURN_IF_ERROR(next.status());
    std::vector<std::string> missed = AddOtherBranches(unbound_, bindings);
    JudgedCase judged;
    // For each choice of branches, whether any of its sizes got a verdict.
    std::map<Levels, bool> was_judged;
    for (size_t i = 0; i < bindings.size(); ++i) {
      observer_.OnActivity(
          bindings[i].sizes.empty()
              ? std::string(activity_)
              : absl::StrCat(activity_, " at ", DimsText(bindings[i].sizes),
                             " (", i + 1, " of ", bindings.size(), ")"));
      if (i > 0) next = MakeSizedCase(unbound_, bindings[i], ranges_);
      MISFOLD_ASSIGN_OR_RETURN(
          SizedCase sized, std::exchange(next, absl::StatusOr<SizedCase>()));
      MISFOLD_RETURN_IF_ERROR(
          JudgeInEitherReading(sized, bindings[i], i + 1 == bindings.size()));
      const bool is_slow = IsSlowToRepeat(sized.outcome.verdict);
      was_judged[bindings[i].levels] |= Urgency(sized.outcome.verdict) > 0;
      AddSizedCase(std::move(sized), i == 0, judged);
      if (is_slow) break;
    }
    for (const auto& [levels, has_verdict] : was_judged) {
      const std::string branches =
          levels.empty()
              ? "the branches that the first inputs take"
              : "the branches taken at " +
                    absl::StrJoin(levels, ", ", absl::PairFormatter("="));
      if (!has_verdict) {
        missed.push_back(branches);
      } else if (!levels.empty() &&
                 judged.sized.outcome.verdict.kind == Kind::kNone) {
        judged.notes.push_back("Also judged: " + branches);
      }
    }
    Verdict& verdict = judged.sized.outcome.verdict;
    if (!missed.empty() && Urgency(verdict) > 0 &&
        !Fails(verdict.kind, /*strict=*/false))
      verdict.skipped = Skip(absl::StrCat(
          "a branch was not judged: misfold found no inputs to judge ",
          absl::StrJoin(missed, " or "), "; give some with --inputs"));
    return judged;
  }

 private:
  absl::Status JudgeSizedCase(SizedCase& sized, bool is_last) {
    absl::Status status = judge_(sized, is_last);
    if (!IsNotJudged(status)) return status;
    sized = Unjudged(status).sized;
    return absl::OkStatus();
  }

  // The case's inputs and ranges are those of its first function.
  absl::StatusOr<JudgedCase> JudgeFunction(size_t function) {
    MISFOLD_ASSIGN_OR_RETURN(
        SizedCase sized,
        MakeSizedCase(unbound_, {.function = function},
                      function == 0 ? ranges_ : InputRanges()));
    MISFOLD_RETURN_IF_ERROR(JudgeSizedCase(sized, /*is_last=*/false));
    JudgedCase judged;
    AddSizedCase(std::move(sized), /*is_first=*/true, judged);
    return judged;
  }

  absl::Status JudgeInEitherReading(SizedCase& sized, Binding binding,
                                    bool is_last) {
    if (!HasSecondReading(sized.graph)) {
      if (is_last) unbound_.FreeModel();
      return JudgeSizedCase(sized, is_last);
    }
    const absl::Status first = JudgeSizedCase(sized, /*is_last=*/false);
    const Kind kind = sized.outcome.verdict.kind;
    if (first.ok() && !Fails(kind, /*strict=*/false)) return first;
    binding.reading = SizeReading::kSecond;
    absl::StatusOr<SizedCase> second =
        MakeSizedCase(unbound_, binding, ranges_);
    if (!second.ok() || !JudgeSizedCase(*second, is_last).ok()) return first;
    // If both fail, the one whose shapes agree shows the fault.
    if (!first.ok() || kind == Kind::kWrongShape ||
        !Fails(second->outcome.verdict.kind, /*strict=*/false))
      sized = *std::move(second);
    return absl::OkStatus();
  }

  UnboundCase unbound_;
  const InputRanges& ranges_;
  absl::string_view activity_;
  Judge judge_;
  SessionObserver& observer_;
};

}  // namespace

absl::StatusOr<OpenedTarget> OpenChoice(const TargetChoice& choice,
                                        const std::string& stored_label,
                                        const Dialect& dialect,
                                        const StopCheck& stop) {
  if (choice.make) return OpenedTarget{choice.make(dialect)};
  MISFOLD_ASSIGN_OR_RETURN(const TargetSpec spec, choice.Spec(stored_label));
  return OpenTarget(spec, stop);
}

absl::StatusOr<UnboundCase> ReadSubject(const Subject& subject,
                                        CaseReading reading,
                                        SessionObserver& observer) {
  observer.OnActivity("reading " + NameOf(subject.graph.path));
  reading.inputs = subject.inputs;
  reading.arrays = subject.arrays;
  reading.sizes = subject.dims;
  return WithinMemory(ReadingActivity(subject.graph.path, subject.inputs), [&] {
    return UnboundCase::Read(subject.graph, reading);
  });
}

absl::Status MakeUpInputs(SizedCase& sized) {
  MISFOLD_ASSIGN_OR_RETURN(sized.inputs, OwnInputs(sized.graph));
  for (const auto& [name, range] : sized.ranges)
    MISFOLD_RETURN_IF_ERROR(
        At("--range " + name, KeepInRange(name, range, sized)));
  return absl::OkStatus();
}

absl::StatusOr<SizedCase> MakeSizedCase(const UnboundCase& unbound,
                                        const Binding& binding,
                                        const InputRanges& ranges) {
  MISFOLD_ASSIGN_OR_RETURN(
      CaseFile read,
      WithinMemory(ReadingActivity(unbound.path(), unbound.inputs_path()),
                   [&] { return unbound.Bind(binding); }));
  const std::string path = unbound.path();
  MISFOLD_RETURN_IF_ERROR(At(path, CheckMemory(read.graph)));
  // `--range` and `eval` need names, and not every format has them.
  if (absl::c_all_of(read.graph.nodes,
                     [](const Node& node) { return node.name.empty(); })) {
    const auto file = read.graph.original;
    NameNodes(read.graph);
    read.graph.original = file;
  }
  SizedCase sized = {.graph = std::move(read.graph),
                     .has_own_inputs = !read.inputs,
                     .dims = binding.sizes,
                     .ranges = ranges};
  if (read.inputs) {
    MISFOLD_REQUIRE(ranges.empty(), "--range is for made-up inputs, and ", path,
                    " has inputs");
    sized.inputs = {*std::move(read.inputs)};
  } else {
    MISFOLD_RETURN_IF_ERROR(
        WithinMemoryFor(sized.graph, "making up inputs for " + path,
                        [&] { return MakeUpInputs(sized); }));
  }
  return sized;
}

absl::Status JudgeWithinMemory(
    SizedCase& sized, absl::FunctionRef<absl::StatusOr<Outcome>()> judge) {
  absl::StatusOr<Outcome> outcome =
      WithinMemoryFor(sized.graph, "comparing", judge);
  if (absl::IsResourceExhausted(outcome.status()))
    outcome = Outcome{.verdict = {.skipped = Skip(outcome.status().message())}};
  MISFOLD_ASSIGN_OR_RETURN(sized.outcome, std::move(outcome));
  return absl::OkStatus();
}

bool ProveSizedCase(const Subject& subject, SizedCase& sized) {
  ProofOptions options = {.budget = subject.needs_proof ? kLargeProofBudget
                                                        : kUsualProofBudget};
  if (sized.has_own_inputs)
    options.admits = [&](const Tensors& inputs) {
      return AreInRanges(sized, inputs);
    };
  Verdict& verdict = sized.outcome.verdict;
  const Kind tested = verdict.kind;
  const absl::StatusOr<Proof> proof =
      WithinMemory("proving", [&]() -> absl::StatusOr<Proof> {
        return Prove(sized.graph, sized.outcome.answer, verdict, options);
      });
  sized.proof = proof.value_or(Proof{.cause = "out of memory"});
  return verdict.kind != tested;
}

JudgedCase Unjudged(const absl::Status& reason) {
  JudgedCase judged;
  SetOutputs(Ops(), judged.sized.graph, {});
  judged.sized.outcome.verdict.skipped = Skip(reason.message());
  return judged;
}

absl::StatusOr<JudgedCase> JudgeAtEachSize(
    UnboundCase unbound, const InputRanges& ranges, absl::string_view activity,
    absl::FunctionRef<absl::Status(SizedCase&, bool is_last)> judge,
    SessionObserver& observer) {
  CaseJudge case_judge(std::move(unbound), ranges, activity, judge, observer);
  return case_judge.has_functions() ? case_judge.JudgeFunctions()
                                    : case_judge.JudgeBindings();
}

CheckResult ResultOf(const JudgedCase& judged, const TargetInfo& target,
                     const Options& options, bool layers,
                     SessionObserver& observer) {
  const Verdict& verdict = judged.sized.outcome.verdict;
  CheckResult result = judged.result;
  result.finding =
      PlainFinding(target, judged.sized.graph, options, judged.sized.outcome);
  // A branch or a part may have been left out, or have failed in another way.
  if (verdict.kind >= Kind::kWrongShape) {
    result.proof = {.status = Proof::Status::kRefuted};
  } else if (!verdict.skipped.empty()) {
    result.proof = {.cause = "the tests could not judge it"};
  }
  // A report shows only the first lines of a message.
  std::vector<std::string> lines = judged.notes;
  if (!verdict.message.empty())
    lines.insert(lines.begin() + std::min<int64_t>(std::ssize(lines), 1),
                 verdict.message);
  result.finding.verdict.message =
      absl::StrJoin(lines, verdict.kind == Kind::kNone ? "\n    " : "\n");
  const Graph* rewritten = verdict.kind == Kind::kNone
                               ? LastGraph(judged.sized.outcome.answer)
                               : GraphAfterFault(judged.sized.outcome);
  if (!layers) return result;
  observer.OnActivity("comparing layer by layer");
  absl::StatusOr<std::vector<LayerError>> table =
      rewritten == nullptr ? absl::NotFoundError("there is no rewritten graph")
                           : WithinMemory("the table by layer", [&] {
                               return CompareLayers(result.finding.graph,
                                                    *rewritten, verdict.inputs);
                             });
  if (table.ok()) {
    result.layers = *std::move(table);
  } else {
    observer.OnNotice(
        absl::StrCat("no table by layer: ", table.status().message()));
  }
  return result;
}

}  // namespace misfold
