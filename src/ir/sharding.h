// How an array is spread over devices. That never changes what a graph means.

#ifndef MISFOLD_IR_SHARDING_H_
#define MISFOLD_IR_SHARDING_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ir/graph.h"

namespace misfold {

inline constexpr int kMaxDevices = 512;

// The array is cut into a grid of tiles. An axis that does not divide is padded
// at its end. Both lists are empty if every device has the whole array.
struct Sharding {
  bool operator==(const Sharding&) const = default;
  bool is_replicated() const { return tiles.empty(); }

  // The number of tiles along each axis.
  Ints tiles;
  // For each device: its tile, counted in row-major order.
  Ints tile_of;
};

// Devices are numbered in row-major order on a grid, the *mesh*.
struct MeshAxis {
  bool operator==(const MeshAxis&) const = default;
  int64_t PositionOf(int64_t device) const { return device / stride % size; }

  int64_t stride = 1;
  int64_t size = 1;
};
using MeshAxes = std::vector<MeshAxis>;
// For each axis of an array: the axes of a mesh that split it, major first.
using Splits = std::vector<MeshAxes>;

MeshAxes AxesOfMesh(const Ints& sizes);
Ints PrimeFactors(int64_t number);

Sharding ShardingFor(const Splits& splits, int64_t devices);
// The inverse. Nothing if the tiles do not follow the axes of this mesh.
std::optional<Splits> SplitsOf(const Sharding& sharding, int rank,
                               const Ints& mesh);
// The groups of devices that differ only along `axes`, one after the other.
Ints GroupsAlong(const MeshAxes& axes, int64_t devices);

// Whether it can be that of this shape on this many devices.
absl::Status CheckSharding(const Sharding& sharding, const Shape& shape,
                           int64_t devices);
// What each device holds, with any padding.
Shape ShardShape(const Sharding& sharding, Shape whole);
bool SplitsEvenly(const Sharding& sharding, const Shape& shape);

// A list of them as the numbers of a field, and back. Numbers that are no such
// list give an empty one.
Ints EncodeShardings(const std::vector<Sharding>& shardings);
std::vector<Sharding> DecodeShardings(const Ints& numbers);

// Null if the node has none, or if an edit has since changed its rank.
const Sharding* ShardingOf(const Node& node);
void SetSharding(Node& node, Sharding sharding);

// Visits the nodes that have a sharding, in bodies too.
void ForEachSharded(const Graph& graph,
                    absl::FunctionRef<void(const Node&)> visit);
void EditSharded(Graph& graph, absl::FunctionRef<void(Node&)> edit);

// Every way to arrange the devices, those with the fewest axes first.
std::vector<Ints> MeshesOf(int64_t devices);
// Whether SplitsOf works for all shardings of the graph.
bool FitsMesh(const Graph& graph, const Ints& mesh);

}  // namespace misfold

#endif  // MISFOLD_IR_SHARDING_H_
