#include "dialects/hlo/meshes.h"

#include "support/status.h"
#include "value/index.h"

namespace misfold {
namespace {

absl::Status CheckDeviceGrid(const Ints& sizes) {
  int64_t count = 1;
  for (int64_t size : sizes) {
    MISFOLD_REQUIRE(size >= 1, "a grid of devices has a size below 1");
    MISFOLD_LIMIT(size <= kMaxDevices / count,
                  "its devices are beyond the limit of ", kMaxDevices);
    count *= size;
  }
  return absl::OkStatus();
}

}  // namespace

Sharding NamedMesh::ShardingBy(const Splits& splits) const {
  Sharding sharding = ShardingFor(splits, std::ssize(devices));
  if (!sharding.is_replicated())
    sharding.tile_of = Take(sharding.tile_of, InversePermutation(devices));
  return sharding;
}

std::pair<Ints, int64_t> NamedMesh::GroupsBy(const MeshAxes& axes) const {
  int64_t size = 1;
  for (const MeshAxis& axis : axes) size *= axis.size;
  return {Take(devices, GroupsAlong(axes, std::ssize(devices))), size};
}

Ints ReadDeviceGrid(Scanner& scanner) {
  const size_t start = scanner.Position();
  const Ints sizes = scanner.IntegerList('[', ']');
  scanner.FailAt(start, CheckDeviceGrid(sizes));
  return scanner.ok() ? sizes : Ints();
}

Ints ReadDeviceOrder(Scanner& scanner, int64_t count) {
  const size_t start = scanner.Position();
  Ints order;
  if (scanner.Peek() == '[') {
    const Ints grid = ReadDeviceGrid(scanner);
    const Ints axes = scanner.Accept('T') ? scanner.IntegerList('(', ')')
                                          : Sequence(std::ssize(grid));
    if (absl::c_is_permutation(axes, Sequence(std::ssize(grid))))
      ForEachOffset(Take(grid, axes), 0, Take(Strides(grid), axes),
                    [&](int64_t /*i*/, int64_t at) { order.push_back(at); });
  } else {
    do {
      order.push_back(scanner.Integer());
    } while (std::ssize(order) < count && scanner.Accept(','));
  }
  if (absl::c_is_permutation(order, Sequence(count))) return order;
  scanner.FailAt(start, Invalid("expected each of ", count, " devices once"));
  return Sequence(count);
}

std::string ReadAxisName(Scanner& scanner) {
  const char quote = scanner.Peek() == '"' ? '"' : '\'';
  scanner.Expect(quote);
  std::string name;
  while (scanner.Adjacent(name.size()) != quote &&
         scanner.Adjacent(name.size()) != '\0')
    name += scanner.Adjacent(name.size());
  scanner.Skip(name.size());
  scanner.Expect(quote);
  return name;
}

NamedMesh ReadMesh(Scanner& scanner) {
  NamedMesh mesh;
  const size_t start = scanner.Position();
  scanner.Expect('[');
  scanner.ItemsUntil(']', [&] {
    mesh.names.push_back(ReadAxisName(scanner));
    scanner.Expect('=');
    mesh.sizes.push_back(scanner.Integer());
  });
  scanner.FailAt(start, CheckDeviceGrid(mesh.sizes));
  if (!scanner.ok()) return {.devices = {0}};
  mesh.devices = Sequence(Product(mesh.sizes));
  // Without axes, that names the one device that has the array.
  if (mesh.names.empty() || !scanner.Accept(", device_ids=")) return mesh;
  const bool is_round = scanner.Accept('(');
  if (!is_round) scanner.Expect('[');
  mesh.devices = ReadDeviceOrder(scanner, std::ssize(mesh.devices));
  scanner.Expect(is_round ? ')' : ']');
  return mesh;
}

MeshAxis FindAxis(Scanner& scanner, const NamedMesh& mesh,
                  const std::string& name, int64_t before, int64_t size) {
  const size_t index = absl::c_find(mesh.names, name) - mesh.names.begin();
  if (index < mesh.names.size()) {
    const MeshAxis whole = AxesOfMesh(mesh.sizes)[index];
    if (size == 0) return whole;
    if (before > 0 && size > 0 && whole.size % before == 0 &&
        whole.size / before % size == 0)
      return {whole.stride * (whole.size / before / size), size};
  }
  scanner.FailAt(scanner.Position(),
                 Invalid("the mesh has no such axis '", name, "'"));
  return {};
}

MeshAxes ReadMeshAxes(Scanner& scanner, const NamedMesh& mesh) {
  MeshAxes axes;
  scanner.Expect('{');
  scanner.ItemsUntil('}', [&] {
    if (scanner.Accept('?')) return;
    const std::string name = ReadAxisName(scanner);
    const Ints before =
        scanner.Accept(':') ? scanner.IntegerList('(', ')') : Ints();
    const MeshAxis axis =
        before.empty()
            ? FindAxis(scanner, mesh, name, 1, 0)
            : FindAxis(scanner, mesh, name, before[0], scanner.Integer());
    if (axes.size() >= mesh.devices.size() ||
        (axis.size > 1 && absl::c_linear_search(axes, axis)))
      return scanner.FailAt(scanner.Position(),
                            Invalid("the axis '", name, "' is given twice"));
    if (axis.size > 1) axes.push_back(axis);
  });
  return axes;
}

Splits ReadSplits(Scanner& scanner, const NamedMesh& mesh) {
  const size_t start = scanner.Position();
  Splits splits;
  int64_t tiles = 1;
  scanner.Expect('[');
  scanner.ItemsUntil(']', [&] {
    for (const MeshAxis& axis :
         splits.emplace_back(ReadMeshAxes(scanner, mesh)))
      tiles = std::min<int64_t>(tiles * axis.size, kMaxDevices + 1);
    // A priority, such as p1.
    if (scanner.Adjacent() == 'p') scanner.Word();
  });
  if (tiles > std::ssize(mesh.devices))
    scanner.FailAt(start, Invalid("an axis of the mesh is used twice"));
  if (scanner.Accept(", replicated=")) scanner.SkipValue();
  return scanner.ok() ? splits : Splits();
}

}  // namespace misfold
