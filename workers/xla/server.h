// The worker's side of the protocol. Requests are served in a forked child, so
// that an abort costs a fork and not the loading of XLA.

#ifndef MISFOLD_TARGETS_XLA_WORKER_SERVER_H_
#define MISFOLD_TARGETS_XLA_WORKER_SERVER_H_

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "wire.h"

namespace misfold::worker {

struct Request {
  std::string graph;
  std::map<std::string, std::string> options;
  // The bytes of each tensor, for each set of inputs.
  std::vector<std::vector<std::string>> inputs;
  bool trace = false;
};

class Reply {
 public:
  void Add(std::string_view key, std::string_view value = {}) {
    wire::Append(bytes_, key, value);
  }

  // What was sent before a crash tells where it happened.
  void Send() {
    for (std::string_view rest = bytes_; !rest.empty();) {
      const ssize_t count =
          write(wire::kAnswerDescriptor, rest.data(), rest.size());
      if (count < 0) _exit(0);
      rest.remove_prefix(count);
    }
    bytes_.clear();
  }

  void End() {
    Add("end");
    Send();
  }

 private:
  std::string bytes_;
};

// Ends the child if it computes for this long while the object lives. CPU time
// does not depend on the machine's load.
class Watchdog {
 public:
  explicit Watchdog(int64_t microseconds) { Set(microseconds); }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { Set(0); }

 private:
  static void Set(int64_t microseconds) {
    constexpr int64_t kSecond = 1'000'000;
    const itimerval timer = {{0, 0},
                             {microseconds / kSecond, microseconds % kSecond}};
    setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  }
};

inline void AddToBatch(const wire::Field& field, std::vector<Request>& batch) {
  const auto after = [&](char separator) {
    return std::string(field.value.substr(field.value.find(separator) + 1));
  };
  if (field.key == "graph") {
    batch.push_back({.graph = std::string(field.value)});
  } else if (field.key == "option") {
    batch.back()
        .options[std::string(field.value.substr(0, field.value.find('=')))] =
        after('=');
  } else if (field.key == "inputs") {
    batch.back().inputs.emplace_back();
  } else if (field.key == "tensor") {
    batch.back().inputs.back().push_back(after('\n'));
  } else if (field.key == "trace") {
    batch.back().trace = true;
  }
}

// All of it is read before any is served, so a crash leaves none in the pipe.
// Empty when misfold is done.
inline std::vector<Request> ReadBatch() {
  std::vector<Request> batch;
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (true) {
    const ssize_t count =
        read(wire::kRequestDescriptor, block.data(), block.size());
    if (count <= 0) return {};
    std::string_view unread = bytes.append(block.data(), count);
    for (wire::Field field;
         wire::Take(unread, field) == wire::Progress::kField;) {
      if (field.key == "end") return batch;
      AddToBatch(field, batch);
    }
    bytes.erase(0, bytes.size() - unread.size());
  }
}

inline void ServeUntilDone(
    const std::function<void(const Request&, Reply&)>& serve) {
  const rlimit no_core_dumps = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  Reply reply;
  while (true) {
    const pid_t child = fork();
    if (child == 0) {
      for (auto batch = ReadBatch(); !batch.empty(); batch = ReadBatch()) {
        for (const Request& request : batch) {
          serve(request, reply);
          reply.End();
        }
      }
      _exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status == 0) return;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGVTALRM)
      reply.Add("hang", "one run of the pass does not end");
    reply.Add("died", WIFEXITED(status)
                          ? "exit status " + std::to_string(WEXITSTATUS(status))
                          : "signal " + std::to_string(WTERMSIG(status)) +
                                " (" + strsignal(WTERMSIG(status)) + ")");
    reply.End();
  }
}

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_SERVER_H_
