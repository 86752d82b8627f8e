#include "oracle/estimate.h"

#include "interp/interpreter.h"
#include "oracle/judgement.h"
#include "oracle/losses.h"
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
                               Run(graph_, set, Numerics::kDoubles));
      sets_.push_back(
          {.expected = expected, .noise = {expected, inputs_[set]}});
    }
    return absl::OkStatus();
  }

  Tensors Expected(size_t set) const override {
    return InOwnTypes(sets_[set].expected);
  }

  absl::Status TakeGraph(const Graph& rewritten) override {
    last_graph_ = &rewritten;
    const bool is_unchanged = Fingerprint(rewritten) == Fingerprint(graph_);
    for (size_t set = 0; set < sets_.size(); ++set) {
      Results& results = sets_[set];
      MISFOLD_ASSIGN_OR_RETURN(results.plain,
                               is_unchanged
                                   ? results.expected
                                   : Run(rewritten, set, Numerics::kNearest));
      results.precise.reset();
      results.runs = std::min(results.runs, kRunsOfOriginal);
    }
    return absl::OkStatus();
  }

  Tensors Rewritten(size_t set) const override {
    return InOwnTypes(sets_[set].plain);
  }

  absl::StatusOr<Comparison> Compare(size_t set,
                                     const Tensors* executed) override {
    if (executed != nullptr) return CompareWithAllNoise(set, *executed);
    Results& results = sets_[set];
    MISFOLD_ASSIGN_OR_RETURN(
        Comparison plain,
        CompareWhileMeasuring(set, results.plain, kRunsOfOriginal));
    if (plain.wrong.empty()) return plain;
    // The rewritten graph may just round more than the original.
    MISFOLD_RETURN_IF_ERROR(NeedPrecise(set));
    MISFOLD_ASSIGN_OR_RETURN(Comparison precise,
                             CompareWithAllNoise(set, *results.precise));
    if (Fails(precise.kind, /*strict=*/false)) return precise;
    Comparison loss = results.noise.Compare(results.expected, results.plain,
                                            Noise::Slack::kRoundingAgain);
    if (loss.kind != Kind::kWrongValue) return precise;
    loss.is_loss = !HasHugeFloats(inputs_[set]);
    if (!loss.is_loss) loss.kind = Kind::kFloatSpecial;
    return loss;
  }

 private:
  static constexpr int kRunsOfOriginal = 4;
  static constexpr int kRunsOfRewritten = 2;

  struct Results {
    Tensors expected;
    // The results of the last graph: in its own types, and if needed in f64.
    Tensors plain;
    std::optional<Tensors> precise;
    Noise noise;
    int runs = 0;
  };

  absl::Status NeedPrecise(size_t set) {
    if (sets_[set].precise) return absl::OkStatus();
    MISFOLD_ASSIGN_OR_RETURN(sets_[set].precise,
                             Run(*last_graph_, set, Numerics::kDoubles));
    return absl::OkStatus();
  }

  absl::StatusOr<Comparison> CompareWithAllNoise(size_t set,
                                                 const Tensors& actual) {
    return CompareWhileMeasuring(
        set, actual,
        kRunsOfOriginal + (last_graph_ != nullptr ? kRunsOfRewritten : 0));
  }

  // More runs can only show more noise, so they are made while results differ.
  absl::StatusOr<Comparison> CompareWhileMeasuring(size_t set,
                                                   const Tensors& actual,
                                                   int most_runs) {
    Results& results = sets_[set];
    while (true) {
      Comparison comparison = results.noise.Compare(results.expected, actual);
      // At least one run is needed, to know whether the noise is small enough
      // for agreement to mean something.
      if ((comparison.wrong.empty() && results.runs > 0) ||
          results.runs >= most_runs)
        return comparison;
      const bool of_original = results.runs < kRunsOfOriginal;
      if (!of_original) MISFOLD_RETURN_IF_ERROR(NeedPrecise(set));
      MISFOLD_ASSIGN_OR_RETURN(const Tensors rounded,
                               Run(of_original ? graph_ : *last_graph_, set,
                                   Numerics::kRandomRounding, results.runs++));
      results.noise.Measure(
          of_original ? Noise::Source::kOriginal : Noise::Source::kRewritten,
          of_original ? results.expected : *results.precise, rounded);
    }
  }

  absl::StatusOr<Tensors> Run(const Graph& graph, size_t set, Numerics numerics,
                              int run = 0) const {
    return EvaluateWith(
        graph, inputs_[set],
        {.budget = budget_,
         .allowances =
             numerics == Numerics::kRandomRounding ? allowances_ : Allowances(),
         .numerics = numerics,
         .run = run});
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
