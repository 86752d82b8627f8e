#include "oracle/judgement.h"

#include "absl/strings/str_join.h"
#include "ops/defaults.h"

namespace misfold {
namespace {

constexpr absl::string_view kLossMessage =
    "the rewritten graph rounds or overflows where the original does not";

std::string ShapeList(const std::vector<Shape>& shapes) {
  return absl::StrCat("(",
                      absl::StrJoin(shapes, ", ",
                                    [](std::string* out, const Shape& shape) {
                                      shape.AppendTo(*out);
                                    }),
                      ")");
}

absl::Status CheckSameInputs(const Graph& before, const Graph& after) {
  const auto same = [&](NodeId a, NodeId b) {
    return before[a].shape == after[b].shape;
  };
  MISFOLD_REQUIRE(absl::c_equal(Parameters(before), Parameters(after), same) ||
                      InputShapes(before) == InputShapes(after),
                  "the parameters changed from ",
                  ShapeList(InputShapes(before)), " to ",
                  ShapeList(InputShapes(after)));
  return CheckKeepsDefaults(before, after);
}

void CountByOutput(const Shape& shape, const ElementFate*& judged,
                   std::vector<Tally>& tallies) {
  for (const Shape& part : shape.parts) CountByOutput(part, judged, tallies);
  if (shape.is_tuple()) return;
  const ElementFate* end = judged + shape.element_count();
  tallies.push_back({std::count(judged, end, ElementFate::kCompared),
                     std::count(judged, end, ElementFate::kUndecided),
                     std::count(judged, end, ElementFate::kUnspecified)});
  judged = end;
}

class Judgement {
 public:
  // A stage gets those of `offered` that it or an earlier stage has.
  Judgement(Reference& reference, const Graph& graph,
            absl::Span<const Tensors> inputs, const Allowances& offered)
      : reference_(reference),
        graph_(graph),
        inputs_(inputs),
        offered_(offered) {}

  Verdict Give(const Answer& answer) && {
    verdict_.basis = reference_.basis();
    const absl::Status status = JudgeStages(answer);
    if (failed()) return std::move(verdict_);
    if (answer.failure.kind != Kind::kNone) {
      Blame(answer.failure.kind, answer.failure.place,
            static_cast<int>(answer.stages.size()), 0);
      verdict_.message = answer.failure.message;
      verdict_.cause = answer.failure.cause;
    } else if (verdict_.kind == Kind::kNone && !status.ok()) {
      verdict_.skipped =
          Skip(absl::StrCat("too large to evaluate: ", status.message()));
    } else if (verdict_.kind == Kind::kNone) {
      verdict_.skipped = answer.skipped.empty()
                             ? Skip(WhyNotJudged(verdict_.output_tallies))
                             : answer.skipped;
    }
    return std::move(verdict_);
  }

 private:
  bool failed() const { return Fails(verdict_.kind, /*strict=*/false); }

  absl::Status JudgeStages(const Answer& answer) {
    verdict_.inputs = inputs_[0];
    MISFOLD_RETURN_IF_ERROR(reference_.Start(granted_));
    started_ = true;
    verdict_.expected = verdict_.actual = reference_.Expected(0);
    for (int index = 0; index < std::ssize(answer.stages) && !failed();
         ++index) {
      const Stage& stage = answer.stages[index];
      if (Grant(stage)) MISFOLD_RETURN_IF_ERROR(reference_.Start(granted_));
      const absl::Status inputs_kept =
          stage.graph ? CheckSameInputs(graph_, *stage.graph)
                      : absl::OkStatus();
      if (!inputs_kept.ok()) {
        Blame(Kind::kInvalidOutput, stage.place, index, 0);
        verdict_.message = std::string(inputs_kept.message());
      } else if (stage.graph || !stage.outputs.empty()) {
        MISFOLD_RETURN_IF_ERROR(JudgeStage(stage, index));
      }
    }
    if (ChangedNothing(answer)) CountUnspecified();
    return absl::OkStatus();
  }

  // An unchanged graph passes, unless all of its outputs are unspecified.
  void CountUnspecified() {
    std::vector<Tally> tallies;
    for (const Tensor& output : verdict_.expected) {
      Tally& tally = tallies.emplace_back();
      for (int64_t i = 0; i < output.size(); ++i)
        ++((output.At(i).marks & kAnyValue) != 0 ? tally.unspecified
                                                 : tally.compared);
    }
    if (WhyNotJudged(tallies) == SkipReason::kAllUnspecified)
      verdict_.output_tallies = std::move(tallies);
  }

  // Whether the stage brings a new allowance.
  bool Grant(const Stage& stage) {
    const size_t before = granted_.size();
    for (const std::string& name : offered_) {
      if (absl::c_linear_search(stage.allowances, name) &&
          !absl::c_linear_search(granted_, name))
        granted_.push_back(name);
    }
    return granted_.size() > before;
  }

  absl::Status JudgeStage(const Stage& stage, int index) {
    if (stage.graph)
      MISFOLD_RETURN_IF_ERROR(reference_.TakeGraph(*stage.graph));
    const auto actual = [&](size_t set) {
      return stage.graph ? reference_.Rewritten(set) : stage.outputs[set];
    };
    if (verdict_.kind == Kind::kNone) verdict_.actual = actual(0);
    const size_t sets = stage.graph
                            ? inputs_.size()
                            : std::min(inputs_.size(), stage.outputs.size());
    Comparison all;
    for (size_t set = 0; set < sets; ++set) {
      MISFOLD_ASSIGN_OR_RETURN(
          Comparison one,
          reference_.Compare(set, stage.graph ? nullptr : &stage.outputs[set]));
      all.tally += one.tally;
      all.judged.resize(std::max(all.judged.size(), one.judged.size()));
      for (size_t i = 0; i < one.judged.size(); ++i)
        all.judged[i] = std::max(all.judged[i], one.judged[i]);
      verdict_.suspicious = verdict_.suspicious || one.suspicious;
      if (one.kind <= verdict_.kind) continue;
      Blame(one.kind, stage.place, index, set);
      verdict_.actual = actual(set);
      verdict_.wrong = std::move(one.wrong);
      verdict_.is_loss = one.is_loss;
      if (one.is_loss) verdict_.message = std::string(kLossMessage);
    }
    KeepIfLeastJudged(all);
    return absl::OkStatus();
  }

  void KeepIfLeastJudged(const Comparison& stage) {
    if (std::ssize(stage.judged) != graph_.result_shape().element_count())
      return;
    std::vector<Tally> tallies;
    const ElementFate* next = stage.judged.data();
    CountByOutput(graph_.result_shape(), next, tallies);
    const auto rank = [](absl::Span<const Tally> by_output, const Tally& all) {
      return std::pair(IsJudged(by_output), all.compared);
    };
    if (!verdict_.output_tallies.empty() &&
        rank(verdict_.output_tallies, verdict_.tally) <=
            rank(tallies, stage.tally))
      return;
    verdict_.tally = stage.tally;
    verdict_.output_tallies = std::move(tallies);
  }

  void Blame(Kind kind, const Place& place, int index, size_t set) {
    verdict_.kind = kind;
    verdict_.place = place;
    verdict_.stage = index;
    verdict_.inputs = inputs_[set];
    if (started_) verdict_.expected = reference_.Expected(set);
    verdict_.actual.clear();
    verdict_.wrong.clear();
  }

  Reference& reference_;
  const Graph& graph_;
  absl::Span<const Tensors> inputs_;
  const Allowances& offered_;
  Allowances granted_;
  bool started_ = false;
  Verdict verdict_;
};

}  // namespace

SkipReason WhyNotJudged(absl::Span<const Tally> output_tallies) {
  Tally all;
  for (const Tally& tally : output_tallies) all += tally;
  if (all.compared == 0 && all.undecided > 0) return SkipReason::kAllUndecided;
  if (all.compared == 0 && all.unspecified > 0)
    return SkipReason::kAllUnspecified;
  SkipReason why = SkipReason::kNone;
  for (const Tally& tally : output_tallies) {
    if (tally.undecided > tally.compared) return SkipReason::kMostlyUndecided;
    if (tally.compared == 0 && tally.unspecified > 0)
      why = SkipReason::kOutputUnspecified;
  }
  return why;
}

Verdict JudgeAgainst(
    absl::FunctionRef<std::unique_ptr<Reference>()> make_reference,
    const Graph& graph, const Answer& answer,
    absl::Span<const Tensors> inputs) {
  const auto judge_with = [&](const Allowances& offered) {
    return Judgement(*make_reference(), graph, inputs, offered).Give(answer);
  };
  Verdict verdict = judge_with({});
  if (verdict.wrong.empty()) return verdict;
  Allowances offered;
  for (int index = 0; index < std::ssize(answer.stages); ++index) {
    for (const std::string& name : answer.stages[index].allowances) {
      if (!absl::c_linear_search(offered, name)) offered.push_back(name);
    }
    // Allowances of later stages cannot excuse a difference in this one.
    if (index == verdict.stage && offered.empty()) return verdict;
  }
  Verdict lenient = judge_with(offered);
  if (lenient.kind >= verdict.kind) return lenient;
  // Count only the allowances that the milder verdict needs.
  for (const std::string& name : Allowances(offered)) {
    Allowances fewer = offered;
    std::erase(fewer, name);
    if (!fewer.empty() && judge_with(fewer).kind <= lenient.kind)
      offered = std::move(fewer);
  }
  lenient.allowances = std::move(offered);
  return lenient;
}

}  // namespace misfold
