#include "inputs/inputs.h"

#include "ir/boundaries.h"
#include "ir/op.h"
#include "ops/defaults.h"

namespace misfold {
namespace {

using Numbers = absl::InlinedVector<double, 8>;

Numbers ConstantsOf(const Graph& graph) {
  Numbers numbers;
  for (const Node& node : graph.nodes) {
    if (node.op->role != Role::kConstant || node.literal.size() == 0) continue;
    const double number = node.literal.At(0).number(node.shape.type);
    if (std::abs(number) < 0x1p20) numbers.push_back(number);
  }
  return numbers;
}

Element InputValue(DType type, InputStyle style, const Numbers& constants,
                   Random& random) {
  const auto whole = [&](int64_t low, int64_t high) {
    return static_cast<double>(random.Between(low, high));
  };
  if (type == DType::kPred) return Element::Integer(random.Below(2));
  if (style == InputStyle::kPositive)
    return Element::Of(type, IsFloat(type) ? whole(1, 4) : whole(0, 3));
  if (style == InputStyle::kAboveZero) return Element::Of(type, whole(2, 9));
  if (style == InputStyle::kBelowZero) return Element::Of(type, -whole(2, 9));
  if (style == InputStyle::kFractions && IsFloat(type))
    return Element::Of(type, whole(-12, 12) / 8);
  if (style == InputStyle::kEdges && random.Percent(45))
    return EdgeValue(type, random);
  if (!constants.empty() && random.Percent(30))
    return Element::Of(type, random.Pick(constants) + whole(-1, 1));
  return Element::Of(type, whole(Contains(kUnsignedTypes, type) ? 0 : -3, 6));
}

// Another value of the same sign and size, so that a variance stays positive,
// an index in range, and a trained model's outputs finite.
Tensor NearDefault(const Node& input, Random& random) {
  constexpr std::array kFactors = {0.5, 0.75, 1.25, 1.5};
  const Tensor usual = DefaultOf(input);
  const DType type = usual.type();
  std::vector<double> numbers(usual.size());
  for (int64_t i = 0; i < usual.size(); ++i) {
    const double x = usual[i].number(type);
    const double factor = random.Pick(kFactors);
    if (IsFloat(type)) {
      numbers[i] = x == 0 ? factor : x * factor;
    } else {
      numbers[i] = x > 0 ? x - 1 : x + 1;
    }
  }
  return Tensor::Of(usual.shape(), numbers);
}

Tensor LongIntegers(const Shape& shape, int most_bits, Random& random) {
  const int bits = std::min(most_bits, BitWidth(shape.type) - 4);
  Tensor numbers = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < numbers.size(); ++i) {
    numbers.Set(i, Element::Integer(random.Below(int64_t{1} << bits)));
  }
  return numbers;
}

template <typename Change>
Tensor WithEachFloat(const Tensor& input, Change change) {
  if (!IsFloat(input.type())) return input;
  Tensor changed = Tensor::ForNumbers(input.shape());
  for (int64_t i = 0; i < input.size(); ++i)
    changed.Set(i, Element::Of(input.type(), change(input.At(i).real())));
  return changed;
}

}  // namespace

Tensors MakeInputs(const Graph& graph, InputStyle style, Random& random) {
  const Numbers constants =
      style == InputStyle::kDistinct ? Numbers() : ConstantsOf(graph);
  Tensors inputs;
  for (NodeId id : Parameters(graph)) {
    if (IsOptionalInput(graph[id])) {
      inputs.push_back(style == InputStyle::kDistinct
                           ? DefaultOf(graph[id])
                           : NearDefault(graph[id], random));
      continue;
    }
    for (Shape& shape : graph[id].shape.Leaves()) {
      if (style == InputStyle::kDistinct) {
        inputs.push_back(DistinctValues(shape, random));
        continue;
      }
      Tensor& input = inputs.emplace_back(Tensor::ForNumbers(std::move(shape)));
      for (int64_t i = 0; i < input.size(); ++i)
        input.Set(i, InputValue(input.type(), style, constants, random));
    }
  }
  return inputs;
}

std::vector<Tensors> MakeInputSets(const Graph& graph, int count,
                                   Random& random) {
  std::vector<Tensors> sets(count);
  for (int i = 0; i < count; ++i)
    sets[i] = MakeInputs(graph, static_cast<InputStyle>(i % kInputStyleCount),
                         random);
  return sets;
}

Tensor WithAllDigits(const Tensor& input, Random& random) {
  return WithEachFloat(input, [&](double number) {
    constexpr int64_t kSteps = int64_t{1} << 48;
    return number *
           (1 - static_cast<double>(random.Below(kSteps)) / kSteps / 16);
  });
}

Tensor Magnified(const Tensor& input) {
  const double factor = input.type() == DType::kF64 ? 1024 : 128;
  return WithEachFloat(input, [&](double number) { return number * factor; });
}

std::vector<Tensors> MakeTellingInputs(const Graph& graph, Random& random) {
  std::vector<Tensors> sets;
  for (InputStyle style :
       {InputStyle::kPositive, InputStyle::kFractions, InputStyle::kPositive,
        InputStyle::kSmall, InputStyle::kDistinct}) {
    sets.push_back(MakeInputs(graph, style, random));
  }
  // The integers have more bits than an f16 has, and then than an f32.
  for (const auto& [style, bits] : {std::pair(InputStyle::kPositive, 13),
                                    std::pair(InputStyle::kFractions, 27)}) {
    for (Tensor& input : sets.emplace_back(MakeInputs(graph, style, random)))
      input = IsInteger(input.type())
                  ? LongIntegers(input.shape(), bits, random)
                  : WithAllDigits(input, random);
  }
  for (Tensor& input :
       sets.emplace_back(MakeInputs(graph, InputStyle::kFractions, random)))
    input = WithAllDigits(Magnified(input), random);
  for (Tensor& input :
       sets.emplace_back(MakeInputs(graph, InputStyle::kPositive, random)))
    input = WithEachFloat(input, std::negate<>());
  return sets;
}

}  // namespace misfold
