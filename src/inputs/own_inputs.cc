#include "inputs/own_inputs.h"

#include <cmath>

#include "inputs/input_uses.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "interp/loops.h"

namespace misfold {
namespace {

int64_t InputElements(const Graph& graph) {
  return Shape::Tuple(InputShapes(graph)).element_count();
}

// A small graph keeps its edge values in every other set. But an index out of
// range would make a runtime that may stop on it refuse all sets.
void FitToUses(const Graph& graph, const std::vector<InputUse>& uses,
               std::vector<Tensors>& sets, Random& random) {
  const bool may_stop = absl::c_any_of(
      graph.nodes, [](const Node& node) { return node.op->may_stop; });
  for (size_t set = 0; set < sets.size(); ++set) {
    for (size_t k = 0; k < uses.size(); ++k) {
      const bool fits = set % 2 == 0
                            ? uses[k].kind != InputUse::kUnknown
                            : uses[k].kind == InputUse::kIndex && may_stop;
      if (fits)
        sets[set][k] = NumbersForUse(sets[set][k].shape(), uses[k], random);
    }
  }
}

// `inputs` with `change` applied to those that may hold any fraction.
Tensors WithFractions(Tensors inputs, const std::vector<InputUse>& uses,
                      absl::FunctionRef<Tensor(const Tensor&)> change) {
  for (size_t k = 0; k < inputs.size(); ++k) {
    if (uses[k].kind <= InputUse::kPositive) inputs[k] = change(inputs[k]);
  }
  return inputs;
}

}  // namespace

bool GetsFewInputs(const Graph& graph) {
  constexpr int64_t kManyInputElements = 1 << 16;
  return InputElements(graph) > kManyInputElements || IsModelSized(graph);
}

absl::StatusOr<std::vector<Tensors>> OwnInputs(const Graph& graph) {
  MISFOLD_RETURN_IF_ERROR(CheckMemory(graph));
  Random random(0);
  const std::vector<InputUse> uses = InferInputUses(graph);
  std::vector<Tensors> sets =
      GetsFewInputs(graph)
          ? std::vector<Tensors>(
                1, MakeInputs(graph, InputStyle::kFractions, random))
          : MakeInputSets(graph, InputElements(graph) > 1000 ? 5 : 25, random);
  FitToUses(graph, uses, sets, random);
  // The first cycle of styles ends with fractions.
  const size_t cycle = std::min<size_t>(sets.size(), kInputStyleCount);
  std::vector<Tensors> more = {WithFractions(
      sets[cycle - 1], uses,
      [&](const Tensor& input) { return WithAllDigits(input, random); })};
  if (IsModelSized(graph)) return SuitableInputs(graph, std::move(more));
  if (!GetsFewInputs(graph))
    more.push_back(WithFractions(sets[cycle - 1], uses, Magnified));
  if (absl::c_any_of(more[0],
                     [](const Tensor& input) { return IsFloat(input.type()); }))
    sets.insert(sets.begin() + static_cast<ptrdiff_t>(cycle), more.begin(),
                more.end());
  return SuitableInputs(graph, std::move(sets));
}

std::vector<Tensors> InputsForCode(const Graph& graph, Random& random) {
  constexpr int64_t kManyElements = 4000;
  // A long sum of small whole numbers is exact, so these go first.
  std::vector<InputStyle> styles = {InputStyle::kAboveZero, InputStyle::kSmall};
  if (InputElements(graph) <= kManyElements)
    styles.insert(styles.end(), {InputStyle::kDistinct, InputStyle::kBelowZero,
                                 InputStyle::kFractions, InputStyle::kEdges});
  std::vector<Tensors> sets;
  sets.reserve(styles.size());
  for (InputStyle style : styles)
    sets.push_back(MakeInputs(graph, style, random));
  FitToUses(graph, InferInputUses(graph), sets, random);
  return sets;
}

Tensors InputsThatDecideSizes(const Graph& start) {
  // A few floats are mostly scales, and near 1 they keep the sizes moderate.
  constexpr int64_t kFewFloats = 4;
  Random random(0);
  Tensors inputs = MakeInputs(start, InputStyle::kPositive, random);
  const Tensors fractions = MakeInputs(start, InputStyle::kFractions, random);
  const std::vector<InputUse> uses = InferInputUses(start);
  for (size_t k = 0; k < inputs.size(); ++k) {
    const DType type = inputs[k].type();
    if (uses[k].kind > InputUse::kPositive) {
      inputs[k] = NumbersForUse(inputs[k].shape(), uses[k], random);
      continue;
    }
    if (!IsFloat(type)) continue;
    inputs[k] = fractions[k];
    if (inputs[k].size() > kFewFloats) continue;
    inputs[k] = inputs[k].Clone();
    for (Element& x : inputs[k].mutable_elements())
      x = Element::Of(type, 1 - std::fmod(std::abs(x.real()), 0.5));
  }
  return inputs;
}

std::vector<Tensors> SuitableInputs(const Graph& graph,
                                    std::vector<Tensors> sets) {
  const NodeIds parameters = Parameters(graph);
  size_t kept = 0;
  for (size_t k = 0; k < parameters.size() && graph.original != nullptr; ++k) {
    const Tensor& value = graph[parameters[k]].literal;
    if (!value.has_value()) continue;
    ++kept;
    for (Tensors& set : sets) set[k] = value;
  }
  if (kept > 0 && kept == parameters.size()) sets.resize(1);
  if (sets.size() < 2) return sets;
  const auto end = std::stable_partition(
      sets.begin(), sets.end(),
      [&](const Tensors& set) { return EndsSoonOn(graph, set); });
  sets.erase(std::max(end, sets.begin() + 1), sets.end());
  return sets;
}

}  // namespace misfold
