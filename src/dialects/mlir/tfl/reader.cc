#include "dialects/mlir/stablehlo/reader.h"

#include "absl/strings/match.h"
#include "dialects/list.h"
#include "dialects/mlir/tfl/dialect.h"
#include "dialects/mlir/tfl/quantized_ops.h"
#include "dialects/mlir/tfl/text.h"
#include "dialects/mlir/values.h"
#include "interp/interpreter.h"
#include "ir/edit.h"
#include "ir/verifier.h"

namespace misfold::tfl {
namespace {

using mlir::Operation;

// StableHLO has these with the same operands and regions.
constexpr auto kHostNames =
    std::to_array<std::pair<absl::string_view, absl::string_view>>(
        {{"tfl.pseudo_const", "arith.constant"},
         {"tfl.if", "stablehlo.if"},
         {"tfl.while", "stablehlo.while"},
         {"tfl.yield", "stablehlo.return"}});

// These change no value that misfold computes, or repeat a type.
constexpr auto kIdleAttributes = std::to_array<absl::string_view>(
    {"asymmetric_quantize_inputs", "pot_scale_int16", "qtype", "volatile"});

absl::StatusOr<std::optional<Grid>> GridIn(const mlir::Type& type) {
  if (!IsQuantizedType(type.name)) return std::nullopt;
  MISFOLD_ASSIGN_OR_RETURN(Grid grid, GridOfType(type.name));
  MISFOLD_RETURN_IF_ERROR(CheckGrid(grid, type.dims));
  return grid;
}

// The converter computes some of these from constants, and folds that later.
absl::StatusOr<Tensor> FoldedValue(const Graph& graph, NodeId id, int depth) {
  const Node& node = graph[id];
  if (node.op->role == Role::kConstant) return node.literal;
  if (node.op->role == Role::kParameter || depth == 0)
    return Unsupported("an operand that is not constant decides its shape");
  Tensors values;
  for (const NodeId operand : node.operands) {
    MISFOLD_ASSIGN_OR_RETURN(values.emplace_back(),
                             FoldedValue(graph, operand, depth - 1));
  }
  std::vector<const Tensor*> operands;
  for (const Tensor& value : values) operands.push_back(&value);
  return EvaluateNode(node, operands);
}

absl::StatusOr<Ints> IntegersIn(const Graph& graph, NodeId id) {
  constexpr int kDeepestFold = 4;
  MISFOLD_ASSIGN_OR_RETURN(const Tensor value,
                           FoldedValue(graph, id, kDeepestFold));
  MISFOLD_REQUIRE(IsInteger(value.type()), "it must hold integers");
  Ints numbers;
  for (int64_t i = 0; i < value.size(); ++i)
    numbers.push_back(value.At(i).bits);
  return numbers;
}

absl::StatusOr<Ints> EntriesIn(const Field& field,
                               const mlir::Attribute& given) {
  if (field.kind == FieldKind::kReal) {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor number, mlir::TensorOf(given));
    MISFOLD_REQUIRE(number.size() == 1, "it must be one number");
    return Ints{EncodeReal(number.At(0).number(number.type()))};
  }
  if (field.kind != FieldKind::kChoice) return mlir::IntegersOf(given);
  absl::string_view word = mlir::CaseOf(given);
  if (word == "true" || word == "false") word = word == "true" ? "1" : "0";
  const auto found = absl::c_find(field.choices, word);
  if (found == field.choices.end())
    return Unsupported(word.substr(0, 40), " is not supported");
  return Ints{found - field.choices.begin()};
}

// Reads one operation as a node of a definition.
class NodeReader {
 public:
  NodeReader(const Definition& definition, const Operation& operation,
             const Node& given, const Graph& graph)
      : definition_(definition),
        operation_(operation),
        operands_(given.operands),
        graph_(graph),
        node_{.op = Ops().Find(definition.name), .shape = given.shape} {
    node_.attributes = DefaultAttributes(*node_.op);
  }

  // `positions` gets the place in the operation of each operand of the node.
  absl::StatusOr<Node> Read(std::vector<int>& positions) && {
    positions.clear();
    for (int position = 0; position < std::ssize(operands_); ++position) {
      if (position == definition_.shape_operand ||
          absl::c_any_of(definition_.fields, [&](const AttributeSchema& field) {
            return field.input == position;
          }))
        continue;
      node_.operands.push_back(operands_[position]);
      positions.push_back(position);
    }
    MISFOLD_REQUIRE(!node_.operands.empty(), "it has too few operands");
    for (int f = 0; f < std::ssize(definition_.fields); ++f)
      MISFOLD_RETURN_IF_ERROR(At(definition_.fields[f].name, ReadField(f)));
    operation_.Find(definition_.count_name);
    MISFOLD_RETURN_IF_ERROR(CheckShapeOperand());
    return std::move(node_);
  }

 private:
  absl::Status ReadField(int f) {
    const AttributeSchema& schema = definition_.fields[f];
    Ints entries;
    if (schema.input >= 0) {
      MISFOLD_REQUIRE(schema.input < std::ssize(operands_), "it is missing");
      MISFOLD_ASSIGN_OR_RETURN(entries,
                               IntegersIn(graph_, operands_[schema.input]));
    } else if (const mlir::Attribute* given = operation_.Find(schema.name)) {
      MISFOLD_ASSIGN_OR_RETURN(entries, EntriesIn(node_.op->fields[f], *given));
    } else {
      return absl::OkStatus();
    }
    MISFOLD_REQUIRE(node_.attributes[f].empty() || entries.size() == 1,
                    "it must be one number");
    const int rank = schema.axes_of == kResult
                         ? node_.shape.rank()
                         : graph_[node_.operands[0]].shape.rank();
    for (int64_t& entry : entries) {
      if (schema.kind != FieldKind::kAxes || entry >= 0) continue;
      entry += rank;
      TrySetField(kAxesFromEnd, {1}, node_);
    }
    node_.attributes[f] = entries;
    for (size_t i = 0; i < entries.size() && schema.is_pairs; ++i)
      node_.attributes[f][i / 2 + i % 2 * (entries.size() / 2)] = entries[i];
    return absl::OkStatus();
  }

  // One that is computed can only give the sizes that the type states.
  absl::Status CheckShapeOperand() const {
    const int position = definition_.shape_operand;
    if (position == kNoPosition || position >= std::ssize(operands_))
      return absl::OkStatus();
    const absl::StatusOr<Ints> dims = IntegersIn(graph_, operands_[position]);
    MISFOLD_REQUIRE(
        !dims.ok() || absl::c_equal(*dims, node_.shape.dims,
                                    [](int64_t size, int64_t declared) {
                                      return size == -1 || size == declared;
                                    }),
        "its shape is not that of its result");
    return absl::OkStatus();
  }

  const Definition& definition_;
  const Operation& operation_;
  const NodeIds& operands_;
  const Graph& graph_;
  Node node_;
};

class TflOps final : public stablehlo::Guest {
 public:
  absl::string_view HostName(const Operation& operation) const override {
    for (const auto& [own, host] : kHostNames) {
      if (operation.name != own) continue;
      operation.Find("is_stateless");
      return host;
    }
    const auto is_quantized = [](const mlir::Value& value) {
      return IsQuantizedType(value.type.name);
    };
    // StableHLO's ops would be read as if they did not round.
    const bool is_own = absl::StartsWith(operation.name, "tfl.") ||
                        (!absl::StartsWith(operation.name, "func.") &&
                         absl::c_any_of(operation.results, is_quantized));
    return is_own ? "" : absl::string_view(operation.name);
  }

  absl::StatusOr<Shape> ShapeOf(mlir::Type type) const override {
    if (IsQuantizedType(type.name)) type.name = "f32";
    return mlir::ShapeOf(type);
  }

  absl::StatusOr<NodeId> Add(const Operation& operation, const Node& given,
                             Builder& builder) override {
    for (absl::string_view name : kIdleAttributes) operation.Find(name);
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Grid> grid,
                             GridIn(operation.results[0].type));
    if (operation.name == "tfl.pseudo_qconst" && grid)
      return AddConstant(operation, *grid, builder);
    if (operation.name != kQuantize && operation.name != kFromSteps)
      return AddBuiltin(operation, given, builder);
    MISFOLD_REQUIRE(given.operands.size() == 1, "it takes one operand");
    const NodeId x = given.operands[0];
    if (operation.name == kQuantize) {
      MISFOLD_REQUIRE(grid, "its result must be quantized");
      return AddQuantize(operation.operands[0].id, x, *grid, builder);
    }
    MISFOLD_ASSIGN_OR_RETURN(dequantized_[operation.results[0].id],
                             GridIn(operation.operands[0].type));
    // Weights may be kept in f16.
    return builder.shape(x).type == DType::kF32
               ? x
               : builder.Add("tfl.cast", {x}, {.shape = given.shape});
  }

 private:
  static absl::StatusOr<NodeId> AddConstant(const Operation& operation,
                                            const Grid& grid,
                                            Builder& builder) {
    const mlir::Attribute* value = operation.Find("value");
    MISFOLD_REQUIRE(
        value != nullptr && value->type.dims == operation.results[0].type.dims,
        "it needs the attribute value, of its result's shape");
    // Steps of u8 are written as signless integers.
    mlir::Attribute steps = *value;
    steps.type.name = "i" + std::to_string(BitWidth(grid.type));
    MISFOLD_ASSIGN_OR_RETURN(const Tensor signless, mlir::TensorOf(steps));
    MISFOLD_ASSIGN_OR_RETURN(
        const Tensor typed,
        Tensor::FromBytes(signless.shape().WithType(grid.type),
                          signless.ToBytes()));
    return builder.Constant(RealsOf(typed, grid));
  }

  // The node with these grids, if its fields can hold them.
  static NodeId AddQuantized(Node node, const Grids& grids, Builder& builder) {
    if (!TrySetGrids(grids, ShapesOfOperands(builder.graph(), node), node))
      return kNoNode;
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const Node& operand = builder.graph()[node.operands[i]];
      std::optional<Grid> whole = grids[i];
      if (whole) whole->is_narrow = false;
      if (operand.op->name == kQuantize && GridOf(operand) == whole)
        node.operands[i] = operand.operands[0];
    }
    return VerifyNode(builder.graph(), node).ok() ? builder.Add(std::move(node))
                                                  : kNoNode;
  }

  absl::StatusOr<NodeId> AddQuantize(int value, NodeId x, const Grid& grid,
                                     Builder& builder) {
    if (const Tensor* constant = ConstantBehind(builder.graph(), x);
        constant != nullptr && constant->shape() == builder.shape(x) &&
        (IsForConstants(grid) || grid.is_narrow))
      return builder.Constant(RealsOf(StepsOf(*constant, grid), grid));
    if (IsForConstants(grid))
      return Unsupported("only a constant can have this type");
    if (const auto found = annotations_.find(value);
        found != annotations_.end()) {
      Node node = builder.graph()[x];
      Grids grids = found->second;
      grids.emplace_back(grid);
      TrySetField(kAnnotated, {1}, node);
      if (const NodeId id = AddQuantized(std::move(node), grids, builder);
          id != kNoNode)
        return id;
    }
    return builder.Add(NodeWithGrid(*Ops().Find(kQuantize), x, grid));
  }

  static absl::StatusOr<Node> ReadNode(const Operation& operation,
                                       const Node& given, const Graph& graph,
                                       std::vector<int>& positions) {
    absl::StatusOr<Node> node = Unsupported("the op is not supported");
    for (const Definition& definition : AllDefinitions()) {
      if (OperationName(definition) != operation.name) continue;
      node = NodeReader(definition, operation, given, graph).Read(positions);
      if (!absl::IsUnimplemented(node.status())) break;
    }
    return node;
  }

  absl::StatusOr<NodeId> AddBuiltin(const Operation& operation,
                                    const Node& given, Builder& builder) {
    std::vector<int> positions;
    MISFOLD_ASSIGN_OR_RETURN(
        Node node, ReadNode(operation, given, builder.graph(), positions));
    Grids grids;
    Grids& annotations = annotations_[operation.results[0].id];
    for (const int position : positions) {
      const mlir::Value& operand = operation.operands[position];
      MISFOLD_ASSIGN_OR_RETURN(grids.emplace_back(), GridIn(operand.type));
      annotations.push_back(dequantized_[operand.id]);
    }
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Grid> result,
                             GridIn(operation.results[0].type));
    const bool looks_up = operation.name == "tfl.embedding_lookup";
    if (!result && !looks_up && IsFloat(given.shape.Leaves()[0].type) &&
        absl::c_any_of(grids,
                       [](const auto& grid) { return grid.has_value(); }))
      return Unsupported(
          "a hybrid op, which quantizes its float input as it runs, is not "
          "supported");
    if (!result) return builder.Add(std::move(node));
    grids.push_back(result);
    if (const NodeId id = AddQuantized(node, grids, builder); id != kNoNode)
      return id;
    const NodeId real = builder.Add(std::move(node));
    if (!given.shape.is_tuple())
      return builder.Add(
          NodeWithGrid(*Ops().Find(kQuantizeResult), real, *result));
    // The ops with several results only move values, on one grid.
    return real;
  }

  // By the id of a value: the grid that it was dequantized from, and those of
  // the operands of the op that gave it.
  absl::flat_hash_map<int, std::optional<Grid>> dequantized_;
  absl::flat_hash_map<int, Grids> annotations_;
};

// A caller feeds and gets the steps of a quantized input or output.
absl::StatusOr<Graph> WithStepsAtItsEnds(Graph graph,
                                         const mlir::Region& body) {
  Builder builder(Ops(), EmptyLike(graph));
  NodeIds moved;
  for (Node& node : graph.nodes) {
    for (NodeId& operand : node.operands) operand = moved[operand];
    std::optional<Grid> grid;
    if (node.op->role == Role::kParameter) {
      MISFOLD_ASSIGN_OR_RETURN(grid,
                               GridIn(body.arguments[node.attribute(0)].type));
    }
    if (grid) node.shape.type = grid->type;
    const NodeId id = builder.Add(node);
    moved.push_back(
        grid ? builder.Add(NodeWithGrid(*Ops().Find(kFromSteps), id, *grid))
             : id);
  }
  MISFOLD_ASSIGN_OR_RETURN(graph, std::move(builder).Finish(moved[graph.root]));
  const std::vector<mlir::Value>& results = body.operations.back().operands;
  NodeIds outputs = Outputs(graph);
  MISFOLD_REQUIRE(outputs.size() == results.size(), "it returns a tuple");
  Builder ends(Ops(), std::move(graph));
  for (size_t k = 0; k < outputs.size(); ++k) {
    MISFOLD_ASSIGN_OR_RETURN(const std::optional<Grid> grid,
                             GridIn(results[k].type));
    if (grid)
      outputs[k] =
          ends.Add(NodeWithGrid(*Ops().Find(kToSteps), outputs[k], *grid));
  }
  const NodeId root =
      outputs.size() == 1 ? outputs[0] : ends.Add("tuple", outputs);
  MISFOLD_ASSIGN_OR_RETURN(graph, std::move(ends).Finish(root));
  RemoveDeadNodes(graph);
  return graph;
}

}  // namespace

Graph WithFloatsAsIn(const Graph& original, Graph graph) {
  const std::vector<Shape> inputs = InputShapes(original);
  const std::vector<Shape> outputs = original.result_shape().Leaves();
  const auto is_float = [](const std::vector<Shape>& shapes, int64_t k) {
    return k < std::ssize(shapes) && shapes[k].type == DType::kF32;
  };
  for (Node& node : graph.nodes) {
    if (node.op->name != kFromSteps) continue;
    Node& input = graph[node.operands[0]];
    if (input.op->role != Role::kParameter ||
        !is_float(inputs, input.attribute(0)))
      continue;
    input.shape.type = DType::kF32;
    node.op = Ops().Find(kQuantize);
  }
  NodeIds results = Outputs(graph);
  for (int64_t k = 0; k < std::ssize(results); ++k) {
    if (graph[results[k]].op->name == kToSteps && is_float(outputs, k))
      results[k] = graph[results[k]].operands[0];
  }
  if (results != Outputs(graph)) {
    SetOutputs(Ops(), graph, results);
    RemoveDeadNodes(graph);
  }
  return graph;
}

absl::StatusOr<Graph> GraphOf(const mlir::Module& module) {
  TflOps guest;
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, stablehlo::GraphOf(module, &guest));
  graph.dialect = &TflDialect();
  MISFOLD_ASSIGN_OR_RETURN(const Operation* entry, module.EntryFunction());
  const mlir::Region& body = entry->regions[0];
  const auto is_quantized = [](const mlir::Value& value) {
    return IsQuantizedType(value.type.name);
  };
  if (absl::c_none_of(body.arguments, is_quantized) &&
      absl::c_none_of(body.operations.back().operands, is_quantized))
    return graph;
  absl::StatusOr<Graph> stepped = WithStepsAtItsEnds(std::move(graph), body);
  return stepped.ok() ? std::move(stepped)
                      : module.ErrorAt(*entry, stepped.status());
}

}  // namespace misfold::tfl
