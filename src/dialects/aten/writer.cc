#include "dialects/aten/writer.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "dialects/aten/circumstances.h"
#include "dialects/aten/tokens.h"
#include "ops/open_sizes.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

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

Names FunctionLines(absl::string_view name, const Names& parameters,
                    Names body) {
  for (std::string& line : body) line.insert(0, "    ");
  body.insert(
      body.begin(),
      absl::StrCat("def ", name, "(", absl::StrJoin(parameters, ", "), "):"));
  return body;
}

class ProgramWriter {
 public:
  ProgramWriter(const Graph& graph, bool with_weights)
      : graph_(graph),
        schedule_(ScheduleOf(graph)),
        calls_(graph, graph.circumstances),
        names_(calls_.names()),
        keys_(with_weights ? NodeFingerprints(graph) : std::vector<uint64_t>()),
        input_of_(graph.size(), kNoNode) {}

  Program Write() && {
    for (const Step& step : schedule_.steps) AddStep(step);
    AddResults();
    Names inputs;
    for (NodeId id : Parameters(graph_))
      inputs.push_back(absl::StrCat(names_[id], ": ", Annotation(graph_[id])));
    for (int64_t number : InputsWithGradients(graph_))
      program_.gradients.push_back(names_[Parameters(graph_)[number]]);
    if (views_.empty() && calls_.numbers().empty()) {
      program_.function = FunctionLines("f", inputs, std::move(body_));
    } else {
      AddCallerAndFunction(inputs);
    }
    return std::move(program_);
  }

 private:
  void AddStep(const Step& step) {
    const Node& node = graph_[step.node];
    if (node.op->role == Role::kParameter) input_of_[step.node] = step.node;
    if (node.op->role == Role::kParameter || node.op->role == Role::kTuple)
      return;
    if (node.op->role == Role::kConstant &&
        node.literal.size() > kLargestListedConstant) {
      if (!keys_.empty())
        program_.weights.push_back(absl::StrCat(
            names_[step.node], " = from_bytes(\"", node.shape.ToString(),
            "\", \"", absl::Base64Escape(node.literal.ToBytes()), "\", \"",
            keys_[step.node], "\")"));
    } else if (HasFlag(node, kInPlaceField)) {
      AddWrite(step);
    } else {
      AddExpression(step.node);
    }
  }

  // The input that the node's first operand is, if the caller makes its views.
  NodeId ViewedInput(const Node& node) const {
    return (graph_.circumstances & kViewArguments) != 0 &&
                   !node.operands.empty()
               ? input_of_[node.operands[0]]
               : kNoNode;
  }

  // A view sees all later writes, so it may as well be made before the call.
  std::string NameOfView(const std::string& expression,
                         const std::string& name) {
    for (const auto& [known, made] : views_) {
      if (made == expression) return known;
    }
    return views_.emplace_back(name, expression).first;
  }

  void AddExpression(NodeId id) {
    Node node = graph_[id];
    const AtenSchema* schema = SchemaOf(*node.op);
    if (const NodeId input = ViewedInput(node);
        input != kNoNode && schema != nullptr && schema->Is(kView) &&
        schema->Is(kAnyLayout) && !schema->parameters[0].takes_list() &&
        !node.shape.is_tuple()) {
      node.operands[0] = input;
      names_[id] = NameOfView(calls_.Expression(node, {}), names_[id]);
      return;
    }
    CallWriter::Stored self;
    if (!node.operands.empty())
      self = {schedule_.is_contiguous[node.operands[0]],
              schedule_.has_windows[node.operands[0]]};
    body_.push_back(
        absl::StrCat(names_[id], " = ", calls_.Expression(node, self)));
  }

  void AddWrite(const Step& step) {
    const NodeId input =
        step.writes_to_copy ? kNoNode : ViewedInput(graph_[step.node]);
    input_of_[step.node] = input;
    const auto [part, source] = input == kNoNode
                                    ? CallWriter::PartWrite()
                                    : calls_.AsPartWrite(step, names_[input]);
    if (part.empty()) {
      absl::c_move(calls_.WriteLines(step), std::back_inserter(body_));
      return;
    }
    body_.push_back(absl::StrCat(NameOfView(part, names_[step.node]), ".copy_(",
                                 source, ")"));
    names_[step.node] = names_[input];
  }

  void AddResults() {
    Names returned;
    ForEachResult(
        graph_, schedule_, [&](NodeId id, int64_t part, NodeId input) {
          program_.results.push_back(input != kNoNode ? names_[input]
                                                      : std::string(kReturned));
          if (input == kNoNode)
            returned.push_back(part < 0
                                   ? names_[id]
                                   : absl::StrCat(names_[id], "[", part, "]"));
        });
    body_.push_back("return " +
                    (returned.empty() ? "()" : absl::StrJoin(returned, ", ")));
  }

  // `f` gets only the inputs that it names.
  void AddCallerAndFunction(const Names& inputs) {
    const std::string text = absl::StrJoin(body_, " ");
    absl::flat_hash_map<absl::string_view, bool> is_named;
    for (Tokens tokens(text); !tokens.Peek().empty();)
      is_named[tokens.Take()] = true;
    Names parameters;
    for (NodeId id : Parameters(graph_)) {
      if (is_named[names_[id]]) parameters.push_back(names_[id]);
    }
    Names given = parameters;
    for (const auto* variables : {&std::as_const(views_), &calls_.numbers()}) {
      for (const auto& [name, value] : *variables) {
        parameters.push_back(name);
        given.push_back(value);
      }
    }
    program_.caller = FunctionLines(
        "arguments", inputs,
        {absl::StrCat("return [", absl::StrJoin(given, ", "), "]")});
    program_.function = FunctionLines("f", parameters, std::move(body_));
  }

  const Graph& graph_;
  const Schedule schedule_;
  CallWriter calls_;
  Names& names_;
  // The fingerprints of the nodes, if the weights are wanted.
  const std::vector<uint64_t> keys_;
  // For each node: the input that is the same Python object, or kNoNode.
  NodeIds input_of_;
  // The arguments that are views, with their expressions.
  std::vector<std::pair<std::string, std::string>> views_;
  Names body_;
  Program program_;
};

std::string Setting(absl::string_view name, const Names& entries) {
  return absl::StrCat(name, " = \"", absl::StrJoin(entries, ", "), "\"\n");
}

}  // namespace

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
  CallWriter calls(graph, /*circumstances=*/0);
  Names texts;
  for (const Node& node : graph.nodes)
    texts.push_back(calls.Expression(node, {}));
  return texts;
}

absl::StatusOr<Program> ProgramOf(const Graph& graph, bool with_weights) {
  MISFOLD_RETURN_IF_ERROR(CheckIsWritable(graph));
  return ProgramWriter(graph, with_weights).Write();
}

absl::StatusOr<std::string> WriteProgram(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(const Program program,
                           ProgramOf(graph, /*with_weights=*/true));
  std::string text = "import torch\n\n";
  Names called;
  for (const Circumstance* circumstance : CircumstancesOf(graph))
    called.emplace_back(circumstance->name);
  if (!called.empty()) text += Setting("CALLED", called);
  for (const std::string& line : program.weights)
    absl::StrAppend(&text, line, "\n");
  if (!program.caller.empty())
    absl::StrAppend(&text, "\n", absl::StrJoin(program.caller, "\n"), "\n\n");
  absl::StrAppend(&text, "\n", absl::StrJoin(program.function, "\n"), "\n");
  if (absl::c_count(program.results, kReturned) < std::ssize(program.results) ||
      absl::c_any_of(graph.nodes, [](const Node& node) {
        return HasFlag(node, kInPlaceField);
      }))
    absl::StrAppend(&text, "\n\n", Setting("RESULTS", program.results));
  if (!program.gradients.empty())
    text += Setting("GRADIENTS", program.gradients);
  // The target then executes the user's own code.
  if (IsAsRead(graph))
    text += Setting("SOURCE", {absl::Base64Escape(graph.original->bytes)});
  return text;
}

}  // namespace misfold::aten
