// Findings in forms that a maintainer can use without misfold.

#ifndef MISFOLD_EXPORT_EXPORT_H_
#define MISFOLD_EXPORT_EXPORT_H_

#include "findings/finding.h"

namespace misfold {

struct Exported {
  std::string text;
  // Why the export may not show the bug; the text says so too.
  std::string caveat;
  // For run_hlo_module's --input_literals_file, to be saved beside the text.
  std::string input_literals;
  // Whether a person has to fill something in before it can run.
  bool has_placeholder = false;
};

inline constexpr absl::string_view kInputLiteralsSuffix = ".inputs.pbtxt";

inline constexpr absl::string_view kExportFormats =
    "hlo, stablehlo, jax, gtest, iree, lit, onnx, onnxtxt, python or issue";

// What to do with a case that holds a user's weights.
enum class Weights { kRefuse, kInclude };

// No export has the metadata of the user's file.
absl::StatusOr<Exported> Export(const Finding& finding,
                                absl::string_view format,
                                Weights weights = Weights::kRefuse);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_EXPORT_H_
