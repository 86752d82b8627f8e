#include "targets/command_target.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "dialects/command_habits.h"
#include "dialects/list.h"
#include "support/memory.h"
#include "support/status.h"
#include "targets/protocol.h"
#include "targets/simplest_graphs.h"
#include "targets/worker_target.h"

namespace misfold {
namespace {

// As in Automake and Meson: the command declines this case.
constexpr int kSkipExitStatus = 77;
constexpr int kGraphsPerFile = 128;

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
        command_(std::move(command)),
        habits_(CommandHabitsOf(dialect)) {
    info_.dialect = &dialect;
    if (habits_ != nullptr) info_.batch_size = kGraphsPerFile;
    for (std::string& word : command_)
      absl::StrReplaceAll({{"{in}", in_.string()}, {"{out}", out_.string()}},
                          &word);
  }

  const TargetInfo& info() const override { return info_; }

  void ObeyStops(const StopCheck& check) override { limits_.stop = check; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    absl::Status status = LearnHabits();
    if (status.ok())
      status = habits_ != nullptr ? RunTogether(requests, answers)
                                  : RunEach(requests, answers);
    if (absl::IsCancelled(status))
      return CutShort(std::move(answers), requests.size());
    MISFOLD_RETURN_IF_ERROR(status);
    return answers;
  }

 private:
  absl::Status RunEach(absl::Span<const Request> requests,
                       std::vector<Answer>& answers) {
    for (const Request& request : requests) {
      MISFOLD_ASSIGN_OR_RETURN(Answer answer, AnswerTo(*request.graph));
      if (IsRefusal(answer)) MISFOLD_RETURN_IF_ERROR(CheckItWorks());
      answers.push_back(std::move(answer));
    }
    return absl::OkStatus();
  }

  // One failing graph fails the whole file, which is then halved.
  absl::Status RunTogether(absl::Span<const Request> requests,
                           std::vector<Answer>& answers) {
    constexpr size_t kFewGraphs = 2;
    if (requests.size() <= kFewGraphs) return RunEach(requests, answers);
    std::vector<std::string> graphs;
    for (const Request& request : requests) {
      MISFOLD_ASSIGN_OR_RETURN(graphs.emplace_back(),
                               DialectOf(info_).write(*request.graph));
    }
    MISFOLD_ASSIGN_OR_RETURN(const std::string file, habits_->join(graphs));
    AnswerDecoder whole(/*verified=*/false);
    MISFOLD_ASSIGN_OR_RETURN(std::string output, OutputFor(file, whole));
    // Each half of a file that hangs would wait for the timeout again.
    if (std::move(whole).Finish().failure.kind == Kind::kHang)
      return RunEach(requests, answers);
    const auto results = habits_->split(std::move(output), requests.size());
    if (!results.ok()) {
      const size_t half = requests.size() / 2;
      MISFOLD_RETURN_IF_ERROR(RunTogether(requests.first(half), answers));
      return RunTogether(requests.subspan(half), answers);
    }
    for (size_t i = 0; i < requests.size(); ++i) {
      AnswerDecoder decoder = DecoderFor(*requests[i].graph);
      decoder.AddGraph((*results)[i]);
      answers.push_back(std::move(decoder).Finish());
    }
    has_worked_ = true;
    return absl::OkStatus();
  }

  absl::Status LearnHabits() {
    if (habits_ == nullptr || knows_habits_) return absl::OkStatus();
    AnswerDecoder unused(/*verified=*/false);
    MISFOLD_ASSIGN_OR_RETURN(
        const std::string simplest,
        DialectOf(info_).write(SimplestGraphs(DialectOf(info_)).back()));
    MISFOLD_ASSIGN_OR_RETURN(std::string output, OutputFor(simplest, unused));
    if (!output.empty() && !absl::StrContains(output, habits_->plain_sign)) {
      command_.emplace_back(habits_->plain_flag);
      const auto plain = OutputFor(simplest, unused);
      if (plain.value_or("").empty()) command_.pop_back();
    }
    if (habits_->respell != nullptr) {
      MISFOLD_ASSIGN_OR_RETURN(output, OutputFor(habits_->probe, unused));
      if (output.empty()) {
        MISFOLD_ASSIGN_OR_RETURN(
            output, OutputFor(habits_->respell(habits_->probe), unused));
        is_older_ = !output.empty();
      }
    }
    knows_habits_ = true;
    return absl::OkStatus();
  }

  static AnswerDecoder DecoderFor(const Graph& graph) {
    AnswerDecoder decoder(/*verified=*/false, &graph);
    decoder.Add({"stage", "optimize"});
    return decoder;
  }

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
    MISFOLD_ASSIGN_OR_RETURN(const std::string bytes,
                             DialectOf(graph).write(graph));
    AnswerDecoder decoder = DecoderFor(graph);
    const absl::Status status =
        WithinMemory("reading the command's graph", [&]() -> absl::Status {
          MISFOLD_ASSIGN_OR_RETURN(const std::string output,
                                   OutputFor(bytes, decoder));
          if (!output.empty()) decoder.AddGraph(output);
          return absl::OkStatus();
        });
    if (absl::IsResourceExhausted(status))
      return Answer{.skipped = Skip(status.message())};
    MISFOLD_RETURN_IF_ERROR(status);
    Answer answer = std::move(decoder).Finish();
    has_worked_ = has_worked_ || !IsRefusal(answer);
    return answer;
  }

  // Runs the command. If its output is empty, `decoder` is told why.
  absl::StatusOr<std::string> OutputFor(absl::string_view bytes,
                                        AnswerDecoder& decoder) {
    if (limits_.stop() == Stop::kNow) return StoppedError();
    MISFOLD_RETURN_IF_ERROR(
        is_older_ ? WriteFile(in_, habits_->respell(bytes), /*durable=*/false)
                  : WriteFile(in_, bytes, /*durable=*/false));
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
        return StoppedError();
      }
      const bool out_of_memory =
          ResidentBytes(process) + log_.size() > limits_.memory_bytes;
      if (!out_of_memory && absl::Now() < deadline) continue;
      decoder.Fail(out_of_memory ? OutOfMemory(limits_) : OutOfTime(limits));
      group_.Kill();
      log_.Take();
      return "";
    }
    return ReadResult(*status, decoder);
  }

  std::string ReadResult(int status, AnswerDecoder& decoder) {
    // The folder's name differs from run to run, and a message must not.
    printed_ =
        absl::StrReplaceAll(log_.Take(), {{folder_.path().string() + "/", ""}});
    const std::string message = CrashMessage(
        DescribeExit(status),
        habits_ != nullptr ? habits_->cause_in(printed_) : printed_);
    std::string text;
    if (!WIFEXITED(status)) {
      decoder.Fail(Kind::kCrash, message);
    } else if (WEXITSTATUS(status) == kSkipExitStatus) {
      decoder.Decline(absl::StrCat("the command declined: ", message));
    } else if (WEXITSTATUS(status) != 0) {
      decoder.Fail(Kind::kInvalidOutput, message);
    } else {
      text = ReadFile(out_).value_or("");
      if (text.empty()) decoder.Decline("the command wrote no graph");
    }
    return text;
  }

  TargetInfo info_ = {.label = "cmd"};
  ProcessLimits limits_;
  TemporaryFolder folder_;
  Path in_;
  Path out_;
  bool prints_graph_;
  Arguments command_;
  const CommandHabits* habits_;
  bool knows_habits_ = false;
  bool is_older_ = false;
  ProcessGroup group_;
  OutputLog log_;
  std::string printed_;
  bool has_worked_ = false;
};

}  // namespace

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
