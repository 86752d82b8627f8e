#include "oracle/enclose.h"

#include "absl/algorithm/container.h"
#include "interp/shared_values.h"
#include "oracle/judgement.h"
#include "oracle/losses.h"

namespace misfold {
namespace {

// As from a divisor whose enclosure holds zero, and whose value is zero.
bool HasUndecidedSpecial(const Tensor& value) {
  return IsFloat(value.type()) && (value.Marks() & kUndecided) != 0 &&
         absl::c_any_of(value.elements(), [](const Element& x) {
           return (x.marks & kUndecided) != 0 && !std::isfinite(x.real());
         });
}

// Compares by enclosures, so that a difference is a proof.
class EnclosedReference final : public Reference {
 public:
  EnclosedReference(const Graph& graph, absl::Span<const Tensors> inputs,
                    const Budget& budget)
      : graph_(graph), inputs_(inputs), options_{.budget = budget} {}

  Basis basis() const override { return Basis::kEnclosure; }

  absl::Status Start(const Allowances& allowances) override {
    options_.allowances = allowances;
    values_.emplace(inputs_, options_.budget, allowances);
    const std::vector<Tensors> earlier = std::move(expected_);
    MISFOLD_ASSIGN_OR_RETURN(expected_, values_->Evaluate(graph_));
    for (size_t set = 0; set < earlier.size(); ++set)
      Remember(kAnyValue | kSpecial, earlier[set], expected_[set]);
    return last_graph_ != nullptr ? TakeGraph(*last_graph_) : absl::OkStatus();
  }

  Tensors Expected(size_t set) const override { return expected_[set]; }

  absl::Status TakeGraph(const Graph& rewritten) override {
    last_graph_ = &rewritten;
    MISFOLD_ASSIGN_OR_RETURN(rewritten_, values_->Evaluate(rewritten));
    return absl::OkStatus();
  }

  Tensors Rewritten(size_t set) const override { return rewritten_[set]; }

  absl::StatusOr<Comparison> Compare(size_t set,
                                     const Tensors* executed) override {
    Tensors& expected = expected_[set];
    if (executed != nullptr)
      return CompareResults(
          AllowedForExecution(
              expected, last_graph_ != nullptr ? rewritten_[set] : expected),
          *executed);
    Comparison comparison = CompareResults(expected, rewritten_[set]);
    if (comparison.kind == Kind::kWrongValue && ExcuseInheritedMarks(set))
      comparison = CompareResults(expected, rewritten_[set]);
    if (Fails(comparison.kind, /*strict=*/false)) return comparison;
    if (!comparison.strays.empty()) {
      MISFOLD_RETURN_IF_ERROR(JudgeStrays({.original = graph_,
                                           .rewritten = *last_graph_,
                                           .inputs = inputs_[set],
                                           .expected = expected_,
                                           .actual = rewritten_[set],
                                           .options = options_},
                                          comparison));
      if (comparison.kind == Kind::kWrongValue) return comparison;
    }
    if (comparison.kind == Kind::kFloatSpecial) {
      // A later stage may fold away the overflow that made these differ.
      for (Tensor& output : expected) output = output.Clone();
      for (const ElementPlace& place : comparison.wrong)
        expected[place.output][place.offset].marks |= kSpecial;
    }
    // If this stage leaves an element unspecified, later stages may give it any
    // value.
    Remember(kAnyValue, rewritten_[set], expected);
    return comparison;
  }

 private:
  // The original may compute a NaN or an unspecified value that it does not
  // use. A rewrite may touch that one harmlessly, say by multiplying it by
  // padding. It has then not brought it in, so only a wrong number counts.
  // Gives whether that changed anything.
  bool ExcuseInheritedMarks(size_t set) {
    uint8_t in_rewritten = 0;
    for (const Tensor& output : rewritten_[set]) in_rewritten |= output.Marks();
    if ((in_rewritten & (kUnspecified | kSpecial)) == 0) return false;
    uint8_t in_original = 0;
    const auto note = [&](NodeId /*id*/, const Tensor& value) {
      in_original |= value.Marks();
      if (HasUndecidedSpecial(value)) in_original |= kSpecial;
      return absl::OkStatus();
    };
    EvaluateWith(
        graph_, inputs_[set],
        {.budget = options_.budget, .watch = note, .watches_bodies = true})
        .IgnoreError();
    for (Tensor& output : rewritten_[set]) {
      output = output.Clone();
      for (Element& x : output.mutable_elements()) {
        if ((x.marks & in_original & kSpecial) != 0) x.marks |= kMetInfinity;
        if ((x.marks & in_original & kUnspecified) != 0)
          x.marks = (x.marks & ~kUnspecified) | kNoIdentity;
      }
    }
    return (in_original & in_rewritten & (kUnspecified | kSpecial)) != 0;
  }

  static void Remember(uint8_t marks, const Tensors& from, Tensors& expected) {
    for (size_t k = 0; k < from.size(); ++k) {
      if ((from[k].Marks() & marks) == 0) continue;
      expected[k] = expected[k].Clone();
      for (int64_t i = 0; i < from[k].size(); ++i)
        expected[k][i].marks |= from[k][i].marks & marks;
    }
  }

  const Graph& graph_;
  absl::Span<const Tensors> inputs_;
  EvaluationOptions options_;
  std::optional<SharedValues> values_;
  std::vector<Tensors> expected_;
  const Graph* last_graph_ = nullptr;
  std::vector<Tensors> rewritten_;
};

}  // namespace

Verdict Enclose(const Graph& graph, const Answer& answer,
                absl::Span<const Tensors> inputs, const Budget& budget) {
  return JudgeAgainst(
      [&] {
        return std::make_unique<EnclosedReference>(graph, inputs, budget);
      },
      graph, answer, inputs);
}

}  // namespace misfold
