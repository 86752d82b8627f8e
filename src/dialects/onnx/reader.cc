#include "dialects/onnx/reader.h"

#include <onnx/onnx_pb.h>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "dialects/list.h"
#include "dialects/onnx/attributes.h"
#include "dialects/onnx/dialect.h"
#include "dialects/onnx/ops/schema.h"
#include "dialects/onnx/opsets.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/writer.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/verifier.h"
#include "ops/defaults.h"
#include "value/index.h"

namespace misfold {
namespace {

std::string FullName(const onnx::NodeProto& node) {
  return node.domain().empty() || node.domain() == "ai.onnx"
             ? node.op_type()
             : node.domain() + "." + node.op_type();
}

absl::StatusOr<Tensor> ValueOfConstant(const onnx::NodeProto& node) {
  MISFOLD_REQUIRE(node.attribute_size() == 1, "it needs one value");
  const onnx::AttributeProto& value = node.attribute(0);
  if (value.name() == "value") return TensorFromProto(value.t());
  if (value.name() == "value_float")
    return Tensor::Of(Shape(DType::kF32), {value.f()});
  if (value.name() == "value_floats")
    return Tensor::Of(
        Shape(DType::kF32, {value.floats_size()}),
        std::vector<double>(value.floats().begin(), value.floats().end()));
  if (value.name() == "value_int")
    return Tensor::Filled(Shape(DType::kS64), Element::Integer(value.i()));
  if (value.name() != "value_ints")
    return absl::UnimplementedError("misfold has no " + value.name());
  Tensor list(Shape(DType::kS64, {value.ints_size()}));
  for (int i = 0; i < value.ints_size(); ++i)
    list[i] = Element::Integer(value.ints(i));
  return list;
}

class ModelReader {
 public:
  ModelReader(const OnnxModel& model,
              const std::vector<const Graph*>& relatives)
      : model_(model.proto()), relatives_(relatives) {
    for (const onnx::TensorProto& tensor : model_.graph().initializer())
      initializers_[tensor.name()] = &tensor;
    for (const onnx::ValueInfoProto& input : model_.graph().input()) {
      if (model.AllowsDefaults() || !initializers_.contains(input.name()))
        inputs_.insert(input.name());
    }
  }

  absl::StatusOr<Graph> Read(std::vector<Node> parameters) && {
    for (const onnx::OperatorSetIdProto& import : model_.opset_import()) {
      if (import.domain().empty() || import.domain() == "ai.onnx")
        graph_.opset = static_cast<int>(
            std::clamp<int64_t>(import.version(), 0, kNewestOpset + 1));
    }
    // A model with no standard op may import none.
    if (graph_.opset == 0)
      graph_.opset = relatives_.empty() ? kFirstOpset : relatives_[0]->opset;
    if (graph_.opset > kNewestOpset)
      return absl::UnimplementedError(
          absl::StrCat("misfold reads opsets up to ", kNewestOpset));
    // Before any weight is read.
    for (const onnx::NodeProto& node : model_.graph().node())
      MISFOLD_RETURN_IF_ERROR(At(Place(node), CheckIsKnown(node)));
    for (Node& parameter : parameters) {
      const std::string place = "input " + parameter.name;
      MISFOLD_RETURN_IF_ERROR(At(place, DefineParameter(std::move(parameter))));
    }
    for (const onnx::NodeProto& node : model_.graph().node())
      MISFOLD_RETURN_IF_ERROR(At(Place(node), ReadNode(node)));
    NodeIds outputs;
    for (const onnx::ValueInfoProto& output : model_.graph().output()) {
      MISFOLD_ASSIGN_OR_RETURN(outputs.emplace_back(), Find(output.name()));
    }
    MISFOLD_REQUIRE(!outputs.empty(), "the model has no output");
    SetOutputs(Ops(), graph_, outputs);
    if (outputs.size() > 1) graph_[graph_.root].name = UnusedName("outputs");
    RemoveDeadNodes(graph_);
    return std::move(graph_);
  }

 private:
  // Later opsets than those that are generated add only types to our ops.
  static constexpr int kNewestOpset = 27;

  static std::string Place(const onnx::NodeProto& node) {
    return absl::StrCat(FullName(node), " that gives ",
                        node.output().empty() ? "nothing" : node.output(0));
  }

  absl::Status CheckIsKnown(const onnx::NodeProto& node) const {
    const std::string name = FullName(node);
    if (name == "Constant" || name == "ConstantOfShape")
      return absl::OkStatus();
    const Op* op = OpInOpset(name, graph_.opset);
    if (op == nullptr || !OnnxDialect().Has(*op))
      return absl::UnimplementedError("misfold has no such op");
    if (graph_.opset < op->schema->since)
      return absl::UnimplementedError(
          absl::StrCat("misfold reads it from opset ", op->schema->since,
                       " on; onnx.version_converter upgrades a model"));
    return absl::OkStatus();
  }

  std::string UnusedName(std::string name) const {
    while (ids_.contains(name)) name += "_";
    return name;
  }

  absl::Status Define(Node node) {
    MISFOLD_REQUIRE(
        !node.name.empty() && ids_.emplace(node.name, graph_.size()).second,
        "'", node.name, "' is defined twice, or is no name");
    graph_.Append(std::move(node));
    return absl::OkStatus();
  }

  absl::Status DefineParameter(Node parameter) {
    MISFOLD_RETURN_IF_ERROR(CheckShape(parameter.shape));
    given_.push_back(std::exchange(parameter.literal, {}));
    const bool was_dropped = !inputs_.contains(parameter.name);
    if (!was_dropped || parameter.op == nullptr ||
        !IsOptionalInput(parameter)) {
      parameter.op = Ops().Find("parameter");
      parameter.attributes.resize(1);
    }
    parameter.attributes[0] = {graph_.size()};
    const auto initializer = initializers_.find(parameter.name);
    if (was_dropped &&
        (initializer != initializers_.end() || IsOptionalInput(parameter))) {
      // Its name may now be that of a constant.
      parameter.name += "_dropped";
      while (initializers_.contains(parameter.name) ||
             inputs_.contains(parameter.name))
        parameter.name += "_";
    } else if (initializer != initializers_.end()) {
      MISFOLD_ASSIGN_OR_RETURN(const Tensor value,
                               TensorFromProto(*initializer->second));
      MISFOLD_REQUIRE(value.type() == parameter.shape.type, "its default is ",
                      value.shape().ToString(), ", and not of type ",
                      TypeName(parameter.shape.type));
      SetDefault(Ops(), value, parameter);
    }
    return Define(std::move(parameter));
  }

  // Other values would give the graph other shapes.
  absl::Status KeepAtDefault(Node& input) {
    MISFOLD_ASSIGN_OR_RETURN(input.literal,
                             TensorFromProto(*initializers_.at(input.name)));
    for (Node& node : graph_.nodes) {
      if (node.op->role == Role::kParameter &&
          node.attribute(0) > input.attribute(0))
        --node.attributes[0][0];
    }
    input.op = Ops().Find(kUnfedDefault);
    input.attributes.clear();
    return absl::OkStatus();
  }

  absl::Status DefineConstant(absl::string_view op, const std::string& name,
                              Tensor value) {
    const auto same = [&](const Tensor& other) {
      return other.is_packed() && other.shape() == value.shape() &&
             other.packed()->bytes() == value.packed()->bytes();
    };
    for (const Graph* relative : relatives_) {
      for (NodeId id = 0; value.is_packed() && id < relative->size(); ++id) {
        if (same((*relative)[id].literal)) value = (*relative)[id].literal;
      }
    }
    held_elements_ += value.size();
    MISFOLD_LIMIT(held_elements_ <= Budget().live_elements,
                  "its weights are beyond the limit of ",
                  Budget().live_elements, " elements");
    Node constant = {
        .op = Ops().Find(op), .shape = value.shape(), .name = name};
    constant.literal = std::move(value);
    return Define(std::move(constant));
  }

  absl::StatusOr<NodeId> Find(const std::string& name) {
    if (const auto known = ids_.find(name); known != ids_.end())
      return known->second;
    const auto initializer = initializers_.find(name);
    MISFOLD_REQUIRE(initializer != initializers_.end(), name,
                    " is not defined before this use");
    absl::StatusOr<Tensor> value = TensorFromProto(*initializer->second);
    MISFOLD_RETURN_IF_ERROR(At(name, value.status()));
    MISFOLD_RETURN_IF_ERROR(
        DefineConstant(inputs_.contains(name) ? kUnfedDefault : "constant",
                       name, *std::move(value)));
    return graph_.size() - 1;
  }

  // The value of a node that decides a shape.
  absl::StatusOr<Tensor> Fold(NodeId id, int depth = 0) {
    constexpr int kLongestChain = 500;
    Node& node = graph_[id];
    if (IsOptionalInput(node) && !given_[id].has_value() && relatives_.empty())
      MISFOLD_RETURN_IF_ERROR(KeepAtDefault(node));
    if (node.op->role == Role::kParameter) {
      if (!given_[id].has_value())
        return absl::UnimplementedError(
            absl::StrCat("its shape depends on the value of input ", node.name,
                         "; give that with --inputs"));
      node.literal = given_[id];
    }
    if (node.literal.has_value()) return node.literal;
    if (const auto known = folded_.find(id); known != folded_.end())
      return known->second;
    MISFOLD_LIMIT(depth < kLongestChain,
                  "its shape is worked out in more steps than the limit of ",
                  kLongestChain);
    Tensors values;
    for (NodeId operand : node.operands) {
      const bool reads_elements =
          node.op->name != "Shape" && node.op->name != "Size";
      MISFOLD_ASSIGN_OR_RETURN(values.emplace_back(),
                               reads_elements ? Fold(operand, depth + 1)
                                              : Tensor(graph_[operand].shape));
    }
    std::vector<const Tensor*> operands;
    for (const Tensor& value : values) operands.push_back(&value);
    MISFOLD_ASSIGN_OR_RETURN(const Tensor value, EvaluateNode(node, operands));
    return folded_[id] = value;
  }

  absl::Status ReadConstantOfShape(const onnx::NodeProto& proto) {
    MISFOLD_REQUIRE(proto.input_size() == 1, "it takes one input");
    MISFOLD_ASSIGN_OR_RETURN(const NodeId source, Find(proto.input(0)));
    MISFOLD_ASSIGN_OR_RETURN(const Tensor sizes, Fold(source));
    MISFOLD_ASSIGN_OR_RETURN(const Tensor value,
                             proto.attribute().empty()
                                 ? Tensor::Of(Shape(DType::kF32), {0})
                                 : ValueOfConstant(proto));
    MISFOLD_REQUIRE(value.size() == 1 && sizes.type() == DType::kS64,
                    "it needs one value, and sizes of type s64");
    Shape shape(value.type());
    for (const Element& size : sizes.elements())
      shape.dims.push_back(size.bits);
    MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
    return DefineConstant(
        "Constant", proto.output(0),
        ReadStrided(
            shape.element_count() < kPackedFrom ? value : value.PackedPlain(),
            shape.dims, 0, Ints(shape.rank(), 0)));
  }

  // Each input is an operand, or else a field.
  absl::Status ReadInputs(const onnx::NodeProto& proto, Node& node) {
    Ints omitted;
    size_t gaps_before_an_operand = 0;
    for (int position = 0; position < proto.input_size(); ++position) {
      const int field = FieldOfInput(*node.op, position);
      if (proto.input(position).empty()) {
        if (field < 0)
          omitted.push_back(std::ssize(node.operands) + std::ssize(omitted));
        continue;
      }
      MISFOLD_ASSIGN_OR_RETURN(const NodeId id, Find(proto.input(position)));
      if (field < 0) {
        node.operands.push_back(id);
        gaps_before_an_operand = omitted.size();
        continue;
      }
      MISFOLD_ASSIGN_OR_RETURN(const Tensor value, Fold(id));
      MISFOLD_RETURN_IF_ERROR(ReadInputField(value, field, node));
      if (graph_[id].op->name == "Constant")
        SetOwnField(kConstantNodes, {1}, node);
    }
    omitted.resize(gaps_before_an_operand);
    MISFOLD_REQUIRE(
        SetOwnField(kOmittedOperands, omitted, node) || omitted.empty(),
        "it needs operand ", omitted[0]);
    MISFOLD_REQUIRE(!node.operands.empty(), "it has no input");
    return absl::OkStatus();
  }

  absl::Status ReadNode(const onnx::NodeProto& proto) {
    int outputs = proto.output_size();
    while (outputs > 0 && proto.output(outputs - 1).empty()) --outputs;
    MISFOLD_REQUIRE(outputs > 0, "it has no output");
    if (proto.op_type() == "ConstantOfShape") return ReadConstantOfShape(proto);
    if (proto.op_type() == "Constant") {
      MISFOLD_ASSIGN_OR_RETURN(Tensor value, ValueOfConstant(proto));
      return DefineConstant("Constant", proto.output(0), std::move(value));
    }
    Node node = {.op = OpInOpset(FullName(proto), graph_.opset),
                 .name = proto.output(0)};
    MISFOLD_RETURN_IF_ERROR(ReadAttributes(proto, node));
    MISFOLD_RETURN_IF_ERROR(ReadInputs(proto, node));
    CountAxesFromStart(graph_[node.operands[0]].shape.rank(), node);
    if (!SetOwnField(kOutputCount, {outputs}, node) && outputs > 1)
      return absl::UnimplementedError("misfold has only its first output");
    MISFOLD_ASSIGN_OR_RETURN(node.shape, InferShape(graph_, node));
    if (outputs == 1) return Define(std::move(node));
    node.name = UnusedName(node.name + "_and_others");
    MISFOLD_RETURN_IF_ERROR(Define(std::move(node)));
    const NodeId tuple = graph_.size() - 1;
    for (int i = 0; i < outputs; ++i) {
      if (proto.output(i).empty()) continue;
      MISFOLD_RETURN_IF_ERROR(Define({.op = Ops().Find("get-tuple-element"),
                                      .shape = graph_[tuple].shape.parts[i],
                                      .operands = {tuple},
                                      .attributes = {{i}},
                                      .name = proto.output(i)}));
    }
    return absl::OkStatus();
  }

  const onnx::ModelProto& model_;
  const std::vector<const Graph*>& relatives_;
  Graph graph_ = {.dialect = &OnnxDialect()};
  Tensors given_;
  int64_t held_elements_ = 0;
  absl::flat_hash_map<std::string, NodeId> ids_;
  absl::flat_hash_map<absl::string_view, const onnx::TensorProto*>
      initializers_;
  // What a caller can feed.
  absl::flat_hash_set<absl::string_view> inputs_;
  absl::flat_hash_map<NodeId, Tensor> folded_;
};

}  // namespace

absl::StatusOr<Graph> GraphOfModel(const OnnxModel& model,
                                   std::vector<Node> parameters,
                                   const std::vector<const Graph*>& relatives) {
  return ModelReader(model, relatives).Read(std::move(parameters));
}

absl::StatusOr<Graph> GraphOfRewrittenModel(
    const OnnxModel& model, const std::vector<const Graph*>& relatives) {
  const Graph& original = *relatives[0];
  const std::vector<std::string> names = OnnxNames(original);
  std::vector<Node> parameters;
  for (NodeId id : Parameters(original))
    parameters.emplace_back(original[id]).name = names[id];
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<DeclaredInput> inputs,
                           model.Inputs());
  for (const DeclaredInput& input : inputs) {
    // It had a default and was not fed. Now a caller must feed it.
    const auto unfed = absl::c_find_if(original.nodes, [&](const Node& node) {
      return node.op->name == kUnfedDefault && node.name == input.name;
    });
    MISFOLD_REQUIRE(unfed == original.nodes.end(), "input ", input.name,
                    " lost its default");
    const auto same = absl::c_find_if(parameters, [&](const Node& parameter) {
      return parameter.name == input.name;
    });
    MISFOLD_REQUIRE(
        same != parameters.end() && same->shape.type == input.shape.type,
        "the model before has no input ", input.name, " of type ",
        TypeName(input.shape.type));
  }
  return GraphOfModel(model, std::move(parameters), relatives);
}

}  // namespace misfold
