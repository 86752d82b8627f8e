#include "dialects/hlo/placement.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialects/hlo/shardings.h"
#include "ir/dialect.h"
#include "ir/edit.h"
#include "ops/shard_map.h"

namespace misfold {
namespace {

// HLO cannot say these, and XLA ignores a frontend attribute that is not its
// own.
constexpr absl::string_view kForShardy = "misfold.shardy=\"true\"";
constexpr absl::string_view kForGpu = "misfold.gpu=\"true\"";

}  // namespace

std::string PlacementText(const Graph& entry) {
  if (entry.dialect != nullptr && !entry.dialect->has_core_ops) return "";
  std::string text;
  if (entry.devices > 1)
    absl::StrAppend(&text, ", num_partitions=", entry.devices);
  std::vector<std::string> aliases;
  for (const auto& [input, output] : DonatedInputs(entry))
    aliases.push_back(absl::StrCat(
        "{", entry.result_shape().is_tuple() ? absl::StrCat(output) : "",
        "}: (", input, ", {}, may-alias)"));
  if (!aliases.empty())
    absl::StrAppend(&text, ", input_output_alias={ ",
                    absl::StrJoin(aliases, ", "), " }");
  std::vector<absl::string_view> marks;
  if (entry.devices > 1 && (entry.circumstances & kWithGspmd) == 0)
    marks.push_back(kForShardy);
  if ((entry.circumstances & kOnGpu) != 0) marks.push_back(kForGpu);
  if (!marks.empty())
    absl::StrAppend(&text, ", frontend_attributes={", absl::StrJoin(marks, ","),
                    "}");
  return text;
}

std::string ShardingAttribute(const Graph& graph, const Node& node) {
  if (const Sharding* sharding = ShardingOf(node))
    return ", sharding=" + ShardingText(*sharding);
  if (graph.devices == 1 || &node != &graph[graph.root] ||
      node.op->role != Role::kTuple || node.operands.empty())
    return "";
  // XLA takes the shardings of the outputs from the root alone.
  std::vector<Sharding> parts;
  for (NodeId output : node.operands) {
    const Sharding* own = ShardingOf(graph[output]);
    parts.insert(parts.end(), graph[output].shape.Leaves().size(),
                 own != nullptr ? *own : Sharding());
  }
  return ", sharding=" + ShardingsText(parts);
}

bool PlacementReader::ReadOfModule(absl::string_view key) {
  const size_t start = scanner_.Position();
  if (key == "num_partitions") {
    devices_ = scanner_.Integer();
    if (devices_ < 1)
      scanner_.FailAt(start, Invalid("a module needs a device"));
    if (devices_ > kMaxDevices)
      scanner_.FailAt(start, BeyondLimit("its devices are beyond the limit of ",
                                         kMaxDevices));
    return true;
  }
  if (key == "spmd_parameters_shardings")
    return (sharded_inputs_ = ReadShardings(scanner_)).has_value();
  if (key == "spmd_output_sharding")
    return (sharded_outputs_ = ReadShardings(scanner_)).has_value();
  const bool donates = key == "input_output_alias" || key == "buffer_donor";
  if (!donates && key != "frontend_attributes") return false;
  scanner_.SkipValue();
  const absl::string_view value = scanner_.ok() ? scanner_.Since(start) : "";
  if (donates && absl::StrContains(value, '(')) circumstances_ |= kDonated;
  if (absl::StrContains(value, kForGpu)) circumstances_ |= kOnGpu;
  if (absl::StrContains(value, kForShardy)) is_for_shardy_ = true;
  if (donates || absl::StartsWith(value, "{misfold.")) return true;
  scanner_.Rewind(start);
  return false;
}

bool PlacementReader::ReadSharding(Node& node, bool is_entrys_root) {
  const size_t start = scanner_.Position();
  std::optional<std::vector<Sharding>> shardings = ReadShardings(scanner_);
  if (!shardings) return false;
  const std::vector<Shape> leaves = node.shape.Leaves();
  if (shardings->size() == 1)
    shardings->resize(leaves.size(), Sharding(shardings->front()));
  if (shardings->size() != leaves.size()) {
    scanner_.FailAt(start,
                    Invalid("it has ", shardings->size(), " shardings for ",
                            leaves.size(), " arrays"));
    return true;
  }
  bool splits = false;
  for (size_t k = 0; k < leaves.size(); ++k) {
    const Sharding& one = (*shardings)[k];
    splits = splits || !one.is_replicated();
    if (devices_ == 0) devices_ = std::ssize(one.tile_of);
    scanner_.FailAt(start, CheckSharding(one, leaves[k], devices_));
  }
  if (!node.shape.is_tuple()) {
    if (!sharded_outputs_) SetSharding(node, std::move(shardings->front()));
  } else if (is_entrys_root && node.op->role == Role::kTuple &&
             node.operands.size() == leaves.size()) {
    of_outputs_ = *std::move(shardings);
  } else if (splits) {
    scanner_.Rewind(start);
    return false;
  }
  return true;
}

// An output is replicated unless it has a sharding.
void PlacementReader::ShardOutputs(Graph& entry) const {
  NodeIds outputs = Outputs(entry);
  bool has_copies = false;
  for (size_t k = 0; k < of_outputs_.size(); ++k) {
    const Node& node = entry[outputs[k]];
    const Sharding* own = ShardingOf(node);
    if (node.shape.is_tuple() ||
        of_outputs_[k] == (own != nullptr ? *own : Sharding()))
      continue;
    Node copy = {.op = node.op->table->Find("copy"),
                 .shape = node.shape,
                 .operands = {outputs[k]}};
    SetSharding(copy, of_outputs_[k]);
    outputs[k] = entry.Append(std::move(copy));
    has_copies = true;
  }
  if (!has_copies) return;
  Node tuple = entry[entry.root];
  tuple.operands = outputs;
  entry.root = entry.Append(std::move(tuple));
  RemoveDeadNodes(entry);
  ForgetNames(entry);
}

absl::StatusOr<Graph> PlacementReader::Apply(Graph entry,
                                             const Graph* original) const {
  entry.devices = static_cast<int>(std::max<int64_t>(devices_, 1));
  entry.circumstances = circumstances_;
  if (sharded_outputs_)
    return OnWholeArrays(std::move(entry),
                         sharded_inputs_.value_or(std::vector<Sharding>()),
                         *sharded_outputs_, original);
  if (const Node* loose = LooseCollective(entry))
    return Unsupported("misfold has no op '", loose->op->name,
                       "' in a module that is one device's part of a program");
  if (entry.devices == 1) {
    for (Node& node : entry.nodes) node.sharding = nullptr;
    return entry;
  }
  if (!is_for_shardy_ && !HasShardMap(entry)) entry.circumstances |= kWithGspmd;
  ShardOutputs(entry);
  return entry;
}

}  // namespace misfold
