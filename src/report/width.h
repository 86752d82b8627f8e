// Fits text to a terminal. A width of 0 stands for a file or a pipe, and
// changes nothing.

#ifndef MISFOLD_REPORT_WIDTH_H_
#define MISFOLD_REPORT_WIDTH_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace misfold {

// Breaks long lines at blanks, and indents what is carried over. A word that is
// too long, such as a path, stays whole.
std::string Wrapped(absl::string_view text, size_t width);

// Table, if that fits. Otherwise each row's first cell gets a line of its own,
// and the other cells follow below it.
std::string FittedTable(const std::vector<std::vector<std::string>>& rows,
                        size_t width);

}  // namespace misfold

#endif  // MISFOLD_REPORT_WIDTH_H_
