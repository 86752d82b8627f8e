// Shardings and groups of devices in HLO text.

#ifndef MISFOLD_DIALECTS_HLO_SHARDINGS_H_
#define MISFOLD_DIALECTS_HLO_SHARDINGS_H_

#include <optional>
#include <string>
#include <vector>

#include "dialects/hlo/scanner.h"
#include "ir/sharding.h"

namespace misfold {

// Such as {devices=[2,1,2]<=[4] last_tile_dim_replicate}.
std::string ShardingText(const Sharding& sharding);
// Those of a tuple.
std::string ShardingsText(const std::vector<Sharding>& shardings);

// One, or those of a tuple. If any is of another kind than replicated or tiled,
// such as {maximal device=1}, this gives nothing and leaves the scanner as it
// was.
std::optional<std::vector<Sharding>> ReadShardings(Scanner& scanner);

// The members of all groups, and the size of each if there are any.
void ReadDeviceGroups(Scanner& scanner, Ints& members, Ints& size);
std::string DeviceGroupsText(const Ints& members, const Ints& size);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_SHARDINGS_H_
