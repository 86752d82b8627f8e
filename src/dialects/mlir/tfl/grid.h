// LiteRT's quantized types, by real = scale * (step - zero_point). A graph
// holds a quantized tensor as its real values in f32, which lie on such a
// *grid*.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_GRID_H_
#define MISFOLD_DIALECTS_MLIR_TFL_GRID_H_

#include "ops/kit/value.h"

namespace misfold::tfl {

struct Grid {
  bool operator==(const Grid&) const = default;

  // The type of the steps.
  DType type = DType::kS8;
  // One of each, or one for each index along `axis`.
  std::vector<double> scales;
  Ints zero_points;
  int64_t axis = 0;
  // Whether the lowest step of the type is left out, as for weights.
  bool is_narrow = false;
};

// Whether MLIR's element type is such as !quant.uniform<i8:f32, 0.5:-3>.
// No kernel quantizes to the grid of a bias, or of weights by channel.
inline bool IsForConstants(const Grid& grid) {
  return grid.scales.size() > 1 || ByteWidth(grid.type) > 2;
}

bool IsQuantizedType(absl::string_view name);
absl::StatusOr<Grid> GridOfType(absl::string_view name);
std::string TypeOfGrid(const Grid& grid);

absl::Status CheckGrid(const Grid& grid, const Ints& dims);

// For constants, whose shapes must have passed CheckGrid.
Tensor RealsOf(const Tensor& steps, const Grid& grid);
Tensor StepsOf(const Tensor& reals, const Grid& grid);

// Kernels rescale in fixed point and round twice, which moves a value by up to
// a quarter of a step before it is rounded.
inline constexpr double kRescalingError = 0.26;
// An op's result may be either of the two steps beside the exact one.
inline constexpr double kEitherStep = 0.49;

// The steps of `real` in f32, less their zero point. They may be those of a
// value that is `error` steps away.
kit::Value CentredSteps(kit::Value real, const Grid& grid, double error);
// Their real values.
kit::Value OnGrid(kit::Value real, const Grid& grid, double error);

}  // namespace misfold::tfl

#endif  // MISFOLD_DIALECTS_MLIR_TFL_GRID_H_
