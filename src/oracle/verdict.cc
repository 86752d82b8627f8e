#include "oracle/verdict.h"

#include "absl/strings/str_join.h"
#include "interp/interpreter.h"
#include "ops/defaults.h"
#include "oracle/stepwise.h"

namespace misfold {
namespace {

std::string ShapeList(const std::vector<Shape>& shapes) {
  return absl::StrCat("(",
                      absl::StrJoin(shapes, ", ",
                                    [](std::string* out, const Shape& shape) {
                                      shape.AppendTo(*out);
                                    }),
                      ")");
}

class Judgement {
 public:
  Judgement(const Graph& graph, absl::Span<const Tensors> inputs,
            const Budget& budget, const Allowances& granted)
      : graph_(graph), inputs_(inputs), budget_(budget), granted_(granted) {}

  Verdict Give(const Answer& answer) && {
    const absl::Status status = JudgeStages(answer);
    if (!Fails(verdict_.kind, /*strict=*/false)) {
      if (answer.failure.kind != Kind::kNone) {
        Blame(answer.failure.kind, answer.failure.place,
              static_cast<int>(answer.stages.size()), 0);
        verdict_.message = answer.failure.message;
      } else if (verdict_.kind == Kind::kNone) {
        verdict_.skipped = status.ok() ? WhyNotJudged(answer)
                                       : absl::StrCat("too large to evaluate: ",
                                                      status.message());
      }
    }
    return std::move(verdict_);
  }

 private:
  absl::Status JudgeStages(const Answer& answer) {
    verdict_.inputs = inputs_[0];
    MISFOLD_ASSIGN_OR_RETURN(
        expected_, EvaluateOnEach(graph_, inputs_, budget_, granted_));
    verdict_.expected = verdict_.actual = expected_[0];
    for (int index = 0; index < std::ssize(answer.stages) &&
                        !Fails(verdict_.kind, /*strict=*/false);
         ++index) {
      const Stage& stage = answer.stages[index];
      if (stage.graph) {
        MISFOLD_RETURN_IF_ERROR(JudgeGraph(*stage.graph, stage.place, index));
      } else if (!stage.outputs.empty()) {
        JudgeResults(stage.outputs, /*executed=*/true, stage.place, index);
      }
    }
    return absl::OkStatus();
  }

  absl::Status JudgeGraph(const Graph& rewritten, const Place& place,
                          int index) {
    if (InputShapes(rewritten) != InputShapes(graph_)) {
      Blame(Kind::kInvalidOutput, place, index, 0);
      verdict_.message = absl::StrCat("the parameters changed from ",
                                      ShapeList(InputShapes(graph_)), " to ",
                                      ShapeList(InputShapes(rewritten)));
      return absl::OkStatus();
    }
    if (const absl::Status kept = CheckKeepsDefaults(graph_, rewritten);
        !kept.ok()) {
      Blame(Kind::kInvalidOutput, place, index, 0);
      verdict_.message = std::string(kept.message());
      return absl::OkStatus();
    }
    if (IsTooDeep() && ShareInnerTensors(graph_, rewritten))
      return JudgeStepwise(rewritten, place, index);
    MISFOLD_ASSIGN_OR_RETURN(
        last_graph_results_,
        EvaluateOnEach(rewritten, inputs_, budget_, granted_));
    JudgeResults(last_graph_results_, /*executed=*/false, place, index);
    for (size_t i = 0;
         i < inputs_.size() && !Fails(verdict_.kind, /*strict=*/false); ++i)
      RememberOpen(last_graph_results_[i], expected_[i]);
    return absl::OkStatus();
  }

  void JudgeResults(const std::vector<Tensors>& results, bool executed,
                    const Place& place, int index) {
    Tally tally;
    if (verdict_.kind == Kind::kNone) verdict_.actual = results[0];
    for (size_t i = 0; i < std::min(results.size(), inputs_.size()); ++i) {
      Comparison comparison =
          executed && !last_graph_results_.empty()
              ? CompareResults(
                    AllowedForExecution(expected_[i], last_graph_results_[i]),
                    results[i])
              : CompareResults(expected_[i], results[i]);
      tally += comparison.tally;
      verdict_.suspicious = verdict_.suspicious || comparison.suspicious;
      if (comparison.kind == Kind::kFloatSpecial)
        RememberSpecial(comparison.wrong, expected_[i]);
      if (comparison.kind <= verdict_.kind) continue;
      Blame(comparison.kind, place, index, i);
      verdict_.actual = results[i];
      verdict_.wrong = std::move(comparison.wrong);
    }
    // An execution cannot be restarted, so what it leaves undecided is counted
    // beside what the graphs showed.
    if (executed && was_stepwise_) {
      verdict_.tally += tally;
    } else {
      KeepTally(tally);
    }
  }

  void KeepTally(const Tally& tally) {
    if (!std::exchange(has_tally_, true) ||
        tally.compared < verdict_.tally.compared)
      verdict_.tally = tally;
  }

  bool IsTooDeep() const {
    constexpr int kShallow = 8;
    return graph_.size() > kShallow && !graph_[0].name.empty() &&
           OperationCount(graph_) > kShallow &&
           absl::c_any_of(expected_, [](const Tensors& outputs) {
             return CompareResults(outputs, outputs).tally.undecided > 0;
           });
  }

  absl::Status JudgeStepwise(const Graph& rewritten, const Place& place,
                             int index) {
    last_graph_results_.clear();
    Tally tally;
    for (size_t i = 0;
         i < inputs_.size() && !Fails(verdict_.kind, /*strict=*/false); ++i) {
      MISFOLD_ASSIGN_OR_RETURN(
          StepwiseComparison steps,
          CompareStepwise(graph_, rewritten, inputs_[i], budget_));
      tally += steps.comparison.tally;
      if (i == 0 && verdict_.kind == Kind::kNone)
        verdict_.actual = steps.actual;
      if (steps.comparison.kind <= verdict_.kind) continue;
      Blame(steps.comparison.kind, place, index, i);
      verdict_.expected = std::move(steps.expected);
      verdict_.actual = std::move(steps.actual);
      verdict_.wrong = std::move(steps.comparison.wrong);
      verdict_.message = std::move(steps.place);
    }
    KeepTally(tally);
    was_stepwise_ = true;
    return absl::OkStatus();
  }

  // A later stage may fold away the overflow that made these elements differ.
  static void RememberSpecial(const std::vector<ElementPlace>& places,
                              Tensors& expected) {
    for (Tensor& output : expected) output = output.Clone();
    for (const ElementPlace& place : places)
      expected[place.output][place.offset].marks |= kSpecial;
  }

  // What one stage leaves open, the next may settle as it likes.
  static void RememberOpen(const Tensors& results, Tensors& expected) {
    for (size_t k = 0; k < results.size(); ++k) {
      if (absl::c_none_of(results[k].elements(), [](const Element& x) {
            return (x.marks & kAnyValue) != 0;
          }))
        continue;
      expected[k] = expected[k].Clone();
      for (int64_t i = 0; i < results[k].size(); ++i)
        expected[k][i].marks |= results[k][i].marks & kAnyValue;
    }
  }

  void Blame(Kind kind, const Place& place, int index, size_t input) {
    verdict_.kind = kind;
    verdict_.place = place;
    verdict_.stage = index;
    verdict_.inputs = inputs_[input];
    if (!expected_.empty()) verdict_.expected = expected_[input];
    verdict_.actual.clear();
    verdict_.wrong.clear();
  }

  std::string WhyNotJudged(const Answer& answer) const {
    const Tally& tally = verdict_.tally;
    if (!answer.skipped.empty() || tally.compared > 0 ||
        tally.undecided + tally.unspecified == 0)
      return answer.skipped;
    return std::string(tally.undecided > 0 ? kAllUndecided : kAllUnspecified);
  }

  const Graph& graph_;
  absl::Span<const Tensors> inputs_;
  const Budget& budget_;
  const Allowances& granted_;
  std::vector<Tensors> expected_;
  std::vector<Tensors> last_graph_results_;
  bool has_tally_ = false;
  bool was_stepwise_ = false;
  Verdict verdict_;
};

}  // namespace

absl::string_view BasisName(Basis basis) {
  return basis == Basis::kEstimate ? "estimate" : "enclosure";
}

Verdict Judge(const Graph& graph, const Answer& answer,
              absl::Span<const Tensors> inputs, const Budget& budget) {
  const auto judge_with = [&](const Allowances& granted) {
    return Judgement(graph, inputs, budget, granted).Give(answer);
  };
  Verdict verdict = judge_with({});
  if (verdict.wrong.empty()) return verdict;
  Allowances granted;
  for (const Stage& stage : answer.stages) {
    for (const std::string& name : stage.allowances) {
      if (!absl::c_linear_search(granted, name)) granted.push_back(name);
    }
  }
  if (granted.empty()) return verdict;
  Verdict lenient = judge_with(granted);
  if (lenient.kind >= verdict.kind) return lenient;
  // Only those that the milder verdict needs are counted.
  for (const std::string& name : Allowances(granted)) {
    Allowances fewer = granted;
    std::erase(fewer, name);
    if (!fewer.empty() && judge_with(fewer).kind <= lenient.kind)
      granted = std::move(fewer);
  }
  lenient.allowances = std::move(granted);
  return lenient;
}

const Graph* LastGraph(const Answer& answer) {
  const Graph* last = nullptr;
  for (const Stage& stage : answer.stages)
    last = stage.graph ? &*stage.graph : last;
  return last;
}

bool ChangedNothing(const Answer& answer) {
  return absl::c_all_of(answer.stages, [](const Stage& stage) {
    return !stage.graph && stage.outputs.empty();
  });
}

}  // namespace misfold
