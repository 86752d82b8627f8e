#include "dialects/aten/call.h"

#include "dialects/aten/binding.h"
#include "value/enclosure.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

int CategoryOf(DType type) {
  if (type == DType::kPred) return 0;
  return IsFloat(type) ? 2 : 1;
}

bool IsPromoted(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::kTensor ||
         parameter.kind == Parameter::Kind::kOperand ||
         parameter.kind == Parameter::Kind::kTensors;
}

// Compiled code may round a scalar to 16 bits where that costs only digits.
Value EitherWidth(Value precise, DType narrow) {
  const Value rounded = precise.As(narrow).As(precise.type());
  const Value is_normal =
      precise.Core("abs") >= precise.Scalar(FormatOf(narrow).min_normal);
  return precise.OrUnlessOverflowed(is_normal.Choose(rounded, precise));
}

}  // namespace

DType PromoteTypes(DType a, DType b) {
  if (CategoryOf(a) != CategoryOf(b))
    return CategoryOf(a) > CategoryOf(b) ? a : b;
  if (a == b || ByteWidth(a) != ByteWidth(b))
    return ByteWidth(a) > ByteWidth(b) ? a : b;
  return IsFloat(a) ? DType::kF32 : DType::kS16;
}

DType TypeOfScalar(const Argument& number) {
  if (number.kind == Argument::Kind::kBool) return DType::kPred;
  return number.kind == Argument::Kind::kInt ? DType::kS64 : DType::kF32;
}

DType WorkingType(DType type) {
  if (type == DType::kPred) return DType::kS32;
  return Contains(kit::kHalfTypes, type) ? DType::kF32 : type;
}

bool CanCast(DType from, DType to) {
  return CategoryOf(from) <= CategoryOf(to);
}

Call::Call(const kit::Site& site)
    : site_(site), schema_(*SchemaOf(*site.node().op)), type_(PromotedType()) {}

// Tensors with axes decide. Those of rank 0, and then Python numbers, count
// only if they are of a higher category.
DType Call::PromotedType() const {
  const Promotion promotion = schema_.definition.promotion;
  std::array<std::optional<DType>, 3> by_priority;
  const auto add = [&](int priority, DType type) {
    by_priority[priority] =
        PromoteTypes(by_priority[priority].value_or(type), type);
  };
  for (const Parameter& parameter : schema_.parameters) {
    if (!IsPromoted(parameter)) continue;
    for (const Value x : parameter.takes_list()
                             ? List()
                             : std::vector{site_[parameter.position]}) {
      if (x && promotion != Promotion::kCommon &&
          promotion != Promotion::kFloat)
        return x.type();
      if (x) add(x.rank() > 0 ? 0 : 1, x.type());
    }
    if (const Argument number = ScalarOf(site_.node(), parameter);
        number.is_number())
      add(2, TypeOfScalar(number));
  }
  std::optional<DType> type;
  for (const std::optional<DType>& other : by_priority) {
    if (other && (!type || CategoryOf(*other) > CategoryOf(*type)))
      type = other;
  }
  return !type || (promotion == Promotion::kFloat && !IsFloat(*type))
             ? DType::kF32
             : *type;
}

DType Call::working_type() const {
  return schema_.definition.promotion == Promotion::kNone ? type_
                                                          : WorkingType(type_);
}

Value Call::Rounded(Value result) const {
  return schema_.definition.promotion != Promotion::kNone &&
                 result.type() == working_type()
             ? result.As(type_)
             : result;
}

Value Call::Given(int index) const {
  const Parameter& parameter = schema_.parameters[index];
  return parameter.takes_tensors() ? site_[parameter.position] : none();
}

Value Call::operator[](int index) const {
  if (!forward_input_) return ArgumentAt(index);
  return index == 0 ? *forward_input_ : ArgumentAt(index + 1);
}

Value Call::ArgumentAt(int index) const {
  const Parameter& parameter = schema_.parameters[index];
  const bool is_wide =
      Contains(kit::kHalfTypes, type_) && schema_.Is(kWideScalar);
  if (const Value given = Given(index)) {
    if (is_wide && index == 1 && given.count() == 1 && given.type() != type_)
      return EitherWidth(given.As(DType::kF32), type_);
    return IsPromoted(parameter) &&
                   schema_.definition.promotion != Promotion::kNone
               ? given.As(type_).As(working_type())
               : given;
  }
  const Argument number = ScalarOf(site_.node(), parameter);
  if (!number.is_number()) return none();
  if (!Contains(kit::kHalfTypes, type_))
    return Constant(number, type_).As(working_type());
  // Some kernels round the number to the tensor's type, and others do not.
  const Value precise = Constant(number, DType::kF32);
  const Value rounded = Constant(number, type_).As(DType::kF32);
  const bool is_operand = parameter.name == "self" || parameter.name == "other";
  if (std::isinf(number.number)) return precise;
  if (std::abs(number.number) > FormatOf(type_).max)
    return (is_operand && !is_wide ? rounded : precise).SpecialWith(rounded);
  if (!is_wide) return rounded;
  return std::abs(number.number) < FormatOf(type_).min_normal
             ? precise
             : precise.Or(rounded);
}

Value Call::Get(absl::string_view name) const {
  const Parameter* parameter = schema_.Find(name);
  return parameter == nullptr ? none()
                              : ArgumentAt(static_cast<int>(
                                    parameter - schema_.parameters.data()));
}

std::vector<Value> Call::List() const {
  const auto list =
      absl::c_find_if(schema_.parameters, std::mem_fn(&Parameter::takes_list));
  std::vector<Value> values;
  int64_t seen = 0;
  for (int position = 0; seen < std::ssize(site_.node().operands); ++position) {
    if (!misfold::Has(site_.List(kOmittedOperands), position)) ++seen;
    if (position >= list->position) values.push_back(site_[position]);
  }
  return values;
}

Argument Call::Scalar(absl::string_view name) const {
  const Parameter* parameter = schema_.Find(name);
  return parameter == nullptr ? Argument() : ScalarOf(site_.node(), *parameter);
}

Value Call::Constant(const Argument& number, DType type) const {
  const double exact = number.number;
  Element value = Element::Of(type, exact);
  if (IsInteger(type)) value = Element::Integer(WrapTo(type, number.integer()));
  if (IsFloat(type) && std::isfinite(value.real()) && value.real() != exact)
    value = InexactReal(
        type, exact,
        {std::min(exact, value.real()), std::max(exact, value.real())}, 0);
  return none().Literal(Tensor::Filled(Shape(type), value));
}

Lowered Call::Checked(const Argument& number, DType type) const {
  const double x = number.number;
  bool fits = true;
  if (IsFloat(type))
    fits = !std::isfinite(x) || std::abs(x) <= FormatOf(type).max;
  if (IsInteger(type)) {
    const auto highest = static_cast<double>(MaxInteger(type));
    // A negative int may wrap into an unsigned type.
    const bool wraps = !IsSigned(type) && number.kind == Argument::Kind::kInt;
    fits = x <= highest &&
           x >= (wraps ? -highest : static_cast<double>(MinInteger(type)));
  }
  MISFOLD_REQUIRE(fits, TorchTypeName(type), " cannot hold ",
                  PythonText(number));
  return Constant(number, type);
}

absl::Status Call::CheckOperand(const Parameter& parameter,
                                Value operand) const {
  const DType type = operand.type();
  MISFOLD_REQUIRE(Contains(kTorchTypes, type), parameter.name,
                  " must be a tensor of one of PyTorch's types");
  MISFOLD_REQUIRE(
      parameter.kind != Parameter::Kind::kMask || type == DType::kPred,
      parameter.name, " must be bool");
  MISFOLD_REQUIRE(!IsPromoted(parameter) || type == type_ ||
                      schema_.definition.promotion != Promotion::kSame,
                  "its operands must have one type");
  return absl::OkStatus();
}

// Each program has one node, so a field that would not show in it is an error.
absl::Status Call::CheckArguments() const {
  const Node& node = site_.node();
  bool has_axes = false;
  bool takes_tensors = false;
  int64_t used = 0;
  for (const Parameter& parameter : schema_.parameters) {
    const Ints& field =
        parameter.field < 0 ? Ints() : node.attributes[parameter.field];
    if (parameter.takes_tensors()) {
      takes_tensors = true;
      int64_t given = 0;
      for (const Value x : parameter.takes_list()
                               ? List()
                               : std::vector{site_[parameter.position]}) {
        if (x) MISFOLD_RETURN_IF_ERROR(CheckOperand(parameter, x));
        given += x ? 1 : 0;
      }
      used += given;
      given += std::ssize(field);
      MISFOLD_REQUIRE((given > 0 || parameter.is_optional) &&
                          (given <= 1 || parameter.takes_list()),
                      "it needs one ", parameter.name);
    } else if (parameter.kind == Parameter::Kind::kDim ||
               parameter.kind == Parameter::Kind::kDims) {
      int rank = 0;
      for (const Value x :
           schema_.parameters[0].takes_list() ? List() : std::vector{site_[0]})
        rank = std::max(rank, x.rank() + (parameter.is_axis_of_result ? 1 : 0));
      MISFOLD_REQUIRE(
          AreDistinctAxes(field, std::max(rank, 1)) &&
              (field.size() <= 1 || parameter.kind == Parameter::Kind::kDims),
          parameter.name, " is out of range");
      has_axes = has_axes || !field.empty();
    } else if (parameter.kind == Parameter::Kind::kScalar) {
      MISFOLD_REQUIRE(
          field.size() == 1 || (field.empty() && parameter.is_optional),
          "it needs one ", parameter.name);
    }
  }
  MISFOLD_REQUIRE(
      used == std::ssize(node.operands) && (used > 0 || !takes_tensors),
      "its operands do not suit it");
  MISFOLD_REQUIRE(!HasFlag(node, has_axes ? kEmptyDimField : kAxesFromEnd),
                  "a flag does not suit its dim");
  MISFOLD_REQUIRE(Contains(schema_.definition.types, type_),
                  "it does not compute in ", TorchTypeName(type_));
  return absl::OkStatus();
}

Lowered LowerCall(const kit::Site& site) {
  const Call call(site);
  MISFOLD_RETURN_IF_ERROR(call.CheckArguments());
  MISFOLD_ASSIGN_OR_RETURN(const Value computed,
                           call.schema_.definition.lower(call));
  const Value result = call.Rounded(computed);
  if (!result || !HasFlag(site.node(), kInPlaceField)) return result;
  const Value self = call.Given(0);
  MISFOLD_REQUIRE(self && self.dims() == result.dims() &&
                      CanCast(result.type(), self.type()),
                  "its result does not fit the tensor that it writes to");
  return result.As(self.type());
}

}  // namespace misfold::aten
