// Shapes and literals in HLO text.

#ifndef MISFOLD_DIALECTS_HLO_VALUES_H_
#define MISFOLD_DIALECTS_HLO_VALUES_H_

#include <optional>

#include "dialects/hlo/scanner.h"
#include "value/tensor.h"

namespace misfold {

// How an array lies in memory. Only bitcast depends on it.
struct Layout {
  // Absent for row-major.
  std::optional<Ints> minor_to_major;
  bool tiled = false;
  // Whether every array that was read with it is row-major, and no more.
  bool is_default = true;
};

// Whether a shape comes next, and not a name.
bool AtShape(Scanner& scanner);
Shape ReadShape(Scanner& scanner, Layout* layout = nullptr);
Tensor ReadLiteral(Scanner& scanner, const Shape& shape);
void AppendLiteral(const Tensor& literal, std::string& text);

absl::StatusOr<Shape> ParseShape(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_VALUES_H_
