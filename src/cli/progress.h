// Progress on standard error.

#ifndef MISFOLD_CLI_PROGRESS_H_
#define MISFOLD_CLI_PROGRESS_H_

#include <condition_variable>
#include <mutex>
#include <thread>

#include "absl/time/time.h"
#include "api/session.h"
#include "cli/commands.h"

namespace misfold {

// Shows what a session does, on a line that is rewritten on a terminal and
// printed now and then in a log. Work that ends within a few seconds shows
// nothing. Nobody else may write to the console while this exists.
class ConsoleObserver final : public SessionObserver {
 public:
  explicit ConsoleObserver(Console& console,
                           absl::Duration quiet_time = absl::Seconds(3));
  ConsoleObserver(const ConsoleObserver&) = delete;
  ConsoleObserver& operator=(const ConsoleObserver&) = delete;
  ~ConsoleObserver() override;

  void OnActivity(const std::string& activity) override;
  void OnProgress(const Summary& so_far, int64_t new_findings) override;
  void OnFinding(const Finding& finding) override;
  void OnNotice(const std::string& message) override;
  void OnInterruptible() override;
  void OnAccepted(const Finding& finding) override;
  bool interrupted() const override;

 private:
  // One step may take minutes, so a thread of its own updates the line.
  void Tick();
  void Show(const std::string& text);
  void Clear();

  Console& console_;
  const absl::Time start_;
  const absl::Duration quiet_time_;
  const volatile std::sig_atomic_t* interrupt_flag_ = nullptr;
  std::thread ticker_;

  // Guards the console and all that follows.
  std::mutex mutex_;
  std::condition_variable ending_;
  bool has_ended_ = false;
  std::string activity_;
  bool on_screen_ = false;
  absl::Time next_log_line_;
};

}  // namespace misfold

#endif  // MISFOLD_CLI_PROGRESS_H_
