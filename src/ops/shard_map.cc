#include "ops/shard_map.h"

#include "ir/verifier.h"
#include "ops/common.h"
#include "ops/families.h"
#include "ops/unroller.h"

namespace misfold {
namespace {

// No result may depend on what a shard is padded with. Unlike zero, this shows.
constexpr double kShardPadding = 85;

Shape WholeShape(const Sharding& sharding, Shape shard) {
  for (size_t d = 0; d < std::min(sharding.tiles.size(), shard.dims.size());
       ++d)
    shard.dims[d] *= sharding.tiles[d];
  return shard;
}

PerDevice ShardsOf(NodeId x, const Sharding& sharding, int64_t devices,
                   Builder& builder) {
  if (sharding.is_replicated()) return PerDevice(devices, x);
  const Shape whole = builder.shape(x);
  const Shape shard = ShardShape(sharding, whole);
  const Ints none(whole.rank(), 0);
  Ints extra = WholeShape(sharding, shard).dims;
  for (int d = 0; d < whole.rank(); ++d) extra[d] -= whole.dims[d];
  if (extra != none)
    x = builder.Add("pad", {x, builder.Splat(Shape(whole.type), kShardPadding)},
                    {.attributes = {none, extra, none}});
  NodeIds tiles;
  Ints index = none;
  do {
    Ints starts = index;
    for (int d = 0; d < whole.rank(); ++d) starts[d] *= shard.dims[d];
    tiles.push_back(AddSlice(builder, x, starts, shard.dims));
  } while (Advance(index, sharding.tiles));
  PerDevice shards;
  for (int64_t tile : sharding.tile_of) shards.push_back(tiles[tile]);
  return shards;
}

// Raises `replicas` to the most different nodes that any tile has.
NodeId Assembled(const PerDevice& shards, const Sharding& sharding,
                 const Shape& whole, int64_t replica, int64_t& replicas,
                 Builder& builder) {
  std::vector<NodeIds> versions(Product(sharding.tiles));
  for (size_t device = 0; device < shards.size(); ++device) {
    NodeIds& own =
        versions[sharding.is_replicated() ? 0 : sharding.tile_of[device]];
    if (!absl::c_linear_search(own, shards[device]))
      own.push_back(shards[device]);
    replicas = std::max(replicas, std::ssize(own));
  }
  NodeIds parts;
  for (const NodeIds& own : versions)
    parts.push_back(own[replica % std::ssize(own)]);
  for (int64_t axis = std::ssize(sharding.tiles) - 1; axis >= 0; --axis) {
    const int64_t count = sharding.tiles[axis];
    NodeIds joined;
    for (const auto* first = parts.begin(); first != parts.end();
         first += count)
      joined.push_back(AddConcatenation(builder, {first, first + count}, axis));
    parts = std::move(joined);
  }
  return AddSlice(builder, parts[0], Ints(whole.rank(), 0), whole.dims);
}

NodeId AddUnrolled(const Node& node, const NodeIds& operands, int64_t& replicas,
                   Builder& builder) {
  const int64_t devices = node.attribute(kMapDevices);
  const std::vector<Sharding> in =
      DecodeShardings(node.attributes[kInShardings]);
  const std::vector<Sharding> out =
      DecodeShardings(node.attributes[kOutShardings]);
  std::vector<PerDevice> arguments;
  for (size_t k = 0; k < in.size(); ++k)
    arguments.push_back(ShardsOf(operands[k], in[k], devices, builder));
  const PerDevice results =
      Unroll(*node.bodies[0], arguments, devices, builder);
  const std::vector<Shape> shapes = node.shape.Leaves();
  NodeIds wholes;
  for (int64_t k = 0; k < std::ssize(out); ++k) {
    PerDevice shards = results;
    for (size_t device = 0; node.shape.is_tuple() && device < shards.size();
         ++device) {
      const size_t alike =
          absl::c_find(results, results[device]) - results.begin();
      shards[device] = alike < device
                           ? shards[alike]
                           : PartOfTuple(builder, results[device], k);
    }
    wholes.push_back(Assembled(shards, out[k], shapes[k],
                               node.attribute(kMapReplica), replicas, builder));
  }
  return node.shape.is_tuple() ? builder.Add("tuple", wholes) : wholes[0];
}

absl::StatusOr<Graph> UnrolledAlone(const Node& node,
                                    const std::vector<Shape>& operands,
                                    int64_t& replicas) {
  Builder builder(*node.op->table);
  NodeIds parameters;
  for (const Shape& shape : operands)
    parameters.push_back(builder.Parameter(shape));
  const NodeId root = AddUnrolled(node, parameters, replicas, builder);
  return std::move(builder).Finish(root);
}

absl::StatusOr<std::vector<Shape>> ShardShapes(const Node& node, int field,
                                               std::vector<Shape> shapes) {
  const std::vector<Sharding> shardings =
      DecodeShardings(node.attributes[field]);
  MISFOLD_REQUIRE(shardings.size() == shapes.size(), "it has ",
                  shardings.size(), " ", node.op->fields[field].name, " for ",
                  shapes.size(), " arrays");
  for (size_t k = 0; k < shapes.size(); ++k) {
    MISFOLD_RETURN_IF_ERROR(
        CheckSharding(shardings[k], shapes[k], node.attribute(kMapDevices)));
    shapes[k] = ShardShape(shardings[k], shapes[k]);
  }
  return shapes;
}

absl::StatusOr<Shape> InferShardMap(const Node& node, OperandShapes in) {
  const int64_t devices = node.attribute(kMapDevices);
  MISFOLD_REQUIRE(devices >= 1 && node.attribute(kMapReplica) >= 0,
                  "it needs a device");
  MISFOLD_LIMIT(devices <= kMaxDevices, devices,
                " devices are beyond the limit of ", kMaxDevices);
  if (HasShardMap(*node.bodies[0]))
    return Unsupported("misfold has no shard-map inside another");
  std::vector<Shape> operands;
  for (const Shape* shape : in) operands.push_back(*shape);
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Shape> parameters,
                           ShardShapes(node, kInShardings, operands));
  const bool is_tuple = node.shape.is_tuple();
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Shape> results,
      ShardShapes(node, kOutShardings,
                  is_tuple ? node.shape.parts : std::vector{node.shape}));
  MISFOLD_RETURN_IF_ERROR(
      CheckSignature(*node.bodies[0], parameters,
                     is_tuple ? Shape::Tuple(results) : results[0]));
  return node.shape;
}

absl::StatusOr<Tensor> EvaluateShardMap(const Node& node, Operands in,
                                        Evaluator& evaluator) {
  std::vector<Shape> shapes;
  Tensors arguments;
  for (const Tensor* operand : in) {
    shapes.push_back(operand->shape());
    arguments.push_back(*operand);
  }
  int64_t replicas = 1;
  MISFOLD_ASSIGN_OR_RETURN(const Graph unrolled,
                           UnrolledAlone(node, shapes, replicas));
  return evaluator.Call(unrolled, arguments);
}

void CountReplicas(const Graph& graph, int64_t& replicas) {
  for (const Node& node : graph.nodes) {
    if (node.op->name != kShardMap) {
      for (const Body& body : node.bodies) CountReplicas(*body, replicas);
      continue;
    }
    std::vector<Shape> shapes;
    for (NodeId operand : node.operands) shapes.push_back(graph[operand].shape);
    // Its evaluation reports any error.
    UnrolledAlone(node, shapes, replicas).IgnoreError();
  }
}

Graph WithReplica(Graph graph, int64_t replica) {
  for (Node& node : graph.nodes) {
    if (node.op->name == kShardMap) node.attributes[kMapReplica] = {replica};
    for (Body& body : node.bodies) {
      if (HasShardMap(*body))
        body = std::make_shared<const Graph>(WithReplica(*body, replica));
    }
  }
  return graph;
}

// The shape in `stated` at `index`, if the shards fit it.
Shape PaddedOrStated(const Sharding& sharding, const Shape& shard,
                     const std::vector<Shape>& stated, size_t index) {
  return index < stated.size() && stated[index].rank() == shard.rank() &&
                 std::ssize(sharding.tiles) <= shard.rank() &&
                 ShardShape(sharding, stated[index]) == shard
             ? stated[index]
             : WholeShape(sharding, shard);
}

}  // namespace

bool HasShardMap(const Graph& graph) {
  return absl::c_any_of(graph.nodes, [](const Node& node) {
    return node.op->name == kShardMap ||
           absl::c_any_of(node.bodies,
                          [](const Body& body) { return HasShardMap(*body); });
  });
}

const Node* LooseCollective(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (IsCollective(*node.op) ||
        (node.operands.empty() && node.op->name == kPartitionId))
      return &node;
    for (const Body& body : node.bodies) {
      const Node* loose =
          node.op->name == kShardMap ? nullptr : LooseCollective(*body);
      if (loose != nullptr) return loose;
    }
  }
  return nullptr;
}

absl::StatusOr<Graph> OnWholeArrays(Graph per_device,
                                    const std::vector<Sharding>& inputs,
                                    const std::vector<Sharding>& outputs,
                                    const Graph* original) {
  const NodeIds parameters = Parameters(per_device);
  std::vector<Shape> results = per_device.result_shape().Leaves();
  if (inputs.size() != parameters.size() || outputs.size() != results.size())
    return Unsupported("it lacks a sharding for each input and output");
  const std::vector<Shape> stated_inputs =
      original != nullptr ? InputShapes(*original) : std::vector<Shape>();
  const std::vector<Shape> stated_results =
      original != nullptr ? original->result_shape().Leaves()
                          : std::vector<Shape>();
  Builder builder(*per_device[0].op->table, EmptyLike(per_device));
  NodeIds operands;
  for (size_t k = 0; k < inputs.size(); ++k)
    operands.push_back(builder.Parameter(PaddedOrStated(
        inputs[k], per_device[parameters[k]].shape, stated_inputs, k)));
  for (size_t k = 0; k < outputs.size(); ++k)
    results[k] = PaddedOrStated(outputs[k], results[k], stated_results, k);
  NodeDetails details = {.attributes = {{per_device.devices},
                                        EncodeShardings(inputs),
                                        EncodeShardings(outputs),
                                        {0}},
                         .shape = per_device.result_shape().is_tuple()
                                      ? Shape::Tuple(results)
                                      : results[0]};
  per_device.name = "each_device";
  details.bodies = {std::make_shared<const Graph>(std::move(per_device))};
  const NodeId root = builder.Add(kShardMap, operands, std::move(details));
  return std::move(builder).Finish(root);
}

std::vector<Graph> OtherReplicas(const Graph& graph) {
  int64_t replicas = 1;
  if (graph.devices > 1) CountReplicas(graph, replicas);
  std::vector<Graph> others;
  for (int64_t replica = 1; replica < replicas; ++replica)
    others.push_back(WithReplica(graph, replica));
  return others;
}

absl::StatusOr<Graph> WithDevicesUnrolled(const Graph& graph) {
  Builder builder(*graph[0].op->table, EmptyLike(graph));
  NodeIds position;
  int64_t replicas = 1;
  for (Node node : graph.nodes) {
    for (NodeId& operand : node.operands) operand = position[operand];
    position.push_back(node.op->name == kShardMap && builder.ok()
                           ? AddUnrolled(node, node.operands, replicas, builder)
                           : builder.Add(std::move(node)));
  }
  return std::move(builder).Finish(position[graph.root]);
}

void AddShardMapOp(std::vector<Op>& ops) {
  Op op = {.name = kShardMap,
           .min_operands = 0,
           .max_operands = kAnyNumber,
           // As for every op whose body works on whole arrays.
           .domain = kArrayOrTupleTypes,
           .spelling = {{"devices", Syntax::kInt, kMapDevices},
                        {"in_shardings", Syntax::kShardings, kInShardings},
                        {"out_shardings", Syntax::kShardings, kOutShardings},
                        {"replica", Syntax::kInt, kMapReplica, true},
                        {"to_apply", Syntax::kBody}},
           .bodies = 1,
           .declares_dims = true,
           .infer = InferShardMap,
           .evaluate = EvaluateShardMap,
           .link_axes = [](const Node&, OperandShapes, AxisLinks&) {}};
  for (const char* name :
       {"devices", "in_shardings", "out_shardings", "replica"})
    op.fields.push_back({.name = name, .kind = FieldKind::kLabel});
  ops.push_back(std::move(op));
}

}  // namespace misfold
