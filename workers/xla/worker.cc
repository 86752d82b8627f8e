// The worker of the target `xla`: runs XLA's passes on HLO text.

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/debugging/stacktrace.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "evaluation.h"
#include "passes.h"
#include "quick_reader.h"
#include "server.h"
#include "simplifier.h"
#include "trip_counts.h"
#include "xla/hlo/parser/hlo_parser.h"
#include "xla/service/hlo_verifier.h"

#ifndef MISFOLD_XLA_VERSION
#define MISFOLD_XLA_VERSION "source"
#endif

namespace misfold::worker {
namespace {

// What is made once, before the first fork.
struct Catalogue {
  std::vector<Pass> passes = Passes();
  std::vector<SimplifierOption> options = SimplifierOptions();
  std::shared_ptr<const xla::HloModuleConfig> config =
      std::make_shared<const xla::HloModuleConfig>();
};

absl::Status Verify(xla::HloModule& module) {
  return xla::HloVerifier(/*layout_sensitive=*/false,
                          /*allow_mixed_precision=*/false)
      .Run(&module)
      .status();
}

std::string Print(const xla::HloModule& module) {
  return module.ToString(xla::HloPrintOptions::ShortParsable());
}

// Runs the passes of one request. Each step returns false once the reply holds
// a failure.
class Pipeline {
 public:
  Pipeline(const Catalogue& catalogue, const Request& request,
           xla::HloModule& module, Reply& reply)
      : catalogue_(catalogue),
        request_(request),
        module_(module),
        reply_(reply),
        options_(ChooseOptions(catalogue.options, request.options)),
        state_(State()) {}

  bool Run(const std::string& pass_list) {
    reply_.Add("stage", "optimize");
    if (!RunEach(pass_list)) return false;
    if (fired_.empty()) reply_.Add("unchanged");
    return fired_.empty() || request_.trace || AddGraph();
  }

 private:
  bool Fail(std::string_view key, std::string_view message) {
    reply_.Add(key, message);
    return false;
  }

  // Changes with the module. Printing sees every attribute, but costs as much
  // as the simplifier, so without a trace only instructions and edges are
  // looked at.
  size_t State() const {
    if (request_.trace) return absl::HashOf(Print(module_));
    size_t state = 0;
    for (const xla::HloComputation* computation : module_.computations()) {
      for (const xla::HloInstruction* instruction :
           computation->instructions()) {
        state = absl::HashOf(
            state, instruction, instruction->operands(), instruction->IsRoot(),
            instruction->shape().IsArray() ? instruction->shape().dimensions()
                                           : absl::Span<const int64_t>());
      }
    }
    return state;
  }

  // A sweep takes microseconds for each instruction, so one that computes for a
  // thousand times as long will not end. Folding constants may take any time.
  absl::StatusOr<bool> RunWatched(const Pass& pass) {
    if (pass.name == "constant_folding")
      return pass.make(options_)->Run(&module_);
    const int64_t instructions = module_.instruction_count();
    const Watchdog watchdog(20'000 + instructions * (500 + instructions) +
                            10 * static_cast<int64_t>(request_.graph.size()));
    return pass.make(options_)->Run(&module_);
  }

  bool AddGraph() {
    if (const absl::Status status = Verify(module_); !status.ok())
      return Fail("invalid-output", status.message());
    reply_.Add("graph", Print(module_));
    return true;
  }

  bool RunEach(const std::string& pass_list) {
    const std::vector<std::string_view> names =
        absl::StrSplit(pass_list, ',', absl::SkipEmpty());
    return std::all_of(names.begin(), names.end(),
                       [&](std::string_view name) { return RunNamed(name); });
  }

  bool RunNamed(std::string_view name) {
    const auto pass =
        std::find_if(catalogue_.passes.begin(), catalogue_.passes.end(),
                     [&](const Pass& known) { return known.name == name; });
    if (pass == catalogue_.passes.end())
      return Fail("skip", absl::StrCat("this XLA has no such pass: ", name));
    if (!RunEach(pass->after)) return false;
    // Each sweep may take just one op off a chain.
    const int64_t most_sweeps = 50 + module_.instruction_count();
    bool changed = true;
    for (int sweep = 1; changed && (sweep == 1 || pass->repeats); ++sweep) {
      if (sweep > most_sweeps) return Fail("hang", "it reaches no fixed point");
      if (!Sweep(*pass, pass->repeats ? sweep : 0, changed)) return false;
    }
    return true;
  }

  bool Sweep(const Pass& pass, int sweep, bool& changed) {
    if (request_.trace) {
      reply_.Add("pass", pass.name);
      reply_.Add("sweep", std::to_string(sweep));
      reply_.Send();
    }
    const absl::StatusOr<bool> result = RunWatched(pass);
    if (absl::IsUnimplemented(result.status()))
      return Fail("skip", absl::StrCat("XLA does not implement it: ",
                                       result.status().message()));
    if (!result.ok()) return Fail("invalid-output", result.status().message());
    changed = *result;
    if (!changed)
      return State() == state_ ||
             Fail("contract", "it changed the graph, and said that it had not");
    if (pass.name == "while-loop-trip-count-annotator") {
      if (const absl::Status status = FollowTripCounts(module_); !status.ok())
        return Fail("skip", status.message());
    }
    // As in XLA's pipelines; a dead user would keep rewrites from firing.
    if (const absl::Status status = xla::HloDCE().Run(&module_).status();
        !status.ok())
      return Fail("invalid-output", status.message());
    if (fired_.insert(pass.name).second) reply_.Add("fired", pass.name);
    state_ = State();
    return !request_.trace || AddGraph();
  }

  const Catalogue& catalogue_;
  const Request& request_;
  xla::HloModule& module_;
  Reply& reply_;
  xla::AlgebraicSimplifierOptions options_;
  size_t state_;
  // The passes that changed the module.
  std::set<std::string_view> fired_;
};

std::string OptionOr(const Request& request, const std::string& name,
                     const std::string& otherwise) {
  const auto found = request.options.find(name);
  return found == request.options.end() ? otherwise : found->second;
}

absl::StatusOr<std::unique_ptr<xla::HloModule>> ReadModule(
    const Catalogue& catalogue, const Request& request) {
  std::unique_ptr<xla::HloModule> module =
      request.trace || !request.inputs.empty()
          ? nullptr
          : QuickReader(catalogue.config).Read(request.graph);
  if (module == nullptr)
    return xla::ParseAndReturnUnverifiedModule(request.graph);
  return module;
}

void Serve(const Catalogue& catalogue, const Request& request, Reply& reply) {
  const absl::StatusOr<std::unique_ptr<xla::HloModule>> module =
      ReadModule(catalogue, request);
  const bool evaluates = OptionOr(request, "evaluate", "false") == "true";
  // misfold confirms each failure with a trace, so only then must the graph be
  // valid.
  const absl::Status valid = module.ok() && (request.trace || evaluates)
                                 ? Verify(**module)
                                 : module.status();
  if (!valid.ok())
    return reply.Add("skip",
                     absl::StrCat("XLA rejects the graph: ", valid.message()));
  if (!Pipeline(catalogue, request, **module, reply)
           .Run(OptionOr(request, "passes", "algsimp")))
    return;
  if (!evaluates) return;
  reply.Add("stage", "evaluate");
  if (request.trace) reply.Send();
  AddOutputs(**module, request, reply);
}

void Greet(const Catalogue& catalogue) {
  Reply greeting;
  greeting.Add("misfold-worker", wire::kVersion);
  greeting.Add("version", MISFOLD_XLA_VERSION);
  greeting.Add("verifies");
  greeting.Add("batch", "128");
  std::string passes = "passes=algsimp";
  for (const Pass& pass : catalogue.passes)
    absl::StrAppend(&passes, "|", pass.name);
  greeting.Add("list", passes);
  for (const Pass& pass : catalogue.passes) greeting.Add("rule", pass.name);
  greeting.Add("option", "evaluate=false");
  greeting.Add("executes", "evaluate");
  for (const SimplifierOption& option : catalogue.options) {
    const std::string_view other = option.default_value ? "|false" : "|true";
    greeting.Add(
        "option",
        absl::StrCat(option.name, option.default_value ? "=true" : "=false",
                     option.varied ? other : ""));
  }
  greeting.Add("preset", absl::StrCat(kCpuPreset, kPipeline));
  greeting.Add("preset", absl::StrCat(kGpuPreset, kPipeline));
  greeting.End();
}

}  // namespace
}  // namespace misfold::worker

// Symbolizing a stack trace in this library takes 30 to 100 ms, for each crash
// and each failed check. XLA finds this definition before the C library's.
extern "C" int backtrace(void** /*frames*/, int /*capacity*/) {
  return 0;
}  // NOLINT(readability-identifier-naming)

int main() {
  absl::SetStackUnwinder([](void**, int*, int, int, const void*, int*) {
    return 0;
  });  // NOLINT(readability-named-parameter)
  namespace worker = misfold::worker;
  const worker::Catalogue catalogue;
  const auto serve = [&](const worker::Request& request, worker::Reply& reply) {
    worker::Serve(catalogue, request, reply);
  };
  // What XLA sets up on first use is then set up once, and not after each fork.
  worker::Reply unsent;
  serve(
      {.graph = "ENTRY main { x = s32[] parameter(0) ROOT y = s32[] copy(x) }"},
      unsent);
  worker::Greet(catalogue);
  worker::ServeUntilDone(serve);
  _exit(0);
}
