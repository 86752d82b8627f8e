#include "dialects/aten/call_recipe.h"

#include "dialects/aten/binding.h"

namespace misfold::aten {

namespace {

NodeId SomeFull(kit::Recipe& r, const Shape& shape) {
  absl::StatusOr<Node> node =
      NodeOfCall(r.draft().graph(), *r.draft().ops().Find("aten.full"),
                 {Argument::IntList(shape.dims),
                  Argument::Int(r.random().Pick({0, 0, 1, 1, 2})),
                  Argument::Type(shape.type)});
  return node.ok() ? r.draft().Add(*std::move(node)) : kNoNode;
}

}  // namespace

// A tensor of rank 0 promotes in a way of its own.
const kit::Habits kHabits = {
    .scalar_percent = 80, .weight_percent = 10, .weight = SomeFull};

Ints IntegersJustOutside(DType type) {
  if (IsFloat(type))
    return {static_cast<int64_t>(2 / FormatOf(type).epsilon) + 1};
  if (ByteWidth(type) == 8) return {};
  return {static_cast<int64_t>(MinInteger(type)) - 1,
          static_cast<int64_t>(MaxInteger(type)) + 1};
}

Argument CallRecipe::Tensor(const Ints& sizes, int other_type_percent) {
  return Argument::Of(
      Partner(Shape(Percent(other_type_percent) ? AnyType() : type(), sizes)));
}

Argument CallRecipe::Destination(const Ints& sizes) {
  const Shape shape(type(), sizes);
  for (NodeId id : Parameters(draft().graph())) {
    if (draft().shape(id) == shape && Percent(70)) return Argument::Of(id);
  }
  return Percent(50) ? Argument::Of(draft().Parameter(shape))
                     : Tensor(sizes, 10);
}

Argument CallRecipe::Number() {
  if (Percent(5)) return Argument::Bool(Percent(50));
  if (const Ints outside = IntegersJustOutside(type());
      !outside.empty() && Percent(6))
    return Argument::Int(random().Pick(outside));
  if (Percent(IsFloat(type()) ? 42 : 85))
    return Argument::Int(
        random().Pick({0, 0, 1, 1, 1, -1, -1, 2, 2, 3, -2, 7}));
  if (Percent(4)) return Argument::Float(random().Pick({-HUGE_VAL, HUGE_VAL}));
  return Argument::Float(
      random().Pick({0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 0.5, -0.5, 1.5, 2.5, 0.1}));
}

Argument CallRecipe::Dim(int64_t axis) {
  return Argument::Int(Percent(30) ? axis - std::max(rank(), 1) : axis);
}

Argument CallRecipe::ArgumentFor(const Parameter& parameter) {
  using Kind = Parameter::Kind;
  constexpr int kOtherTypePercent = 20;
  switch (parameter.kind) {
    case Kind::kOperand:
      if (Percent(40)) return Number();
      [[fallthrough]];
    case Kind::kTensor:
      return Broadcasting(dims(), kOtherTypePercent);
    case Kind::kMask:
      return Argument::Of(
          draft().Operand(Shape(DType::kPred, Percent(75) ? dims() : Ints())));
    case Kind::kScalar:
      return Number();
    case Kind::kDim:
      return parameter.is_axis_of_result
                 ? Argument::Int(random().Between(-rank() - 1, rank()))
                 : Dim(Axis());
    case Kind::kDims: {
      Ints axes = Percent(50) ? Ints{Axis()} : draft().SomeAxes(rank());
      const int64_t offset = Percent(30) ? std::max(rank(), 1) : 0;
      for (int64_t& axis : axes) axis -= offset;
      return Argument::IntList(axes);
    }
    case Kind::kInt:
      return Argument::Int(draft().Amount());
    case Kind::kSizes:
      return Argument::IntList(dims());
    case Kind::kBool:
      return Argument::Bool(Percent(50));
    case Kind::kType:
      return Argument::Type(AnyType());
    case Kind::kChoice: {
      const std::string choice(random().Pick(parameter.choices));
      return choice == "None" ? Argument() : Argument::Text(choice);
    }
    default:
      return parameter.fallback.value_or(Argument());
  }
}

NodeId CallRecipe::Make(Keywords given) {
  const AtenSchema& schema = this->schema();
  bool has_first = false;
  Arguments arguments;
  for (const Parameter& parameter : schema.parameters) {
    const bool is_first = (parameter.kind == Parameter::Kind::kTensor ||
                           parameter.kind == Parameter::Kind::kOperand) &&
                          !std::exchange(has_first, true);
    const bool is_axis = parameter.kind == Parameter::Kind::kDim ||
                         parameter.kind == Parameter::Kind::kDims ||
                         parameter.takes_tensors();
    if (auto entry = given.extract(std::string(parameter.name))) {
      arguments.push_back(std::move(entry.mapped()));
    } else if (is_first) {
      arguments.push_back(self());
    } else if (parameter.fallback && Percent(is_axis ? 20 : 60)) {
      arguments.push_back(*parameter.fallback);
    } else {
      arguments.push_back(ArgumentFor(parameter));
    }
  }
  if (arguments.size() > 1 &&
      schema.parameters[0].kind == Parameter::Kind::kOperand &&
      schema.parameters[1].kind == Parameter::Kind::kOperand && Percent(25))
    std::swap(arguments[0], arguments[1]);
  // An op that copies into its first operand is mostly used to write.
  const bool is_in_place =
      schema.Is(kHasInPlace) && Percent(schema.Find("src") != nullptr ? 65 : 8);
  absl::StatusOr<Node> node =
      NodeOfCall(draft().graph(), op(), arguments, is_in_place);
  return node.ok() ? SomePart(draft(), draft().Add(*std::move(node))) : kNoNode;
}

NodeId GenerateCall(kit::Recipe& recipe) {
  CallRecipe call(std::move(recipe));
  const auto generate = call.schema().definition.generate;
  return generate != nullptr ? generate(call) : call.Make();
}

}  // namespace misfold::aten
