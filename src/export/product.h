// The product behind each target, as its users know it.

#ifndef MISFOLD_EXPORT_PRODUCT_H_
#define MISFOLD_EXPORT_PRODUCT_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace misfold {

// An export that shows a defect by running.
struct ScriptKind {
  absl::string_view format;
  // For a code block, and the name to save the script under.
  absl::string_view language;
  absl::string_view file;
  // The target whose install can run it.
  absl::string_view runner;
  // A line of bash that runs the file, where $1 is the folder of that install.
  // Its status is from 125 to 127 if the script could not be started.
  absl::string_view command;
};

struct ProductInfo {
  std::string title;
  // The one that is easiest to run comes first.
  std::vector<ScriptKind> scripts;
  // What to know before filing a report with its project.
  absl::string_view advice;
  // A sentence on what the target's version is, if not that of its package.
  absl::string_view version_note;
};

// `target` has no version. The products are listed in
// dialects/exports/products.cc. Any other has only its name.
ProductInfo ProductOf(absl::string_view target);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PRODUCT_H_
