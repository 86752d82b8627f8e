// What StableHLO says of devices: shardings in Shardy's form and in GSPMD's,
// donated inputs, and the groups of collectives.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_PLACEMENT_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_PLACEMENT_H_

#include <memory>
#include <vector>

#include "dialects/hlo/meshes.h"
#include "dialects/mlir/syntax.h"

namespace misfold::stablehlo {

inline constexpr absl::string_view kManualComputation =
    "sdy.manual_computation";

class PlacementReader {
 public:
  explicit PlacementReader(const mlir::Module& module) : module_(module) {}

  // Of the one result of an operation. Null if it states none that a graph can
  // hold.
  absl::StatusOr<std::shared_ptr<const Sharding>> OfResult(
      const mlir::Operation& operation, const Shape& shape);
  // These set the fields of a collective, and of a shard-map.
  absl::Status ReadCollective(const mlir::Operation& operation, Node& node);
  absl::Status ReadShardMap(const mlir::Operation& operation, Node& node);

  // Adds what the module and the entry function say to the graph of that.
  absl::Status Apply(const mlir::Operation& function, Graph& graph);

 private:
  absl::StatusOr<std::shared_ptr<const Sharding>> Among(
      const std::vector<mlir::Attribute>& attributes, const Shape& shape);
  NamedMesh MeshAt(Scanner& scanner) const;
  // <@mesh, [{"a"}, {}]>. With `manual`, only the axes that it lists count.
  std::optional<Sharding> ReadShardy(Scanner& scanner,
                                     const mlir::Attribute* manual);

  const mlir::Module& module_;
  int64_t devices_ = 1;
  bool has_gspmd_form_ = false;
};

// Gives the attributes and ops that say so of a graph.
class PlacementWriter {
 public:
  explicit PlacementWriter(const Graph& graph);

  // False if the devices of its shardings lie on no one mesh, or GSPMD's form
  // was asked for.
  bool is_shardy() const { return !mesh_.empty(); }

  // Whether the function's own attributes have the sharding of this node.
  bool IsInSignature(const Node& node) const;
  // Makes `value` the result of an op that states the node's sharding.
  void Constrain(const Node& node, mlir::Value& value, int& next_id,
                 mlir::Region& region) const;
  std::vector<mlir::Attribute> OfShardMap(const Node& node) const;
  std::string ModuleText(mlir::Operation function) const;

 private:
  std::string ShardyText(const Sharding& sharding, int rank) const;
  mlir::Attribute AttributeOf(const Node& node) const;
  bool CanBeInSignature(const Node& node) const;

  const Graph& graph_;
  Ints mesh_;
};

std::vector<mlir::Attribute> WriteCollective(const Node& node);

}  // namespace misfold::stablehlo

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_PLACEMENT_H_
