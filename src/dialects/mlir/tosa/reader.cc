#include "absl/strings/match.h"
#include "dialects/mlir/tosa/definition.h"
#include "dialects/mlir/tosa/dialect.h"
#include "dialects/mlir/tosa/text.h"
#include "dialects/mlir/values.h"
#include "ir/edit.h"
#include "ir/verifier.h"

namespace misfold::tosa {
namespace {

absl::Status SetFromAttribute(const Field& field, const mlir::Attribute& given,
                              Ints& values) {
  if (field.kind == FieldKind::kReal) {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor number, mlir::TensorOf(given));
    MISFOLD_REQUIRE(number.size() == 1, "it must be one number");
    values = {EncodeReal(number.At(0).number(number.type()))};
    if (!IsFloat(number.type()) &&
        Element::Of(number.type(), DecodeReal(values[0])).bits !=
            number.At(0).bits)
      return Unsupported("an integer of more than 53 bits is not supported");
  } else if (field.kind == FieldKind::kChoice) {
    absl::string_view word = mlir::CaseOf(given);
    if (word == "true" || word == "false") word = word == "true" ? "1" : "0";
    if (field.name == "acc_type" && word != "f16") word = field.choices[0];
    values = {absl::c_find(field.choices, word) - field.choices.begin()};
    MISFOLD_REQUIRE(values[0] < std::ssize(field.choices), "there is no ",
                    word.substr(0, 40));
  } else if (absl::EndsWith(field.name, "_zp")) {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor point, mlir::TensorOf(given));
    MISFOLD_REQUIRE(point.size() == 1, "it must be one number");
    MISFOLD_REQUIRE(!IsFloat(point.type()) || point.At(0).real() == 0,
                    "it must be zero");
    values = {IsFloat(point.type()) ? 0 : point.At(0).bits};
  } else if (values.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(values, mlir::IntegersOf(given));
  } else {
    MISFOLD_ASSIGN_OR_RETURN(values[0], mlir::IntegerOf(given));
  }
  return absl::OkStatus();
}

class FunctionReader {
 public:
  explicit FunctionReader(const mlir::Module& module)
      : module_(module),
        ops_(TosaDialect().ops()),
        builder_(ops_, {.dialect = &TosaDialect()}),
        nodes_(module.value_count, kNoNode),
        constants_(module.value_count, nullptr) {}

  absl::StatusOr<Graph> Read() && {
    MISFOLD_ASSIGN_OR_RETURN(const mlir::Operation* function,
                             module_.EntryFunction());
    const mlir::Region& body = function->regions[0];
    for (const mlir::Value& argument : body.arguments) {
      const absl::StatusOr<Shape> shape = mlir::ShapeOf(argument.type);
      if (!shape.ok()) return module_.ErrorAt(*function, shape.status());
      nodes_[argument.id] = builder_.Parameter(*shape);
    }
    for (const mlir::Operation& operation : body.operations) {
      const absl::Status status = &operation == &body.operations.back()
                                      ? ReadReturn(operation, *function)
                                      : ReadOperation(operation);
      if (!status.ok())
        return module_.ErrorAt(operation, At(operation.name, status));
    }
    MISFOLD_ASSIGN_OR_RETURN(Graph graph, std::move(builder_).Finish(root_));
    RemoveDeadNodes(graph);
    return graph;
  }

 private:
  // A constant becomes a node only if it is used as data.
  absl::StatusOr<NodeIds> NodesOf(absl::Span<const mlir::Value> values) {
    NodeIds ids;
    for (const mlir::Value& value : values) {
      NodeId& id = nodes_[value.id];
      if (id == kNoNode && constants_[value.id] != nullptr) {
        MISFOLD_ASSIGN_OR_RETURN(const Shape shape, mlir::ShapeOf(value.type));
        MISFOLD_ASSIGN_OR_RETURN(Tensor tensor,
                                 mlir::TensorOf(*constants_[value.id]));
        MISFOLD_RETURN_IF_ERROR(
            RequireShape("a constant", tensor.shape(), shape));
        id = builder_.Constant(std::move(tensor));
      }
      MISFOLD_REQUIRE(id != kNoNode, "an operand is no tensor");
      ids.push_back(id);
    }
    return ids;
  }

  absl::Status ReadReturn(const mlir::Operation& operation,
                          const mlir::Operation& function) {
    const mlir::Attribute* signature = function.Find("function_type");
    MISFOLD_REQUIRE(
        signature == nullptr ||
            absl::c_equal(operation.operands, signature->type.results,
                          [](const mlir::Value& value, const mlir::Type& type) {
                            return value.type == type;
                          }),
        "its operands do not have the function's result types");
    MISFOLD_ASSIGN_OR_RETURN(const NodeIds ids, NodesOf(operation.operands));
    root_ = ids.size() == 1 ? ids[0] : builder_.Add("tuple", ids);
    return absl::OkStatus();
  }

  absl::StatusOr<const mlir::Attribute*> ConstantOperand(
      const mlir::Operation& operation, size_t position) const {
    MISFOLD_REQUIRE(position < operation.operands.size(),
                    "it has too few operands for TOSA 1.0");
    const mlir::Attribute* constant =
        constants_[operation.operands[position].id];
    if (constant == nullptr)
      return Unsupported("an operand ", position,
                         " that is not constant is not supported");
    return constant;
  }

  absl::Status ReadFields(const mlir::Operation& operation, Node& node) const {
    size_t position = node.operands.size();
    for (size_t f = 0; f < node.attributes.size(); ++f) {
      const Field& field = node.op->fields[f];
      const mlir::Attribute* given = operation.Find(field.name);
      if (field.name == "high") continue;
      if (IsOperand(node.op->schema->attributes[f])) {
        MISFOLD_ASSIGN_OR_RETURN(given, ConstantOperand(operation, position++));
      }
      if (given == nullptr && field.name == "nan_mode") continue;
      MISFOLD_REQUIRE(given != nullptr, "it needs the attribute ", field.name);
      MISFOLD_RETURN_IF_ERROR(
          At(field.name, SetFromAttribute(field, *given, node.attributes[f])));
      if (field.name != "low") continue;
      const Ints padding = std::exchange(node.attributes[f], {});
      for (size_t i = 0; i < padding.size(); ++i)
        node.attributes[f + i % 2].push_back(padding[i]);
    }
    if (node.op->declares_dims) {
      MISFOLD_ASSIGN_OR_RETURN(const mlir::Attribute* given,
                               ConstantOperand(operation, position++));
      MISFOLD_ASSIGN_OR_RETURN(const Ints dims, mlir::IntegersOf(*given));
      MISFOLD_REQUIRE(absl::c_equal(dims, node.shape.dims,
                                    [](int64_t size, int64_t declared) {
                                      return size == -1 || size == declared;
                                    }),
                      "its shape is not that of its result");
    }
    MISFOLD_REQUIRE(position == operation.operands.size(),
                    "it has too many operands");
    return absl::OkStatus();
  }

  absl::Status ReadOperation(const mlir::Operation& operation) {
    const bool is_constant = operation.name == "tosa.const" ||
                             operation.name == "tosa.const_shape" ||
                             operation.name == "arith.constant";
    const Op* op = ops_.Find(operation.name);
    if (!is_constant && (op == nullptr || op->dialect != kDialectName ||
                         op->schema->name != op->name))
      return Unsupported("the op is not supported");
    MISFOLD_REQUIRE(operation.results.size() == 1, "it has one result");
    const mlir::Value& result = operation.results[0];
    if (is_constant) {
      const mlir::Attribute* values = operation.Find("values");
      constants_[result.id] =
          values != nullptr ? values : operation.Find("value");
      MISFOLD_REQUIRE(constants_[result.id] != nullptr, "it has no values");
      return absl::OkStatus();
    }
    Node node = {.op = op, .attributes = DefaultAttributes(*op)};
    MISFOLD_ASSIGN_OR_RETURN(node.shape, mlir::ShapeOf(result.type));
    MISFOLD_ASSIGN_OR_RETURN(
        node.operands,
        NodesOf(
            absl::MakeSpan(operation.operands).subspan(0, op->max_operands)));
    MISFOLD_RETURN_IF_ERROR(ReadFields(operation, node));
    MISFOLD_ASSIGN_OR_RETURN(nodes_[result.id],
                             AddInEitherForm(std::move(node)));
    return absl::OkStatus();
  }

  absl::StatusOr<NodeId> AddInEitherForm(Node node) {
    const int size = builder_.graph().size();
    const NodeId id = builder_.Add(node);
    if (id != kNoNode && builder_.shape(id) == node.shape) return id;
    builder_.Truncate(size);
    node.op = ops_.Find(absl::StrCat(node.op->name, kExtendedSuffix));
    MISFOLD_ASSIGN_OR_RETURN(const Shape shape,
                             InferShape(builder_.graph(), node));
    MISFOLD_RETURN_IF_ERROR(RequireShape("its result", node.shape, shape));
    return builder_.Add(std::move(node));
  }

  const mlir::Module& module_;
  const OpTable& ops_;
  Builder builder_;
  // By the id of an MLIR value.
  std::vector<NodeId> nodes_;
  std::vector<const mlir::Attribute*> constants_;
  NodeId root_ = kNoNode;
};

}  // namespace

absl::StatusOr<Graph> GraphOf(const mlir::Module& module) {
  return FunctionReader(module).Read();
}

}  // namespace misfold::tosa
