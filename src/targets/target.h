// An optimizer under test.

#ifndef MISFOLD_TARGETS_TARGET_H_
#define MISFOLD_TARGETS_TARGET_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "oracle/verdict.h"

namespace misfold {

// Those that differ from the target's defaults. They are part of a case.
using Options = std::map<std::string, std::string>;

struct OptionInfo {
  std::string name;
  std::string default_value;
  // What a campaign tries besides. An option with none is set only by the user.
  std::vector<std::string> alternatives;
  // Whether the value is a comma-separated list of `members`.
  bool is_list = false;
  std::vector<std::string> members;
};

// Slack beyond the specification that some stages of a target need.
struct Allowance {
  std::string name;
  std::vector<std::string> stages;
  // The document or source file that shows the need.
  std::string source;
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
  // Retired: the same as setting `dialect` to ONNX.
  bool reads_onnx = false;
  // The list option whose members switch its passes off, if it names no pass
  // itself.
  std::string blame_option;
  // Batches save trips to a worker. In process they only spill the cache.
  int batch_size = 1;
  // Ops that it is known to rewrite, which are generated more often.
  std::vector<std::string> favoured_ops;
  TypeSet favoured_types = 0;
  std::vector<Allowance> allowances;
  // What it takes. Null for the core dialect.
  const Dialect* dialect = nullptr;
  // The rules that it knows of, if it reports those that fire.
  std::vector<std::string> rules;
};

const Dialect& DialectOf(const TargetInfo& target);
void SetDialect(const Dialect& dialect, TargetInfo& target);

struct Request {
  const Graph* graph = nullptr;
  // In place of a graph, for a target that reads it: asks for this text as HLO.
  std::string stablehlo;
  Options options;
  std::vector<Tensors> inputs;
  // Asks for the graph after every pass, for execution where the target can,
  // and for no influence from other graphs. Otherwise the target is as quick as
  // it can.
  bool trace = false;
  // If not empty, the target may stop after this stage.
  std::string last_stage;
};

// How soon a caller wants a target to stop.
enum class Stop { kNo, kAfterThisCase, kNow };
using StopCheck = std::function<Stop()>;

// Why a request is skipped when its batch was cut short.
inline constexpr absl::string_view kNotRun = "stopped before it ran";

class Target {
 public:
  virtual ~Target() = default;
  virtual const TargetInfo& info() const = 0;
  // One answer for each request. A crash is an answer; an error means that the
  // target cannot start.
  virtual absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) = 0;
  // A target that waits for a process asks `check` while it waits. Told to
  // stop, Run skips the remaining requests as kNotRun, or fails with Cancelled
  // if it has answered none.
  virtual void ObeyStops(const StopCheck& /*check*/) {}
};

}  // namespace misfold

#endif  // MISFOLD_TARGETS_TARGET_H_
