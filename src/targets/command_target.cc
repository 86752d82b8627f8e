#include "targets/command_target.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "hlo/printer.h"
#include "support/status.h"
#include "targets/protocol.h"
#include "targets/worker_target.h"

namespace misfold {
namespace {

// As in Automake and Meson: the command declines this case.
constexpr int kSkipExitStatus = 77;

bool Mentions(const Arguments& command, absl::string_view placeholder) {
  return absl::c_any_of(command, [&](const std::string& word) {
    return absl::StrContains(word, placeholder);
  });
}

class CommandTarget final : public Target {
 public:
  CommandTarget(Arguments command, ProcessLimits limits, TemporaryFolder folder)
      : limits_(limits),
        folder_(std::move(folder)),
        in_(folder_.path() / "in.hlo"),
        out_(folder_.path() / "out.hlo"),
        prints_graph_(!Mentions(command, "{out}")),
        command_(std::move(command)) {
    for (std::string& word : command_)
      absl::StrReplaceAll({{"{in}", in_.string()}, {"{out}", out_.string()}},
                          &word);
  }

  const TargetInfo& info() const override { return info_; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    for (const Request& request : requests) {
      AnswerDecoder decoder(/*verified=*/false);
      decoder.Add({"stage", "optimize"});
      MISFOLD_RETURN_IF_ERROR(RunOne(*request.graph, decoder));
      answers.push_back(std::move(decoder).Finish());
    }
    return answers;
  }

 private:
  absl::Status RunOne(const Graph& graph, AnswerDecoder& decoder) {
    MISFOLD_RETURN_IF_ERROR(WriteFile(in_, PrintHlo(graph), /*durable=*/false));
    unlink(out_.c_str());
    const Descriptor printed(
        prints_graph_ ? open(out_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                      : -1);
    MISFOLD_ASSIGN_OR_RETURN(
        const pid_t process,
        group_.Spawn(command_,
                     {prints_graph_ ? printed.number() : log_.descriptor(),
                      log_.descriptor()}));
    const absl::Time deadline = absl::Now() + limits_.time;
    std::optional<int> status;
    while (!(status = WaitFor(process, absl::Milliseconds(100)))) {
      const bool out_of_memory =
          ResidentBytes(process) + log_.size() > limits_.memory_bytes;
      if (!out_of_memory && absl::Now() < deadline) continue;
      decoder.Fail(Kind::kHang, out_of_memory ? OutOfMemoryMessage(limits_)
                                              : OutOfTimeMessage(limits_));
      group_.Kill();
      log_.Take();
      return absl::OkStatus();
    }
    ReadResult(*status, decoder);
    return absl::OkStatus();
  }

  void ReadResult(int status, AnswerDecoder& decoder) {
    // The folder's name differs from run to run, and a message must not.
    const std::string message =
        CrashMessage(DescribeExit(status),
                     absl::StrReplaceAll(
                         log_.Take(), {{folder_.path().string() + "/", ""}}));
    if (!WIFEXITED(status)) return decoder.Fail(Kind::kCrash, message);
    if (WEXITSTATUS(status) == kSkipExitStatus)
      return decoder.Skip(absl::StrCat("the command declined: ", message));
    if (WEXITSTATUS(status) != 0)
      return decoder.Fail(Kind::kInvalidOutput, message);
    const absl::StatusOr<std::string> text = ReadFile(out_);
    if (!text.ok() || text->empty())
      return decoder.Skip("the command wrote no graph");
    decoder.AddGraph(*text);
  }

  TargetInfo info_ = {.label = "cmd"};
  ProcessLimits limits_;
  TemporaryFolder folder_;
  Path in_;
  Path out_;
  bool prints_graph_;
  Arguments command_;
  ProcessGroup group_;
  OutputLog log_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Target>> StartCommandTarget(
    Arguments command, ProcessLimits limits) {
  MISFOLD_REQUIRE(Mentions(command, "{in}"),
                  "the command must name its input as {in}, as in --set "
                  "run='my-opt {in} -o {out}'");
  MISFOLD_ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Create());
  return std::make_unique<CommandTarget>(std::move(command), limits,
                                         std::move(folder));
}

}  // namespace misfold
