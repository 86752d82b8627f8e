// Remembers a target's recent answers. An investigation reduces one case
// several times over, and so asks about many graphs more than once.

#ifndef MISFOLD_TARGETS_CACHING_TARGET_H_
#define MISFOLD_TARGETS_CACHING_TARGET_H_

#include "absl/container/flat_hash_map.h"
#include "targets/target.h"

namespace misfold {

// Equal for requests that get the same answer.
std::string KeyOf(const Request& request);

class CachingTarget final : public Target {
 public:
  explicit CachingTarget(Target& target) : target_(target) {}

  const TargetInfo& info() const override { return target_.info(); }
  // Only a request that comes alone, with a small graph, is remembered.
  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override;

  // From now on, a graph with another type is skipped and not sent.
  void KeepToTypes(TypeSet types) { types_ = types; }

 private:
  // By the bytes of the request and the shapes of its inputs.
  using Answers = absl::flat_hash_map<std::string, Answer>;

  Target& target_;
  TypeSet types_ = kArrayTypes;
  // When `recent_` is full, it replaces `older_`.
  Answers recent_;
  Answers older_;
  int64_t recent_nodes_ = 0;
};

}  // namespace misfold

#endif  // MISFOLD_TARGETS_CACHING_TARGET_H_
