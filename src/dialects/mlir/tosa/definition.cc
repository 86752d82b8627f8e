#include "dialects/mlir/tosa/definition.h"

#include <set>

#include "absl/strings/match.h"
#include "dialects/mlir/tosa/habits.h"

namespace misfold::tosa {
namespace {

absl::StatusOr<Shape> InferNonEmpty(const Node& node, OperandShapes in) {
  for (const Shape* shape : in)
    MISFOLD_REQUIRE(shape->element_count() > 0, "TOSA has no empty tensors");
  MISFOLD_ASSIGN_OR_RETURN(Shape result, kit::InferByLowering(node, in));
  MISFOLD_REQUIRE(result.element_count() > 0, "its result would be empty");
  return result;
}

void LinkAlignedAxes(const Node& node, OperandShapes /*in*/, AxisLinks& links) {
  links.LinkAligned();
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    if (node.op->schema->attributes[f].entries == kit::Entries::kNone) continue;
    for (int64_t d = 0; d < std::ssize(node.attributes[f]); ++d)
      links.LinkEntry({kResult, d}, f, d);
  }
}

// Fields that one defect may need in place of each other.
absl::string_view FamilyOf(const Field& field) {
  if (absl::EndsWith(field.name, "_zp")) return "zero point";
  if (absl::EndsWith(field.name, "_val")) return "bounds";
  return field.name == "low" || field.name == "high" ? "padding" : "";
}

TypeSet ExtendedDomain(TypeSet domain) {
  return (domain & kBool) | ((domain & kInts) != 0 ? kIntegerTypes : 0) |
         ((domain & kReals) != 0 ? kFloatTypes : 0);
}

absl::StatusOr<double> ZeroPointOf(const Site& in, absl::string_view name,
                                   DType type) {
  const int64_t point = in.Int(name);
  MISFOLD_REQUIRE(point == 0 || (IsInteger(type) && ByteWidth(type) == 1 &&
                                 WrapTo(type, point) == point),
                  name, " ", point, " does not suit ", TypeName(type));
  return static_cast<double>(point);
}

}  // namespace

void AddOp(const Definition& definition, std::vector<Op>& ops) {
  const bool is_variadic = definition.operands == kAnyNumber;
  Op op = kit::MakeOp(
      {.name = definition.name,
       .operands = {is_variadic ? 1 : definition.operands, definition.operands},
       .domain = definition.domain,
       .attributes = definition.fields,
       .lower = definition.lower,
       .generate = definition.generate,
       .weight = definition.weight,
       .refit =
           definition.refit != nullptr ? definition.refit : FitFieldsToType,
       .habits = &kHabits});
  // TOSA has no negative axes, for which MakeOp adds a field.
  op.fields.resize(definition.fields.size());
  op.spelling.resize(definition.fields.size());
  for (Field& field : op.fields) field.family = FamilyOf(field);
  op.dialect = kDialectName;
  op.infer = InferNonEmpty;
  op.undo = definition.undo;
  op.declares_dims = definition.name == "tosa.reshape";
  if (definition.is_aligned) op.link_axes = LinkAlignedAxes;
  ops.push_back(op);

  // The table of ops lives as long as the program, and so must its names.
  static auto* const names = new std::set<std::string>();
  op.plainer = std::exchange(
      op.name, *names->insert(absl::StrCat(op.name, kExtendedSuffix)).first);
  op.domain = ExtendedDomain(op.domain);
  op.generate = nullptr;
  op.undo = nullptr;
  op.weight = 0;
  ops.push_back(std::move(op));
}

void FitFieldsToType(Node& node, OperandShapes in) {
  const DType type = in[0]->type;
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    const Field& field = node.op->fields[f];
    for (int64_t& entry : node.attributes[f]) {
      if (field.kind == FieldKind::kReal) {
        entry = EncodeReal(Element::Of(type, DecodeReal(entry)).number(type));
      } else if (ByteWidth(type) > 1 && absl::EndsWith(field.name, "_zp")) {
        entry = 0;
      }
    }
  }
}

bool IsExtended(const Site& in) {
  return absl::EndsWith(in.node().op->name, kExtendedSuffix);
}

absl::Status RequireProfile(const Site& in, bool within,
                            absl::string_view what) {
  MISFOLD_REQUIRE(within || IsExtended(in), what, " is in no profile of TOSA");
  return absl::OkStatus();
}

DType ResultType(const Site& in, DType usual) {
  return IsExtended(in) ? in.declared_type() : usual;
}

Value NumberIn(const Site& in, absl::string_view name, DType type) {
  const double number = DecodeReal(in.Int(name));
  const Element value = Element::Of(type, number);
  MISFOLD_ENSURE(in[0], IsFloat(type) || value.number(type) == number, name,
                 " is no value of ", TypeName(type));
  return in[0].Literal(Tensor::Filled(Shape(type), value));
}

Value WithoutZeroPoint(const Site& in, absl::string_view name, Value x,
                       DType type) {
  const absl::StatusOr<double> point = ZeroPointOf(in, name, x.type());
  if (!point.ok()) return x.Failed(point.status());
  return *point == 0 ? x.As(type) : x.As(type) + -*point;
}

Lowered WithZeroPoint(const Site& in, Value x, DType type) {
  MISFOLD_ASSIGN_OR_RETURN(const double point,
                           ZeroPointOf(in, "output_zp", type));
  return IsFloat(type) ? x.As(type)
                       : Saturated(point == 0 ? x : x + point, type);
}

Value Saturated(Value x, DType type) {
  if (x.type() == type) return x;
  return Min(Max(x, x.Scalar(MinInteger(type))), x.Scalar(MaxInteger(type)))
      .As(type);
}

Value Scaled(Value x, Value multiplier, Value shift) {
  const Value half = shift.Scalar(1).Apply("shift-left", shift + -1);
  return (x * multiplier + half).Apply("shift-right-arithmetic", shift);
}

// An enclosure cannot tell whether a number equals itself, so finite ones are
// not asked.
Value IsNan(Value x) {
  // x != x is in doubt if x is inexact. And to ask whether an infinity is
  // finite would excuse all differences after it, as after a bound of -inf.
  return Min(Max(x, x.Scalar(-1)), x.Scalar(1)).Core("is-finite").Core("not");
}

bool IgnoresNans(const Site& in) {
  return IsFloat(in[0].type()) && in.Choice("nan_mode") == "IGNORE";
}

Value FoldedByNanMode(const Site& in, Value x, absl::string_view op,
                      absl::FunctionRef<Value(Value, absl::string_view)> fold) {
  if (!IgnoresNans(in)) return fold(x, op);
  const Value is_nan = IsNan(x);
  const Value neutral = x.Scalar(op == "maximum" ? -HUGE_VAL : HUGE_VAL);
  return fold(is_nan, "and")
      .Choose(x.Scalar(NAN), fold(is_nan.Choose(neutral, x), op));
}

}  // namespace misfold::tosa
