#include "targets/worker_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "absl/time/clock.h"
#include "support/status.h"

namespace misfold {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr int kPipeBytes = 1 << 20;

// The length in the header that `bytes` start with, or 0. With room for all of
// a model from the start, it is not copied as it grows.
size_t AnnouncedSize(std::string_view bytes) {
  constexpr size_t kMostReserved = size_t{1} << 30;
  bytes = bytes.substr(0, 64);
  bytes.remove_prefix(std::min(bytes.find(' ') + 1, bytes.size()));
  size_t length = 0;
  std::from_chars(bytes.data(), bytes.data() + bytes.size(), length);
  return length < kMostReserved ? length : 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<WorkerProcess>> WorkerProcess::Start(
    const Arguments& command, int64_t memory_bytes, StopCheck stop) {
  std::unique_ptr<WorkerProcess> worker(new WorkerProcess());
  MISFOLD_ASSIGN_OR_RETURN(Pipe requests, Pipe::Create());
  MISFOLD_ASSIGN_OR_RETURN(Pipe answers, Pipe::Create());
  const int log = worker->log_.descriptor();
  MISFOLD_ASSIGN_OR_RETURN(
      worker->process_,
      worker->group_.Spawn(command, {log, log, requests.read_end.number(),
                                     answers.write_end.number()}));
  worker->memory_bytes_ = memory_bytes;
  worker->stop_ = std::move(stop);
  worker->requests_ = std::move(requests.write_end);
  worker->workers_end_of_requests_ = std::move(requests.read_end);
  worker->answers_ = std::move(answers.read_end);
  fcntl(worker->requests_.number(), F_SETFL, O_NONBLOCK);
  fcntl(worker->requests_.number(), F_SETPIPE_SZ, kPipeBytes);
  return worker;
}

WorkerProcess::~WorkerProcess() {
  // A worker that ends by itself also accounts for its children's CPU time.
  requests_ = Descriptor();
  if (process_ != 0) WaitFor(process_, absl::Seconds(2));
}

bool WorkerProcess::Transfer() {
  std::array<pollfd, 2> pipes = {
      {{.fd = answers_.number(), .events = POLLIN},
       {.fd = outgoing_.empty() ? -1 : requests_.number(), .events = POLLOUT}}};
  if (poll(pipes.data(), pipes.size(), kPollMilliseconds) <= 0) {
    // A child of the worker may hold the pipe open after it has died.
    siginfo_t ended{};
    return waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           ended.si_pid == 0;
  }
  if (pipes[1].revents != 0) {
    sent_ += std::max<ssize_t>(
        write(requests_.number(), &outgoing_[sent_], outgoing_.size() - sent_),
        0);
    if (sent_ == outgoing_.size()) {
      sent_ = 0;
      std::string().swap(outgoing_);
    }
  }
  if (pipes[0].revents == 0) return true;
  std::array<char, 1 << 16> block;
  const ssize_t count = read(answers_.number(), block.data(), block.size());
  incoming_.erase(0, std::exchange(consumed_, 0));
  // The room that a large model took is given back.
  if (incoming_.empty() && incoming_.capacity() > kPipeBytes)
    incoming_.shrink_to_fit();
  incoming_.append(block.data(), std::max<ssize_t>(count, 0));
  if (const size_t size = AnnouncedSize(incoming_); size > incoming_.size())
    incoming_.reserve(size + 2 * block.size());
  return count != 0;
}

WorkerProcess::Event WorkerProcess::Receive(absl::Time deadline,
                                            wire::Field& field,
                                            absl::Duration patience) {
  while (true) {
    std::string_view unread = std::string_view(incoming_).substr(consumed_);
    const wire::Progress progress = wire::Take(unread, field);
    if (progress == wire::Progress::kMalformed) return Event::kGarbage;
    if (progress == wire::Progress::kField) {
      consumed_ = incoming_.size() - unread.size();
      return Event::kField;
    }
    const absl::Time now = absl::Now();
    if (now > deadline) return Event::kOutOfTime;
    if (stop_() == Stop::kNow) return Event::kStopped;
    if (now > next_memory_check_) {
      next_memory_check_ = now + absl::Milliseconds(kPollMilliseconds);
      if (UsesMoreThan(memory_bytes_ - log_.size())) return Event::kOutOfMemory;
    }
    if (outgoing_.empty() && patience > absl::ZeroDuration())
      absl::SleepFor(patience);
    if (!Transfer()) return Event::kClosed;
  }
}

std::string WorkerProcess::Death() {
  const std::optional<int> status =
      WaitFor(std::exchange(process_, 0), absl::Seconds(2));
  return status ? DescribeExit(*status) : "it closed its pipe";
}

}  // namespace misfold
