#include "targets/lookahead.h"

#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "targets/caching_target.h"

namespace misfold {
namespace {

// What follows a failing graph in a batch is mostly wasted. So batches start
// small, and grow while each is used up.
constexpr size_t kSmallestBatch = 4;
constexpr size_t kLargestBatch = 24;

class Rehearsal final : public Target {
 public:
  explicit Rehearsal(Target& target)
      : target_(target),
        limit_(SharesBuilds(target.info()) ? kSmallestBatch : 1) {}

  const TargetInfo& info() const override { return target_.info(); }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    for (const Request& request : requests) {
      std::string key = KeyOf(request);
      unused_.erase(key);
      if (const auto known = answers_.find(key); known != answers_.end()) {
        answers.push_back(known->second);
        continue;
      }
      if (keys_.empty() && SharesBuilds(info()))
        limit_ = unused_.empty() ? std::min(2 * limit_, kLargestBatch)
                                 : kSmallestBatch;
      if (keys_.size() >= limit_) return StoppedError();
      if (!absl::c_linear_search(keys_, key)) {
        keys_.push_back(std::move(key));
        noted_.emplace_back(request).graph =
            &graphs_.emplace_back(*request.graph);
      }
      answers.push_back({.skipped = Skip("it waits for a batch")});
    }
    return answers;
  }

  bool has_noted() const { return !noted_.empty(); }

  absl::Status RunNoted() {
    MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers, target_.Run(noted_));
    unused_ = {keys_.begin(), keys_.end()};
    for (size_t k = 0; k < answers.size(); ++k) {
      if (answers[k].skipped.reason() == SkipReason::kNotRun)
        return StoppedError();
      answers_[keys_[k]] = std::move(answers[k]);
    }
    keys_.clear();
    noted_.clear();
    graphs_.clear();
    return absl::OkStatus();
  }

 private:
  Target& target_;
  size_t limit_;
  absl::flat_hash_map<std::string, Answer> answers_;
  // The keys of the last batch that have not been asked for since.
  absl::flat_hash_set<std::string> unused_;
  std::vector<std::string> keys_;
  std::vector<Request> noted_;
  std::deque<Graph> graphs_;
};

}  // namespace

absl::Status SearchWithLookahead(
    Target& target, absl::FunctionRef<absl::Status(Target&)> search) {
  Rehearsal rehearsal(target);
  while (true) {
    absl::Status status = search(rehearsal);
    if (!rehearsal.has_noted() || !(status.ok() || absl::IsCancelled(status)))
      return status;
    MISFOLD_RETURN_IF_ERROR(rehearsal.RunNoted());
  }
}

}  // namespace misfold
