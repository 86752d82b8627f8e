#include "dialects/onnx/attributes.h"

#include <onnx/onnx_pb.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/onnx/ops/schema.h"
#include "dialects/onnx/tensor_proto.h"
#include "ops/common.h"

namespace misfold {
namespace {

using Spelled = AttributeSchema::Type;
using Attribute = onnx::AttributeProto;

// ONNX writes "to the end" as the largest integer.
int64_t Bounded(int64_t value) {
  return std::clamp(value, -kMaxAttribute, kMaxAttribute);
}

int64_t Unbounded(int64_t value) {
  if (std::abs(value) < kMaxAttribute) return value;
  return value > 0 ? std::numeric_limits<int64_t>::max()
                   : std::numeric_limits<int64_t>::min();
}

bool IsText(Spelled type) {
  return type == Spelled::kText || type == Spelled::kTexts;
}

Ints DefaultValues(const AttributeSchema& attribute) {
  if (attribute.type == Spelled::kInts || attribute.type == Spelled::kFloats ||
      IsText(attribute.type) || attribute.name == kOmittedOperands)
    return {};
  if (!attribute.fallback) return {attribute.neutral};
  return {attribute.type == Spelled::kFloat
              ? EncodeReal(RoundTo(DType::kF32, *attribute.fallback))
              : static_cast<int64_t>(*attribute.fallback)};
}

Attribute::AttributeType ProtoType(Spelled type) {
  constexpr std::array kTypes = {Attribute::INT,    Attribute::INTS,
                                 Attribute::FLOAT,  Attribute::FLOATS,
                                 Attribute::STRING, Attribute::UNDEFINED,
                                 Attribute::STRING, Attribute::STRINGS};
  return kTypes[static_cast<int>(type)];
}

absl::StatusOr<Ints> ReadValues(const Attribute& proto,
                                const AttributeSchema& attribute) {
  MISFOLD_REQUIRE(proto.type() == ProtoType(attribute.type), "attribute ",
                  proto.name(), " must be of type ",
                  Attribute::AttributeType_Name(ProtoType(attribute.type)));
  if (attribute.kind == FieldKind::kChoice) {
    const std::string text = attribute.type == Spelled::kString ? proto.s()
                             : proto.i() != 0                   ? "1"
                                                                : "0";
    const auto found = absl::c_find(attribute.choices,
                                    text.empty() ? attribute.choices[0] : text);
    if (found == attribute.choices.end())
      return Unsupported("misfold has no ", proto.name(), "=", text);
    return Ints{found - attribute.choices.begin()};
  }
  if (IsText(attribute.type)) {
    const std::string text = proto.s() + absl::StrJoin(proto.strings(), ",");
    return Ints(text.begin(), text.end());
  }
  if (attribute.type == Spelled::kInt) return Ints{Bounded(proto.i())};
  if (attribute.type == Spelled::kFloat) return Ints{EncodeReal(proto.f())};
  Ints values;
  for (int64_t value : proto.ints()) values.push_back(Bounded(value));
  for (float value : proto.floats()) values.push_back(EncodeReal(value));
  return values;
}

// Unsqueeze counts in the axes of its result.
int64_t RankOfAxes(const Node& node, int field, int operand_rank) {
  return operand_rank + (node.op->fields[field].axes_of == kResult
                             ? std::ssize(node.attributes[field])
                             : 0);
}

bool MayCountFromEnd(const Field& field) {
  return field.kind == FieldKind::kAxes && field.name != "perm";
}

}  // namespace

int FieldOfInput(const Op& op, int position) {
  const std::vector<AttributeSchema>& attributes = op.schema->attributes;
  const auto found =
      absl::c_find_if(attributes, [&](const AttributeSchema& attribute) {
        return attribute.input == position;
      });
  return found == attributes.end()
             ? -1
             : static_cast<int>(found - attributes.begin());
}

absl::Status ReadAttributes(const onnx::NodeProto& proto, Node& node) {
  const Schema& schema = *node.op->schema;
  for (const AttributeSchema& attribute : schema.attributes)
    node.attributes.push_back(DefaultValues(attribute));
  node.shape.type = DType::kU8;
  for (const Attribute& given : proto.attribute()) {
    const int field = FieldNamed(*node.op, given.name());
    if (given.name() == schema.type_attribute ||
        given.name() == "output_dtype" || given.name() == "precision") {
      // Zero stands for the default.
      if (given.i() == 0) continue;
      if (given.name() != schema.type_attribute)
        return Unsupported("misfold has no attribute " + given.name());
      MISFOLD_ASSIGN_OR_RETURN(node.shape.type, TypeFromOnnx(given.i()));
    } else if (field >= 0 && schema.attributes[field].type != Spelled::kOwn) {
      MISFOLD_ASSIGN_OR_RETURN(node.attributes[field],
                               ReadValues(given, schema.attributes[field]));
    } else if (!absl::c_linear_search(schema.ignored, given.name())) {
      return Unsupported("misfold has no attribute " + given.name());
    }
  }
  return absl::OkStatus();
}

absl::Status ReadInputField(const Tensor& value, int field, Node& node) {
  const AttributeSchema& attribute = node.op->schema->attributes[field];
  const bool is_real = attribute.type == Spelled::kFloats;
  if (attribute.type == Spelled::kInt) {
    MISFOLD_REQUIRE(value.size() == 1, attribute.name,
                    " must be one number, and not ", value.shape().ToString());
    node.attributes[field] = {Bounded(
        Element::Of(DType::kS64, value.At(0).number(value.type())).bits)};
    return absl::OkStatus();
  }
  MISFOLD_REQUIRE(is_real ? IsFloat(value.type()) : IsSigned(value.type()),
                  attribute.name, " cannot be ", value.shape().ToString());
  if (node.op->name == "Squeeze" && value.size() == 0)
    return Unsupported("ONNX does not say what an empty list of axes squeezes");
  for (const Element& x : value.elements())
    node.attributes[field].push_back(is_real ? x.bits : Bounded(x.bits));
  return absl::OkStatus();
}

void CountAxesFromStart(int operand_rank, Node& node) {
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    for (int64_t& axis : node.attributes[f]) {
      if (!MayCountFromEnd(node.op->fields[f]) || axis >= 0) continue;
      axis += RankOfAxes(node, f, operand_rank);
      TrySetField(kAxesFromEnd, {1}, node);
    }
  }
}

std::optional<Ints> StatedValues(const Node& node, int field,
                                 int operand_rank) {
  const AttributeSchema& attribute = node.op->schema->attributes[field];
  Ints values = node.attributes[field];
  if (MayCountFromEnd(node.op->fields[field]) && HasFlag(node, kAxesFromEnd)) {
    const int64_t rank = RankOfAxes(node, field, operand_rank);
    for (int64_t& axis : values) axis -= axis >= 0 && axis < rank ? rank : 0;
  }
  if (attribute.type == Spelled::kOwn ||
      (!attribute.required && values == DefaultValues(attribute)))
    return std::nullopt;
  return values;
}

void WriteAttribute(const Node& node, int field, const Ints& values,
                    onnx::NodeProto& proto) {
  const AttributeSchema& attribute = node.op->schema->attributes[field];
  Attribute& written = *proto.add_attribute();
  written.set_name(std::string(attribute.name));
  written.set_type(ProtoType(attribute.type));
  if (IsText(attribute.type)) {
    const std::string text(values.begin(), values.end());
    if (attribute.type == Spelled::kText) return written.set_s(text);
    for (absl::string_view part : absl::StrSplit(text, ','))
      written.add_strings(std::string(part));
    return;
  }
  for (int64_t value : values) {
    const auto real = static_cast<float>(DecodeReal(value));
    switch (attribute.type) {
      case Spelled::kString:
        written.set_s(std::string(attribute.choices[value]));
        break;
      case Spelled::kFloat:
        written.set_f(real);
        break;
      case Spelled::kFloats:
        written.add_floats(real);
        break;
      case Spelled::kInts:
        written.add_ints(value);
        break;
      default:
        written.set_i(attribute.kind == FieldKind::kChoice
                          ? attribute.choices[value][0] - '0'
                          : value);
    }
  }
}

Tensor InputFieldValue(const Node& node, int field, const Ints& values) {
  const AttributeSchema& attribute = node.op->schema->attributes[field];
  const bool is_real = attribute.type == Spelled::kFloats;
  const bool is_scalar =
      attribute.type == Spelled::kInt && !attribute.is_vector;
  return Tabulate(Shape(is_real ? DType::kF32 : DType::kS64,
                        is_scalar ? Ints() : Ints{std::ssize(values)}),
                  [&](int64_t i) {
                    return is_real
                               ? Element::Of(DType::kF32, DecodeReal(values[i]))
                               : Element::Integer(Unbounded(values[i]));
                  });
}

}  // namespace misfold
