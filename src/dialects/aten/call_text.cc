#include "dialects/aten/call_text.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/aten/binding.h"
#include "dialects/aten/circumstances.h"
#include "value/text.h"

namespace misfold::aten {
namespace {

Names VariableNames(const Graph& graph) {
  absl::flat_hash_set<std::string> taken = absl::StrSplit(
      "f arguments torch misfold from_bytes CALLED GRADIENTS INPUTS RESULTS "
      "SOURCE True False None and as "
      "assert async await break class continue def del elif else except "
      "finally for from global if import in is lambda nonlocal not or pass "
      "raise return try while with yield",
      ' ');
  Names names;
  for (const Node& node : graph.nodes) {
    const bool is_plain = !node.name.empty() &&
                          !absl::ascii_isdigit(node.name[0]) &&
                          absl::c_all_of(node.name, [](char c) {
                            return absl::ascii_isalnum(c) || c == '_';
                          });
    std::string name = is_plain ? node.name : absl::StrCat("v", names.size());
    while (!taken.insert(name).second) name += '_';
    names.push_back(std::move(name));
  }
  return names;
}

std::string ElementExpression(DType type, const Element& x) {
  if (IsInteger(type)) return ElementText(type, x);
  return PythonText(type == DType::kPred ? Argument::Bool(x.bits != 0)
                                         : Argument::Float(x.real()));
}

// A single default, as in stride=1, stands for a list.
bool IsDefault(const Parameter& parameter, const Argument& argument) {
  if (!parameter.fallback) return false;
  const Argument& fallback = *parameter.fallback;
  return argument == fallback || (parameter.kind == Parameter::Kind::kInts &&
                                  argument == Argument::List({fallback}));
}

// As in [:, 1:4], for a slice or a select and the ops that write them back.
// Empty for other ops, and where `dim` counts from the end.
std::string Subscript(const AtenSchema& schema, const Arguments& arguments) {
  const bool is_slice = absl::StartsWith(schema.callee, "slice");
  if (!is_slice && !absl::StartsWith(schema.callee, "select")) return "";
  const Argument* given =
      &arguments[schema.Find("dim") - schema.parameters.data()];
  if (given[0].number < 0) return "";
  const auto bound = [](const Argument& place) {
    return place.is_none() ? "" : PythonText(place);
  };
  Names parts(given[0].integer(), ":");
  parts.push_back(
      is_slice
          ? absl::StrCat(bound(given[1]), ":", bound(given[2]),
                         given[3].number == 1 ? "" : ":" + PythonText(given[3]))
          : PythonText(given[1]));
  return absl::StrCat("[", absl::StrJoin(parts, ", "), "]");
}

std::string MethodCall(const Names& texts, absl::string_view method) {
  return absl::StrCat(texts[0], ".", method, "(",
                      absl::StrJoin(texts.begin() + 1, texts.end(), ", "), ")");
}

}  // namespace

std::string TensorExpression(const Tensor& tensor) {
  const std::string type =
      absl::StrCat(", dtype=torch.", TorchTypeName(tensor.type()), ")");
  return tensor.size() == 0
             ? absl::StrCat("torch.zeros(",
                            PythonText(Argument::IntList(tensor.dims())), type)
             : absl::StrCat("torch.tensor(",
                            TensorText(tensor, {.element = ElementExpression}),
                            type);
}

CallWriter::CallWriter(const Graph& graph, uint32_t circumstances)
    : graph_(graph),
      circumstances_(circumstances),
      names_(VariableNames(graph)) {}

std::string CallWriter::ArgumentText(const Parameter& parameter,
                                     const Argument& argument) {
  std::string text = PythonText(argument, names_);
  if ((circumstances_ & kNumberArguments) == 0 || !parameter.takes_number() ||
      !argument.is_number() || argument.kind == Argument::Kind::kBool ||
      !std::isfinite(argument.number))
    return text;
  for (const auto& [name, value] : numbers_) {
    if (value == text) return name;
  }
  std::string name = absl::StrCat("n", numbers_.size());
  while (absl::c_linear_search(names_, name)) name += '_';
  return numbers_.emplace_back(name, text).first;
}

// Flags and whatever follows them are passed by keyword.
Names CallWriter::ArgumentTexts(const AtenSchema& schema,
                                const Arguments& arguments) {
  const std::vector<Parameter>& parameters = schema.parameters;
  size_t needed = 0;
  for (size_t k = 0; k < parameters.size(); ++k) {
    if (!IsDefault(parameters[k], arguments[k]) &&
        !parameters[k].is_keyword_only)
      needed = k + 1;
  }
  // sum(x, keepdim=True) is an error without a dim.
  if (const Parameter* keeps = schema.Find("keepdim");
      keeps != nullptr && arguments[keeps - parameters.data()].number != 0)
    needed = parameters.size();
  Names texts;
  bool by_keyword = false;
  for (size_t k = 0; k < parameters.size(); ++k) {
    const Parameter& parameter = parameters[k];
    by_keyword =
        by_keyword || parameter.is_keyword_only ||
        (parameter.kind == Parameter::Kind::kBool && parameter.fallback);
    if ((by_keyword || k >= needed) && IsDefault(parameter, arguments[k]))
      continue;
    texts.push_back(
        absl::StrCat(by_keyword ? absl::StrCat(parameter.name, "=") : "",
                     ArgumentText(parameter, arguments[k])));
  }
  return texts;
}

// Empty unless that form is wanted, and takes these arguments.
std::string CallWriter::ForeachCall(const Node& node, Names texts,
                                    absl::string_view suffix) const {
  constexpr absl::string_view kWithNumber = " add sub mul div ";
  constexpr absl::string_view kOnTensors =
      " abs addcdiv addcmul copy exp lerp maximum minimum neg reciprocal "
      "sigmoid sqrt tanh ";
  const AtenSchema& schema = *SchemaOf(*node.op);
  const std::string word = absl::StrCat(" ", schema.callee, " ");
  const size_t tensors = node.operands.size();
  const bool suits =
      absl::StrContains(kWithNumber, word)
          ? texts.size() == 2 && ArgumentsOf(graph_, node)[0].is_tensor()
          : absl::StrContains(kOnTensors, word) && texts.size() == tensors &&
                (schema.callee != "copy" || !suffix.empty());
  if ((circumstances_ & kForeachForms) == 0 || !suits) return "";
  for (size_t k = 0; k < tensors; ++k)
    texts[k] = absl::StrCat("[", texts[k], "]");
  return absl::StrCat("torch._foreach_", schema.callee, suffix, "(",
                      absl::StrJoin(texts, ", "), ")");
}

// Any op with an operand gives its result on that operand's device.
std::string CallWriter::OnItsDevice(const Node& node, std::string call) const {
  if ((circumstances_ & kOnCuda) != 0 && node.operands.empty())
    call.insert(call.size() - 1, ", device=\"cuda\"");
  return call;
}

std::string CallWriter::CallExpression(const Node& node, Stored self) {
  const AtenSchema& schema = *SchemaOf(*node.op);
  const Definition& definition = schema.definition;
  const Arguments arguments = ArgumentsOf(graph_, node);
  Names texts = ArgumentTexts(schema, arguments);
  if (const std::string subscript = Subscript(schema, arguments);
      !subscript.empty() && schema.Is(kView))
    return texts[0] + subscript;
  if (const std::string each = ForeachCall(node, texts, ""); !each.empty())
    return each + "[0]";
  // Only misfold knows this op.
  if (schema.callee == "gradient") return texts[0] + ".clone()";
  // With the same strides, the result's elements would overlap too.
  if (schema.Is(kKeepsStrides) && self.has_windows) texts[0] += ".clone()";
  if (!definition.symbol.empty() && texts.size() == 2 &&
      arguments[0].is_tensor())
    return absl::StrCat(texts[0], " ", definition.symbol, " ", texts[1]);
  if (definition.prefix != ".")
    return OnItsDevice(node, absl::StrCat(definition.prefix, schema.callee, "(",
                                          absl::StrJoin(texts, ", "), ")"));
  if (node.op->name == "aten.view" && !self.is_contiguous)
    return MethodCall(texts, "reshape");
  const bool reads_storage =
      schema.callee == "as_strided" ||
      (schema.callee == "view" &&
       ByteWidth(node.shape.type) !=
           ByteWidth(graph_[node.operands[0]].shape.type));
  if (reads_storage && !self.is_contiguous)
    texts[0] += ".clone(memory_format=torch.contiguous_format)";
  return MethodCall(texts, schema.callee);
}

std::string CallWriter::Expression(const Node& node, Stored self) {
  switch (node.op->role) {
    case Role::kParameter:
      return node.shape.ToString();
    case Role::kConstant:
      return node.literal.size() <= kLargestListedConstant
                 ? OnItsDevice(node, TensorExpression(node.literal))
                 : node.shape.ToString();
    case Role::kTupleElement:
      return absl::StrCat(names_[node.operands[0]], "[", node.attribute(0),
                          "]");
    default:
      break;
  }
  if (SchemaOf(*node.op) != nullptr) return CallExpression(node, self);
  return absl::StrJoin(node.operands, ", ", [&](std::string* out, NodeId id) {
    *out += names_[id];
  });
}

Names CallWriter::TextsOfWrite(const Step& step) {
  const Node& node = graph_[step.node];
  constexpr absl::string_view kCopied = ".clone()";
  for (NodeId id : step.copied_sources) absl::StrAppend(&names_[id], kCopied);
  Names texts = ArgumentTexts(*SchemaOf(*node.op), ArgumentsOf(graph_, node));
  for (NodeId id : step.copied_sources)
    names_[id].resize(names_[id].size() - kCopied.size());
  texts[0] = absl::StrCat(names_[node.operands[0]],
                          step.writes_to_copy ? kCopied : "");
  return texts;
}

CallWriter::PartWrite CallWriter::AsPartWrite(const Step& step,
                                              const std::string& whole) {
  const Node& node = graph_[step.node];
  const AtenSchema& schema = *SchemaOf(*node.op);
  if (!absl::EndsWith(schema.callee, "_scatter")) return {};
  Names texts = TextsOfWrite(step);
  std::string source = std::exchange(texts[1], whole);
  const std::string subscript = Subscript(schema, ArgumentsOf(graph_, node));
  return {!subscript.empty()
              ? whole + subscript
              : absl::StrCat(
                    "torch.ops.aten.",
                    schema.callee.substr(0, schema.callee.find('_')), "(",
                    absl::StrJoin(texts.begin() + 1, texts.end(), ", "), ")"),
          std::move(source)};
}

Names CallWriter::WriteLines(const Step& step) {
  const Node& node = graph_[step.node];
  const AtenSchema& schema = *SchemaOf(*node.op);
  const std::string name = names_[step.node];
  Names texts = TextsOfWrite(step);
  const std::string naming = absl::StrCat(name, " = ", texts[0]);
  if (const auto [part, source] = AsPartWrite(step, name); !part.empty())
    return {naming, part.back() == ']'
                        ? absl::StrCat(part, " = ", source)
                        : absl::StrCat(part, ".copy_(", source, ")")};
  const std::string method = absl::StrCat(schema.callee, "_");
  const std::string plain = schema.callee == "index_put"
                                ? absl::StrCat("torch.ops.aten.", method, "(",
                                               absl::StrJoin(texts, ", "), ")")
                                : MethodCall(texts, method);
  texts[0] = name;
  if (std::string each = ForeachCall(node, texts, "_"); !each.empty())
    return {naming, std::move(each)};
  return {absl::StrCat(name, " = ", plain)};
}

}  // namespace misfold::aten
