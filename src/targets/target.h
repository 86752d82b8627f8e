// An optimizer under test.

#ifndef MISFOLD_TARGETS_TARGET_H_
#define MISFOLD_TARGETS_TARGET_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "dialects/list.h"
#include "oracle/verdict.h"
#include "support/status.h"

namespace misfold {

// The options that differ from the target's defaults. They are part of a case.
using Options = std::map<std::string, std::string>;

struct OptionInfo {
  std::string name;
  std::string default_value;
  // The other values that a campaign tries. An option with none is set only by
  // the user.
  std::vector<std::string> alternatives;
  // Whether the value is a comma-separated list of `members`.
  bool is_list = false;
  std::vector<std::string> members;
  // Every value that it takes, if the target names them.
  std::vector<std::string> values;
};

// An extra tolerance that some stages of a target need, because they are
// inexact on purpose (docs/verdicts.md).
struct Allowance {
  std::string name;
  // If empty, the worker says so in each answer that needs it.
  std::vector<std::string> stages;
  // The document or source file that shows the need.
  std::string source;
};

// What some requests cost, in multiples of a graph in a full batch.
struct Costs {
  // A graph that is sent by itself, as each step of a reduction is.
  int alone = 1;
  // A graph that is executed too. Without a search of generated code, a
  // campaign executes one in this many.
  int execution = 1;
  // What a batch costs on top if any of it is executed, as for a compiler run.
  int build = 0;
  // Naming the rules that fired. A campaign asks that of one graph in this
  // many.
  int rules = 1;
  // Whether a run with a trace takes several times as long as one without.
  bool traces_slowly = false;
};

struct TargetInfo {
  // NAME@VERSION.
  std::string label;
  std::vector<OptionInfo> options;
  // The options under which a real pipeline runs the optimizer, by its name.
  std::map<std::string, Options> presets;
  // Whether it reads ops that are not HLO's; otherwise they are lowered first.
  bool takes_composite_ops = false;
  // Whether it needs inputs with a request, to compute outputs from.
  bool executes = false;
  // If not empty, it does so only when this option is set.
  std::string executes_with;
  bool reads_stablehlo = false;
  // For a target that does not report passes itself: the list option that
  // switches passes off. misfold bisects it to find the pass at fault.
  std::string blame_option;
  // How many requests to send at once. Batches save round trips to a worker,
  // but for an in-process target they only hurt cache locality.
  int batch_size = 1;
  // Ops that it is known to rewrite, which are generated more often.
  std::vector<std::string> favoured_ops;
  TypeSet favoured_types = 0;
  std::vector<Allowance> allowances;
  // The dialect of the graphs that it takes. Null for the core dialect.
  const Dialect* dialect = nullptr;
  // Whether it translates each op by itself, as an exporter does. Then single
  // ops with all their arguments show more than chains and motifs do.
  bool works_op_by_op = false;
  // Further dialects that it takes. A campaign gives each an equal share.
  std::vector<const Dialect*> other_dialects;
  // The rules that it knows of, if it reports those that fire.
  std::vector<std::string> rules;
  // The types that it computes in, or 0 for all of its dialect's.
  TypeSet types = 0;
  Costs costs;
  // By the name of a pass, or of the RULE in a pass that is named PASS/RULE.
  std::map<std::string, CanonicalPass> aliases;
  // The options under which it executes a graph without optimizing it, if any.
  Options unoptimized;
  // The share of a campaign, in percent, for the search of generated code.
  int code_percent = 0;
  // Whether it takes graphs with circumstances, and graphs on several devices.
  bool takes_circumstances = false;
  bool takes_devices = false;
  // The names of the circumstances that every graph gets, such as a GPU.
  std::vector<std::string> circumstances;
  // The option that takes one of Answer::switches.
  std::string switch_option;
  // Its values under which no code is built, so that an execution is quick.
  // Under any but the first, the numbers of the results mean nothing.
  std::vector<std::string> switches_of_build;
};

inline const Dialect& DialectOf(const TargetInfo& target) {
  return target.dialect != nullptr ? *target.dialect : CoreDialect();
}

// Whether the graphs of a batch share most of the cost of their execution.
inline bool SharesBuilds(const TargetInfo& target) {
  return target.costs.build > target.costs.execution;
}

// The one of its dialects that has the ops of `given`, or null.
inline const Dialect* DialectWithOpsOf(const Dialect& given,
                                       const TargetInfo& target) {
  if (HaveSameOps(given, DialectOf(target))) return &DialectOf(target);
  for (const Dialect* other : target.other_dialects) {
    if (HaveSameOps(given, *other)) return other;
  }
  return nullptr;
}

struct Request {
  const Graph* graph = nullptr;
  // Instead of `graph`: asks the target to translate this StableHLO text to
  // HLO.
  std::string stablehlo;
  Options options;
  std::vector<Tensors> inputs;
  // Asks the target to return the graph after every pass, to execute it if it
  // can, and not to merge it with other graphs. Without it, the target runs as
  // fast as it can.
  bool trace = false;
  // If not empty, the target may stop after this stage.
  std::string last_stage;
  // Instead of `graph`: asks the target for the graph of the user's program at
  // this path.
  std::string program;
  // With `program`: why misfold could not read its graph so far. The ops that
  // these messages name are to be decomposed.
  std::vector<std::string> lacking;
  // With `program`: asks for its gradients too, as further results.
  bool wants_gradients = false;
  // If false, the target need not work out which rules fired.
  bool wants_rules = true;
};

// How soon a caller wants a target to stop.
enum class Stop { kNo, kAfterThisCase, kNow };
using StopCheck = std::function<Stop()>;
inline Stop NeverStop() { return Stop::kNo; }

inline absl::Status StoppedError() { return absl::CancelledError("stopped"); }

class Target {
 public:
  virtual ~Target() = default;
  virtual const TargetInfo& info() const = 0;
  // One answer for each request. A crash is an answer; an error means that the
  // target cannot start.
  virtual absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) = 0;
  absl::StatusOr<Answer> RunOne(const Request& request) {
    MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers, Run({&request, 1}));
    return std::move(answers[0]);
  }
  // A target that waits for a process polls `check` meanwhile. When that says
  // to stop, Run skips the remaining requests as SkipReason::kNotRun. If it has
  // answered none, it returns Cancelled.
  virtual void ObeyStops(const StopCheck& /*check*/) {}
};

}  // namespace misfold

#endif  // MISFOLD_TARGETS_TARGET_H_
