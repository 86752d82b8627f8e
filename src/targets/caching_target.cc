#include "targets/caching_target.h"

#include "support/status.h"
#include "targets/metered_target.h"
#include "targets/protocol.h"

namespace misfold {
namespace {

// These keep the cache at a few tens of megabytes.
constexpr int64_t kMostElementsOfGraph = 2'000;
constexpr int64_t kMostRecentNodes = 30'000;

bool IsSmall(const Graph& graph) {
  return ElementCount(graph) <= kMostElementsOfGraph &&
         (graph.original == nullptr ||
          graph.original->fingerprint != Fingerprint(graph));
}

// If the value of an input decides a shape, an answer is read at that value,
// and keeps it.
bool FitsInputsOf(const Graph& graph, const Answer& answer) {
  const NodeIds inputs = Parameters(graph);
  const auto fits = [&](const Node& node) {
    if (node.op->role != Role::kParameter || !node.literal.has_value() ||
        node.attribute(0) >= std::ssize(inputs))
      return true;
    const Tensor& value = graph[inputs[node.attribute(0)]].literal;
    return value.has_value() && value.ToBytes() == node.literal.ToBytes();
  };
  return absl::c_all_of(answer.stages, [&](const Stage& stage) {
    return !stage.graph || absl::c_all_of(stage.graph->nodes, fits);
  });
}

}  // namespace

// A model with open sizes has the same bytes at all sizes, but its answer is
// read at one choice of them.
std::string KeyOf(const Request& request) {
  return Shape::Tuple(InputShapes(*request.graph)).ToString() +
         EncodeBatch({&request, 1}).bytes;
}

absl::StatusOr<std::vector<Answer>> CachingTarget::Run(
    absl::Span<const Request> requests) {
  const auto has_other_type = [&](const Request& request) {
    return request.graph != nullptr && (TypesIn(*request.graph) & ~types_) != 0;
  };
  if (absl::c_any_of(requests, has_other_type))
    return std::vector<Answer>(
        requests.size(),
        {.skipped = Skip("the target lacks one of its types")});
  if (requests.size() != 1 || requests[0].graph == nullptr ||
      !IsSmall(*requests[0].graph))
    return target_.Run(requests);
  std::string key = KeyOf(requests[0]);
  for (const Answers* answers : {&recent_, &older_}) {
    if (const auto found = answers->find(key);
        found != answers->end() &&
        FitsInputsOf(*requests[0].graph, found->second))
      return std::vector<Answer>{found->second};
  }
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers, target_.Run(requests));
  // A hang may be due to the machine's load.
  if (answers[0].failure.kind == Kind::kHang ||
      answers[0].skipped.reason() == SkipReason::kNotRun)
    return answers;
  if (recent_nodes_ > kMostRecentNodes) {
    older_ = std::exchange(recent_, {});
    recent_nodes_ = 0;
  }
  recent_nodes_ += WorkOf(requests[0], answers[0]);
  recent_.insert_or_assign(std::move(key), answers[0]);
  return answers;
}

}  // namespace misfold
