#include "dialects/mlir/stablehlo/reader.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "dialects/mlir/stablehlo/other_ops.h"
#include "dialects/mlir/stablehlo/placement.h"
#include "dialects/mlir/stablehlo/spelling.h"
#include "dialects/mlir/values.h"
#include "ir/edit.h"
#include "ir/verifier.h"
#include "ops/collectives.h"
#include "ops/convolution.h"
#include "ops/scatter.h"
#include "ops/shard_map.h"
#include "value/index.h"
#include "value/limits.h"

namespace misfold::stablehlo {
namespace {

using mlir::Operation;
using ValueList = std::vector<mlir::Value>;

bool IsConstantOp(absl::string_view name) {
  return name == "stablehlo.constant" || name == "arith.constant" ||
         name == "chlo.constant" || name == "tensor.empty";
}

bool IsReturnOp(absl::string_view name) {
  return name == "func.return" || name == "stablehlo.return" ||
         name == "sdy.return";
}

// It stands for an optional operand that is left out.
bool IsNone(const mlir::Value& value) { return value.type.name == "none"; }

// The attribute that names the function that the operation calls, or null.
const mlir::Attribute* CalleeOf(const Operation& operation) {
  if (operation.name == "func.call") return operation.Find("callee");
  return operation.name == "stablehlo.composite"
             ? operation.Find("decomposition")
             : nullptr;
}

// MLIR's values have no lasting names. A small graph is left to be named as in
// any report, so that a finding reads the same when it comes from its file.
void NameValues(Graph& graph) {
  constexpr size_t kFewInputs = 8;
  if (Parameters(graph).size() <= kFewInputs) return;
  for (NodeId id = 0; id < graph.size(); ++id)
    graph[id].name = absl::StrCat("v", id);
  const NodeIds outputs = Outputs(graph);
  for (size_t k = 0; k < outputs.size(); ++k)
    graph[outputs[k]].name = absl::StrCat("result", k);
  for (NodeId id : Parameters(graph))
    graph[id].name = absl::StrCat("arg", graph[id].attribute(0));
}

// A graph in the making, and the node of each MLIR value in it.
struct Frame {
  // One node, or a tuple of any other number.
  NodeId Packed(const NodeIds& parts) {
    return parts.size() == 1 ? parts[0] : builder.Add("tuple", parts);
  }
  void Unpack(NodeId packed, const ValueList& values, size_t count) {
    for (size_t i = 0; i < values.size(); ++i)
      nodes[values[i].id] =
          count == 1 ? packed
                     : builder.TupleElement(packed, static_cast<int64_t>(i));
  }
  absl::Status Failure() const {
    return builder.ok() ? absl::OkStatus()
                        : Builder(builder).Finish(kNoNode).status();
  }

  Builder builder{Ops()};
  absl::flat_hash_map<int, NodeId> nodes;
};

class ModuleReader {
 public:
  ModuleReader(const mlir::Module& module, Guest* guest)
      : module_(module),
        guest_(guest),
        placement_(module),
        constants_(module.value_count) {}

  absl::StatusOr<Graph> Read() && {
    MISFOLD_ASSIGN_OR_RETURN(const Operation* entry, module_.EntryFunction());
    absl::StatusOr<Graph> graph = ReadRegion(entry->regions[0]);
    if (!missing_.empty()) return Unsupported(absl::StrJoin(missing_, "\n  "));
    if (!graph.ok()) return Placed(*entry, graph.status());
    if (guest_ == nullptr) {
      const absl::Status placed = placement_.Apply(*entry, *graph);
      if (!placed.ok()) return Placed(*entry, placed);
    }
    NameValues(*graph);
    return graph;
  }

 private:
  // How a loop or a branch gets its values: HLO passes it one parameter, which
  // also holds what the region uses of its surroundings.
  struct Packing {
    ValueList captured;
    // The body of a loop hands those on.
    bool returns_captured = false;
  };
  struct Function {
    Body body;
    // How deep its regions and calls nest, and how many regions are open.
    int depth = 0;
    int open = 0;
    int64_t inlined_ops = 0;
  };

  absl::string_view NameOf(const Operation& operation) const {
    return guest_ != nullptr ? guest_->HostName(operation) : operation.name;
  }

  // An error gets the place of the innermost operation.
  absl::Status Placed(const Operation& operation, const absl::Status& error) {
    return std::exchange(has_placed_error_, true)
               ? error
               : module_.ErrorAt(operation, At(operation.name, error));
  }

  absl::StatusOr<Graph> ReadRegion(const mlir::Region& region,
                                   const Packing* packing = nullptr) {
    MISFOLD_REQUIRE(!region.operations.empty() &&
                        IsReturnOp(NameOf(region.operations.back())),
                    "a region must end with a return");
    Frame frame;
    ValueList arguments = region.arguments;
    ValueList results = region.operations.back().operands;
    if (packing != nullptr) {
      const ValueList& more = packing->captured;
      arguments.insert(arguments.end(), more.begin(), more.end());
      if (packing->returns_captured)
        results.insert(results.end(), more.begin(), more.end());
    }
    MISFOLD_ASSIGN_OR_RETURN(const std::vector<Shape> shapes,
                             ShapesOf(arguments));
    if (packing != nullptr)
      frame.Unpack(frame.builder.Parameter(Shape::Collate(shapes)), arguments,
                   arguments.size());
    for (size_t i = 0; i < shapes.size() && packing == nullptr; ++i)
      frame.nodes[arguments[i].id] = frame.builder.Parameter(shapes[i]);
    MISFOLD_RETURN_IF_ERROR(frame.Failure());

    ++depth_;
    current_.depth = std::max(current_.depth, ++current_.open);
    for (const Operation& operation : region.operations) {
      if (&operation == &region.operations.back()) break;
      absl::Status status = Add(operation, frame);
      if (!status.ok()) return Placed(operation, status);
    }
    --depth_;
    --current_.open;
    MISFOLD_ASSIGN_OR_RETURN(const NodeIds outputs, NodesOf(results, frame));
    const NodeId root = frame.Packed(outputs);
    MISFOLD_ASSIGN_OR_RETURN(Graph graph,
                             std::move(frame.builder).Finish(root));
    RemoveDeadNodes(graph);
    return graph;
  }

  absl::Status AddBody(const mlir::Region& region, const Packing* packing,
                       Node& node) {
    MISFOLD_ASSIGN_OR_RETURN(Graph body, ReadRegion(region, packing));
    if (packing == nullptr) body.name = std::string(body[body.root].op->name);
    std::replace(body.name.begin(), body.name.end(), '-', '_');
    node.bodies.push_back(std::make_shared<const Graph>(std::move(body)));
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Shape>> ShapesOf(const ValueList& values) const {
    std::vector<Shape> shapes;
    for (const mlir::Value& value : values) {
      MISFOLD_ASSIGN_OR_RETURN(shapes.emplace_back(),
                               guest_ != nullptr ? guest_->ShapeOf(value.type)
                                                 : mlir::ShapeOf(value.type));
    }
    return shapes;
  }

  // Passes move constants out of regions. So each graph that uses a constant
  // gets a node of its own for it.
  absl::StatusOr<NodeIds> NodesOf(const ValueList& values, Frame& frame) {
    NodeIds nodes;
    for (const mlir::Value& value : values) {
      if (IsNone(value)) continue;
      if (!frame.nodes.contains(value.id)) {
        const Operation* constant = constants_[value.id];
        if (constant == nullptr)
          return Unsupported(
              "only a loop or a branch may use a value from outside its "
              "region, unless that is a constant");
        const absl::StatusOr<NodeId> id = AddConstant(*constant, frame.builder);
        if (!id.ok()) return Placed(*constant, id.status());
        MISFOLD_ASSIGN_OR_RETURN(frame.nodes[value.id],
                                 Sharded(*constant, *id, *id, frame.builder));
      }
      nodes.push_back(frame.nodes[value.id]);
    }
    return nodes;
  }

  static absl::StatusOr<NodeId> AddConstant(const Operation& operation,
                                            Builder& builder) {
    MISFOLD_ASSIGN_OR_RETURN(const Shape shape,
                             mlir::ShapeOf(operation.results[0].type));
    MISFOLD_REQUIRE(!shape.is_tuple(), "it cannot make a tuple");
    const mlir::Attribute* value = operation.Find("value");
    if (operation.name == "tensor.empty")
      return builder.Broadcast(
          builder.Constant(
              Tensor::Filled(Shape(shape.type),
                             Element::Of(shape.type, 0).With(kUnspecified))),
          shape.dims);
    MISFOLD_REQUIRE(
        value != nullptr && value->type == operation.results[0].type,
        "it needs the attribute value, of its result's type");
    MISFOLD_ASSIGN_OR_RETURN(Tensor literal, mlir::SplatOf(*value));
    if (!literal.has_value() || shape.element_count() < kPackedFrom) {
      MISFOLD_ASSIGN_OR_RETURN(literal, mlir::TensorOf(*value));
    }
    return builder.Broadcast(builder.Constant(std::move(literal)), shape.dims);
  }

  void AddCaptured(const mlir::Region& region, const Frame& frame,
                   absl::flat_hash_set<int>& seen, ValueList& captured) const {
    for (const Operation& operation : region.operations) {
      for (const mlir::Value& value : operation.operands) {
        if (frame.nodes.contains(value.id) && constants_[value.id] == nullptr &&
            seen.insert(value.id).second)
          captured.push_back(value);
      }
      for (const mlir::Region& inner : operation.regions)
        AddCaptured(inner, frame, seen, captured);
    }
  }

  ValueList Captured(absl::Span<const mlir::Region> regions,
                     const Frame& frame) const {
    absl::flat_hash_set<int> seen;
    ValueList captured;
    for (const mlir::Region& region : regions)
      AddCaptured(region, frame, seen, captured);
    return captured;
  }

  absl::Status Add(const Operation& operation, Frame& frame) {
    // It only has effects, such as printing.
    if (operation.results.empty()) return absl::OkStatus();
    if (IsNone(operation.results[0])) return absl::OkStatus();
    const absl::string_view name = NameOf(operation);
    if (IsConstantOp(name) && operation.results.size() == 1) {
      constants_[operation.results[0].id] = &operation;
      return absl::OkStatus();
    }
    ++current_.inlined_ops;
    MISFOLD_ASSIGN_OR_RETURN(const std::vector<Shape> shapes,
                             ShapesOf(operation.results));
    Node node = {.op = CoreOpNamed(name), .shape = Shape::Collate(shapes)};
    MISFOLD_ASSIGN_OR_RETURN(node.operands, NodesOf(operation.operands, frame));
    size_t parts = shapes.size();
    const NodeId size = frame.builder.graph().size();
    absl::StatusOr<NodeId> id;
    if (name.empty()) {
      id = guest_->Add(operation, node, frame.builder);
    } else if (const OtherOp* other = FindOtherOp(operation)) {
      id = AddOther(*other, operation, node, frame);
    } else if (const mlir::Attribute* callee = CalleeOf(operation)) {
      id = AddCall(callee->text, std::move(node), frame);
    } else if (node.op == nullptr || operation.Find("algorithm") != nullptr) {
      id = AddStandIn(operation, node, frame);
    } else if (node.op->name == "while") {
      id = AddLoop(operation, std::move(node), frame, parts);
    } else if (node.op->name == "conditional") {
      id = AddBranches(operation, std::move(node), frame);
    } else if (node.op->name == kShardMap) {
      id = AddShardMap(operation, std::move(node), frame);
    } else {
      id = AddCoreOp(operation, std::move(node), frame);
    }
    MISFOLD_RETURN_IF_ERROR(id.status());
    MISFOLD_ASSIGN_OR_RETURN(id, Sharded(operation, *id, size, frame.builder));
    frame.Unpack(*id, operation.results, parts);
    MISFOLD_RETURN_IF_ERROR(frame.Failure());
    for (size_t i = 0; i < shapes.size(); ++i) {
      const Shape made =
          frame.builder.shape(frame.nodes[operation.results[i].id]);
      MISFOLD_REQUIRE(made == shapes[i], "it gives ", made.ToString(), ", not ",
                      shapes[i].ToString());
    }
    return absl::OkStatus();
  }

  // The nodes from `first_new` on belong to the operation alone.
  absl::StatusOr<NodeId> Sharded(const Operation& operation, NodeId id,
                                 NodeId first_new, Builder& builder) {
    if (guest_ != nullptr || is_per_device_) return id;
    MISFOLD_ASSIGN_OR_RETURN(std::shared_ptr<const Sharding> sharding,
                             placement_.OfResult(operation, builder.shape(id)));
    if (sharding == nullptr) return id;
    if (id < first_new) id = builder.Add("copy", {id});
    builder.Shard(id, std::move(sharding));
    return id;
  }

  absl::StatusOr<NodeId> AddShardMap(const Operation& operation, Node node,
                                     Frame& frame) {
    MISFOLD_REQUIRE(operation.regions.size() == 1, "it needs one region");
    MISFOLD_RETURN_IF_ERROR(placement_.ReadShardMap(operation, node));
    const bool outer = std::exchange(is_per_device_, true);
    MISFOLD_ASSIGN_OR_RETURN(Graph body, ReadRegion(operation.regions[0]));
    is_per_device_ = outer;
    body.name = "each_device";
    node.bodies = {std::make_shared<const Graph>(std::move(body))};
    return frame.builder.Add(std::move(node));
  }

  // Reading goes on, so that one message lists all that misfold lacks.
  NodeId AddStandIn(const Operation& operation, const Node& node,
                    Frame& frame) {
    const mlir::Attribute* target = operation.Find("call_target_name");
    const std::string what =
        node.op != nullptr  ? "attribute 'algorithm' of " + operation.name
        : target != nullptr ? "custom call to @" + target->text
                            : absl::StrCat("op '", operation.name, "'");
    if (noted_.insert(what).second)
      missing_.emplace_back(
          module_.ErrorAt(operation, Invalid("misfold has no ", what))
              .message());
    return frame.builder.Parameter(node.shape);
  }

  static absl::StatusOr<NodeId> AddOther(const OtherOp& op,
                                         const Operation& operation,
                                         const Node& node, Frame& frame) {
    OtherOp::Use use = {.operation = operation, .result = node.shape};
    for (NodeId id : node.operands) {
      if (!use.in.emplace_back(frame.builder, id).shape().is_tuple()) continue;
      return Invalid("it takes no tuple");
    }
    MISFOLD_REQUIRE(use.in.size() >= op.operands && !node.shape.is_tuple(),
                    "it takes ", op.operands,
                    " operand(s), and gives a tensor");
    MISFOLD_ASSIGN_OR_RETURN(const kit::Value result, op.lower(use));
    return result.id();
  }

  absl::StatusOr<NodeId> AddCall(const std::string& symbol, Node node,
                                 Frame& frame) {
    if (!functions_.contains(symbol)) {
      const Operation* function = module_.FindFunction(symbol);
      MISFOLD_REQUIRE(function != nullptr && function->regions.size() == 1,
                      "there is no function @", symbol);
      MISFOLD_LIMIT(depth_ <= kMaxNesting, "calls nest beyond the limit of ",
                    kMaxNesting, ", or @", symbol, " calls itself");
      const Function caller = std::exchange(current_, {});
      MISFOLD_ASSIGN_OR_RETURN(Graph body, ReadRegion(function->regions[0]));
      current_.body = std::make_shared<const Graph>(std::move(body));
      functions_[symbol] = std::exchange(current_, caller);
    }
    const Function& callee = functions_[symbol];
    current_.depth = std::max(current_.depth, callee.depth + current_.open);
    current_.inlined_ops += callee.inlined_ops;
    MISFOLD_LIMIT(current_.depth <= kMaxNesting,
                  "calls nest beyond the limit of ", kMaxNesting);
    MISFOLD_LIMIT(current_.inlined_ops <= kMaxInlinedOps,
                  "with its calls, this function is beyond the limit of ",
                  kMaxInlinedOps, " ops");
    node.op = Ops().Find("call");
    node.bodies = {callee.body};
    return frame.builder.Add(std::move(node));
  }

  absl::StatusOr<NodeId> AddLoop(const Operation& operation, Node node,
                                 Frame& frame, size_t& parts) {
    MISFOLD_REQUIRE(operation.regions.size() == 2, "it needs two regions");
    Packing packing = {.captured = Captured(operation.regions, frame)};
    for (const mlir::Region& region : operation.regions) {
      MISFOLD_RETURN_IF_ERROR(AddBody(region, &packing, node));
      packing.returns_captured = true;
    }
    for (const mlir::Value& value : packing.captured)
      node.operands.push_back(frame.nodes[value.id]);
    parts = node.operands.size();
    node.operands = {frame.Packed(node.operands)};
    return frame.builder.Add(std::move(node));
  }

  absl::StatusOr<NodeId> AddBranches(const Operation& operation, Node node,
                                     Frame& frame) {
    for (const mlir::Region& region : operation.regions) {
      const Packing packing = {.captured = Captured({&region, 1}, frame)};
      MISFOLD_RETURN_IF_ERROR(AddBody(region, &packing, node));
      MISFOLD_ASSIGN_OR_RETURN(const NodeIds captured,
                               NodesOf(packing.captured, frame));
      node.operands.push_back(frame.Packed(captured));
    }
    return frame.builder.Add(std::move(node));
  }

  absl::StatusOr<NodeId> AddCoreOp(const Operation& operation, Node node,
                                   Frame& frame) {
    Builder& builder = frame.builder;
    const absl::string_view op = node.op->name;
    const int rank =
        node.operands.empty() ? 0 : builder.shape(node.operands[0]).rank();
    MISFOLD_RETURN_IF_ERROR(ReadFields(operation, rank, node));
    if (IsCollective(*node.op))
      MISFOLD_RETURN_IF_ERROR(placement_.ReadCollective(operation, node));
    for (const mlir::Region& region : operation.regions)
      MISFOLD_RETURN_IF_ERROR(AddBody(region, nullptr, node));
    if (op == "opt-barrier") node.operands = {frame.Packed(node.operands)};
    if (op == "rng" && node.operands.size() == 3) node.operands.pop_back();
    const size_t results = operation.results.size();
    // The body of a reduction may work in a wider type than its operands have.
    if (absl::StartsWith(op, "reduce") && !node.bodies.empty() &&
        node.operands.size() == 2 * results) {
      const std::vector<Shape> wide = node.shape.Leaves();
      for (size_t i = 0; i < 2 * results && wide.size() == results; ++i)
        node.operands[i] =
            builder.Convert(node.operands[i], wide[i % results].type);
    }
    if (op == "convolution" && node.operands.size() == 2) {
      const Ints kernel = builder.shape(node.operands[1]).dims;
      const Ints& axes = node.attributes[kKernelAxes];
      MISFOLD_REQUIRE(axes.size() == kernel.size(), "the kernel has ",
                      kernel.size(), " axes, and ", axes.size(), " labels");
      node.attributes[kWindowSize] =
          Take(kernel, Ints(axes.begin() + kFirstSpatialAxis, axes.end()));
    }
    if (op == "scatter" && builder.ok() &&
        InferShape(builder.graph(), node).ok() &&
        CanScatterInPart(node, ShapesOfOperands(builder.graph(), node)))
      node.op = Ops().Find(kScatterByElement);
    return builder.Add(std::move(node));
  }

  const mlir::Module& module_;
  Guest* guest_;
  PlacementReader placement_;
  // Inside a shard-map, a sharding is about axes that the graph does not have.
  bool is_per_device_ = false;
  // By the id of a value: the operation that defines it, if that is a constant.
  std::vector<const Operation*> constants_;
  absl::flat_hash_map<std::string, Function> functions_;
  // The function being read, and the open regions of it and its callers.
  Function current_;
  int depth_ = 0;
  bool has_placed_error_ = false;
  absl::flat_hash_set<std::string> noted_;
  std::vector<std::string> missing_;
};

}  // namespace

absl::StatusOr<Graph> GraphOf(const mlir::Module& module, Guest* guest) {
  return ModuleReader(module, guest).Read();
}

}  // namespace misfold::stablehlo
