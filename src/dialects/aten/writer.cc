#include "dialects/aten/writer.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/aten/binding.h"
#include "dialects/aten/storage.h"
#include "ops/open_sizes.h"
#include "value/index.h"
#include "value/text.h"

namespace misfold::aten {
namespace {

using Names = std::vector<std::string>;

Names VariableNames(const Graph& graph) {
  absl::flat_hash_set<std::string> taken = absl::StrSplit(
      "f torch misfold from_bytes INPUTS RESULTS SOURCE True False None and as "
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

// Flags and whatever follows them are passed by keyword.
Names ArgumentTexts(const AtenSchema& schema, const Arguments& arguments,
                    const Names& names) {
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
                     PythonText(arguments[k], names)));
  }
  return texts;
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

// What is known of the storage of a node's first operand.
struct Stored {
  bool is_contiguous = true;
  bool has_windows = false;
};

std::string CallExpression(const Graph& graph, const Node& node,
                           const Names& names, Stored self) {
  const AtenSchema& schema = *SchemaOf(*node.op);
  const Definition& definition = schema.definition;
  const Arguments arguments = ArgumentsOf(graph, node);
  Names texts = ArgumentTexts(schema, arguments, names);
  if (const std::string subscript = Subscript(schema, arguments);
      !subscript.empty() && schema.Is(kView))
    return texts[0] + subscript;
  // With the same strides, the result's elements would overlap too.
  if (schema.Is(kKeepsStrides) && self.has_windows) texts[0] += ".clone()";
  if (!definition.symbol.empty() && texts.size() == 2 &&
      arguments[0].is_tensor())
    return absl::StrCat(texts[0], " ", definition.symbol, " ", texts[1]);
  if (definition.prefix != ".")
    return absl::StrCat(definition.prefix, schema.callee, "(",
                        absl::StrJoin(texts, ", "), ")");
  if (node.op->name == "aten.view" && !self.is_contiguous)
    return MethodCall(texts, "reshape");
  const bool reads_storage =
      schema.callee == "as_strided" ||
      (schema.callee == "view" &&
       ByteWidth(node.shape.type) !=
           ByteWidth(graph[node.operands[0]].shape.type));
  if (reads_storage && !self.is_contiguous)
    texts[0] += ".clone(memory_format=torch.contiguous_format)";
  return MethodCall(texts, schema.callee);
}

std::string Expression(const Graph& graph, const Node& node, const Names& names,
                       Stored self = {}) {
  switch (node.op->role) {
    case Role::kParameter:
      return node.shape.ToString();
    case Role::kConstant:
      return node.literal.size() <= kLargestListedConstant
                 ? TensorExpression(node.literal)
                 : node.shape.ToString();
    case Role::kTupleElement:
      return absl::StrCat(names[node.operands[0]], "[", node.attribute(0), "]");
    default:
      break;
  }
  if (SchemaOf(*node.op) != nullptr)
    return CallExpression(graph, node, names, self);
  return absl::StrJoin(node.operands, ", ",
                       [&](std::string* out, NodeId id) { *out += names[id]; });
}

std::string Annotation(const Node& input) {
  Names dims;
  for (int d = 0; d < input.shape.rank(); ++d) {
    const bool is_named =
        IsOpenInput(input) && Has(input.attributes[kOpenAxes], d);
    dims.push_back(absl::StrCat(
        is_named ? absl::StrCat("n", input.shape.dims[d], "=") : "",
        input.shape.dims[d]));
  }
  return absl::StrCat("\"", TypeName(input.shape.type), "[",
                      absl::StrJoin(dims, ","), "]\"");
}

// `names` is as before when it returns.
void AddWrite(const Graph& graph, const Step& step, Names& names,
              Names& lines) {
  const Node& node = graph[step.node];
  const AtenSchema& schema = *SchemaOf(*node.op);
  const std::string& name = names[step.node];
  constexpr absl::string_view kCopied = ".clone()";
  for (NodeId id : step.copied_sources) absl::StrAppend(&names[id], kCopied);
  const Arguments arguments = ArgumentsOf(graph, node);
  Names texts = ArgumentTexts(schema, arguments, names);
  for (NodeId id : step.copied_sources)
    names[id].resize(names[id].size() - kCopied.size());
  texts[0] = names[node.operands[0]] + (step.writes_to_copy ? ".clone()" : "");
  if (!absl::EndsWith(schema.callee, "_scatter")) {
    const std::string method = absl::StrCat(schema.callee, "_");
    lines.push_back(
        absl::StrCat(name, " = ",
                     schema.callee == "index_put"
                         ? absl::StrCat("torch.ops.aten.", method, "(",
                                        absl::StrJoin(texts, ", "), ")")
                         : MethodCall(texts, method)));
    return;
  }
  lines.push_back(absl::StrCat(name, " = ", texts[0]));
  const std::string source = std::exchange(texts[1], name);
  const std::string subscript = Subscript(schema, arguments);
  lines.push_back(
      !subscript.empty()
          ? absl::StrCat(name, subscript, " = ", source)
          : absl::StrCat("torch.ops.aten.",
                         schema.callee.substr(0, schema.callee.find('_')), "(",
                         absl::StrJoin(texts.begin() + 1, texts.end(), ", "),
                         ").copy_(", source, ")"));
}

absl::Status CheckIsWritable(const Graph& graph) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const Role role = node.op->role;
    const bool is_leaf = role == Role::kParameter || role == Role::kConstant;
    MISFOLD_REQUIRE(is_leaf ? !node.shape.is_tuple()
                            : SchemaOf(*node.op) != nullptr ||
                                  role == Role::kTupleElement ||
                                  (role == Role::kTuple && id == graph.root),
                    "PyTorch has no such ", node.op->name);
  }
  return absl::OkStatus();
}

// Calls `visit` with each result's node, which part of it that is or -1, and
// the input that holds it or kNoNode.
void ForEachResult(const Graph& graph, const Schedule& schedule,
                   absl::FunctionRef<void(NodeId, int64_t, NodeId)> visit) {
  const NodeIds outputs = Outputs(graph);
  for (const auto* output = outputs.begin(); output != outputs.end();
       ++output) {
    const Shape& shape = graph[*output].shape;
    const bool is_last =
        std::find(output + 1, outputs.end(), *output) == outputs.end();
    if (!shape.is_tuple())
      visit(*output, -1, is_last ? schedule.input_ending_as[*output] : kNoNode);
    for (int64_t part = 0; part < std::ssize(shape.parts); ++part)
      visit(*output, part, kNoNode);
  }
}

void AddResults(const Graph& graph, const Schedule& schedule,
                const Names& names, Program& program) {
  Names returned;
  ForEachResult(graph, schedule, [&](NodeId id, int64_t part, NodeId input) {
    program.results.push_back(input != kNoNode ? names[input]
                                               : std::string(kReturned));
    if (input == kNoNode)
      returned.push_back(part < 0 ? names[id]
                                  : absl::StrCat(names[id], "[", part, "]"));
  });
  program.function.push_back(
      "return " + (returned.empty() ? "()" : absl::StrJoin(returned, ", ")));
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

Ints ResultSourcesOf(const Graph& graph) {
  Ints sources;
  ForEachResult(
      graph, ScheduleOf(graph),
      [&](NodeId /*id*/, int64_t /*part*/, NodeId input) {
        sources.push_back(input == kNoNode ? -1 : graph[input].attribute(0));
      });
  return sources;
}

std::vector<std::string> NodeExpressions(const Graph& graph) {
  const Names names = VariableNames(graph);
  Names texts;
  for (const Node& node : graph.nodes)
    texts.push_back(Expression(graph, node, names));
  return texts;
}

absl::StatusOr<Program> ProgramOf(const Graph& graph, bool with_weights) {
  MISFOLD_RETURN_IF_ERROR(CheckIsWritable(graph));
  Names names = VariableNames(graph);
  const Schedule schedule = ScheduleOf(graph);
  const std::vector<uint64_t> keys =
      with_weights ? NodeFingerprints(graph) : std::vector<uint64_t>();
  Names inputs;
  for (NodeId id : Parameters(graph))
    inputs.push_back(absl::StrCat(names[id], ": ", Annotation(graph[id])));
  Program program = {
      .function = {absl::StrCat("def f(", absl::StrJoin(inputs, ", "), "):")}};
  for (const Step& step : schedule.steps) {
    const Node& node = graph[step.node];
    if (node.op->role == Role::kParameter || node.op->role == Role::kTuple)
      continue;
    if (node.op->role == Role::kConstant &&
        node.literal.size() > kLargestListedConstant) {
      if (with_weights)
        program.weights.push_back(absl::StrCat(
            names[step.node], " = from_bytes(\"", node.shape.ToString(),
            "\", \"", absl::Base64Escape(node.literal.ToBytes()), "\", \"",
            keys[step.node], "\")"));
    } else if (HasFlag(node, kInPlaceField)) {
      AddWrite(graph, step, names, program.function);
    } else {
      program.function.push_back(absl::StrCat(
          names[step.node], " = ",
          Expression(graph, node, names,
                     node.operands.empty()
                         ? Stored()
                         : Stored{schedule.is_contiguous[node.operands[0]],
                                  schedule.has_windows[node.operands[0]]})));
    }
  }
  AddResults(graph, schedule, names, program);
  for (size_t k = 1; k < program.function.size(); ++k)
    program.function[k].insert(0, "    ");
  return program;
}

absl::StatusOr<std::string> WriteProgram(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(const Program program,
                           ProgramOf(graph, /*with_weights=*/true));
  std::string text = "import torch\n\n";
  for (const std::string& line : program.weights)
    absl::StrAppend(&text, line, "\n");
  absl::StrAppend(&text, "\n", absl::StrJoin(program.function, "\n"), "\n");
  if (absl::c_count(program.results, kReturned) < std::ssize(program.results) ||
      absl::c_any_of(graph.nodes, [](const Node& node) {
        return HasFlag(node, kInPlaceField);
      }))
    absl::StrAppend(&text, "\n\nRESULTS = \"",
                    absl::StrJoin(program.results, ", "), "\"\n");
  // The target then executes the user's own code.
  if (IsAsRead(graph))
    absl::StrAppend(&text, "SOURCE = \"",
                    absl::Base64Escape(graph.original->bytes), "\"\n");
  return text;
}

}  // namespace misfold::aten
