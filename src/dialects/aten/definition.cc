#include "dialects/aten/definition.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/aten/call.h"
#include "dialects/aten/call_recipe.h"

namespace misfold::aten {
namespace {

using TextPair = std::pair<absl::string_view, absl::string_view>;

Argument DefaultOfText(absl::string_view text) {
  double number = 0;
  if (text == "None") return {};
  if (text == "[]") return Argument::List({});
  if (text == "True" || text == "False") return Argument::Bool(text == "True");
  if (!absl::SimpleAtod(text, &number))
    return Argument::Text(std::string(text));
  return {text.find_first_of(".e") == absl::string_view::npos
              ? Argument::Kind::kInt
              : Argument::Kind::kFloat,
          number};
}

Parameter ParameterOfText(absl::string_view text) {
  constexpr std::array<absl::string_view, 16> kKindNames = {
      "Tensor", "Operand", "Mask",  "Index", "Tensor[]", "Index[]",
      "Scalar", "dim",     "dim[]", "int",   "int[]",    "size[]",
      "bool",   "dtype",   "",      "str"};
  auto [type, rest] = TextPair(absl::StrSplit(text, ' '));
  const auto [name, fallback] = TextPair(absl::StrSplit(rest, '='));
  Parameter parameter = {.name = name};
  parameter.is_optional = absl::ConsumeSuffix(&type, "?");
  parameter.is_axis_of_result = absl::ConsumePrefix(&type, "new");
  parameter.lists_flags = type == "bool[]";
  if (parameter.lists_flags) type = "int[]";
  if (const auto* found = absl::c_find(kKindNames, type);
      found != kKindNames.end()) {
    parameter.kind = static_cast<Parameter::Kind>(found - kKindNames.begin());
  } else {
    parameter.kind = Parameter::Kind::kChoice;
    parameter.choices = absl::StrSplit(type, '|');
  }
  if (!fallback.empty()) parameter.fallback = DefaultOfText(fallback);
  if (parameter.kind == Parameter::Kind::kBool) parameter.choices = {"0", "1"};
  if (fallback == "True") absl::c_reverse(parameter.choices);
  if (parameter.kind == Parameter::Kind::kType) {
    for (DType choice : kElementTypes) {
      if (Contains(kTorchTypes, choice))
        parameter.choices.push_back(TorchTypeName(choice));
    }
  }
  if (parameter.is_optional && !parameter.choices.empty())
    parameter.choices.insert(parameter.choices.begin(), "None");
  return parameter;
}

AttributeSchema FieldFor(const Parameter& parameter) {
  using Kind = Parameter::Kind;
  using kit::Type;
  const bool has_number = parameter.fallback && parameter.fallback->is_number();
  AttributeSchema field = {
      .name = parameter.name,
      .type = parameter.is_optional ? Type::kInts : Type::kInt,
      .neutral = has_number ? parameter.fallback->integer() : 0};
  if (!parameter.choices.empty())
    return kit::Choice(parameter.name, parameter.choices);
  if (parameter.kind == Kind::kText) return kit::Text(parameter.name);
  if (parameter.takes_number()) {
    field.type = Type::kFloats;
    field.kind = FieldKind::kReal;
    if (!has_number) field.neutral = 1;
  }
  if (parameter.kind == Kind::kDim || parameter.kind == Kind::kDims) {
    field.kind = FieldKind::kAxes;
    field.neutral = 0;
    field.axes_of = parameter.is_axis_of_result ? kResult : 0;
  }
  if (parameter.lists_flags) field.kind = FieldKind::kLabel;
  if (parameter.kind == Kind::kSizes) {
    field.kind = FieldKind::kSize;
    field.entries = kit::Entries::kLastAxes;
  }
  if (parameter.kind == Kind::kDims || parameter.kind == Kind::kInts ||
      parameter.kind == Kind::kSizes)
    field.type = Type::kInts;
  return field;
}

absl::string_view Kept(std::string text, AtenSchema& schema) {
  return *schema.texts.emplace_back(
      std::make_shared<const std::string>(std::move(text)));
}

void AddParameters(absl::string_view list, AtenSchema& schema) {
  bool is_keyword_only = false;
  for (absl::string_view text : absl::StrSplit(list, ", ", absl::SkipEmpty())) {
    is_keyword_only = is_keyword_only || text == "*";
    if (text != "*")
      schema.parameters.emplace_back(ParameterOfText(text)).is_keyword_only =
          is_keyword_only;
  }
  schema.operands = {0};
  bool has_gaps = false;
  for (Parameter& parameter : schema.parameters) {
    if (!parameter.takes_tensors() || parameter.takes_list()) continue;
    parameter.position = schema.operands.most++;
    has_gaps = has_gaps || parameter.is_optional || parameter.takes_number();
    if (!has_gaps) ++schema.operands.least;
  }
  for (Parameter& parameter : schema.parameters) {
    if (!parameter.takes_list()) continue;
    parameter.position = std::exchange(schema.operands.most, kAnyNumber);
    has_gaps = has_gaps || parameter.kind == Parameter::Kind::kIndices;
    if (!has_gaps) ++schema.operands.least;
  }
  for (Parameter& parameter : schema.parameters) {
    if (parameter.takes_tensors() && !parameter.takes_number()) continue;
    parameter.field = static_cast<int>(schema.attributes.size());
    schema.attributes.push_back(FieldFor(parameter));
    if (parameter.takes_number())
      schema.attributes.push_back(kit::Label(
          Kept(absl::StrCat(parameter.name, kScalarKindSuffix), schema),
          static_cast<int>(Argument::Kind::kInt)));
    if (parameter.kind == Parameter::Kind::kDims && parameter.is_optional)
      schema.attributes.push_back(kit::Flag(kEmptyDimField));
  }
  if (has_gaps) schema.attributes.push_back(kit::Omissions());
  if (schema.Is(kHasInPlace))
    schema.attributes.push_back(kit::Flag(kInPlaceField));
}

}  // namespace

const Parameter* AtenSchema::Find(absl::string_view parameter) const {
  const auto found = absl::c_find_if(
      parameters, [&](const Parameter& one) { return one.name == parameter; });
  return found == parameters.end() ? nullptr : &*found;
}

Op MakeAtenOp(const Definition& definition) {
  auto schema = std::make_shared<AtenSchema>();
  schema->definition = definition;
  const auto [name, list] =
      TextPair(absl::StrSplit(definition.signature, absl::ByAnyChar("()")));
  const auto [callee, suffix] = TextPair(absl::StrSplit(name, '/'));
  schema->callee = callee;
  schema->name = Kept(
      absl::StrCat(kAtenName, ".", callee, suffix.empty() ? "" : "_", suffix),
      *schema);
  AddParameters(list, *schema);
  schema->domain = kTorchTypes;
  schema->lower = LowerCall;
  schema->weight = definition.weight;
  schema->generate = definition.weight > 0 ? GenerateCall : nullptr;
  schema->habits = &kHabits;
  schema->may_stop = schema->Is(kMayStop);
  Op op = kit::MakeOp(*schema);
  schema->attributes = op.schema->attributes;
  op.schema = std::move(schema);
  op.dialect = kAtenName;
  return op;
}

const AtenSchema* SchemaOf(const Op& op) {
  return op.dialect == kAtenName
             ? static_cast<const AtenSchema*>(op.schema.get())
             : nullptr;
}

}  // namespace misfold::aten
