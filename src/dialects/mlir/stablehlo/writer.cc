#include "dialects/mlir/stablehlo/writer.h"

#include "dialects/list.h"
#include "dialects/mlir/stablehlo/placement.h"
#include "dialects/mlir/stablehlo/spelling.h"
#include "dialects/mlir/values.h"
#include "ops/collectives.h"
#include "ops/shard_map.h"
#include "ops/top_k.h"

namespace misfold::stablehlo {
namespace {

// StableHLO has ops with several results where HLO has tuples.
using Arrays = std::vector<mlir::Value>;

Arrays Flattened(const std::vector<Arrays>& groups) {
  Arrays arrays;
  for (const Arrays& group : groups)
    arrays.insert(arrays.end(), group.begin(), group.end());
  return arrays;
}

Arrays PartOf(const Arrays& tuple, const Shape& shape, int64_t index) {
  auto first = tuple.begin();
  for (int64_t i = 0; i < index; ++i)
    first += std::ssize(shape.parts[i].Leaves());
  return {first, first + std::ssize(shape.parts[index].Leaves())};
}

class RegionWriter {
 public:
  explicit RegionWriter(const PlacementWriter& placement)
      : placement_(placement) {}

  // A branch takes no arguments, and uses the values `captured` instead.
  mlir::Region Write(const Graph& graph, const char* terminator,
                     const Arrays* captured = nullptr) {
    mlir::Region region;
    std::vector<Arrays> arguments;
    for (NodeId id : Parameters(graph))
      arguments.push_back(captured != nullptr ? *captured
                                              : NewArrays(graph[id].shape));
    if (captured == nullptr) region.arguments = Flattened(arguments);
    Arrays results = Inline(graph, arguments, region);
    region.operations.push_back(
        {.name = terminator, .operands = std::move(results)});
    return region;
  }

 private:
  Arrays NewArrays(const Shape& shape) {
    Arrays arrays;
    for (const Shape& leaf : shape.Leaves())
      arrays.push_back({next_id_++, mlir::TypeOf(leaf)});
    return arrays;
  }

  Arrays Inline(const Graph& graph, const std::vector<Arrays>& arguments,
                mlir::Region& region) {
    std::vector<Arrays> values;
    for (const Node& node : graph.nodes) {
      std::vector<Arrays> in;
      for (NodeId operand : node.operands) in.push_back(values[operand]);
      const absl::string_view op = node.op->name;
      if (node.op->role == Role::kParameter) {
        values.push_back(arguments[node.attribute(0)]);
      } else if (node.op->role == Role::kConstant) {
        values.push_back(Constant(node.literal, region));
      } else if (node.op->role == Role::kTupleElement) {
        values.push_back(
            PartOf(in[0], graph[node.operands[0]].shape, node.attribute(0)));
      } else if (node.op->role == Role::kTuple || op == "copy") {
        values.push_back(Flattened(in));
      } else if (op == "call" || op == "fusion") {
        values.push_back(Inline(*node.bodies[0], in, region));
      } else if (op == "topk" && node.attribute(kLargestFlag) == 0) {
        // CHLO's top_k gives only the largest.
        values.push_back(
            Inline(TopKAsSort(node, graph[node.operands[0]].shape).value(), in,
                   region));
      } else {
        if (op == "dot" || op == "convolution")
          UnifyOperands(graph, node, in, region);
        values.push_back(Add(node, in, region));
      }
      if (ShardingOf(node) != nullptr && !placement_.IsInSignature(node))
        placement_.Constrain(node, values.back()[0], next_id_, region);
    }
    return values[graph.root];
  }

  // Only HLO multiplies operands of two types.
  void UnifyOperands(const Graph& graph, const Node& node,
                     std::vector<Arrays>& in, mlir::Region& region) {
    if (graph[node.operands[0]].shape.type ==
        graph[node.operands[1]].shape.type)
      return;
    DType common = node.shape.type;
    for (NodeId id : node.operands) {
      const DType type = graph[id].shape.type;
      if (IsFloat(type) && BitWidth(type) > BitWidth(common)) common = type;
    }
    for (size_t i = 0; i < in.size(); ++i) {
      const Shape& shape = graph[node.operands[i]].shape;
      if (shape.type != common)
        in[i] = Add(
            {.op = Ops().Find("convert"), .shape = Shape(common, shape.dims)},
            {in[i]}, region);
    }
  }

  Arrays Constant(const Tensor& value, mlir::Region& region) {
    std::vector<Arrays> parts;
    for (const Tensor& leaf : value.Leaves())
      parts.push_back(Add({.op = Ops().Find("constant"),
                           .shape = leaf.shape(),
                           .literal = leaf},
                          {}, region));
    return Flattened(parts);
  }

  Arrays Add(const Node& node, const std::vector<Arrays>& in,
             mlir::Region& region) {
    const bool branches = node.op->name == "conditional";
    mlir::Operation operation = {.name = OperationName(*node.op),
                                 .operands = branches ? in[0] : Flattened(in),
                                 .results = NewArrays(node.shape),
                                 .properties = WriteFields(node)};
    if (branches && in[0][0].type.name == "i1") operation.name = "stablehlo.if";
    if (node.op->name == "compare" && operation.Find("compare_type") == nullptr)
      operation.properties.insert(operation.properties.begin(),
                                  UsualCompareType(in[0][0].type));
    const bool is_shard_map = node.op->name == kShardMap;
    if (is_shard_map) operation.properties = placement_.OfShardMap(node);
    if (IsCollective(*node.op))
      absl::c_move(WriteCollective(node),
                   std::back_inserter(operation.properties));
    if (node.op->name == "rng") {
      const Ints& dims = node.shape.dims;
      operation.operands.push_back(
          Constant(Tensor::Of(Shape(DType::kS64, {std::ssize(dims)}),
                              std::vector<double>(dims.begin(), dims.end())),
                   region)[0]);
    }
    for (size_t b = 0; b < node.bodies.size(); ++b)
      operation.regions.push_back(Write(
          *node.bodies[b], is_shard_map ? "sdy.return" : "stablehlo.return",
          branches ? &in[b + 1] : nullptr));
    return region.operations.emplace_back(std::move(operation)).results;
  }

  const PlacementWriter& placement_;
  int next_id_ = 0;
};

}  // namespace

std::string ModuleOf(const Graph& graph) {
  const PlacementWriter placement(graph);
  if (!placement.is_shardy() && graph.devices > 1 && HasShardMap(graph)) {
    absl::StatusOr<Graph> unrolled = WithDevicesUnrolled(graph);
    if (unrolled.ok() && !HasShardMap(*unrolled)) return ModuleOf(*unrolled);
  }
  return placement.ModuleText(mlir::MakeFunction(
      "main", RegionWriter(placement).Write(graph, "func.return")));
}

}  // namespace misfold::stablehlo
