// HLO text, with inputs for XLA's run_hlo_module.

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialects/hlo/printer.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "export/formats.h"
#include "targets/options.h"
#include "value/index.h"
#include "value/text.h"

namespace misfold {
namespace {

// XLA's LiteralProto, in protobuf's text format.
std::string LiteralProto(const Tensor& tensor) {
  const DType type = tensor.type();
  Ints minor_to_major = Sequence(tensor.rank());
  absl::c_reverse(minor_to_major);
  std::string values;
  if (type != DType::kPred && ByteWidth(type) <= 2) {
    values = absl::StrCat("\"", absl::CEscape(tensor.ToBytes()), "\"");
  } else {
    values = TensorText(tensor.Reshaped({tensor.size()}));
  }
  const std::vector<absl::string_view> not_dynamic(tensor.rank(), "false");
  return absl::StrCat(
      "shape { element_type: ", absl::AsciiStrToUpper(TypeName(type)),
      " dimensions: [", absl::StrJoin(tensor.dims(), ", "),
      "] is_dynamic_dimension: [", absl::StrJoin(not_dynamic, ", "),
      "] layout { minor_to_major: [", absl::StrJoin(minor_to_major, ", "),
      "] } } ", TypeName(type), "s: ", values);
}

}  // namespace

absl::StatusOr<Exported> ExportHlo(const Reproducer& reproducer) {
  Exported exported = {.caveat = PipelineCaveat(reproducer.finding),
                       .input_literals = "iterations {\n"};
  for (const Tensor& input : reproducer.inputs)
    absl::StrAppend(&exported.input_literals, "  arguments { ",
                    LiteralProto(input), " }\n");
  exported.input_literals += "}\n";
  const std::string usage = absl::StrCat(
      "With --out FILE, the inputs are saved too: run_hlo_module "
      "--platform=cpu --input_format=hlo --input_literals_file=FILE",
      kInputLiteralsSuffix, " FILE");
  exported.text = reproducer.Comment("//", {usage, exported.caveat}) +
                  PrintHlo(reproducer.graph);
  return exported;
}

std::string PipelineCaveat(const Finding& finding) {
  const absl::string_view target = finding.target;
  if (!target.empty() && !absl::StartsWith(target, "xla") &&
      !absl::StartsWith(target, "jax"))
    return absl::StrCat("This was found in ", target,
                        ", so XLA may not show it.");
  if (absl::StartsWith(target, "jax") &&
      finding.conditions.required_setup == RequiredSetup::kPassAlone)
    return "Later passes hide the bug on this graph; use --format gtest.";
  const auto cpu = finding.conditions.presets.find("cpu");
  const bool shows_on_cpu = cpu == finding.conditions.presets.end()
                                ? finding.options.empty()
                                : cpu->second;
  const bool picks_passes =
      finding.options.contains(std::string(kPassesOption));
  if (shows_on_cpu && (!picks_passes || finding.conditions.required_setup ==
                                            RequiredSetup::kDefault))
    return "";
  if (finding.options.empty())
    return "The bug does not show in XLA's CPU pipeline, which JAX runs; use "
           "--format gtest.";
  return absl::StrCat(
      "The bug needs ", OptionsText(finding.options),
      ", which JAX cannot set and XLA's pipeline may not; use --format gtest.");
}

absl::StatusOr<Exported> ExportStableHlo(const Reproducer& reproducer) {
  const std::string module = stablehlo::ModuleOf(reproducer.graph);
  const std::string caveat = PipelineCaveat(reproducer.finding);
  return Exported{reproducer.Comment("//", {caveat}) + module, caveat};
}

}  // namespace misfold
