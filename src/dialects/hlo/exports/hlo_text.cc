// HLO text, with inputs for XLA's run_hlo_module.

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "dialects/hlo/exports/exports.h"
#include "dialects/hlo/printer.h"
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

}  // namespace misfold
