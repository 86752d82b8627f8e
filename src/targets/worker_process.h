// A running worker, and the pipes to it.

#ifndef MISFOLD_TARGETS_WORKER_PROCESS_H_
#define MISFOLD_TARGETS_WORKER_PROCESS_H_

#include "support/process.h"
#include "targets/target.h"
#include "targets/wire.h"

namespace misfold {

// The limits on time and memory for one case.
struct ProcessLimits {
  absl::Duration time = absl::Seconds(20);
  int64_t memory_bytes = int64_t{4} << 30;
  StopCheck stop = NeverStop;
};

class WorkerProcess {
 public:
  enum class Event {
    kField,
    kClosed,
    kGarbage,
    kOutOfTime,
    kOutOfMemory,
    kStopped
  };

  // Receive gives kStopped once `stop` says to stop now.
  static absl::StatusOr<std::unique_ptr<WorkerProcess>> Start(
      const Arguments& command, int64_t memory_bytes, StopCheck stop);
  ~WorkerProcess();

  // The bytes go out during Receive, so that neither side can block the other.
  void Send(std::string&& bytes) {
    outgoing_.empty() ? outgoing_ = std::move(bytes) : outgoing_ += bytes;
  }
  // `field` is valid until the next call. With nothing to read, it first sleeps
  // for `patience`: waking up for each answer would take longer than optimizing
  // a small graph.
  Event Receive(absl::Time deadline, wire::Field& field,
                absl::Duration patience = absl::ZeroDuration());

  // After kClosed: how it ended.
  std::string Death();
  void Kill() { process_ = 0; }
  bool UsesMoreThan(int64_t bytes) const {
    return ResidentBytes(process_) > bytes;
  }
  bool HasUnreadBytes() const { return consumed_ < incoming_.size(); }
  std::string TakeOutput() { return log_.Take(); }

 private:
  WorkerProcess() = default;
  // Waits briefly for the pipes, and moves what it can. False once they closed.
  bool Transfer();

  ProcessGroup group_;
  OutputLog log_;
  pid_t process_ = 0;
  int64_t memory_bytes_ = 0;
  StopCheck stop_;
  absl::Time next_memory_check_;
  Descriptor requests_;
  Descriptor answers_;
  // Held open, so that writing to a dead worker raises no SIGPIPE.
  Descriptor workers_end_of_requests_;
  std::string outgoing_;
  size_t sent_ = 0;
  std::string incoming_;
  size_t consumed_ = 0;
};

}  // namespace misfold

#endif  // MISFOLD_TARGETS_WORKER_PROCESS_H_
