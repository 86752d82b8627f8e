#include "targets/worker_target.h"

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "support/memory.h"
#include "support/status.h"
#include "targets/merging_target.h"
#include "targets/protocol.h"
#include "targets/simplest_graphs.h"

namespace misfold {
namespace {

using Event = WorkerProcess::Event;

class WorkerTarget final : public Target {
 public:
  WorkerTarget(std::string name, Arguments command, ProcessLimits limits,
               const Dialect* dialect)
      : dialect_(dialect),
        name_(std::move(name)),
        command_(std::move(command)),
        limits_(std::move(limits)) {}

  const TargetInfo& info() const override { return greeting_.info; }

  bool merges() const { return greeting_.merges; }

  void ObeyStops(const StopCheck& check) override { limits_.stop = check; }

  absl::Status Start() {
    MISFOLD_ASSIGN_OR_RETURN(
        worker_, WorkerProcess::Start(command_, limits_.memory_bytes,
                                      [this] { return limits_.stop(); }));
    // Startup may load a large library, so it gets more time than a case.
    const absl::Time deadline =
        absl::Now() + std::max(limits_.time, absl::Minutes(2));
    wire::Field field;
    Event event = worker_->Receive(deadline, field);
    if (event == Event::kField &&
        (field.key != "misfold-worker" || field.value != wire::kVersion))
      event = Event::kGarbage;
    Greeting greeting;
    for (; event == Event::kField && field.key != "end";
         event = worker_->Receive(deadline, field))
      AddToGreeting(field, greeting);
    if (event == Event::kStopped) {
      DropWorker();
      return absl::CancelledError(
          absl::StrCat("stopped while ", name_, " was starting"));
    }
    if (event != Event::kField) {
      const std::string cause =
          event == Event::kClosed
              ? worker_->Death()
              : "it did not greet in version 1 of the worker protocol";
      return absl::UnavailableError(absl::StrCat(
          name_, " cannot start: ", cause, "\n", worker_->TakeOutput()));
    }
    greeting.info.label =
        absl::StrContains(name_, '@') || greeting.version.empty()
            ? name_
            : absl::StrCat(name_, "@", greeting.version);
    if (dialect_ != nullptr) greeting.info.dialect = dialect_;
    if (greeting_.info.label.empty()) greeting_ = std::move(greeting);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers, Exchange(requests));
    if (!has_worked_ && !first_error_.empty())
      MISFOLD_RETURN_IF_ERROR(CheckItWorks());
    return answers;
  }

 private:
  // A worker that lacks a module must not be reported as a finding.
  absl::Status CheckItWorks() {
    for (const Graph& graph : SimplestGraphs(DialectOf(info()))) {
      Request request = {.graph = &graph};
      if (info().executes && info().executes_with.empty()) {
        const Shape& shape = graph[Parameters(graph)[0]].shape;
        request.inputs = {{Tensor::Filled(shape, Element::Of(shape.type, 1))}};
      }
      MISFOLD_RETURN_IF_ERROR(Exchange({&request, 1}).status());
      if (has_worked_) return absl::OkStatus();
    }
    return absl::UnavailableError(absl::StrCat(
        name_, " fails on every graph, even the simplest: ", first_error_));
  }

  absl::StatusOr<std::vector<Answer>> Exchange(
      absl::Span<const Request> requests) {
    std::vector<Answer> answers;
    answers.reserve(requests.size());
    size_t awaited = 0;
    while (answers.size() < requests.size()) {
      const bool stops = limits_.stop() >=
                         (answers.empty() ? Stop::kNow : Stop::kAfterThisCase);
      absl::StatusOr<Answer> answer =
          stops
              ? StoppedError()
              : WithinMemory("the exchange with the worker", [&] {
                  return NextAnswer(requests.subspan(answers.size()), awaited);
                });
      if (answer.ok()) {
        answers.push_back(*std::move(answer));
        continue;
      }
      // What it still sends would be taken for the answers to other requests.
      if (std::exchange(awaited, 0) > 0) DropWorker();
      if (absl::IsCancelled(answer.status()))
        return CutShort(std::move(answers), requests.size());
      if (!absl::IsResourceExhausted(answer.status())) return answer.status();
      answers.push_back({.skipped = Skip(answer.status().message())});
    }
    return answers;
  }

  // The answer to the first of `requests`. The worker already has `awaited` of
  // them.
  absl::StatusOr<Answer> NextAnswer(absl::Span<const Request> requests,
                                    size_t& awaited) {
    if (awaited == 0) {
      Batch batch = EncodeBatch(requests);
      if (batch.size == 0)
        return Answer{.skipped = Skip(batch.error.message())};
      awaited = batch.size;
      if (NeedsRestart()) MISFOLD_RETURN_IF_ERROR(Start());
      worker_->TakeOutput();
      bytes_per_case_ = batch.bytes.size() / batch.size;
      worker_->Send(std::move(batch.bytes));
    }
    bool goes_on = true;
    absl::StatusOr<Answer> answer =
        ReceiveAnswer(requests[0], awaited - 1, goes_on);
    if (answer.ok()) awaited = goes_on ? awaited - 1 : 0;
    return answer;
  }

  // A worker that leaks is replaced before that can cost a case.
  bool NeedsRestart() {
    if (worker_ == nullptr || worker_->HasUnreadBytes()) return true;
    if (absl::Now() < next_leak_check_) return false;
    next_leak_check_ = absl::Now() + absl::Milliseconds(200);
    return worker_->UsesMoreThan(limits_.memory_bytes / 2);
  }

  // Clears `goes_on` if the rest of the batch has to be sent again.
  absl::StatusOr<Answer> ReceiveAnswer(const Request& request,
                                       size_t answers_after, bool& goes_on) {
    const absl::Duration patience =
        absl::Microseconds(answers_after < 4 ? 0 : 50 * answers_after);
    AnswerDecoder decoder(greeting_.verifies, request.graph);
    ProcessLimits limits = CaseLimits();
    const absl::Time start = absl::Now();
    wire::Field field;
    Event event = Event::kField;
    bool has_raised = false;
    while ((event = worker_->Receive(start + limits.time, field, patience)) ==
               Event::kField &&
           field.key != "end") {
      if (field.key == "died") {
        decoder.Fail(Kind::kCrash, CrashMessage(std::string(field.value),
                                                worker_->TakeOutput()));
        goes_on = false;
      }
      if (field.key == "bad-option")
        return Invalid("--set ", std::string(field.value));
      if (field.key == "invalid-output" && request.graph != nullptr) {
        has_raised = true;
        if (first_error_.empty()) first_error_ = field.value;
      }
      constexpr int kSlowFactor = 15;
      if (field.key == "slow") limits.time = kSlowFactor * CaseLimits().time;
      decoder.Add(field);
    }
    if (event == Event::kStopped) return StoppedError();
    if (event != Event::kField) {
      Abandon(event, limits, decoder);
      goes_on = false;
    }
    has_worked_ = has_worked_ || !has_raised;
    Answer answer = std::move(decoder).Finish();
    answer.omits_rules = !request.wants_rules && answer.fired.empty();
    if (answer.stages.empty() && answer.skipped.empty() &&
        answer.failure.kind == Kind::kNone)
      answer.skipped = Skip("the worker answered garbage: no stage");
    for (Stage& stage : answer.stages) {
      for (const Allowance& allowance : info().allowances) {
        if (absl::c_linear_search(allowance.stages, stage.place.stage))
          stage.allowances.push_back(allowance.name);
      }
    }
    return answer;
  }

  void Abandon(Event event, const ProcessLimits& limits,
               AnswerDecoder& decoder) {
    if (event == Event::kClosed) {
      const std::string death = worker_->Death();
      decoder.Fail(Kind::kCrash, CrashMessage(death, worker_->TakeOutput()));
    } else if (event == Event::kGarbage) {
      decoder.Decline("the worker answered garbage");
    } else {
      decoder.Fail(event == Event::kOutOfTime ? OutOfTime(limits)
                                              : OutOfMemory(limits_));
    }
    DropWorker();
  }

  ProcessLimits CaseLimits() const {
    return LimitsForSize(limits_, bytes_per_case_);
  }

  void DropWorker() {
    if (worker_ != nullptr) worker_->Kill();
    worker_.reset();
  }

  // If not null, it overrides what the worker says that it reads.
  const Dialect* dialect_;
  std::string name_;
  Arguments command_;
  ProcessLimits limits_;
  size_t bytes_per_case_ = 0;
  Greeting greeting_;
  std::unique_ptr<WorkerProcess> worker_;
  absl::Time next_leak_check_;
  // Whether it has answered a request without reporting an error.
  bool has_worked_ = false;
  std::string first_error_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Target>> StartWorkerTarget(
    const std::string& name, Arguments command, ProcessLimits limits,
    const Dialect* dialect) {
  auto target = std::make_unique<WorkerTarget>(name, std::move(command),
                                               std::move(limits), dialect);
  MISFOLD_RETURN_IF_ERROR(target->Start());
  if (target->merges()) return MergeBatches(std::move(target));
  return target;
}

absl::StatusOr<std::vector<Answer>> CutShort(std::vector<Answer> answers,
                                             size_t count) {
  if (answers.empty()) return StoppedError();
  answers.resize(count, Answer{.skipped = Skip(SkipReason::kNotRun)});
  return answers;
}

ProcessLimits LimitsForSize(ProcessLimits limits, size_t graph_bytes) {
  constexpr size_t kBytesPerLimit = 10'000'000;
  limits.time *= static_cast<int64_t>(1 + graph_bytes / kBytesPerLimit);
  return limits;
}

Failure OutOfTime(const ProcessLimits& limits) {
  return {.kind = Kind::kHang,
          .message = "no answer in " + absl::FormatDuration(limits.time),
          .cause = Cause::kOutOfTime};
}

Failure OutOfMemory(const ProcessLimits& limits) {
  return {.kind = Kind::kHang,
          .message = absl::StrCat("it used more than ",
                                  limits.memory_bytes >> 20, " MB"),
          .cause = Cause::kOutOfMemory};
}

}  // namespace misfold
