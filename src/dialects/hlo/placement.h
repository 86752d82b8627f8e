// What an HLO module says of devices, and of how it is run on them.

#ifndef MISFOLD_DIALECTS_HLO_PLACEMENT_H_
#define MISFOLD_DIALECTS_HLO_PLACEMENT_H_

#include <optional>
#include <string>
#include <vector>

#include "dialects/hlo/scanner.h"
#include "ir/sharding.h"

namespace misfold {

// The attributes of the module, each with a comma in front.
std::string PlacementText(const Graph& entry);
// The attribute of a node, with a comma in front, or nothing.
std::string ShardingAttribute(const Graph& graph, const Node& node);

class PlacementReader {
 public:
  explicit PlacementReader(Scanner& scanner) : scanner_(scanner) {}

  // Each reads the attribute's value and gives true, or reads nothing.
  bool ReadOfModule(absl::string_view key);
  bool ReadSharding(Node& node, bool is_entrys_root);

  // `original` is the graph that this one was made of, or null.
  absl::StatusOr<Graph> Apply(Graph entry, const Graph* original) const;

 private:
  void ShardOutputs(Graph& entry) const;

  Scanner& scanner_;
  // Zero until the module or a sharding says.
  int64_t devices_ = 0;
  uint32_t circumstances_ = 0;
  bool is_for_shardy_ = false;
  // Of the root of the entry computation, if that makes a tuple.
  std::vector<Sharding> of_outputs_;
  // Set if the module has been partitioned, so that it is one device's.
  std::optional<std::vector<Sharding>> sharded_inputs_;
  std::optional<std::vector<Sharding>> sharded_outputs_;
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_PLACEMENT_H_
