#include "dialects/aten/exports/script.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "dialects/aten/writer.h"
#include "ops/open_sizes.h"
#include "support/json_value.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr absl::string_view kTorchScript = R"python(#!/usr/bin/env python3
$COMMENT
"""Exits with a status other than 0 while torch.compile gets f wrong."""

import torch
$WEIGHTS

$FUNCTION


INPUTS = [
$INPUTS]
OPTIONS = {$OPTIONS}


def run(function):
    """The returned tensors, the inputs after the call, and which of them share storage."""
    inputs = [x.clone() for x in INPUTS]$DYNAMIC
    with torch.no_grad():
        returned = function(*inputs)
    returned = list(returned) if isinstance(returned, tuple) else [returned]
    shared = [[y.numel() > 0 and y.untyped_storage() is x.untyped_storage() for x in inputs] for y in returned]
    return returned + inputs, shared


if __name__ == "__main__":
    # The generated code depends on the number of threads, and this was seen with one.
    torch.set_num_threads(1)
    expected, expected_sharing = run(f)
    with torch._inductor.config.patch(OPTIONS):
        actual, sharing = run(torch.compile(f))
    print(f"torch {torch.__version__}\neager:    {expected}\ncompiled: {actual}")$VECTOR_NOTE
    torch.testing.assert_close(actual, expected, equal_nan=True)
    assert sharing == expected_sharing, "a returned tensor shares its storage with an input"
)python";

constexpr absl::string_view kFromBytes = R"python(

def from_bytes(shape, text, _):
    name, sizes = shape[:-1].split("[")
    name = "bool" if name == "pred" else name.replace("s", "int").replace("u", "uint").replace("f", "float")
    data = torch.frombuffer(bytearray(__import__("base64").b64decode(text)), dtype=getattr(torch, name))
    return data.view([int(size) for size in sizes.split(",")])


)python";

// For a failure of the generated code. The worker repairs conda-forge's build
// for itself (torch_sleef.py), and that may not be the one that runs this.
constexpr absl::string_view kVectorNote = R"python(
    if not torch._inductor.cpu_vec_isa.pick_vec_isa():
        print("This PyTorch generates no vector code. conda-forge's build needs its libsleef.so in LD_PRELOAD.")
)python";

// The others are fusions, which Inductor only looks up by name.
bool IsInductorSwitch(absl::string_view pass) {
  return pass == "freezing" || pass == "emulate_precision_casts" ||
         pass == "no_joint_graph_constant_folding" ||
         pass == "no_reorder_for_locality";
}

absl::Status CheckInductorPasses(const Options& options) {
  for (const std::string& pass : ListedIn(options, kPassesOption)) {
    const bool is_word = absl::c_all_of(
        pass, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
    MISFOLD_REQUIRE(
        IsInductorSwitch(pass) || (is_word && !absl::StartsWith(pass, "no_")),
        "'", pass, "' is no pass of the target torch");
  }
  return absl::OkStatus();
}

// As the worker sets them (torch_pipeline.py).
std::string InductorOptions(const Options& options) {
  std::vector<std::string> entries;
  std::array<std::vector<std::string>, 2> fusions = {
      {{R"("normalization_pass": {})"}, {R"("normalization_aten_pass": {})"}}};
  std::array<bool, 2> is_used = {};
  for (const std::string& pass : ListedIn(options, kPassesOption)) {
    if (IsInductorSwitch(pass)) {
      const absl::string_view name = absl::StripPrefix(pass, "no_");
      entries.push_back(absl::StrCat(JsonValue(std::string(name)).Line(),
                                     name == pass ? ": True" : ": False"));
      continue;
    }
    const int late = absl::StrContains(pass, "aten") ||
                             absl::StrContains(pass, "post_grad") ||
                             pass == "decompose_mm_pass"
                         ? 1
                         : 0;
    is_used[late] = true;
    if (!absl::StartsWith(pass, "normalization"))
      fusions[late].push_back(absl::StrCat(
          JsonValue(pass).Line(), absl::EndsWith(pass, "_pass")
                                      ? ": {}"
                                      : R"(: {"min_fuse_set_size": 2})"));
  }
  for (int late : {0, 1}) {
    if (is_used[late])
      entries.push_back(absl::StrCat(late != 0 ? "\"post" : "\"pre",
                                     "_grad_fusion_options\": {",
                                     absl::StrJoin(fusions[late], ", "), "}"));
  }
  return absl::StrJoin(entries, ", ");
}

std::string DynamicAxes(const Graph& graph) {
  std::string lines;
  for (NodeId id : Parameters(graph)) {
    if (IsOpenInput(graph[id]))
      absl::StrAppend(&lines, "\n    torch._dynamo.maybe_mark_dynamic(inputs[",
                      graph[id].attribute(0), "], [",
                      absl::StrJoin(graph[id].attributes[kOpenAxes], ", "),
                      "])");
  }
  return lines;
}

}  // namespace

absl::StatusOr<Exported> ExportTorchScript(const Reproducer& reproducer) {
  const Finding& finding = reproducer.finding;
  MISFOLD_RETURN_IF_ERROR(CheckInductorPasses(finding.options));
  MISFOLD_ASSIGN_OR_RETURN(
      const aten::Program program,
      aten::ProgramOf(finding.graph, /*with_weights=*/true));
  std::string inputs;
  for (const Tensor& input : reproducer.inputs)
    absl::StrAppend(&inputs, "    ", aten::TensorExpression(input), ",\n");
  const std::string caveat =
      finding.conditions.required_setup != RequiredSetup::kPassAlone
          ? ""
          : "The graph is wrong after the pass, but misfold has not seen the "
            "generated code go wrong.";
  const std::string comment = reproducer.Comment(
      "#", {caveat,
            "Before you file this, read PyTorch's policy on reports that tools "
            "helped with:",
            "https://github.com/pytorch/pytorch/blob/main/AI_POLICY.md"});
  return Exported{
      absl::StrReplaceAll(
          kTorchScript,
          {{"$COMMENT\n", comment},
           {"$WEIGHTS",
            program.weights.empty()
                ? "import torch._inductor.config\n"
                : absl::StrCat("import torch._inductor.config\n", kFromBytes,
                               absl::StrJoin(program.weights, "\n"), "\n")},
           {"$FUNCTION", absl::StrJoin(program.function, "\n")},
           {"$INPUTS", inputs},
           {"$VECTOR_NOTE\n", finding.verdict.place.stage == kExecutionStage
                                  ? kVectorNote
                                  : "\n"},
           {"$OPTIONS", InductorOptions(finding.options)},
           {"$DYNAMIC", DynamicAxes(finding.graph)}}),
      caveat};
}

}  // namespace misfold
