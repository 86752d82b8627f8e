#include "oracle/estimate.h"

#include "interp/interpreter.h"
#include "oracle/judgement.h"
#include "oracle/noise.h"

namespace misfold {
namespace {

// Over so few ops, enclosures may still decide.
constexpr int kOpsToGo = 16;

Tensors InOwnTypes(Tensors outputs) {
  for (Tensor& output : outputs) {
    if (output.is_packed()) output = output.Plain();
  }
  return outputs;
}

class EstimatedReference final : public Reference {
 public:
  EstimatedReference(const Graph& graph, absl::Span<const Tensors> inputs,
                     const Budget& budget)
      : graph_(graph), inputs_(inputs), budget_(budget) {}

  Basis basis() const override { return Basis::kEstimate; }

  absl::Status Start(const Allowances& allowances) override {
    allowances_ = allowances;
    // Allowances add noise, and leave the precise results as they are.
    for (Results& results : sets_) results.runs = 0;
    for (size_t set = sets_.size(); set < inputs_.size(); ++set) {
      MISFOLD_ASSIGN_OR_RETURN(const Tensors expected,
                               Run(graph_, set, kPrecise));
      sets_.push_back({.expected = expected, .noise = Noise(expected)});
    }
    return absl::OkStatus();
  }

  Tensors Expected(size_t set) const override {
    return InOwnTypes(sets_[set].expected);
  }

  absl::Status TakeGraph(const Graph& rewritten) override {
    last_graph_ = &rewritten;
    for (size_t set = 0; set < sets_.size(); ++set) {
      MISFOLD_ASSIGN_OR_RETURN(sets_[set].rewritten,
                               Run(rewritten, set, kPrecise));
      sets_[set].runs = std::min(sets_[set].runs, kRunsOfOriginal);
    }
    return absl::OkStatus();
  }

  Tensors Rewritten(size_t set) const override {
    return InOwnTypes(sets_[set].rewritten);
  }

  // More runs can only show more noise, so they are made while results differ.
  absl::StatusOr<Comparison> Compare(size_t set,
                                     const Tensors* executed) override {
    Results& results = sets_[set];
    const int most_runs =
        kRunsOfOriginal + (last_graph_ != nullptr ? kRunsOfRewritten : 0);
    while (true) {
      Comparison comparison = results.noise.Compare(
          results.expected,
          executed != nullptr ? *executed : results.rewritten);
      // At least one run is needed, to know whether the noise is small enough
      // for agreement to mean something.
      if ((comparison.wrong.empty() && results.runs > 0) ||
          results.runs >= most_runs)
        return comparison;
      const bool of_original = results.runs < kRunsOfOriginal;
      MISFOLD_ASSIGN_OR_RETURN(
          const Tensors rounded,
          Run(of_original ? graph_ : *last_graph_, set, results.runs++));
      results.noise.Measure(of_original ? results.expected : results.rewritten,
                            rounded);
    }
  }

 private:
  static constexpr int kPrecise = -1;
  static constexpr int kRunsOfOriginal = 4;
  static constexpr int kRunsOfRewritten = 2;

  struct Results {
    Tensors expected;
    Tensors rewritten;
    Noise noise;
    int runs = 0;
  };

  // `run` is kPrecise, or the number of a randomly rounded run.
  absl::StatusOr<Tensors> Run(const Graph& graph, size_t set, int run) const {
    return EvaluateWith(
        graph, inputs_[set],
        {.budget = budget_,
         .allowances = run == kPrecise ? Allowances() : allowances_,
         .numerics =
             run == kPrecise ? Numerics::kDoubles : Numerics::kRandomRounding,
         .run = std::max(run, 0)});
  }

  const Graph& graph_;
  absl::Span<const Tensors> inputs_;
  const Budget& budget_;
  Allowances allowances_;
  std::vector<Results> sets_;
  const Graph* last_graph_ = nullptr;
};

// Whether the enclosures leave about three digits or fewer.
bool IsWide(const Tensor& value) {
  if (!IsFloat(value.type()) || value.is_packed()) return false;
  double widths = 0;
  double sizes = 0;
  for (const Element& x : value.elements()) {
    if ((x.marks & (kUndecided | kUnspecified)) != 0) return true;
    if (!std::isfinite(x.real())) continue;
    widths += x.hi - x.lo;
    sizes += std::abs(x.real());
  }
  return widths > 0x1p-12 * sizes;
}

}  // namespace

Verdict Estimate(const Graph& graph, const Answer& answer,
                 absl::Span<const Tensors> inputs, const Budget& budget) {
  return JudgeAgainst(
      [&] {
        return std::make_unique<EstimatedReference>(graph, inputs, budget);
      },
      graph, answer, inputs);
}

bool IsModelSized(const Graph& graph) {
  constexpr int64_t kManyElements = 1 << 17;
  int64_t elements = 0;
  for (const Node& node : graph.nodes) elements += node.shape.element_count();
  return elements >= kManyElements && OperationCount(graph) > kOpsToGo;
}

bool EnclosuresGrowTooWide(const Graph& graph, const Tensors& inputs) {
  if (!IsModelSized(graph)) return false;
  int to_go = OperationCount(graph);
  bool too_wide = false;
  const auto watch = [&](NodeId id, const Tensor& value) {
    to_go -= IsOperation(graph, id) ? 1 : 0;
    too_wide = to_go >= kOpsToGo && IsWide(value);
    return too_wide || to_go < kOpsToGo ? absl::CancelledError()
                                        : absl::OkStatus();
  };
  EvaluateWith(graph, inputs, {.watch = watch}).IgnoreError();
  return too_wide;
}

}  // namespace misfold
