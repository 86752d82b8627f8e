// Testing a pass that is linked with misfold (docs/your-optimizer.md).

#ifndef MISFOLD_EMBED_PASS_H_
#define MISFOLD_EMBED_PASS_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "gen/generator.h"
#include "targets/target.h"

namespace misfold {

// A function from graph to graph. An Unimplemented error skips the graph; any
// other error is a finding.
using Pass = std::function<absl::StatusOr<Graph>(Graph)>;

std::unique_ptr<Target> MakePassTarget(Pass pass,
                                       const Dialect& dialect = CoreDialect());

// Each gives a report if the pass fails, or if nothing could be judged.

// On one graph of any dialect: HLO text, or an ONNX model's text or bytes.
std::optional<std::string> CheckPass(const Pass& pass, absl::string_view text);
// The same for a file, with the inputs in the JSON file beside it, if any.
std::optional<std::string> CheckPassOnFile(const Pass& pass,
                                           const std::filesystem::path& path);

struct PassFuzzing {
  int64_t runs = 10'000;
  int64_t seed = 1;
  // Set its `dialect` to the format of the graphs that the pass takes.
  GeneratorConfig generator;
};

// Runs the pass on generated graphs. The report shows a reduced one.
std::optional<std::string> FuzzPass(const Pass& pass,
                                    const PassFuzzing& fuzzing = {});

}  // namespace misfold

#endif  // MISFOLD_EMBED_PASS_H_
