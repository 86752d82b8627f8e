// What the exported Python scripts share.

#ifndef MISFOLD_EXPORT_PYTHON_H_
#define MISFOLD_EXPORT_PYTHON_H_

#include <string>

#include "export/reproducer.h"

namespace misfold {

std::string PythonElement(DType type, const Element& x);

// Fills in $COMMENT, $DATA (which defines INPUTS and EXPECTED) and $CHECK
// (which judges `outputs`, prints them after `label`, and exits). A script
// without NumPy has $EXPECTATIONS, which defines EXPECTED and `is_allowed`.
std::string PythonScript(absl::string_view text, const Reproducer& reproducer,
                         const std::vector<std::string>& comments);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PYTHON_H_
