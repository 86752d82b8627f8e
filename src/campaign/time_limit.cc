#include "campaign/time_limit.h"

#include "absl/time/clock.h"

namespace misfold {
namespace {

// A minute, less the time to end the workers and write the reports.
constexpr absl::Duration kTimeToFinishReducing = absl::Seconds(58);
// Most batches and reductions end within it, and so need not be cut short.
constexpr absl::Duration kGrace = absl::Seconds(1);

}  // namespace

void TimeLimit::Start(absl::Duration time) {
  time_ = time;
  work_ends_ = absl::Now() + time + kTimeToFinishReducing;
}

void TimeLimit::StartSearch() {
  search_ends_ = std::min(absl::Now() + time_, work_ends_ - kGrace);
}

bool TimeLimit::IsSearchOver() const {
  return interrupted_() || absl::Now() >= search_ends_;
}

Stop TimeLimit::Urgency() const {
  const absl::Time now = absl::Now();
  if (interrupted_()) {
    int64_t unseen = 0;
    interrupted_at_.compare_exchange_strong(unseen, absl::ToUnixNanos(now));
    if (now > absl::FromUnixNanos(interrupted_at_) + kGrace) return Stop::kNow;
  }
  if (now > work_ends_) return Stop::kNow;
  return now > search_ends_ + kGrace ? Stop::kAfterThisCase : Stop::kNo;
}

}  // namespace misfold
