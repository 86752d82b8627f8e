// The messages of the worker protocol (docs/your-optimizer.md), on misfold's
// side.

#ifndef MISFOLD_TARGETS_PROTOCOL_H_
#define MISFOLD_TARGETS_PROTOCOL_H_

#include "targets/target.h"
#include "targets/wire.h"

namespace misfold {

struct Greeting {
  TargetInfo info;
  std::string version;
  // Whether the worker verifies its own results. If misfold then cannot read
  // one, that is a gap in misfold, and the graph is skipped.
  bool verifies = false;
  // Whether it wants the graphs of a batch in one module.
  bool merges = false;
};

void AddToGreeting(const wire::Field& field, Greeting& greeting);

struct Batch {
  std::string bytes;
  // How many requests it holds. It ends before a graph that its format cannot
  // hold, and `error` then says why.
  size_t size = 0;
  absl::Status error;
};
Batch EncodeBatch(absl::Span<const Request> requests);

// Collects the fields of one answer.
class AnswerDecoder {
 public:
  // A graph in the answer takes the inputs of `original`.
  explicit AnswerDecoder(bool verified, const Graph* original = nullptr)
      : verified_(verified), original_(original) {}

  void Add(const wire::Field& field);
  // Ends the answer at the place that the worker last named.
  void Fail(Kind kind, std::string message, Cause cause = Cause::kInMessage);
  void Fail(const Failure& failure) {
    Fail(failure.kind, failure.message, failure.cause);
  }
  void Decline(absl::string_view reason);
  // Takes a graph in the dialect of the original as the result of the current
  // place.
  void AddGraph(absl::string_view text);

  Answer Finish() &&;

 private:
  bool ended() const {
    return answer_.failure.kind != Kind::kNone || !answer_.skipped.empty();
  }
  const Dialect* DialectOfField(absl::string_view key) const;
  void AddGraphOf(const Dialect& dialect, absl::string_view bytes);
  void AddReference(absl::string_view bytes);
  void AddStage(absl::StatusOr<Graph> graph);
  void AddOutput(absl::string_view encoded);

  bool verified_;
  const Graph* original_;
  // Why the last stage could not be read, if it has ops that misfold does not
  // support. The executed outputs then check that stage.
  absl::Status unread_;
  std::string first_unread_;
  // The first place that gave a graph which breaks a rule of its ops.
  std::optional<Place> malformed_after_;
  // Whether the stage that was last named has had outputs.
  bool has_outputs_ = false;
  std::vector<std::string> allowances_;
  Place place_;
  Answer answer_;
};

// For the error with which a rewritten graph could not be read.
Failure InvalidOutput(const absl::Status& reading);

// How a process died, and the line of its output that says why.
std::string CrashMessage(absl::string_view death, absl::string_view printed);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_PROTOCOL_H_
