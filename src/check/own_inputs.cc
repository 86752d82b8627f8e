#include "check/own_inputs.h"

#include <cmath>

#include "gen/input_uses.h"
#include "gen/inputs.h"
#include "interp/loops.h"

namespace misfold {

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
