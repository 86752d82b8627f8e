#include "dialects/hlo/shardings.h"

#include "absl/strings/str_join.h"
#include "dialects/hlo/meshes.h"
#include "support/status.h"
#include "value/index.h"

namespace misfold {
namespace {

// XLA has other code for an order that follows a mesh, and JAX gives it those.
std::string DeviceOrderText(const Sharding& sharding) {
  const int64_t devices = std::ssize(sharding.tile_of);
  for (const Ints& mesh : MeshesOf(devices)) {
    const std::optional<Splits> splits =
        SplitsOf(sharding, static_cast<int>(sharding.tiles.size()), mesh);
    if (!splits) continue;
    const MeshAxes all = AxesOfMesh(mesh);
    Ints order;
    for (const MeshAxes& axes : *splits) {
      for (const MeshAxis& axis : axes)
        order.push_back(absl::c_find(all, axis) - all.begin());
    }
    order = Concat(order, OtherAxes(static_cast<int>(mesh.size()), order));
    if (absl::c_is_sorted(order)) return absl::StrCat("<=[", devices, "]");
    return absl::StrCat("<=[", absl::StrJoin(mesh, ","), "]T(",
                        absl::StrJoin(order, ","), ")");
  }
  Ints order = Sequence(devices);
  absl::c_stable_sort(order, [&](int64_t a, int64_t b) {
    return sharding.tile_of[a] < sharding.tile_of[b];
  });
  return absl::StrJoin(order, ",");
}

// After the brace that opens it.
std::optional<Sharding> ReadOneSharding(Scanner& scanner) {
  Sharding sharding;
  if (scanner.AcceptWord("devices")) {
    scanner.Expect('=');
    sharding.tiles = ReadDeviceGrid(scanner);
    scanner.Accept("<=");
    sharding.tile_of =
        InversePermutation(ReadDeviceOrder(scanner, Product(sharding.tiles)));
    if (!sharding.tiles.empty() &&
        (scanner.AcceptWord("last_tile_dim_replicate") ||
         scanner.Accept("last_tile_dims={replicated}"))) {
      for (int64_t& tile : sharding.tile_of) tile /= sharding.tiles.back();
      sharding.tiles.pop_back();
    }
    if (Product(sharding.tiles) == 1) sharding = {};
  } else if (scanner.AcceptWord("mesh")) {
    const NamedMesh mesh = ReadMesh(scanner);
    scanner.Expect(',');
    if (scanner.Peek() == '[') {
      sharding = mesh.ShardingBy(ReadSplits(scanner, mesh));
    } else if (!scanner.AcceptWord("replicated")) {
      return std::nullopt;
    }
  } else if (!scanner.AcceptWord("replicated")) {
    return std::nullopt;
  }
  if (scanner.Accept("metadata=") || scanner.Accept(", metadata="))
    scanner.SkipValue();
  return scanner.Accept('}') ? std::optional(sharding) : std::nullopt;
}

}  // namespace

std::string ShardingText(const Sharding& sharding) {
  if (sharding.is_replicated()) return "{replicated}";
  const int64_t replicas =
      std::ssize(sharding.tile_of) / Product(sharding.tiles);
  return absl::StrCat("{devices=[", absl::StrJoin(sharding.tiles, ","),
                      replicas > 1 ? absl::StrCat(",", replicas) : "", "]",
                      DeviceOrderText(sharding),
                      replicas > 1 ? " last_tile_dim_replicate}" : "}");
}

std::string ShardingsText(const std::vector<Sharding>& shardings) {
  return absl::StrCat("{",
                      absl::StrJoin(shardings, ", ",
                                    [](std::string* out, const Sharding& one) {
                                      *out += ShardingText(one);
                                    }),
                      "}");
}

std::optional<std::vector<Sharding>> ReadShardings(Scanner& scanner) {
  const size_t start = scanner.Position();
  std::vector<Sharding> shardings;
  if (scanner.Accept("{}")) return shardings;
  bool is_read = scanner.Accept('{');
  const bool is_tuple = scanner.Peek() == '{';
  do {
    const std::optional<Sharding> one =
        is_read && (!is_tuple || scanner.Accept('{')) ? ReadOneSharding(scanner)
                                                      : std::nullopt;
    is_read = one.has_value();
    if (is_read) shardings.push_back(*one);
  } while (is_read && is_tuple && scanner.Accept(','));
  if (is_read && (!is_tuple || scanner.Accept('}'))) return shardings;
  scanner.Rewind(start);
  return std::nullopt;
}

void ReadDeviceGroups(Scanner& scanner, Ints& members, Ints& size) {
  const size_t start = scanner.Position();
  if (scanner.AcceptWord("mesh")) {
    const NamedMesh mesh = ReadMesh(scanner);
    std::tie(members, size.emplace_back()) =
        mesh.GroupsBy(ReadMeshAxes(scanner, mesh));
  } else if (scanner.Peek() == '[') {
    const Ints grid = ReadDeviceGrid(scanner);
    if (grid.size() != 2 || !scanner.Accept("<="))
      return scanner.FailAt(start, Invalid("expected groups as [2,2]<=[4]"));
    members = ReadDeviceOrder(scanner, Product(grid));
    size = {grid[1]};
  } else {
    scanner.Expect('{');
    scanner.ItemsUntil('}', [&] {
      const Ints group = scanner.IntegerList('{', '}');
      if (!size.empty() && size[0] != std::ssize(group))
        scanner.FailAt(start,
                       Unsupported("misfold has no groups of several sizes"));
      members = Concat(std::move(members), group);
      size = {std::ssize(group)};
    });
  }
}

std::string DeviceGroupsText(const Ints& members, const Ints& size) {
  std::string text = "{";
  for (int64_t i = 0; i < std::ssize(members); ++i)
    absl::StrAppend(&text, i > 0 ? "," : "", i % size[0] == 0 ? "{" : "",
                    members[i], (i + 1) % size[0] == 0 ? "}" : "");
  return text + "}";
}

}  // namespace misfold
