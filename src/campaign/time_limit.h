// A campaign's two deadlines: when it stops making graphs, and when it abandons
// the work in progress.

#ifndef MISFOLD_CAMPAIGN_TIME_LIMIT_H_
#define MISFOLD_CAMPAIGN_TIME_LIMIT_H_

#include <atomic>
#include <functional>

#include "absl/time/time.h"
#include "targets/target.h"

namespace misfold {

class TimeLimit {
 public:
  // `interrupted` says whether a signal has come.
  explicit TimeLimit(std::function<bool()> interrupted)
      : interrupted_(std::move(interrupted)) {}

  // Everything ends within `time` and one minute from now.
  void Start(absl::Duration time);
  // Starts the search's own `time` now, so that setup does not use it up. The
  // deadline from Start still holds.
  void StartSearch();

  // These two may be called from any thread.
  bool IsSearchOver() const;
  Stop Urgency() const;

 private:
  std::function<bool()> interrupted_;
  absl::Duration time_ = absl::InfiniteDuration();
  absl::Time search_ends_ = absl::InfiniteFuture();
  absl::Time work_ends_ = absl::InfiniteFuture();
  // In Unix nanoseconds, or 0 until the signal is seen.
  mutable std::atomic<int64_t> interrupted_at_ = 0;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_TIME_LIMIT_H_
