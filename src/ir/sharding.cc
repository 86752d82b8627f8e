#include "ir/sharding.h"

#include "support/status.h"
#include "value/index.h"

namespace misfold {
namespace {

int64_t PositionAlong(const MeshAxes& axes, int64_t device) {
  int64_t position = 0;
  for (const MeshAxis& axis : axes)
    position = position * axis.size + axis.PositionOf(device);
  return position;
}

int64_t DeviceCount(const MeshAxes& axes) {
  int64_t count = 1;
  for (const MeshAxis& axis : axes) count *= axis.size;
  return count;
}

}  // namespace

MeshAxes AxesOfMesh(const Ints& sizes) {
  const Ints strides = Strides(sizes);
  MeshAxes axes;
  for (size_t k = 0; k < sizes.size(); ++k)
    axes.push_back({strides[k], sizes[k]});
  return axes;
}

Ints PrimeFactors(int64_t number) {
  Ints factors;
  for (int64_t factor = 2; number > 1; ++factor) {
    for (; number % factor == 0; number /= factor) factors.push_back(factor);
  }
  return factors;
}

Sharding ShardingFor(const Splits& splits, int64_t devices) {
  Sharding sharding;
  MeshAxes all;
  for (const MeshAxes& axes : splits) {
    sharding.tiles.push_back(DeviceCount(axes));
    all.insert(all.end(), axes.begin(), axes.end());
  }
  if (DeviceCount(all) == 1) return {};
  for (int64_t device = 0; device < devices; ++device)
    sharding.tile_of.push_back(PositionAlong(all, device));
  return sharding;
}

std::optional<Splits> SplitsOf(const Sharding& sharding, int rank,
                               const Ints& mesh) {
  Splits splits(rank);
  if (sharding.is_replicated()) return splits;
  // One step along an axis of the mesh moves along one axis of the array.
  const auto tile_after = [&](const MeshAxis& axis) {
    return sharding.tile_of[axis.stride % std::ssize(sharding.tile_of)];
  };
  MeshAxes axes = AxesOfMesh(mesh);
  absl::c_sort(axes, [&](const MeshAxis& a, const MeshAxis& b) {
    return tile_after(a) > tile_after(b);
  });
  for (const MeshAxis& axis : axes) {
    const Ints index = Unravel(tile_after(axis), sharding.tiles);
    const auto* moved =
        absl::c_find_if(index, [](int64_t step) { return step != 0; });
    if (moved != index.end()) splits[moved - index.begin()].push_back(axis);
  }
  if (ShardingFor(splits, Product(mesh)) != sharding) return std::nullopt;
  return splits;
}

Ints GroupsAlong(const MeshAxes& axes, int64_t devices) {
  const auto place = [&](int64_t device) {
    int64_t first = device;
    for (const MeshAxis& axis : axes)
      first -= axis.PositionOf(device) * axis.stride;
    return std::pair(first, PositionAlong(axes, device));
  };
  Ints members = Sequence(devices);
  absl::c_sort(members,
               [&](int64_t a, int64_t b) { return place(a) < place(b); });
  return members;
}

absl::Status CheckSharding(const Sharding& sharding, const Shape& shape,
                           int64_t devices) {
  MISFOLD_REQUIRE(!shape.is_tuple(), "a tuple needs a sharding for each part");
  if (sharding.is_replicated()) return absl::OkStatus();
  MISFOLD_REQUIRE(std::ssize(sharding.tiles) == shape.rank(),
                  "the sharding has ", sharding.tiles.size(), " axes, and ",
                  shape.ToString(), " has ", shape.rank());
  MISFOLD_REQUIRE(std::ssize(sharding.tile_of) == devices,
                  "the sharding is for ", sharding.tile_of.size(),
                  " devices, and the graph for ", devices);
  int64_t count = 1;
  for (int64_t tiles : sharding.tiles) {
    MISFOLD_REQUIRE(tiles >= 1 && tiles <= devices / count,
                    "the sharding has more tiles than devices");
    count *= tiles;
  }
  Ints sorted = sharding.tile_of;
  absl::c_sort(sorted);
  for (int64_t i = 0; i < devices; ++i) {
    MISFOLD_REQUIRE(sorted[i] == i / (devices / count) && sorted[i] < count,
                    "the sharding does not put each tile on as many devices");
  }
  return absl::OkStatus();
}

Shape ShardShape(const Sharding& sharding, Shape whole) {
  for (size_t d = 0; d < sharding.tiles.size(); ++d)
    whole.dims[d] = (whole.dims[d] + sharding.tiles[d] - 1) / sharding.tiles[d];
  return whole;
}

bool SplitsEvenly(const Sharding& sharding, const Shape& shape) {
  for (size_t d = 0; d < sharding.tiles.size(); ++d) {
    if (shape.dims[d] % sharding.tiles[d] != 0) return false;
  }
  return true;
}

Ints EncodeShardings(const std::vector<Sharding>& shardings) {
  Ints numbers;
  for (const Sharding& sharding : shardings) {
    for (const Ints* list : {&sharding.tiles, &sharding.tile_of}) {
      numbers.push_back(std::ssize(*list));
      numbers.insert(numbers.end(), list->begin(), list->end());
    }
  }
  return numbers;
}

std::vector<Sharding> DecodeShardings(const Ints& numbers) {
  std::vector<Sharding> shardings;
  for (const auto* next = numbers.begin(); next != numbers.end();) {
    Sharding& sharding = shardings.emplace_back();
    for (Ints* list : {&sharding.tiles, &sharding.tile_of}) {
      if (next == numbers.end() || *next < 0 || *next >= numbers.end() - next)
        return {};
      list->assign(next + 1, next + 1 + *next);
      next += 1 + *next;
    }
  }
  return shardings;
}

const Sharding* ShardingOf(const Node& node) {
  const Sharding* sharding = node.sharding.get();
  return sharding != nullptr && !node.shape.is_tuple() &&
                 (sharding->is_replicated() ||
                  std::ssize(sharding->tiles) == node.shape.rank())
             ? sharding
             : nullptr;
}

void SetSharding(Node& node, Sharding sharding) {
  node.sharding = std::make_shared<const Sharding>(std::move(sharding));
}

void ForEachSharded(const Graph& graph,
                    absl::FunctionRef<void(const Node&)> visit) {
  for (const Node& node : graph.nodes) {
    if (ShardingOf(node) != nullptr) visit(node);
    for (const Body& body : node.bodies) ForEachSharded(*body, visit);
  }
}

void EditSharded(Graph& graph, absl::FunctionRef<void(Node&)> edit) {
  for (Node& node : graph.nodes) {
    if (ShardingOf(node) != nullptr) {
      edit(node);
    } else {
      node.sharding = nullptr;
    }
    for (Body& body : node.bodies) {
      Graph edited = *body;
      EditSharded(edited, edit);
      body = std::make_shared<const Graph>(std::move(edited));
    }
  }
}

std::vector<Ints> MeshesOf(int64_t devices) {
  std::vector<Ints> meshes = {{devices}};
  for (int64_t first = 2; first <= devices / 2; ++first) {
    if (devices % first != 0) continue;
    for (const Ints& rest : MeshesOf(devices / first))
      meshes.push_back(Concat({first}, rest));
  }
  absl::c_stable_sort(
      meshes, [](const Ints& a, const Ints& b) { return a.size() < b.size(); });
  return meshes;
}

bool FitsMesh(const Graph& graph, const Ints& mesh) {
  bool fits = true;
  ForEachSharded(graph, [&](const Node& node) {
    fits = fits && SplitsOf(*node.sharding, node.shape.rank(), mesh);
  });
  return fits;
}

}  // namespace misfold
