// What the exported Python scripts share.

#ifndef MISFOLD_EXPORT_PYTHON_H_
#define MISFOLD_EXPORT_PYTHON_H_

#include <string>

#include "export/reproducer.h"

namespace misfold {

std::string PythonElement(DType type, const Element& x);

// `text` as it must be written between triple quotes.
std::string InTripleQuotes(absl::string_view text);

// Fills in $COMMENT, $DATA (which defines INPUTS and EXPECTED) and $CHECK
// (which judges `outputs`, prints them after `label`, and exits). A script
// without NumPy has $EXPECTATIONS, which defines EXPECTED and `is_allowed`.
// `more` has the script's own placeholders. All are filled in at once, so that
// none is looked for in a user's text.
std::string PythonScript(
    absl::string_view text, const Reproducer& reproducer,
    const std::vector<std::string>& comments,
    std::vector<std::pair<std::string, std::string>> more = {});

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PYTHON_H_
