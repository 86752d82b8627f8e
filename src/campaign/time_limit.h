// When a campaign stops making graphs, and when it gives up what is under way.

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
  // The search gets its whole time from now on, as far as that bound allows.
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
