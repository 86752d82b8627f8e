#include "dialects/mlir/tfl/definition.h"

#include "dialects/mlir/tfl/quantized_ops.h"
#include "ir/boundaries.h"
#include "ir/verifier.h"
#include "ops/kit/activations.h"

namespace misfold::tfl {
namespace {

Value Activated(Value x, absl::string_view activation) {
  if (activation.empty() || activation == "NONE") return x;
  if (activation == "RELU") return Max(x, x.Scalar(0));
  return activation == "RELU6" ? kit::Clipped(x, 0, 6) : kit::Clipped(x, -1, 1);
}

Lowered LowerInFloats(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Value result,
                           DefinitionOf(*in.node().op).lower(in));
  return Activated(result, in.Choice(kActivation));
}

Lowered LowerDefinition(const Site& in) {
  return DefinitionOf(*in.node().op).scaling == Scaling::kNever
             ? LowerInFloats(in)
             : LowerMaybeQuantized(in, LowerInFloats);
}

void RefitDefinition(Node& node, OperandShapes in) {
  const Definition& definition = DefinitionOf(*node.op);
  if (definition.refit != nullptr) definition.refit(node, in);
  if (definition.scaling != Scaling::kNever) RefitQuantization(node, in);
}

NodeId SomeConstant(Recipe& r, const Shape& shape) {
  const auto value = [&](int64_t /*i*/) {
    return ConstantValue(shape.type, r.random());
  };
  if (r.Percent(40)) return r.draft().Constant(Tensor::Filled(shape, value(0)));
  return r.draft().Constant(r.Percent(50) ? DistinctValues(shape, r.random())
                                          : Tabulate(shape, value));
}

NodeId AddWithKernel(Recipe& r) {
  const Definition& definition = DefinitionOf(r.op());
  if (!Contains(definition.types, r.draft().shape(r.node().operands[0]).type))
    return kNoNode;
  // The kernel of concatenation applies none.
  const bool activates = r.op().max_operands != kAnyNumber && r.Percent(25);
  r.Set(kActivation, {activates ? r.random().Between(1, 3) : 0});
  r.Vary(kAxesFromEnd, 20);
  if (definition.scaling != Scaling::kNever) MaybeQuantize(r);
  return r.Try();
}

constexpr kit::Habits kHabits = {.same_sizes_percent = 50,
                                 .weight_percent = 45,
                                 .weight = SomeConstant,
                                 .add = AddWithKernel};

TypeSet ReadTypes(TypeSet types) {
  return (types & kBool) | ((types & kIntegerTypes) != 0 ? kIntegerTypes : 0) |
         ((types & kFloatTypes) != 0 ? kFloatTypes : 0);
}

}  // namespace

absl::Span<const Definition> AllDefinitions() {
  static const Definitions* const all = [] {
    auto* definitions = new Definitions();
    for (auto family : {ElementwiseOps, LayoutOps, IndexingOps, ReductionOps,
                        WindowOps, QuantizationOps})
      absl::c_move(family(), std::back_inserter(*definitions));
    return definitions;
  }();
  return *all;
}

const Definition& DefinitionOf(const Op& op) {
  static const auto* const by_name = [] {
    auto* map = new absl::flat_hash_map<absl::string_view, const Definition*>();
    for (const Definition& definition : AllDefinitions())
      map->emplace(definition.name, &definition);
    return map;
  }();
  return *by_name->at(op.name);
}

Op MakeOp(const Definition& definition) {
  std::vector<AttributeSchema> fields = definition.fields;
  if (definition.scaling != Scaling::kNever)
    absl::c_copy(QuantizationFields(definition), std::back_inserter(fields));
  Op op = kit::MakeOp({.name = definition.name,
                       .operands = definition.operands,
                       .domain = ReadTypes(definition.types),
                       .attributes = std::move(fields),
                       .lower = LowerDefinition,
                       .generate = definition.generate,
                       .weight = definition.weight,
                       .refit = RefitDefinition,
                       .may_stop = true,
                       .habits = &kHabits});
  // There is only one way to write a constant.
  if (FieldNamed(op, kConstantNodes) >= 0) {
    op.fields.pop_back();
    op.spelling.pop_back();
  }
  for (Field& field : op.fields) {
    if (IsQuantizationField(field.name)) field.family = kScalesFamily;
  }
  op.dialect = kDialectName;
  op.undo = definition.undo;
  op.declares_dims = definition.shape_operand != kNoPosition;
  return op;
}

absl::string_view OperationName(const Definition& definition) {
  const absl::string_view name = definition.name;
  return name.substr(0, name.find('.', name.find('.') + 1));
}

absl::StatusOr<int64_t> AxisBelow(const Site& in, int rank) {
  MISFOLD_RETURN_IF_ERROR(RequireAxes("axis", in.List("axis"), rank));
  return in.Int("axis");
}

NodeId Repeat(const Node& done, Draft& draft, NodeId x) {
  return draft.Add(*done.op, {x}, {.attributes = done.attributes});
}

bool TryRank(Recipe& r, int rank) {
  if (r.rank() == rank || r.Percent(70)) return r.rank() == rank;
  return kit::UseWithRank(r, rank, "tfl.reshape");
}

}  // namespace misfold::tfl
