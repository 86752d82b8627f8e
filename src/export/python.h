// What the exported Python scripts share.

#ifndef MISFOLD_EXPORT_PYTHON_H_
#define MISFOLD_EXPORT_PYTHON_H_

#include <string>

#include "export/reproducer.h"

namespace misfold {

// Fills in $COMMENT, $DATA (which defines INPUTS and EXPECTED) and $CHECK
// (which judges `outputs`, prints them after `label`, and exits).
std::string PythonScript(absl::string_view text, const Reproducer& reproducer,
                         const std::vector<std::string>& comments);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PYTHON_H_
