#include "ops/kit/schema.h"

#include "ir/axes.h"
#include "ops/kit/recipe.h"

namespace misfold {

int FieldNamed(const Op& op, absl::string_view name) {
  const auto found = absl::c_find_if(
      op.fields, [&](const Field& field) { return field.name == name; });
  return found == op.fields.end() ? -1
                                  : static_cast<int>(found - op.fields.begin());
}

bool TrySetField(absl::string_view name, Ints values, Node& node) {
  const int field = FieldNamed(*node.op, name);
  if (field >= 0) node.attributes[field] = std::move(values);
  return field >= 0;
}

bool HasFlag(const Node& node, absl::string_view name) {
  const int field = FieldNamed(*node.op, name);
  return field >= 0 && node.attribute(field) != 0;
}

namespace kit {
namespace {

Lowered LowerPrecisely(const Node& node, const NodeIds& operands,
                       Builder& builder) {
  const Schema& schema = *node.op->schema;
  MISFOLD_ASSIGN_OR_RETURN(const Value plain,
                           schema.lower(Site(node, operands, builder)));
  if (!plain || !Contains(schema.widened, plain.type())) return plain;
  NodeIds wide;
  for (NodeId id : operands) wide.push_back(builder.Convert(id, DType::kF64));
  MISFOLD_ASSIGN_OR_RETURN(const Value precise,
                           schema.lower(Site(node, wide, builder)));
  return precise.As(plain.type()).OrUnlessOverflowed(plain);
}

NodeId LowerBySchema(const Node& node, const NodeIds& operands,
                     Builder& builder) {
  const Site site(node, operands, builder);
  for (int position = 0; position < node.op->min_operands; ++position) {
    if (!site[position])
      return builder.Fail(Invalid("it needs operand ", position));
  }
  const Lowered result = LowerPrecisely(node, operands, builder);
  return result.ok() ? result->id() : builder.Fail(result.status());
}

absl::StatusOr<Graph> LowerAlone(const Node& node, OperandShapes in) {
  Builder builder(*node.op->table);
  NodeIds parameters;
  for (const Shape* shape : in) parameters.push_back(builder.Parameter(*shape));
  const NodeId root = node.op->lower(node, parameters, builder);
  return std::move(builder).Finish(root);
}

void LinkEntries(const Node& node, AxisLinks& links) {
  const int rank = static_cast<int>(LeadingDims(node.shape).size());
  const int axes_field = FieldNamed(*node.op, "axes");
  const Ints listed = axes_field < 0 ? Ints() : node.attributes[axes_field];
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    const AttributeSchema& attribute = node.op->schema->attributes[f];
    const int64_t length = std::ssize(node.attributes[f]);
    const int64_t count =
        std::max<int64_t>(attribute.is_pairs ? length / 2 : length, 1);
    for (int64_t entry = 0;
         attribute.entries != Entries::kNone && entry < length; ++entry) {
      const int64_t k = entry % count;
      const int64_t listed_axis = k < std::ssize(listed) ? listed[k] : k;
      links.LinkEntry({kResult, attribute.entries == Entries::kListedAxes
                                    ? listed_axis
                                    : rank - count + k},
                      f, entry);
    }
  }
}

// Axes belong together if they do in the lowered form.
void LinkByLowering(const Node& node, OperandShapes in, AxisLinks& links) {
  LinkEntries(node, links);
  const absl::StatusOr<Graph> lowered = LowerAlone(node, in);
  if (!lowered.ok()) return;
  const AxisLinks inner(*lowered);
  absl::flat_hash_map<int, Axis> first_of_group;
  for (int operand = kResult; operand < std::ssize(in); ++operand) {
    const NodeId id = operand == kResult ? Outputs(*lowered)[0] : operand;
    for (int d = 0; d < inner.rank(id); ++d) {
      const Axis axis = {operand, d};
      links.Link(
          first_of_group.emplace(inner.GroupOf(id, d), axis).first->second,
          axis);
    }
  }
}

Syntax SyntaxOf(const AttributeSchema& attribute) {
  if (attribute.kind == FieldKind::kChoice) return Syntax::kChoice;
  if (attribute.type == Type::kInts || attribute.type == Type::kText ||
      attribute.type == Type::kTexts || attribute.name == kOmittedOperands)
    return Syntax::kInts;
  if (attribute.type == Type::kFloats) return Syntax::kReals;
  return attribute.type == Type::kFloat ? Syntax::kReal : Syntax::kInt;
}

NodeId GenerateBySchema(const Op& op, Draft& draft, NodeId x) {
  Recipe recipe(op, draft, x);
  return op.schema->generate(recipe);
}

}  // namespace

absl::StatusOr<Shape> InferByLowering(const Node& node, OperandShapes in) {
  MISFOLD_ASSIGN_OR_RETURN(const Graph lowered, LowerAlone(node, in));
  return lowered.result_shape();
}

absl::StatusOr<Ints> ListOrFill(absl::string_view name, const Ints& list,
                                int64_t count, int64_t fill) {
  if (list.empty()) return Ints(count, fill);
  MISFOLD_RETURN_IF_ERROR(RequireEntries(name, list, count));
  return list;
}

Value Site::operator[](int position) const {
  const Ints& omitted = List(kOmittedOperands);
  const int64_t index = position - absl::c_count_if(omitted, [&](int64_t gap) {
                          return gap < position;
                        });
  const bool exists =
      !Has(omitted, position) && index >= 0 && index < std::ssize(operands_);
  return {builder_, exists ? operands_[index] : kNoNode};
}

std::vector<Value> Site::operands() const {
  std::vector<Value> values;
  for (NodeId id : operands_) values.emplace_back(builder_, id);
  return values;
}

const Ints& Site::List(absl::string_view name) const {
  const int field = FieldNamed(*node_.op, name);
  return field < 0 ? none_ : node_.attributes[field];
}

absl::string_view Site::Choice(absl::string_view name) const {
  const int field = FieldNamed(*node_.op, name);
  return field < 0 ? ""
                   : node_.op->fields[field].choices[node_.attribute(field)];
}

int64_t Site::Int(absl::string_view name) const {
  const int field = FieldNamed(*node_.op, name);
  if (field < 0) return 0;
  if (node_.op->fields[field].kind == FieldKind::kChoice)
    return Choice(name) == "1" ? 1 : 0;
  return node_.attribute(field);
}

absl::StatusOr<Ints> Site::ListOr(absl::string_view name, int64_t count,
                                  int64_t fill) const {
  return ListOrFill(name, List(name), count, fill);
}

absl::StatusOr<Ints> Site::Axes(absl::string_view name, int rank) const {
  MISFOLD_RETURN_IF_ERROR(RequireAxes(name, List(name), rank));
  return List(name).empty() ? Sequence(rank) : List(name);
}

Value Site::Results(const std::vector<Value>& values) const {
  const int64_t count = Int(kOutputCount);
  if (count < 1 || count > std::ssize(values))
    return values[0].Failed(
        Unsupported("misfold has no form of it with ", count, " outputs"));
  return count == 1 ? values[0]
                    : values[0].Core("tuple", {values.begin() + 1,
                                               values.begin() + count});
}

Op MakeOp(Schema schema) {
  const auto add_flag_if = [&](absl::string_view name, auto applies) {
    if (absl::c_any_of(schema.attributes, applies))
      schema.attributes.push_back(Own(Flag(name)));
  };
  add_flag_if(kAxesFromEnd, [](const AttributeSchema& attribute) {
    return attribute.kind == FieldKind::kAxes && attribute.name != "perm";
  });
  add_flag_if(kConstantNodes, [](const AttributeSchema& attribute) {
    return attribute.input >= 0;
  });
  Op op = {.name = schema.name,
           .min_operands = schema.operands.least,
           .max_operands = schema.operands.most,
           .domain = schema.domain,
           .infer = InferByLowering,
           .lower = LowerBySchema,
           .generate = schema.generate != nullptr ? GenerateBySchema : nullptr,
           .weight = schema.weight,
           .link_axes = LinkByLowering,
           .refit = schema.refit,
           .plainer = schema.plainer,
           .may_stop = schema.may_stop};
  for (const AttributeSchema& attribute : schema.attributes) {
    op.spelling.push_back({attribute.name, SyntaxOf(attribute),
                           static_cast<int>(op.fields.size()),
                           /*optional=*/true});
    op.fields.push_back({.name = attribute.name,
                         .kind = attribute.kind,
                         .neutral = attribute.neutral,
                         .axes_of = attribute.axes_of,
                         .choices = attribute.choices});
  }
  op.schema = std::make_shared<const Schema>(std::move(schema));
  return op;
}

}  // namespace kit

}  // namespace misfold
