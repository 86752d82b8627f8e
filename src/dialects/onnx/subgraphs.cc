#include "dialects/onnx/subgraphs.h"

#include "dialects/onnx/attributes.h"
#include "dialects/onnx/control.h"
#include "dialects/onnx/tensor_proto.h"
#include "ops/common.h"
#include "value/limits.h"

namespace misfold {
namespace {

class ControlFlowReader {
 public:
  ControlFlowReader(Scope& scope, const onnx::NodeProto& proto, const Op& op)
      : scope_(scope), frame_(scope.frame()), proto_(proto), node_{.op = &op} {}

  absl::StatusOr<NodeIds> Read() {
    MISFOLD_RETURN_IF_ERROR(ReadAttributes(proto_, node_));
    for (const Spelling& spelling : node_.op->spelling) {
      if (spelling.syntax != Syntax::kBody) continue;
      const onnx::AttributeProto* given = AttributeNamed(proto_, spelling.key);
      MISFOLD_REQUIRE(given != nullptr && given->has_g(),
                      "it needs the subgraph ", spelling.key);
      subgraphs_.push_back(&given->g());
    }
    const bool is_loop = node_.op->name == "Loop";
    for (const std::string& name : proto_.input()) {
      const bool is_omitted = is_loop && inputs_.size() < 2 && name.empty();
      MISFOLD_ASSIGN_OR_RETURN(inputs_.emplace_back(),
                               is_omitted ? kNoNode : scope_.Find(name));
    }
    if (is_loop) return ReadLoop();
    return node_.op->name == "If" ? ReadIf() : ReadScan();
  }

 private:
  // An exceeded limit or an undefined name is an error whether the node is
  // kept, inlined or unrolled.
  bool IsSettled(const absl::StatusOr<NodeIds>& outputs) const {
    return outputs.ok() || absl::IsResourceExhausted(outputs.status()) ||
           frame_.reading().uses_undefined_name;
  }

  // `node` with the subgraphs as bodies that take `parameters`.
  absl::StatusOr<Node> WithBodies(Node node,
                                  const std::vector<Shape>& parameters) {
    std::vector<Frame> frames;
    frames.reserve(subgraphs_.size());
    NodeIds captures;
    for (const onnx::GraphProto* subgraph : subgraphs_) {
      Frame& body = frames.emplace_back(frame_.reading(),
                                        EmptyLike(frame_.graph()), &frame_);
      NodeIds arguments;
      for (const Shape& shape : parameters)
        arguments.push_back(body.AddParameter(shape));
      MISFOLD_ASSIGN_OR_RETURN(const NodeIds results,
                               scope_.ReadSubgraph(*subgraph, body, arguments));
      body.SetResults(results, captures);
    }
    for (Frame& body : frames)
      node.bodies.push_back(std::move(body).Finish(captures));
    node.operands.insert(node.operands.end(), captures.begin(), captures.end());
    return node;
  }

  absl::StatusOr<NodeIds> AddWhole(const std::vector<Shape>& parameters) {
    Node node = node_;
    absl::c_copy_if(inputs_, std::back_inserter(node.operands),
                    [](NodeId id) { return id != kNoNode; });
    std::vector<TakenBranch>& taken = frame_.reading().taken_branches;
    const size_t taken_before = taken.size();
    absl::StatusOr<Node> whole = WithBodies(std::move(node), parameters);
    absl::StatusOr<NodeIds> outputs =
        whole.ok() ? scope_.AddWithOutputs(*std::move(whole)) : whole.status();
    // These bodies are abandoned, and the branches within them too.
    if (!outputs.ok()) taken.resize(taken_before);
    return outputs;
  }

  absl::StatusOr<int64_t> Number(NodeId id, DType type) {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor value, frame_.Fold(id));
    MISFOLD_REQUIRE(value.type() == type && value.size() == 1, "it needs one ",
                    TypeName(type), " where it has ", value.shape().ToString());
    return value.At(0).bits;
  }

  absl::StatusOr<NodeId> AddNumber(const Shape& shape, int64_t number) {
    return frame_.AddConstant("constant",
                              Tensor::Filled(shape, Element::Integer(number)));
  }

  absl::StatusOr<NodeIds> ReadIf() {
    MISFOLD_REQUIRE(inputs_.size() == 1, "it takes one input");
    absl::StatusOr<NodeIds> whole = AddWhole({});
    if (IsSettled(whole)) return whole;
    MISFOLD_ASSIGN_OR_RETURN(const int64_t holds,
                             Number(inputs_[0], DType::kPred));
    if (std::vector<std::string> inputs = frame_.InputsBehind(inputs_[0]);
        !inputs.empty())
      frame_.reading().taken_branches.push_back(
          {PlaceOfNode(proto_), holds != 0, std::move(inputs)});
    return scope_.ReadSubgraph(*subgraphs_[holds != 0 ? 0 : 1], frame_, {});
  }

  // The trip's number and the condition may be declared as lists of one.
  Shape OwnInput(int position) const {
    const bool is_list =
        subgraphs_[0]->input(position).type().tensor_type().shape().dim_size() >
        0;
    return Shape(position == 0 ? DType::kS64 : DType::kPred,
                 is_list ? Ints{1} : Ints{});
  }

  // The loop with a fixed number of trips in place of its first two inputs.
  absl::Status FixTrips() {
    MISFOLD_REQUIRE(inputs_[0] != kNoNode, "it has no trip count");
    MISFOLD_ASSIGN_OR_RETURN(const int64_t trips,
                             Number(inputs_[0], DType::kS64));
    MISFOLD_REQUIRE(trips <= kMaxTensorElements, "it must stop earlier");
    if (inputs_[1] != kNoNode) {
      MISFOLD_ASSIGN_OR_RETURN(const int64_t holds,
                               Number(inputs_[1], DType::kPred));
      MISFOLD_REQUIRE(holds != 0, "it never starts");
      node_.attributes[kTrueCondition] = {1};
    }
    node_.attributes[kFixedTrips] = {std::max(trips, -kMaxAttribute)};
    inputs_[0] = inputs_[1] = kNoNode;
    return absl::OkStatus();
  }

  absl::StatusOr<NodeIds> AddWholeLoop(int64_t carried) {
    if (subgraphs_[0]->output_size() > 1 + carried)
      MISFOLD_RETURN_IF_ERROR(FixTrips());
    node_.attributes[kLoopCarried] = {carried};
    std::vector<Shape> parameters;
    for (int i = 0; i < std::ssize(inputs_); ++i) {
      if (inputs_[i] == kNoNode) node_.attributes[kLoopOmissions].push_back(i);
      parameters.push_back(i < 2 ? OwnInput(i) : frame_.shape(inputs_[i]));
    }
    return AddWhole(parameters);
  }

  absl::StatusOr<NodeIds> ReadLoop() {
    inputs_.resize(std::max<size_t>(inputs_.size(), 2), kNoNode);
    const int64_t carried = std::ssize(inputs_) - 2;
    MISFOLD_REQUIRE(subgraphs_[0]->input_size() == 2 + carried &&
                        subgraphs_[0]->output_size() > carried,
                    "its body does not fit its inputs and outputs");
    absl::StatusOr<NodeIds> whole =
        ControlFlowReader(*this).AddWholeLoop(carried);
    return IsSettled(whole) ? whole : Unrolled();
  }

  // Whether the loop runs the iteration that `arguments` are for.
  absl::StatusOr<bool> GoesOn(const NodeIds& arguments) {
    MISFOLD_ASSIGN_OR_RETURN(const int64_t holds,
                             Number(arguments[1], DType::kPred));
    if (holds == 0 && inputs_[1] == kNoNode)
      return Unsupported(
          "ONNX leaves open whether a body can stop a loop that has no "
          "condition");
    return holds != 0;
  }

  absl::StatusOr<NodeIds> Unrolled() {
    const onnx::GraphProto& body = *subgraphs_[0];
    int64_t limit = std::numeric_limits<int64_t>::max();
    if (inputs_[0] != kNoNode) {
      MISFOLD_ASSIGN_OR_RETURN(limit, Number(inputs_[0], DType::kS64));
    }
    NodeIds arguments = inputs_;
    if (inputs_[1] == kNoNode) {
      MISFOLD_ASSIGN_OR_RETURN(arguments[1], AddNumber(OwnInput(1), 1));
    }
    const int first_scan = body.input_size() - 1;
    std::vector<NodeIds> rows(body.output_size() - first_scan);
    for (int64_t trip = 0; trip < limit; ++trip) {
      MISFOLD_ASSIGN_OR_RETURN(const bool goes_on, GoesOn(arguments));
      if (!goes_on) break;
      MISFOLD_ASSIGN_OR_RETURN(arguments[0], AddNumber(OwnInput(0), trip));
      MISFOLD_ASSIGN_OR_RETURN(const NodeIds results,
                               scope_.ReadSubgraph(body, frame_, arguments));
      std::copy_n(results.begin(), first_scan, arguments.begin() + 1);
      for (size_t k = 0; k < rows.size(); ++k) {
        MISFOLD_ASSIGN_OR_RETURN(
            rows[k].emplace_back(),
            frame_.Add("Unsqueeze", {results[first_scan + k]}, "axes", {0}));
      }
    }
    NodeIds outputs(arguments.begin() + 2, arguments.end());
    for (int k = 0; k < std::ssize(rows); ++k) {
      MISFOLD_ASSIGN_OR_RETURN(
          outputs.emplace_back(),
          rows[k].empty() ? AddNoRows(body.output(first_scan + k))
                          : frame_.Add("Concat", rows[k], "axis", {0}));
    }
    return outputs;
  }

  // If the loop never runs, the shape of a row is known only from its
  // declaration.
  absl::StatusOr<NodeId> AddNoRows(const onnx::ValueInfoProto& row) {
    const onnx::TypeProto::Tensor& declared = row.type().tensor_type();
    const auto& dims = declared.shape().dim();
    if (!declared.has_shape() || !absl::c_all_of(dims, [](const auto& dim) {
          return dim.has_dim_value();
        }))
      return Unsupported("ONNX leaves the shape of ", row.name(),
                         " open, with no trip made");
    MISFOLD_ASSIGN_OR_RETURN(const DType type,
                             TypeFromOnnx(declared.elem_type()));
    Shape shape(type, {0});
    for (const auto& dim : dims) shape.dims.push_back(dim.dim_value());
    MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
    return AddNumber(shape, 0);
  }

  absl::StatusOr<NodeIds> ReadScan() {
    const int64_t carried = std::ssize(inputs_) - node_.attribute(kScanInputs);
    MISFOLD_REQUIRE(carried >= 0 && carried < std::ssize(inputs_),
                    "num_scan_inputs does not fit its inputs");
    node_.attributes[kScanCarried] = {carried};
    const Ints& axes = node_.attributes[kScanInputAxes];
    std::vector<Shape> parameters;
    for (NodeId id : inputs_) {
      const int64_t k = std::ssize(parameters) - carried;
      Shape& shape = parameters.emplace_back(frame_.shape(id));
      if (k < 0) continue;
      int64_t axis = k < std::ssize(axes) ? axes[k] : 0;
      axis += axis < 0 ? shape.rank() : 0;
      MISFOLD_RETURN_IF_ERROR(
          RequireAxes("scan_input_axes", {axis}, shape.rank()));
      shape.dims.erase(shape.dims.begin() + axis);
    }
    absl::StatusOr<NodeIds> whole = AddWhole(parameters);
    if (!absl::IsFailedPrecondition(whole.status())) return whole;
    return Unsupported("misfold has no Scan with such a body: ",
                       whole.status().message());
  }

  Scope& scope_;
  Frame& frame_;
  const onnx::NodeProto& proto_;
  Node node_;
  std::vector<const onnx::GraphProto*> subgraphs_;
  // kNoNode for one that is omitted.
  NodeIds inputs_;
};

}  // namespace

absl::StatusOr<NodeIds> ReadControlFlow(Scope& scope,
                                        const onnx::NodeProto& proto,
                                        const Op& op) {
  return ControlFlowReader(scope, proto, op).Read();
}

}  // namespace misfold
