#include "dialects/mlir/writer.h"

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "dialects/mlir/tfl/quantized_ops.h"
#include "dialects/mlir/tfl/text.h"
#include "dialects/mlir/values.h"
#include "ir/verifier.h"

namespace misfold::tfl {
namespace {

mlir::Attribute TypeProperty(const mlir::Type& type) {
  return {.kind = mlir::Attribute::Kind::kType, .name = "qtype", .type = type};
}

mlir::Type TypeOnGrid(mlir::Type type, const Grid& grid) {
  type.name = TypeOfGrid(grid);
  return type;
}

class TflWriter {
 public:
  explicit TflWriter(const Graph& graph)
      : graph_(graph), values_(graph.size()) {}

  // Nothing if `tfl` cannot spell one of its nodes.
  std::optional<std::string> Write() && {
    for (NodeId id : Parameters(graph_)) {
      values_[id] = {NewValue(mlir::TypeOf(graph_[id].shape))};
      for (const Node& user : graph_.nodes) {
        if (user.op->name == kFromSteps && user.operands[0] == id)
          values_[id][0].type = TypeOnGrid(values_[id][0].type, GridOf(user));
      }
      body_.arguments.push_back(values_[id][0]);
    }
    const std::vector<bool> is_live = LiveNodes(graph_);
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (is_live[id] && !WriteNode(id)) return std::nullopt;
    }
    mlir::Operation end = {.name = "func.return"};
    for (NodeId id : Outputs(graph_)) {
      if (graph_[id].shape.is_tuple()) {
        absl::c_copy(values_[id], std::back_inserter(end.operands));
      } else {
        end.operands.push_back(graph_[id].op->name == kToSteps ? values_[id][0]
                                                               : Plain(id));
      }
    }
    body_.operations.push_back(std::move(end));
    const mlir::Operation function =
        mlir::MakeFunction("main", std::move(body_));
    return mlir::ModuleText({&function, 1});
  }

 private:
  mlir::Value NewValue(mlir::Type type) {
    return {next_id_++, std::move(type)};
  }

  mlir::Value Emit(std::string name, std::vector<mlir::Value> operands,
                   mlir::Type type,
                   std::vector<mlir::Attribute> properties = {}) {
    mlir::Value result = NewValue(std::move(type));
    body_.operations.push_back({.name = std::move(name),
                                .operands = std::move(operands),
                                .results = {result},
                                .properties = std::move(properties)});
    return result;
  }

  mlir::Value Constant(const Tensor& tensor) {
    return Emit("tfl.pseudo_const", {}, mlir::TypeOf(tensor.shape()),
                {mlir::DenseAttribute("value", tensor)});
  }

  mlir::Value Integers(const Ints& entries, const Ints& dims) {
    return Constant(Tabulate(Shape(DType::kS32, dims), [&](int64_t i) {
      return Element::Integer(
          std::clamp<int64_t>(entries[i], INT32_MIN, INT32_MAX));
    }));
  }

  mlir::Value QuantizedConstant(const Tensor& steps, const Grid& grid) {
    const mlir::Type type = TypeOnGrid(mlir::TypeOf(steps.shape()), grid);
    mlir::Attribute value = mlir::DenseAttribute("value", steps);
    value.type.name = absl::StrCat("i", BitWidth(grid.type));
    return Emit("tfl.pseudo_qconst", {}, type, {TypeProperty(type), value});
  }

  mlir::Value Quantized(const mlir::Value& x, const Grid& grid) {
    const mlir::Type type = TypeOnGrid(x.type, grid);
    return Emit("tfl.quantize", {x}, type, {TypeProperty(type)});
  }

  mlir::Value Dequantized(const mlir::Value& x) {
    mlir::Type type = x.type;
    type.name = "f32";
    return Emit("tfl.dequantize", {x}, std::move(type));
  }

  // A node's value in the type of its shape.
  mlir::Value Plain(NodeId id) {
    const auto [entry, is_new] = plain_.try_emplace(id);
    if (is_new && values_[id].empty()) {
      entry->second = Constant(LiteralOf(id));
    } else if (is_new) {
      const mlir::Value& own = values_[id][0];
      entry->second = IsQuantizedType(own.type.name) ? Dequantized(own) : own;
    }
    return entry->second;
  }

  mlir::Value OnGrid(NodeId id, const Grid& grid, bool is_annotation = false) {
    if (values_[id].empty() && !is_annotation)
      return QuantizedConstant(StepsOf(LiteralOf(id), grid), grid);
    if (!values_[id].empty() && values_[id][0].type.name == TypeOfGrid(grid))
      return values_[id][0];
    return Quantized(Plain(id), grid);
  }

  // Of a constant, or of the broadcast that a large one is read as.
  Tensor LiteralOf(NodeId id) const {
    const Tensor& literal = *ConstantBehind(graph_, id);
    return literal.shape() == graph_[id].shape
               ? literal
               : Tensor::Filled(graph_[id].shape, literal.At(0));
  }

  bool WriteNode(NodeId id) {
    const Node& node = graph_[id];
    const Op& op = *node.op;
    if (op.role == Role::kParameter) return !node.shape.is_tuple();
    if (op.role == Role::kConstant || op.role == Role::kTuple)
      return op.role == Role::kConstant || id == graph_.root;
    if (op.role == Role::kBroadcast)
      return ConstantBehind(graph_, id) != nullptr &&
             graph_[node.operands[0]].shape.rank() == 0;
    if (op.role == Role::kTupleElement) {
      values_[id] = {values_[node.operands[0]][node.attribute(0)]};
      return true;
    }
    if (op.dialect != kDialectName) return false;
    const NodeId x = node.operands[0];
    if (op.name == kFromSteps) {
      values_[id] =
          values_[x].empty()
              ? std::vector{QuantizedConstant(LiteralOf(x), GridOf(node))}
              : values_[x];
      return values_[id][0].type.name == TypeOfGrid(GridOf(node));
    }
    // A model holds steps as plain integers only at its ends.
    if (absl::c_any_of(node.operands, [&](NodeId operand) {
          return !IsFloat(graph_[operand].shape.type) &&
                 !values_[operand].empty() &&
                 IsQuantizedType(values_[operand][0].type.name);
        }))
      return false;
    if (OperationName(DefinitionOf(op)) == kQuantize) {
      values_[id] = {OnGrid(x, GridOf(node), /*is_annotation=*/true)};
    } else {
      WriteBuiltin(id);
    }
    return true;
  }

  Ints EntriesOf(const Node& node, int f) const {
    const AttributeSchema& schema = node.op->schema->attributes[f];
    Ints entries = node.attributes[f];
    for (size_t i = 0; i < entries.size(); ++i) {
      if (schema.is_pairs)
        entries[i] = node.attributes[f][i / 2 + i % 2 * (entries.size() / 2)];
      if (schema.kind == FieldKind::kAxes && HasFlag(node, kAxesFromEnd))
        entries[i] -= schema.axes_of == kResult
                          ? node.shape.rank()
                          : graph_[node.operands[0]].shape.rank();
    }
    return entries;
  }

  mlir::Attribute PropertyFor(const Node& node, int f) const {
    const Field& field = node.op->fields[f];
    std::string name(field.name);
    const Ints entries = EntriesOf(node, f);
    if (node.op->schema->attributes[f].type == kit::Type::kInts)
      return mlir::OtherAttribute(
          name, absl::StrCat("[", absl::StrJoin(entries, ", "), "]"));
    if (field.kind == FieldKind::kReal)
      return mlir::NumberAttribute(
          name, DType::kF32, Element::Of(DType::kF32, DecodeReal(entries[0])));
    if (field.kind != FieldKind::kChoice)
      return mlir::IntegerAttribute(name, entries[0], DType::kS32);
    const absl::string_view word = field.choices[entries[0]];
    if (word.size() == 1)
      return mlir::IntegerAttribute(name, word == "1" ? 1 : 0, DType::kPred);
    return mlir::OtherAttribute(
        name, name == "mode" ? absl::StrCat("#tfl<mirror_pad_attr ", word, ">")
                             : absl::StrCat("\"", word, "\""));
  }

  std::vector<mlir::Value> DataOperands(const Node& node, const Grids& grids) {
    const bool is_annotated = HasFlag(node, kAnnotated);
    std::vector<mlir::Value> operands;
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const std::optional<Grid>& grid = grids[i];
      const NodeId x = node.operands[i];
      // No kernel quantizes to the type of a bias.
      operands.push_back(
          grid ? OnGrid(x, *grid, is_annotated && ByteWidth(grid->type) <= 2)
               : Plain(x));
      if (grid && is_annotated) operands.back() = Dequantized(operands.back());
    }
    if (node.op->max_operands == std::ssize(operands) + 1)
      operands.push_back(Emit("tfl.no_value", {}, mlir::Type::Named("none"),
                              {{.name = "value"}}));
    return operands;
  }

  void WriteBuiltin(NodeId id) {
    const Node& node = graph_[id];
    const Definition& definition = DefinitionOf(*node.op);
    const auto in = ShapesOfOperands(graph_, node);
    const Grids grids =
        IsQuantized(node) ? GridsOf(node, in) : Grids(in.size() + 1);
    mlir::Operation operation = {.name = std::string(OperationName(definition)),
                                 .operands = DataOperands(node, grids)};
    const auto insert = [&](int position, mlir::Value value) {
      operation.operands.insert(operation.operands.begin() + position,
                                std::move(value));
    };
    for (int f = 0; f < std::ssize(definition.fields); ++f) {
      const AttributeSchema& schema = definition.fields[f];
      const int64_t count = std::ssize(node.attributes[f]);
      const Ints dims = schema.is_pairs ? Ints{count / 2, 2} : Ints{count};
      if (schema.input < 0) {
        operation.properties.push_back(PropertyFor(node, f));
      } else {
        insert(schema.input,
               Integers(EntriesOf(node, f),
                        schema.type == kit::Type::kInts ? dims : Ints()));
      }
    }
    if (definition.shape_operand != kNoPosition)
      insert(definition.shape_operand,
             Integers(node.shape.dims, {node.shape.rank()}));
    if (!definition.count_name.empty())
      operation.properties.push_back(
          mlir::IntegerAttribute(std::string(definition.count_name),
                                 definition.count(node, in), DType::kS32));
    const std::optional<Grid>& grid = grids.back();
    const bool is_annotated = HasFlag(node, kAnnotated);
    for (const Shape& shape : node.shape.Leaves()) {
      const mlir::Type type = mlir::TypeOf(shape);
      values_[id].push_back(
          NewValue(grid && !is_annotated ? TypeOnGrid(type, *grid) : type));
    }
    operation.results = values_[id];
    body_.operations.push_back(std::move(operation));
    if (grid && is_annotated) values_[id] = {Quantized(values_[id][0], *grid)};
  }

  const Graph& graph_;
  // By node: its results as they were written. A constant has none, since each
  // user may want it on another grid.
  std::vector<std::vector<mlir::Value>> values_;
  std::map<NodeId, mlir::Value> plain_;
  int next_id_ = 0;
  mlir::Region body_;
};

absl::Status CheckConstantOperands(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (!IsQuantized(node)) continue;
    const Grids grids = GridsOf(node, ShapesOfOperands(graph, node));
    for (size_t i = 0; i < node.operands.size(); ++i) {
      const std::optional<Grid>& grid = grids[i];
      if (grid && IsForConstants(*grid) &&
          ConstantBehind(graph, node.operands[i]) == nullptr)
        return Unsupported(
            "a quantized bias, and weights with several scales, must be "
            "constant");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> TextOf(const Graph& graph) {
  MISFOLD_RETURN_IF_ERROR(CheckConstantOperands(graph));
  std::optional<std::string> text;
  if (DialectOf(graph).name == kDialectName) text = TflWriter(graph).Write();
  if (text) return *std::move(text);
  MISFOLD_ASSIGN_OR_RETURN(const Graph lowered, LowerToCoreOps(Ops(), graph));
  return stablehlo::ModuleOf(lowered);
}

}  // namespace misfold::tfl
