#include "targets/command_target.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "dialects/list.h"
#include "ir/builder.h"
#include "support/memory.h"
#include "support/status.h"
#include "targets/protocol.h"
#include "targets/worker_target.h"

namespace misfold {
namespace {

// As in Automake and Meson: the command declines this case.
constexpr int kSkipExitStatus = 77;

// If a command fails on all of these, it is assumed to fail on every graph.
std::vector<Graph> SimplestGraphs(const Dialect& dialect) {
  std::vector<Graph> graphs;
  for (DType type : {DType::kF32, DType::kS32}) {
    for (absl::string_view op :
         {dialect.search.identity, dialect.search.placeholder,
          absl::string_view()}) {
      Builder builder(dialect.ops(), {.opset = dialect.search.first_version,
                                      .dialect = &dialect});
      const NodeId x = builder.Parameter(Shape(type, {2}));
      const NodeId root = op.empty() ? x : builder.Add(op, {x});
      absl::StatusOr<Graph> graph = std::move(builder).Finish(root);
      if (graph.ok()) graphs.push_back(*std::move(graph));
    }
  }
  return graphs;
}

bool IsRefusal(const Answer& answer) {
  return answer.failure.kind == Kind::kCrash ||
         answer.failure.kind == Kind::kInvalidOutput;
}

bool Mentions(const Arguments& command, absl::string_view placeholder) {
  return absl::c_any_of(command, [&](const std::string& word) {
    return absl::StrContains(word, placeholder);
  });
}

class CommandTarget final : public Target {
 public:
  CommandTarget(Arguments command, ProcessLimits limits, TemporaryFolder folder,
                const Dialect& dialect)
      : limits_(std::move(limits)),
        folder_(std::move(folder)),
        in_(folder_.path() / absl::StrCat("in", dialect.extensions[0])),
        out_(folder_.path() / absl::StrCat("out", dialect.extensions[0])),
        prints_graph_(!Mentions(command, "{out}")),
        command_(std::move(command)) {
    SetDialect(dialect, info_);
    for (std::string& word : command_)
      absl::StrReplaceAll({{"{in}", in_.string()}, {"{out}", out_.string()}},
                          &word);
  }

  const TargetInfo& info() const override { return info_; }

  void ObeyStops(const StopCheck& check) override { limits_.stop = check; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    for (const Request& request : requests) {
      absl::StatusOr<Answer> answer = AnswerTo(*request.graph);
      const absl::Status status =
          answer.ok() && IsRefusal(*answer) ? CheckItWorks() : answer.status();
      if (absl::IsCancelled(status))
        return CutShort(std::move(answers), requests.size());
      MISFOLD_RETURN_IF_ERROR(status);
      answers.push_back(*std::move(answer));
    }
    return answers;
  }

 private:
  // A mistyped flag must not be reported as a finding.
  absl::Status CheckItWorks() {
    std::string cause;
    for (const Graph& graph : SimplestGraphs(DialectOf(info_))) {
      if (has_worked_) break;
      MISFOLD_ASSIGN_OR_RETURN(const Answer answer, AnswerTo(graph));
      cause = answer.failure.message;
    }
    if (has_worked_) return absl::OkStatus();
    // The cause ends with the last line that it printed.
    const absl::string_view printed = absl::StripAsciiWhitespace(printed_);
    const bool says_more = !absl::StrContains(cause, printed);
    return absl::UnavailableError(absl::StrCat(
        command_[0], " fails on every graph, even the simplest: ", cause,
        says_more ? absl::StrCat("\nIt printed:\n", printed) : ""));
  }

  absl::StatusOr<Answer> AnswerTo(const Graph& graph) {
    if (limits_.stop() == Stop::kNow) return absl::CancelledError(kNotRun);
    MISFOLD_ASSIGN_OR_RETURN(const std::string bytes,
                             DialectOf(graph).write(graph));
    AnswerDecoder decoder(/*verified=*/false, &graph);
    decoder.Add({"stage", "optimize"});
    const absl::Status status = WithinMemory(
        "reading the command's graph", [&] { return RunOne(bytes, decoder); });
    if (absl::IsResourceExhausted(status))
      return Answer{.skipped = std::string(status.message())};
    MISFOLD_RETURN_IF_ERROR(status);
    Answer answer = std::move(decoder).Finish();
    has_worked_ = has_worked_ || !IsRefusal(answer);
    return answer;
  }

  absl::Status RunOne(const std::string& bytes, AnswerDecoder& decoder) {
    MISFOLD_RETURN_IF_ERROR(WriteFile(in_, bytes, /*durable=*/false));
    unlink(out_.c_str());
    const Descriptor printed(
        prints_graph_ ? open(out_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                      : -1);
    MISFOLD_ASSIGN_OR_RETURN(
        const pid_t process,
        group_.Spawn(command_,
                     {prints_graph_ ? printed.number() : log_.descriptor(),
                      log_.descriptor()}));
    const ProcessLimits limits = LimitsForSize(limits_, bytes.size());
    const absl::Time deadline = absl::Now() + limits.time;
    std::optional<int> status;
    while (!(status = WaitFor(process, absl::Milliseconds(100)))) {
      if (limits_.stop() == Stop::kNow) {
        group_.Kill();
        log_.Take();
        return absl::CancelledError(kNotRun);
      }
      const bool out_of_memory =
          ResidentBytes(process) + log_.size() > limits_.memory_bytes;
      if (!out_of_memory && absl::Now() < deadline) continue;
      decoder.Fail(Kind::kHang, out_of_memory ? OutOfMemoryMessage(limits_)
                                              : OutOfTimeMessage(limits));
      group_.Kill();
      log_.Take();
      return absl::OkStatus();
    }
    ReadResult(*status, decoder);
    return absl::OkStatus();
  }

  void ReadResult(int status, AnswerDecoder& decoder) {
    // The folder's name differs from run to run, and a message must not.
    printed_ =
        absl::StrReplaceAll(log_.Take(), {{folder_.path().string() + "/", ""}});
    const std::string message = CrashMessage(DescribeExit(status), printed_);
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
  std::string printed_;
  bool has_worked_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Target>> StartCommandTarget(
    Arguments command, ProcessLimits limits) {
  return StartCommandTarget(std::move(command), std::move(limits),
                            CoreDialect());
}

absl::StatusOr<std::unique_ptr<Target>> StartCommandTarget(
    Arguments command, ProcessLimits limits, const Dialect& dialect) {
  MISFOLD_REQUIRE(Mentions(command, "{in}"),
                  "the command must name its input as {in}, as in --set "
                  "run='my-opt {in} -o {out}'");
  MISFOLD_ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Create());
  return std::make_unique<CommandTarget>(std::move(command), std::move(limits),
                                         std::move(folder), dialect);
}

}  // namespace misfold
