#include "gen/generator.h"

#include "dialects/list.h"
#include "gen/control_flow.h"
#include "gen/idle_attributes.h"
#include "gen/open_inputs.h"
#include "ir/edit.h"
#include "support/spelling.h"

namespace misfold {
namespace {

constexpr int64_t kLargestTensor = 400;
constexpr int kMostNodes = 128;
constexpr int kIdleAttributePercent = 20;

// A copy of the latest op, on the same source or a new one, for the next op to
// use: many rewrites merge two operands that were made alike.
void OfferTwin(Draft& draft, NodeId id) {
  Node twin = draft.graph()[id];
  if (twin.operands.empty() || twin.op->role == Role::kTupleElement) return;
  if (draft.Percent(70))
    twin.operands[0] = draft.Leaf(draft.shape(twin.operands[0]));
  draft.Offer(draft.Add(std::move(twin)));
}

// Leaves the draft as it was if the op does not suit `x`, or gives too much.
NodeId TryOp(const Op& op, Draft& draft, NodeId x) {
  if (!Contains(op.domain & kArrayTypes, draft.graph()[x].shape.type))
    return kNoNode;
  const int size = draft.graph().size();
  const NodeId result = op.generate(op, draft, x);
  const int64_t count =
      result == kNoNode ? -1 : draft.graph()[result].shape.element_count();
  const bool fits = count <= kLargestTensor &&
                    (count > 0 || (count == 0 && draft.Percent(20)));
  if (fits && draft.ok()) return result;
  draft.Truncate(size);
  return kNoNode;
}

std::vector<std::string> OpNames(const Dialect& dialect) {
  std::vector<std::string> names;
  for (const Op& op : dialect.ops().ops()) {
    if (dialect.Has(op)) names.emplace_back(op.name);
  }
  return names;
}

}  // namespace

const Dialect& DialectOf(const GeneratorConfig& config) {
  return config.dialect != nullptr ? *config.dialect : CoreDialect();
}

absl::Status CheckGeneratorConfig(const GeneratorConfig& config) {
  const Dialect& dialect = DialectOf(config);
  bool any = config.ops.empty();
  for (const std::string& name : config.ops) {
    const Op* op = dialect.ops().Find(name);
    MISFOLD_REQUIRE(op != nullptr, "--ops: there is no op '", name, "'",
                    NearestWordHint(name, OpNames(dialect)));
    MISFOLD_REQUIRE(op->generate != nullptr || op->role != Role::kOperation,
                    "--ops: ", name, " is read, but not generated");
    MISFOLD_REQUIRE(op->role != Role::kOperation || dialect.Has(*op),
                    "--ops: this target takes the ops of ", dialect.title,
                    ", such as ", dialect.search.example, ", and not ", name);
    any = any || (op->generate != nullptr && (op->domain & config.types) != 0);
  }
  MISFOLD_REQUIRE(any, "none of --ops can be generated with these --dtypes");
  return absl::OkStatus();
}

Generator::Generator(GeneratorConfig config)
    : config_(std::move(config)),
      dialect_(&DialectOf(config_)),
      bodies_(dialect_->ops()) {
  for (const Op& op : dialect_->ops().ops()) {
    if (op.generate != nullptr && Allows(op)) ops_.push_back(&op);
    if (op.undo != nullptr && Allows(op) && !config_.uniform)
      reversible_ops_.push_back(&op);
  }
  Random random(0);
  ShuffleWeights(random);
}

bool Generator::Allows(const Op& op) const {
  return dialect_->Has(op) &&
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
    total += config_.uniform
                 ? 1
                 : 1 + int64_t{op->weight} * favour * plainness *
                           (even ? 1 : random.Pick({0, 1, 1, 1, 6}));
    cumulative_weights_.push_back(total);
  }
}

const Op* Generator::PickOp(Draft& draft) const {
  if (!config_.uniform &&
      draft.Percent(15)) {  // Many rewrites merge two ops of a kind.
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
  NodeId result = kNoNode;
  for (int attempt = 0; attempt < kAttempts && result == kNoNode; ++attempt)
    result = TryOp(*PickOp(draft), draft, x);
  return result;
}

Draft Generator::Start(Random& random) {
  const SearchProfile& profile = dialect_->search;
  const int64_t version =
      profile.last_version == 0
          ? 0
          : random.Between(profile.first_version, profile.last_version);
  return Continue({.opset = static_cast<int>(version)}, random);
}

NodeId Generator::AddSource(Draft& draft, TypeSet types) const {
  const SearchProfile& profile = dialect_->search;
  const int rank =
      profile.image_percent > 0 && draft.Percent(profile.image_percent)
          ? 4
          : draft.random().Pick(
                {0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4});
  const TypeSet favoured = config_.favoured_types & config_.types & types;
  const std::optional<DType> type = draft.Type(
      favoured != 0 && draft.Percent(profile.usual_type_percent) ? favoured
                                                                 : types);
  const Shape shape(type.value_or(DType::kS32), draft.Dims(rank));
  if (!type || shape.element_count() > kLargestTensor) return kNoNode;
  return draft.Percent(85) ? draft.Parameter(shape) : draft.Leaf(shape);
}

std::optional<Graph> Generator::Finish(Draft draft,
                                       const NodeIds& outputs) const {
  if (outputs.empty()) return std::nullopt;
  const NodeId root =
      outputs.size() == 1 ? outputs[0] : draft.Add("tuple", outputs);
  Random& random = draft.random();
  absl::StatusOr<Graph> graph = std::move(draft).Finish(root);
  if (!graph.ok()) return std::nullopt;
  RemoveDeadNodes(*graph, /*drop_parameters=*/true);
  FillHoles(*this, *graph, random);
  if (!Admits(*graph)) return std::nullopt;
  for (NodeId id = 0; id < graph->size(); ++id) {
    if (random.Percent(kIdleAttributePercent))
      SetIdleAttribute(*graph, id, random);
  }
  MaybeOpenInputs(*graph, random);
  return *std::move(graph);
}

// An op and its inverse around another: many rewrites cancel such a pair.
std::optional<Graph> Generator::GenerateRoundTrip(Random& random) {
  Draft draft = Start(random);
  const Op& op = *random.Pick(reversible_ops_);
  const NodeId source = AddSource(draft, op.domain & kArrayTypes);
  const NodeId there = source == kNoNode ? kNoNode : TryOp(op, draft, source);
  if (there == kNoNode || draft.graph()[there].op != &op) return std::nullopt;
  const Node done = draft.graph()[there];
  constexpr int kAttempts = 4;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const NodeId inner = Extend(draft, there);
    if (inner == kNoNode || draft.shape(inner).dims != done.shape.dims)
      continue;
    const NodeId back = op.undo(done, draft, inner);
    return back == kNoNode ? std::nullopt : Finish(std::move(draft), {back});
  }
  return std::nullopt;
}

Graph Generator::Generate(Random& random) {
  if (!reversible_ops_.empty() && random.Percent(12)) {
    if (std::optional<Graph> graph = GenerateRoundTrip(random))
      return *std::move(graph);
  }
  while (true) {
    Draft draft = Start(random);
    NodeIds chain = {AddSource(draft, kArrayTypes)};
    if (chain[0] == kNoNode) continue;
    NodeIds outputs;
    for (int remaining =
             std::max(config_.min_ops,
                      random.Pick({1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6}));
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
      if (config_.min_ops > 0 &&
          OperationCount(draft.graph()) >= config_.min_ops)
        break;
      if (remaining > 1 && draft.Percent(12)) OfferTwin(draft, result);
    }
    if (std::optional<Graph> graph = Finish(std::move(draft), outputs))
      return *std::move(graph);
  }
}

std::optional<Graph> Generator::GenerateChain(absl::Span<const Op* const> ops,
                                              Random& random) {
  // The first op may change the type, so one that suits only it is tried too.
  TypeSet types = kArrayTypes;
  for (const Op* op : ops) types &= op->domain;
  Draft draft = Start(random);
  NodeId x = AddSource(draft, types != 0 && random.Percent(85)
                                  ? types
                                  : ops[0]->domain & kArrayTypes);
  for (const Op* op : ops) {
    if (x != kNoNode) x = TryOp(*op, draft, x);
    if (x == kNoNode) return std::nullopt;
    if (op != ops.back() && draft.Percent(20)) OfferTwin(draft, x);
  }
  return Finish(std::move(draft), {x});
}

std::optional<Graph> Generator::GenerateSideBySide(Random& random) {
  constexpr int kOps = 4;
  constexpr int kAttempts = 40;
  Draft draft = Start(random);
  NodeIds outputs;
  for (int i = 0; i < kOps; ++i) {
    const Op& op = *random.Pick(ops_);
    NodeId result = kNoNode;
    for (int attempt = 0; attempt < kAttempts && result == kNoNode; ++attempt) {
      const int size = draft.graph().size();
      const NodeId x = AddSource(draft, op.domain & kArrayTypes);
      if (x != kNoNode) result = TryOp(op, draft, x);
      if (result == kNoNode) draft.Truncate(size);
    }
    if (result != kNoNode) outputs.push_back(result);
  }
  return Finish(std::move(draft), outputs);
}

bool Generator::Admits(const Graph& graph) const {
  return graph.size() <= kMostNodes &&
         (config_.min_ops == 0 || OperationCount(graph) >= config_.min_ops) &&
         HaveSameOps(DialectOf(graph), *dialect_) &&
         absl::c_all_of(
             graph.nodes,
             [&](const Node& node) {
               // Indices and conditions have their types whatever was asked
               // for.
               const bool type_allowed =
                   Contains(config_.types | Only(DType::kS32) |
                                Only(dialect_->search.index_type) |
                                Only(DType::kPred) | Only(DType::kTuple),
                            node.shape.type);
               const bool op_allowed =
                   node.op->role == Role::kOperation
                       ? Allows(*node.op)
                       : node.op->role != Role::kBroadcast ||
                             dialect_->search.has_broadcast;
               return type_allowed && op_allowed &&
                      (node.shape.is_tuple() ||
                       node.shape.element_count() <= 4 * kLargestTensor);
             }) &&
         HasModestControlFlow(graph);
}

}  // namespace misfold
