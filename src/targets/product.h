// The real optimizers that `misfold setup` installs. Each is a folder of
// workers/, and docs/architecture.md describes its product.json.

#ifndef MISFOLD_TARGETS_PRODUCT_H_
#define MISFOLD_TARGETS_PRODUCT_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "targets/embedded.h"

namespace misfold {

// An export that shows a defect by running.
struct ScriptKind {
  std::string format;
  // The target whose install can run it.
  std::string runner;
  // For a code block, and the name to save the script under.
  std::string language = "python";
  std::string file = "bug.py";
  // A line of bash that runs the file, where $1 is the folder of that install.
  // Its status is from 125 to 127 if the script could not be started.
  std::string command = R"("$1/venv/bin/python" bug.py)";
};

struct ProductInfo {
  std::string name;
  // As its users know it.
  std::string title;
  std::string summary;
  // A sentence on what the target's version is, if not that of its package.
  std::string version_note;
  // What to know before filing a report with its project.
  std::string advice;

  // What it shares and what its own folder has, by file name.
  std::map<std::string, absl::string_view> files;
  // The arguments of its setup.sh.
  std::vector<std::string> packages;
  // The setting by which a user brings their own copy of the optimizer.
  std::string own_copy = "python";
  // The settings that are its worker's arguments, with their defaults.
  std::map<std::string, std::string> settings;
  // The variables that its worker starts with.
  std::map<std::string, std::string> environment;
  // "fast", or "poisoned" for a heap that is fast only in a batch. If empty,
  // the worker has the system's allocator.
  std::string heap;

  // The dialects whose programs its worker can run for `diff`.
  std::vector<std::string> loads;

  // The one that is easiest to run comes first.
  std::vector<ScriptKind> scripts;
  // What its reproducer must accept, in order to pass once a defect is fixed.
  std::vector<std::string> allowances;
  // The dialects, or "*", for which its reproducer also serves other targets.
  std::vector<std::string> stands_in_for;
  // Why its reproducer may not show a defect, by when that is so.
  std::map<std::string, std::string> caveats;
};

// A product for each workers/NAME/product.json, in the order of `files`.
absl::StatusOr<std::vector<ProductInfo>> ReadProducts(
    absl::Span<const EmbeddedFile> files);

// Those that are built in.
absl::Span<const ProductInfo> Products();
const ProductInfo* FindProduct(absl::string_view name);

// The files that are `path` or lie directly in it, by file name.
std::map<std::string, absl::string_view> FilesAt(
    absl::string_view path, absl::Span<const EmbeddedFile> files);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_PRODUCT_H_
