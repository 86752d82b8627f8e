#include "cli/progress.h"

#include <unistd.h>

#include <ostream>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "cli/terminal.h"
#include "report/text.h"
#include "report/width.h"

namespace misfold {
namespace {

constexpr absl::Duration kLogInterval = absl::Seconds(10);

}  // namespace

ConsoleObserver::ConsoleObserver(Console& console, absl::Duration quiet_time)
    : console_(console),
      start_(absl::Now()),
      quiet_time_(quiet_time),
      next_log_line_(start_ + std::min(quiet_time, kLogInterval / 5)) {}

ConsoleObserver::~ConsoleObserver() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
    Clear();
  }
  ending_.notify_all();
  if (ticker_.joinable()) ticker_.join();
}

void ConsoleObserver::OnActivity(const std::string& activity) {
  const std::lock_guard lock(mutex_);
  activity_ = activity;
  if (ticker_.joinable()) return;
  try {
    ticker_ = std::thread(&ConsoleObserver::Tick, this);
  } catch (const std::system_error&) {
    // Under a tight limit on memory or threads, the work goes on in silence.
    return;
  }
}

void ConsoleObserver::Tick() {
  std::unique_lock lock(mutex_);
  for (absl::Duration wait = quiet_time_;
       !ending_.wait_for(lock, absl::ToChronoMilliseconds(wait),
                         [this] { return has_ended_; });
       wait = absl::Milliseconds(500)) {
    try {
      Show(absl::StrCat(absl::ToInt64Seconds(absl::Now() - start_), "s  ",
                        activity_));
    } catch (const std::bad_alloc&) {
      // The main thread meets the same, and reports it.
      return;
    }
  }
}

void ConsoleObserver::OnProgress(const Summary& so_far, int64_t new_findings) {
  const std::lock_guard lock(mutex_);
  Show(absl::StrFormat(
      "%.0fs  %d graphs (%.0f/s)  %d skipped  %s", so_far.seconds,
      so_far.graphs, static_cast<double>(so_far.graphs) / so_far.seconds,
      so_far.graphs - so_far.checked, Plural(new_findings, "finding")));
}

void ConsoleObserver::OnFinding(const Finding& finding) {
  const std::lock_guard lock(mutex_);
  Clear();
  console_.out << Wrapped(FindingText(finding), console_.width) << "\n"
               << std::flush;
}

void ConsoleObserver::OnNotice(const std::string& message) {
  const std::lock_guard lock(mutex_);
  Clear();
  console_.err << "misfold: " << message << "\n";
}

void ConsoleObserver::OnInterruptible() {
  if (console_.catch_interrupts != nullptr)
    interrupt_flag_ = console_.catch_interrupts();
}

void ConsoleObserver::OnAccepted(const Finding& finding) {
  const std::lock_guard lock(mutex_);
  console_.out << "accepted " << finding.id << "\n";
}

bool ConsoleObserver::interrupted() const {
  return interrupt_flag_ != nullptr && *interrupt_flag_ != 0;
}

void ConsoleObserver::Show(const std::string& text) {
  if (console_.err_is_terminal) {
    // A line that wraps cannot be rewritten.
    console_.err << "\r" << text.substr(0, TerminalWidth(STDERR_FILENO) - 1)
                 << "\x1b[K" << std::flush;
    on_screen_ = true;
  } else if (absl::Now() >= next_log_line_) {
    console_.err << text << "\n" << std::flush;
    next_log_line_ = absl::Now() + kLogInterval;
  }
}

void ConsoleObserver::Clear() {
  if (std::exchange(on_screen_, false))
    console_.err << "\r\x1b[K" << std::flush;
}

}  // namespace misfold
