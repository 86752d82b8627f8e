#include "gen/generator.h"

#include "ir/edit.h"
#include "ops/onnx/schema.h"
#include "ops/ops.h"

namespace misfold {
namespace {

constexpr int64_t kLargestTensor = 400;
constexpr int kMostNodes = 48;

// A copy of the latest op, on the same source or a new one, for the next op to
// use: many rewrites merge two operands that were made alike.
void OfferTwin(Draft& draft, NodeId id) {
  Node twin = draft.graph()[id];
  if (twin.operands.empty() || twin.op->role == Role::kTupleElement) return;
  if (draft.Percent(70))
    twin.operands[0] = draft.Leaf(draft.shape(twin.operands[0]));
  draft.Offer(draft.Add(std::move(twin)));
}

}  // namespace

absl::Status CheckGeneratorConfig(const GeneratorConfig& config) {
  bool any = config.ops.empty();
  for (const std::string& name : config.ops) {
    const Op* op = Ops().Find(name);
    MISFOLD_REQUIRE(op != nullptr, "--ops: there is no op '", name, "'");
    MISFOLD_REQUIRE(op->generate != nullptr || op->role != Role::kOperation,
                    "--ops: ", name, " is read, but not generated");
    MISFOLD_REQUIRE(
        op->role != Role::kOperation || (op->onnx != nullptr) == config.onnx,
        "--ops: this target takes the ops of ",
        config.onnx ? "ONNX, such as Pad" : "HLO, such as pad", ", and not ",
        name);
    any = any || (op->generate != nullptr && (op->domain & config.types) != 0);
  }
  MISFOLD_REQUIRE(any, "none of --ops can be generated with these --dtypes");
  return absl::OkStatus();
}

Generator::Generator(GeneratorConfig config)
    : config_(std::move(config)), bodies_(Ops()) {
  for (const Op& op : Ops().ops()) {
    if (op.generate != nullptr && Allows(op)) ops_.push_back(&op);
  }
  Random random(0);
  ShuffleWeights(random);
}

bool Generator::Allows(const Op& op) const {
  return (op.onnx != nullptr) == config_.onnx &&
         (config_.ops.empty() || absl::c_linear_search(config_.ops, op.name));
}

void Generator::ShuffleWeights(Random& random) {
  cumulative_weights_.clear();
  const bool even = random.Percent(30);
  int64_t total = 0;
  for (const Op* op : ops_) {
    const int favour =
        absl::c_linear_search(config_.favoured_ops, op->name) ? 4 : 1;
    // Composite ops reach other targets as many core ops, which rarely change.
    const int plainness = op->lower != nullptr && favour == 1 ? 1 : 4;
    total += 1 + int64_t{op->weight} * favour * plainness *
                     (even ? 1 : random.Pick({0, 1, 1, 1, 6}));
    cumulative_weights_.push_back(total);
  }
}

const Op* Generator::PickOp(Draft& draft) const {
  if (draft.Percent(15)) {  // Many rewrites merge two ops of a kind.
    const Op* again = draft.Percent(60)
                          ? draft.graph().nodes.back().op
                          : draft.random().Pick(draft.graph().nodes).op;
    if (again->role == Role::kOperation && again->generate != nullptr &&
        Allows(*again))
      return again;
  }
  const int64_t roll = draft.random().Below(cumulative_weights_.back());
  return ops_[absl::c_upper_bound(cumulative_weights_, roll) -
              cumulative_weights_.begin()];
}

NodeId Generator::Extend(Draft& draft, NodeId x) const {
  constexpr int kAttempts = 12;
  const int size = draft.graph().size();
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Op* op = PickOp(draft);
    if (!Contains(op->domain & kArrayTypes, draft.graph()[x].shape.type))
      continue;
    const NodeId result = op->generate(*op, draft, x);
    const int64_t count =
        result == kNoNode ? -1 : draft.graph()[result].shape.element_count();
    const bool fits = count <= kLargestTensor &&
                      (count > 0 || (count == 0 && draft.Percent(20)));
    if (fits && draft.ok()) return result;
    draft.Truncate(size);
  }
  return kNoNode;
}

Graph Generator::Generate(Random& random) {
  while (true) {
    Draft draft =
        Continue({.opset = config_.onnx ? static_cast<int>(random.Between(
                                              kFirstOpset, kLastOpset))
                                        : 0},
                 random);
    // Convolutions and pools of ONNX start at rank 3.
    const int rank = config_.onnx && draft.Percent(25)
                         ? 4
                         : random.Pick({0, 1, 1, 1, 1, 1, 2, 2, 2, 2,
                                        2, 2, 3, 3, 3, 3, 3, 3, 4, 4});
    const bool favours_type = (config_.favoured_types & config_.types) != 0 &&
                              draft.Percent(config_.onnx ? 70 : 25);
    const Shape shape(
        draft.Type(favours_type ? config_.favoured_types : kArrayTypes)
            .value_or(DType::kS32),
        draft.Dims(rank));
    const NodeId source =
        draft.Percent(85) ? draft.Parameter(shape) : draft.Leaf(shape);
    if (source == kNoNode || shape.element_count() > kLargestTensor) continue;
    NodeIds chain = {source};
    NodeIds outputs;
    for (int remaining = random.Pick({1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6});
         remaining > 0; --remaining) {
      const NodeId x = draft.Percent(88) ? chain.back() : random.Pick(chain);
      const NodeId result = Extend(draft, x);
      if (result == kNoNode) break;
      chain.push_back(result);
      // A value that is used stays an output now and then, as a second user.
      if (draft.Percent(93))
        outputs.erase(std::remove(outputs.begin(), outputs.end(), x),
                      outputs.end());
      outputs.push_back(result);
      if (remaining > 1 && draft.Percent(12)) OfferTwin(draft, result);
    }
    if (outputs.empty()) continue;
    const NodeId root =
        outputs.size() == 1 ? outputs[0] : draft.Add("tuple", outputs);
    absl::StatusOr<Graph> graph = std::move(draft).Finish(root);
    if (!graph.ok()) continue;
    RemoveDeadNodes(*graph, /*drop_parameters=*/true);
    if (Admits(*graph)) return *std::move(graph);
  }
}

bool Generator::Admits(const Graph& graph) const {
  return graph.size() <= kMostNodes && (graph.opset > 0) == config_.onnx &&
         absl::c_all_of(graph.nodes, [&](const Node& node) {
           // Indices and conditions have their types whatever was asked for.
           const bool type_allowed =
               Contains(config_.types | Only(DType::kS32) |
                            Only(config_.onnx ? DType::kS64 : DType::kS32) |
                            Only(DType::kPred) | Only(DType::kTuple),
                        node.shape.type);
           const bool op_allowed =
               node.op->role == Role::kOperation
                   ? Allows(*node.op)
                   : node.op->role != Role::kBroadcast || !config_.onnx;
           return type_allowed && op_allowed &&
                  (node.shape.is_tuple() ||
                   node.shape.element_count() <= 4 * kLargestTensor);
         });
}

}  // namespace misfold
