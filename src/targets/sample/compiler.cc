#include "targets/sample/compiler.h"

#include "ir/edit.h"
#include "ir/verifier.h"
#include "targets/options.h"
#include "targets/sample/faults.h"
#include "targets/sample/kernel.h"
#include "targets/sample/passes.h"

namespace misfold::sample {
namespace {

struct Pass {
  const char* name;
  absl::StatusOr<bool> (*run)(const Rules&, Graph&);
};

constexpr std::array<Pass, 2> kImport = {
    {{"extract-scalars", ExtractScalars}, {"use-reciprocals", UseReciprocals}}};
constexpr std::array<Pass, 6> kLower = {
    {{"select-instructions", SelectInstructions},
     {"remove-zeros", RemoveZeros},
     {"quantize-scalars", QuantizeScalars},
     {"fold-pads", FoldPads},
     {"crops-to-slices", CropsToSlices},
     {"remove-no-ops", RemoveNoOps}}};

Rules RulesWith(const Options& options) {
  Rules rules;
  const std::vector<std::string> planted = ListedIn(options, kFaultsOption);
  for (const Fault& fault : Faults()) {
    rules.*fault.rule = !absl::c_linear_search(planted, fault.name);
  }
  return rules;
}

// Takes one graph through the stages. Each step returns false once the answer
// holds a failure or a diagnostic.
class Compilation {
 public:
  explicit Compilation(const Request& request)
      : request_(request),
        rules_(RulesWith(request.options)),
        graph_(*request.graph) {
    RemoveDeadNodes(graph_);
    fingerprint_ = Fingerprint(graph_);
  }

  Answer Run() && {
    if (RunStage("import", kImport) && RunStage("lower", kLower)) RunKernel();
    return std::move(answer_);
  }

 private:
  bool RunStage(const char* stage, absl::Span<const Pass> passes) {
    bool stage_changed = false;
    for (const Pass& pass : passes) {
      const absl::StatusOr<bool> changed = pass.run(rules_, graph_);
      if (!changed.ok()) {
        answer_.skipped = Skip(absl::StrCat(
            stage, " gave a diagnostic: ", changed.status().message()));
        return false;
      }
      if (!*changed) {
        // Without a trace, only the end of a stage is looked at.
        if ((request_.trace || &pass == &passes.back()) &&
            Fingerprint(graph_) != fingerprint_) {
          return Fail(Kind::kContract, {stage, pass.name},
                      "it changed the graph, and said that it had not");
        }
        continue;
      }
      RemoveDeadNodes(graph_);
      if (const absl::Status valid = Verify(graph_); !valid.ok())
        return Fail(Kind::kInvalidOutput, {stage, pass.name}, valid.message());
      fingerprint_ = Fingerprint(graph_);
      stage_changed = true;
      if (request_.trace)
        answer_.stages.push_back(
            {.place = {stage, pass.name}, .graph = graph_});
    }
    if (!stage_changed || !request_.trace)
      answer_.stages.push_back(
          {.place = {stage},
           .graph = stage_changed ? std::optional(graph_) : std::nullopt});
    return true;
  }

  void RunKernel() {
    Stage stage = {.place = {"kernel"}};
    if (!request_.inputs.empty() && UsesArithmeticUnit(graph_)) {
      absl::StatusOr<std::vector<Tensors>> outputs =
          ExecuteOnEach(rules_, graph_, request_.inputs);
      if (!outputs.ok()) {
        answer_.skipped = Skip(absl::StrCat("too large to evaluate: ",
                                            outputs.status().message()));
        return;
      }
      stage.outputs = *std::move(outputs);
    }
    answer_.stages.push_back(std::move(stage));
  }

  bool Fail(Kind kind, Place place, absl::string_view message) {
    answer_.failure = {kind, std::move(place), std::string(message)};
    return false;
  }

  const Request& request_;
  Rules rules_;
  Graph graph_;
  uint64_t fingerprint_;
  Answer answer_;
};

class Compiler final : public Target {
 public:
  Compiler() {
    OptionInfo& faults = info_.options.emplace_back(
        OptionInfo{.name = kFaultsOption, .is_list = true});
    for (const Fault& fault : Faults()) faults.members.emplace_back(fault.name);
  }

  const TargetInfo& info() const override { return info_; }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers;
    answers.reserve(requests.size());
    for (const Request& request : requests)
      answers.push_back(Compilation(request).Run());
    return answers;
  }

 private:
  TargetInfo info_ = {
      .label = "sample",
      .takes_composite_ops = true,
      .executes = true,
      .favoured_ops = {"binary-op", "scalar-op", "subtract", "divide", "pad",
                       "reduce-window", "convolution"},
      .favoured_types = kQuantizedTypes};
};

}  // namespace

std::unique_ptr<Target> MakeCompiler() { return std::make_unique<Compiler>(); }

}  // namespace misfold::sample
