#include "dialects/aten/binding.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

using ParameterKind = Parameter::Kind;

// The field of a scalar's kind has the kind plus this times the excess.
constexpr int64_t kExcessUnit = 4;

bool IsWhole(const Argument& argument) {
  return argument.kind == Argument::Kind::kInt;
}

// The number of axes that the node's `dim` counts in. A tensor of rank 0 counts
// as having one.
int64_t RankFor(const Graph& graph, const Node& node,
                const Parameter& parameter) {
  int rank = 0;
  // cat ignores an operand of shape [0].
  for (NodeId id : node.operands) {
    rank = std::max(rank, graph[id].shape.rank());
    if (SchemaOf(*node.op)->parameters[0].kind != ParameterKind::kTensors)
      break;
  }
  return std::max(rank + (parameter.is_axis_of_result ? 1 : 0), 1);
}

std::string ChoiceText(const Argument& argument, const Parameter& parameter) {
  if (argument.is_none()) return "None";
  if (parameter.kind == ParameterKind::kBool)
    return argument.kind == Argument::Kind::kBool
               ? absl::StrCat(argument.number)
               : "";
  if (parameter.kind == ParameterKind::kType)
    return argument.kind == Argument::Kind::kType
               ? std::string(TorchTypeName(argument.type))
               : "";
  return argument.text;
}

absl::Status Unsuited(const Parameter& parameter, const Argument& argument) {
  return Unsupported(parameter.name, " cannot be ", PythonText(argument));
}

absl::Status SetOperands(const AtenSchema& schema, const Arguments& arguments,
                         Node& node) {
  NodeIds slots;
  for (size_t k = 0; k < arguments.size(); ++k) {
    const Parameter& parameter = schema.parameters[k];
    if (!parameter.takes_tensors()) continue;
    if (parameter.takes_list() != arguments[k].is_list())
      return Unsuited(parameter, arguments[k]);
    size_t position = parameter.position;
    for (const Argument& one : parameter.takes_list()
                                   ? arguments[k].items
                                   : Arguments{arguments[k]}) {
      const bool may_lack =
          parameter.is_optional || parameter.kind == ParameterKind::kIndices;
      if (!one.is_tensor() && !(one.is_none() && may_lack) &&
          !(one.is_number() && parameter.takes_number()))
        return Unsuited(parameter, one);
      MISFOLD_REQUIRE(!one.is_tensor() || one.id != kNoNode,
                      "an operand is invalid");
      slots.resize(std::max(slots.size(), position + 1), kNoNode);
      slots[position++] = one.id;
    }
  }
  while (!slots.empty() && slots.back() == kNoNode) slots.pop_back();
  for (int64_t position = 0; position < std::ssize(slots); ++position) {
    if (slots[position] != kNoNode) {
      node.operands.push_back(slots[position]);
    } else {
      FieldOf(node, kOmittedOperands).push_back(position);
    }
  }
  return absl::OkStatus();
}

absl::Status SetIntegers(const Graph& graph, const Parameter& parameter,
                         const Argument& argument, Node& node) {
  const bool is_single = parameter.kind == ParameterKind::kDim ||
                         parameter.kind == ParameterKind::kInt;
  const bool are_axes = parameter.kind == ParameterKind::kDim ||
                        parameter.kind == ParameterKind::kDims;
  const Arguments items =
      argument.is_list() && !is_single ? argument.items : Arguments{argument};
  const auto suits = [&](const Argument& item) {
    return parameter.lists_flags ? item.kind == Argument::Kind::kBool
                                 : IsWhole(item);
  };
  if (!absl::c_all_of(items, suits)) return Unsuited(parameter, argument);
  for (const Argument& item : items) {
    // The end of a slice is often the largest s64, and any that large is alike.
    int64_t entry = std::clamp(item.integer(), -kMaxAttribute, kMaxAttribute);
    MISFOLD_LIMIT(entry == item.integer() || parameter.name == "start" ||
                      parameter.name == "end" || parameter.name == "step",
                  parameter.name, " is beyond the limit of ", kMaxAttribute);
    if (are_axes && entry < 0) {
      entry += RankFor(graph, node, parameter);
      FieldOf(node, kAxesFromEnd) = {1};
    }
    node.attributes[parameter.field].push_back(entry);
  }
  if (items.empty() && are_axes && parameter.is_optional)
    FieldOf(node, kEmptyDimField) = {1};
  return absl::OkStatus();
}

absl::Status SetField(const Graph& graph, const Parameter& parameter,
                      const Argument& argument, Node& node) {
  Ints& field = node.attributes[parameter.field];
  field.clear();
  if (!parameter.choices.empty()) {
    const auto found =
        absl::c_find(parameter.choices, ChoiceText(argument, parameter));
    field = {found - parameter.choices.begin()};
    return found == parameter.choices.end() ? Unsuited(parameter, argument)
                                            : absl::OkStatus();
  }
  if ((argument.is_none() && parameter.is_optional) ||
      (argument.is_tensor() && parameter.takes_tensors()))
    return absl::OkStatus();
  if (parameter.kind == ParameterKind::kText) {
    // It is written back into a program, so it must stay inside its quotes.
    const bool is_plain = absl::c_all_of(argument.text, [](char c) {
      return absl::ascii_isalnum(c) || absl::StrContains(",.->_ ", c);
    });
    field.assign(argument.text.begin(), argument.text.end());
    return is_plain && !field.empty() ? absl::OkStatus()
                                      : Unsuited(parameter, argument);
  }
  if (!parameter.takes_number())
    return SetIntegers(graph, parameter, argument, node);
  if (!argument.is_number()) return Unsuited(parameter, argument);
  field = {EncodeReal(argument.number)};
  node.attributes[parameter.field + 1] = {static_cast<int>(argument.kind) +
                                          kExcessUnit * argument.excess};
  return absl::OkStatus();
}

Argument ArgumentOfField(const Graph& graph, const Node& node,
                         const Parameter& parameter) {
  Ints field = node.attributes[parameter.field];
  if (!parameter.choices.empty()) {
    const absl::string_view choice = parameter.choices[field[0]];
    if (choice == "None") return {};
    if (parameter.kind == ParameterKind::kBool)
      return Argument::Bool(choice == "1");
    const std::optional<DType> type = TorchTypeNamed(choice);
    return type ? Argument::Type(*type) : Argument::Text(std::string(choice));
  }
  if (parameter.takes_number()) return ScalarOf(node, parameter);
  if (parameter.kind == ParameterKind::kText)
    return Argument::Text({field.begin(), field.end()});
  if (node.op->fields[parameter.field].kind == FieldKind::kAxes &&
      HasFlag(node, kAxesFromEnd)) {
    for (int64_t& axis : field) axis -= RankFor(graph, node, parameter);
  }
  if (parameter.lists_flags) {
    Arguments flags;
    for (int64_t entry : field) flags.push_back(Argument::Bool(entry != 0));
    return Argument::List(std::move(flags));
  }
  if (field.empty() && parameter.is_optional && !HasFlag(node, kEmptyDimField))
    return {};
  return parameter.kind == ParameterKind::kDim ||
                 parameter.kind == ParameterKind::kInt
             ? Argument::Int(field[0])
             : Argument::IntList(field);
}

}  // namespace

absl::StatusOr<Arguments> MatchArguments(const AtenSchema& schema,
                                         Arguments positional,
                                         Keywords keywords) {
  // As in x.view(2, 3).
  if (const size_t last = schema.parameters.size() - 1;
      last == 1 && positional.size() > 2 && IsWhole(positional[1]))
    positional = {positional[0],
                  Argument::List({positional.begin() + 1, positional.end()})};
  // Python's functions call it `input`.
  if (schema.Find("self") != nullptr && !keywords.contains("self")) {
    if (auto input = keywords.extract("input"))
      keywords["self"] = std::move(input.mapped());
  }
  Arguments arguments;
  size_t next = 0;
  for (const Parameter& parameter : schema.parameters) {
    if (next < positional.size() && !parameter.is_keyword_only) {
      arguments.push_back(std::move(positional[next++]));
    } else if (auto given = keywords.extract(std::string(parameter.name))) {
      arguments.push_back(std::move(given.mapped()));
    } else if (parameter.fallback) {
      arguments.push_back(*parameter.fallback);
    } else {
      return Unsupported("it needs the argument ", parameter.name);
    }
  }
  if (next < positional.size()) return Unsupported("it has too many arguments");
  if (!keywords.empty())
    return Unsupported("it has no argument ", keywords.begin()->first);
  return arguments;
}

absl::StatusOr<Node> NodeOfCall(const Graph& graph, const Op& op,
                                const Arguments& arguments, bool is_in_place) {
  const AtenSchema& schema = *SchemaOf(op);
  Node node = {.op = &op, .attributes = DefaultAttributes(op)};
  MISFOLD_RETURN_IF_ERROR(SetOperands(schema, arguments, node));
  for (size_t k = 0; k < arguments.size(); ++k) {
    if (schema.parameters[k].field >= 0)
      MISFOLD_RETURN_IF_ERROR(
          SetField(graph, schema.parameters[k], arguments[k], node));
  }
  if (is_in_place) node.attributes[FieldNamed(op, kInPlaceField)] = {1};
  return node;
}

Arguments ArgumentsOf(const Graph& graph, const Node& node) {
  const int gaps = FieldNamed(*node.op, kOmittedOperands);
  Arguments slots;
  for (NodeId id : node.operands) {
    while (gaps >= 0 && Has(node.attributes[gaps], std::ssize(slots)))
      slots.emplace_back();
    slots.push_back(Argument::Of(id));
  }
  Arguments arguments;
  for (const Parameter& parameter : SchemaOf(*node.op)->parameters) {
    const bool has_slot =
        parameter.takes_tensors() && parameter.position < std::ssize(slots);
    if (parameter.takes_list()) {
      arguments.push_back(Argument::List(
          {has_slot ? slots.begin() + parameter.position : slots.end(),
           slots.end()}));
    } else if (has_slot && slots[parameter.position].is_tensor()) {
      arguments.push_back(slots[parameter.position]);
    } else {
      arguments.push_back(parameter.field < 0
                              ? Argument()
                              : ArgumentOfField(graph, node, parameter));
    }
  }
  return arguments;
}

Argument ScalarOf(const Node& node, const Parameter& parameter) {
  if (!parameter.takes_number() || node.attributes[parameter.field].empty())
    return {};
  // An edit may have given it a number that its kind does not have.
  const double number = node.real_attribute(parameter.field);
  const int64_t label = node.attribute(parameter.field + 1);
  const int64_t kind = label & (kExcessUnit - 1);
  if (kind == static_cast<int>(Argument::Kind::kBool) &&
      (number == 0 || number == 1))
    return Argument::Bool(number != 0);
  const bool is_whole =
      number == std::trunc(number) && std::abs(number) <= 0x1p63;
  if (kind == static_cast<int>(Argument::Kind::kFloat) || !is_whole)
    return Argument::Float(number);
  const int64_t rounded = Argument::Float(number).integer();
  int64_t exact = 0;
  const bool has_excess =
      !__builtin_add_overflow(rounded, (label - kind) / kExcessUnit, &exact) &&
      static_cast<double>(exact) == number;
  return Argument::Int(has_excess ? exact : rounded);
}

}  // namespace misfold::aten
