#include "dialects/aten/drawing.h"

#include "dialects/aten/binding.h"
#include "value/index.h"

namespace misfold::aten {

DType Drawing::AnyType() {
  return draft_.Type(kTorchTypes).value_or(shape_.type);
}

Argument Drawing::Tensor(const Ints& sizes, int other_type_percent) {
  const Shape shape(Percent(other_type_percent) ? AnyType() : shape_.type,
                    sizes);
  if (!Percent(10)) return Argument::Of(draft_.Operand(shape));
  const Op& full = *draft_.ops().Find("aten.full");
  absl::StatusOr<Node> node = NodeOfCall(
      draft_.graph(), full,
      {Argument::IntList(sizes), Argument::Int(random().Pick({0, 0, 1, 1, 2})),
       Argument::Type(shape.type)});
  return Argument::Of(node.ok() ? draft_.Add(*std::move(node)) : kNoNode);
}

Argument Drawing::Broadcasting(const Ints& sizes, int other_type_percent) {
  if (Percent(55)) return Tensor(sizes, other_type_percent);
  Ints fewer(sizes.begin() + random().Below(std::ssize(sizes) + 1),
             sizes.end());
  for (int64_t& size : fewer) size = Percent(30) ? 1 : size;
  return Tensor(fewer, other_type_percent);
}

Argument Drawing::Destination(const Ints& sizes) {
  const Shape shape(shape_.type, sizes);
  for (NodeId id : Parameters(draft_.graph())) {
    if (draft_.shape(id) == shape && Percent(70)) return Argument::Of(id);
  }
  return Percent(50) ? Argument::Of(draft_.Parameter(shape))
                     : Tensor(sizes, 10);
}

Argument Drawing::Indices(const Ints& sizes, int64_t bound, bool from_end) {
  if (bound < 1) return Argument::Of(kNoNode);
  misfold::Tensor indices{Shape(DType::kS64, sizes)};
  for (Element& index : indices.mutable_elements())
    index =
        Element::Integer(random().Between(from_end ? -bound : 0, bound - 1));
  return Argument::Of(draft_.Constant(std::move(indices)));
}

Argument Drawing::Number() {
  if (Percent(5)) return Argument::Bool(Percent(50));
  if (Percent(IsFloat(shape_.type) ? 45 : 85))
    return Argument::Int(
        random().Pick({0, 0, 1, 1, 1, -1, -1, 2, 2, 3, -2, 7, 200}));
  if (Percent(4)) return Argument::Float(random().Pick({-HUGE_VAL, HUGE_VAL}));
  return Argument::Float(
      random().Pick({0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 0.5, -0.5, 1.5, 2.5, 0.1}));
}

int64_t Drawing::Axis() {
  if (rank() == 0) return 0;
  return Percent(60) ? draft_.FocusAxis(rank()) : random().Below(rank());
}

Argument Drawing::Dim(int64_t axis) {
  return Argument::Int(Percent(30) ? axis - std::max(rank(), 1) : axis);
}

Argument Drawing::Draw(const Parameter& parameter) {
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
          draft_.Operand(Shape(DType::kPred, Percent(75) ? dims() : Ints())));
    case Kind::kScalar:
      return Number();
    case Kind::kDim:
      return parameter.is_axis_of_result
                 ? Argument::Int(random().Between(-rank() - 1, rank()))
                 : Dim(Axis());
    case Kind::kDims: {
      Ints axes = Percent(50) ? Ints{Axis()} : draft_.SomeAxes(rank());
      const int64_t offset = Percent(30) ? std::max(rank(), 1) : 0;
      for (int64_t& axis : axes) axis -= offset;
      return Argument::IntList(axes);
    }
    case Kind::kInt:
      return Argument::Int(draft_.Amount());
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

NodeId Drawing::Make(Keywords given) {
  const AtenSchema& schema = *SchemaOf(op_);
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
      arguments.push_back(x());
    } else if (parameter.fallback && Percent(is_axis ? 20 : 60)) {
      arguments.push_back(*parameter.fallback);
    } else {
      arguments.push_back(Draw(parameter));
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
      NodeOfCall(draft_.graph(), op_, arguments, is_in_place);
  const NodeId id = node.ok() ? draft_.Add(*std::move(node)) : kNoNode;
  const Shape result = draft_.shape(id);
  if (id == kNoNode || !result.is_tuple()) return id;
  return draft_.TupleElement(id, random().Below(std::ssize(result.parts)));
}

NodeId DrawCall(const Op& op, Draft& draft, NodeId x) {
  Drawing drawing(op, draft, x);
  const auto draw = SchemaOf(op)->definition.draw;
  return draw != nullptr ? draw(drawing) : drawing.Make();
}

}  // namespace misfold::aten
