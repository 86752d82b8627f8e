#include "dialects/onnx/scope.h"

#include "dialects/onnx/attributes.h"
#include "dialects/onnx/folded_ops.h"
#include "dialects/onnx/ops/resize.h"
#include "dialects/onnx/ops/schema.h"
#include "dialects/onnx/opsets.h"
#include "dialects/onnx/subgraphs.h"
#include "dialects/onnx/tensor_proto.h"
#include "ir/verifier.h"
#include "ops/defaults.h"
#include "ops/draws.h"

namespace misfold {
namespace {

int UsedOutputs(const onnx::NodeProto& node) {
  int outputs = node.output_size();
  while (outputs > 0 && node.output(outputs - 1).empty()) --outputs;
  return outputs;
}

}  // namespace

std::string PlaceOfNode(const onnx::NodeProto& node) {
  return absl::StrCat(FullOpName(node), " that gives ",
                      node.output().empty() ? "nothing" : node.output(0));
}

const onnx::AttributeProto* AttributeNamed(const onnx::NodeProto& node,
                                           absl::string_view name) {
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    if (attribute.name() == name) return &attribute;
  }
  return nullptr;
}

Scope::Scope(Frame& frame, const onnx::GraphProto& graph,
             absl::flat_hash_set<absl::string_view> defaults)
    : frame_(frame),
      opset_(frame.graph().opset),
      defaults_(std::move(defaults)) {
  for (const onnx::TensorProto& tensor : graph.initializer()) {
    initializers_[tensor.name()] = &tensor;
    frame.Reserve(tensor.name());
  }
  for (const onnx::NodeProto& node : graph.node()) {
    for (const std::string& name : node.output()) frame.Reserve(name);
  }
}

Scope::Scope(Frame& frame, const Scope& caller, Scope* outer)
    : frame_(frame),
      outer_(outer),
      opset_(caller.opset_),
      depth_(caller.depth_ + 1) {}

absl::Status Scope::Define(const std::string& name, NodeId id) {
  MISFOLD_REQUIRE(!name.empty() && ids_.emplace(name, id).second, "'", name,
                  "' is defined twice, or is no name");
  std::string& shown = frame_.graph()[id].name;
  if (shown.empty()) shown = depth_ == 0 ? name : frame_.UnusedName(name);
  frame_.Reserve(shown);
  return absl::OkStatus();
}

absl::StatusOr<NodeId> Scope::Find(const std::string& name) {
  if (const auto known = ids_.find(name); known != ids_.end())
    return known->second;
  const auto initializer = initializers_.find(name);
  if (initializer == initializers_.end()) {
    if (outer_ == nullptr && !name.empty())
      frame_.reading().uses_undefined_name = true;
    MISFOLD_REQUIRE(outer_ != nullptr, name, " is not defined before this use");
    MISFOLD_ASSIGN_OR_RETURN(const NodeId id, outer_->Find(name));
    return &outer_->frame_ == &frame_ ? id : frame_.Capture(id);
  }
  absl::StatusOr<Tensor> value =
      TensorFromProto(*initializer->second,
                      outer_ == nullptr ? frame_.reading().model : nullptr);
  MISFOLD_RETURN_IF_ERROR(At(name, value.status()));
  MISFOLD_ASSIGN_OR_RETURN(
      const NodeId id,
      frame_.AddConstant(defaults_.contains(name) ? kUnfedDefault : "constant",
                         *std::move(value)));
  MISFOLD_RETURN_IF_ERROR(Define(name, id));
  return id;
}

absl::StatusOr<Tensor> Scope::FoldInput(const onnx::NodeProto& node,
                                        int position, bool is_optional) {
  if (position >= node.input_size() || node.input(position).empty()) {
    MISFOLD_REQUIRE(is_optional, "it needs input ", position);
    return Tensor();
  }
  MISFOLD_ASSIGN_OR_RETURN(const NodeId id, Find(node.input(position)));
  return frame_.Fold(id);
}

absl::Status Scope::ReadNodes(const ProtoNodes& nodes) {
  MISFOLD_LIMIT(depth_ <= kMaxNesting,
                "subgraphs and functions nest beyond the limit of ",
                kMaxNesting);
  for (const onnx::NodeProto* node : InOrderOfUse(nodes)) {
    const absl::Status status = ReadNode(*node);
    // A limit is about the whole model, and one place is enough for it.
    if (!status.ok())
      return depth_ > 0 && absl::IsResourceExhausted(status)
                 ? status
                 : At(PlaceOfNode(*node), status);
  }
  return absl::OkStatus();
}

absl::StatusOr<NodeIds> Scope::ReadSubgraph(const onnx::GraphProto& graph,
                                            Frame& frame,
                                            const NodeIds& arguments) {
  MISFOLD_REQUIRE(graph.input_size() == std::ssize(arguments),
                  "its subgraph takes ", graph.input_size(), " input(s), not ",
                  arguments.size());
  MISFOLD_REQUIRE(graph.output_size() > 0, "its subgraph has no output");
  Scope inner(frame, *this, this);
  for (const onnx::TensorProto& tensor : graph.initializer())
    inner.initializers_[tensor.name()] = &tensor;
  for (int i = 0; i < graph.input_size(); ++i)
    MISFOLD_RETURN_IF_ERROR(inner.Define(graph.input(i).name(), arguments[i]));
  MISFOLD_RETURN_IF_ERROR(inner.ReadNodes(graph.node()));
  NodeIds results;
  for (const onnx::ValueInfoProto& output : graph.output()) {
    MISFOLD_ASSIGN_OR_RETURN(results.emplace_back(), inner.Find(output.name()));
  }
  return results;
}

absl::StatusOr<NodeIds> Scope::AddWithOutputs(Node node) {
  MISFOLD_ASSIGN_OR_RETURN(const NodeId id, frame_.Add(std::move(node)));
  const Shape shape = frame_.shape(id);
  if (!shape.is_tuple()) return NodeIds{id};
  NodeIds parts;
  for (int64_t i = 0; i < std::ssize(shape.parts); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(
        parts.emplace_back(),
        frame_.Add("get-tuple-element", {id}, "index", {i}));
  }
  return parts;
}

absl::Status Scope::ReadNode(const onnx::NodeProto& proto) {
  const int outputs = UsedOutputs(proto);
  MISFOLD_REQUIRE(outputs > 0, "it has no output");
  MISFOLD_LIMIT(--frame_.reading().nodes_left >= 0,
                "with its functions inlined, the model has too many nodes");
  const NodeId first_new = frame_.graph().size();
  MISFOLD_ASSIGN_OR_RETURN(const NodeIds results, ResultsOf(proto));
  MISFOLD_REQUIRE(outputs <= std::ssize(results), "it gives ", results.size(),
                  " output(s), not ", outputs);
  for (int i = 0; i < outputs; ++i) {
    if (proto.output(i).empty()) continue;
    Node& node = frame_.graph()[results[i]];
    // What was inlined is known by the name that its caller gives it.
    if (results[i] >= first_new && !node.operands.empty()) node.name.clear();
    MISFOLD_RETURN_IF_ERROR(Define(proto.output(i), results[i]));
    if (node.op->role != Role::kTupleElement) continue;
    std::string& tuple = frame_.graph()[node.operands[0]].name;
    if (tuple.empty()) tuple = frame_.UnusedName(node.name + "_and_others");
  }
  return absl::OkStatus();
}

absl::StatusOr<NodeIds> Scope::ResultsOf(const onnx::NodeProto& proto) {
  if (frame_.reading().functions.Local(proto) != nullptr)
    return ReadCall(proto);
  const std::string name = FullOpName(proto);
  if (const FoldedOp fold = FoldedOpNamed(name)) return fold(*this, proto);
  const Op* op = OpInOpset(name, opset_);
  if (op == nullptr && OnnxFunctions::IsStandard(proto)) return ReadCall(proto);
  if (op == nullptr || op->schema == nullptr)
    return Unsupported("misfold has no such op");
  return op->bodies > 0 ? ReadControlFlow(*this, proto, *op)
                        : ReadOperation(proto, *op);
}

absl::StatusOr<NodeIds> Scope::ReadCall(const onnx::NodeProto& proto) {
  NodeIds arguments(proto.input_size(), kNoNode);
  std::vector<Shape> shapes(proto.input_size());
  for (int i = 0; i < proto.input_size(); ++i) {
    if (proto.input(i).empty()) continue;
    MISFOLD_ASSIGN_OR_RETURN(arguments[i], Find(proto.input(i)));
    shapes[i] = frame_.shape(arguments[i]);
  }
  MISFOLD_ASSIGN_OR_RETURN(
      const onnx::FunctionProto function,
      frame_.reading().functions.Instantiate(proto, shapes));
  Scope inner(frame_, *this, nullptr);
  inner.opset_ = StandardOpset(function.opset_import(), opset_);
  for (int i = 0; i < proto.input_size(); ++i) {
    if (arguments[i] != kNoNode)
      MISFOLD_RETURN_IF_ERROR(inner.Define(function.input(i), arguments[i]));
  }
  MISFOLD_RETURN_IF_ERROR(inner.ReadNodes(function.node()));
  NodeIds results(UsedOutputs(proto), kNoNode);
  for (int i = 0; i < std::ssize(results); ++i) {
    if (proto.output(i).empty()) continue;
    MISFOLD_ASSIGN_OR_RETURN(results[i], inner.Find(function.output(i)));
  }
  return results;
}

// Each input is an operand, or else a field.
absl::Status Scope::ReadInputs(const onnx::NodeProto& proto, Node& node) {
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
    MISFOLD_ASSIGN_OR_RETURN(const Tensor value, frame_.Fold(id));
    MISFOLD_RETURN_IF_ERROR(ReadInputField(value, field, node));
    if (frame_.graph()[id].op->name == "Constant")
      TrySetField(kConstantNodes, {1}, node);
  }
  omitted.resize(gaps_before_an_operand);
  MISFOLD_REQUIRE(
      TrySetField(kOmittedOperands, omitted, node) || omitted.empty(),
      "it needs operand ", omitted[0]);
  MISFOLD_REQUIRE(!node.operands.empty() || node.op->min_operands == 0,
                  "it has no input");
  return absl::OkStatus();
}

absl::StatusOr<NodeIds> Scope::AddDraw(const onnx::NodeProto& proto,
                                       Node node) {
  // In a loop, one node would have to draw other numbers on each trip.
  if (frame_.is_body())
    return absl::FailedPreconditionError("it draws in a subgraph");
  if (AttributeNamed(proto, "dtype") == nullptr)
    node.shape.type = node.operands.empty()
                          ? DType::kF32
                          : frame_.shape(node.operands[0]).type;
  MISFOLD_ASSIGN_OR_RETURN(node.shape, InferShape(frame_.graph(), node));
  TrySetField(kDrawField, {frame_.reading().draws[KindOfDraw(node)]++}, node);
  return AddWithOutputs(std::move(node));
}

absl::StatusOr<NodeIds> Scope::ReadOperation(const onnx::NodeProto& proto,
                                             const Op& op) {
  Node node = {.op = &op};
  MISFOLD_RETURN_IF_ERROR(ReadAttributes(proto, node));
  MISFOLD_RETURN_IF_ERROR(ReadInputs(proto, node));
  if (IsDraw(node)) return AddDraw(proto, std::move(node));
  CountAxesFromStart(frame_.shape(node.operands[0]).rank(), node);
  const SizeReading reading = frame_.reading().size_reading;
  if (onnx_ops::SettleResizedLengths(frame_.shape(node.operands[0]),
                                     reading == SizeReading::kSecond, node))
    frame_.reading().has_two_readings = true;
  const int outputs = UsedOutputs(proto);
  if (!TrySetField(kOutputCount, {outputs}, node) && outputs > 1)
    return Unsupported("misfold has only its first output");
  return AddWithOutputs(std::move(node));
}

}  // namespace misfold
