// Meshes with named axes, which HLO and Shardy spell alike but for the quotes.

#ifndef MISFOLD_DIALECTS_HLO_MESHES_H_
#define MISFOLD_DIALECTS_HLO_MESHES_H_

#include <string>
#include <vector>

#include "dialects/hlo/scanner.h"
#include "ir/sharding.h"

namespace misfold {

struct NamedMesh {
  // As ShardingFor and GroupsAlong, with the mesh's own order of devices.
  Sharding ShardingBy(const Splits& splits) const;
  // Gives the members of the groups, and their size.
  std::pair<Ints, int64_t> GroupsBy(const MeshAxes& axes) const;

  std::vector<std::string> names;
  Ints sizes;
  // The device at each position.
  Ints devices;
};

// ["a"=2, "b"=3], and then perhaps: , device_ids=...
NamedMesh ReadMesh(Scanner& scanner);
std::string ReadAxisName(Scanner& scanner);
// The part of an axis that has `size` positions, after a part of `before`. A
// size of 0 is the whole axis.
MeshAxis FindAxis(Scanner& scanner, const NamedMesh& mesh,
                  const std::string& name, int64_t before, int64_t size);
// {"a", "b":(1)2}. A ? among them, which leaves the list open, is skipped.
MeshAxes ReadMeshAxes(Scanner& scanner, const NamedMesh& mesh);
// [{"a"}, {}], and then perhaps the axes that must not split the array.
Splits ReadSplits(Scanner& scanner, const NamedMesh& mesh);

// Sizes in square brackets, whose product is a number of devices.
Ints ReadDeviceGrid(Scanner& scanner);
// An order of `count` devices: 0,2,1,3 or [2,2]T(1,0).
Ints ReadDeviceOrder(Scanner& scanner, int64_t count);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_MESHES_H_
