// The inputs that a user gives, before it is known which parameters take them.

#ifndef MISFOLD_CASES_GIVEN_INPUTS_H_
#define MISFOLD_CASES_GIVEN_INPUTS_H_

#include <map>
#include <optional>
#include <string>

#include "cases/array_files.h"
#include "cases/json_file.h"
#include "ir/dialect.h"

namespace misfold {

// The sizes of an ONNX model's symbolic dimensions.
using DimensionSizes = std::map<std::string, int64_t>;

// A dimension of a model's inputs that has no fixed size.
struct OpenDimension {
  // Its symbol, or else INPUT:AXIS.
  std::string name;
  // Of the first input that has it.
  Shape shape;
  int axis = 0;
};

// The open dimensions of the inputs, in order and without repeats.
std::vector<OpenDimension> OpenDimensionsOf(
    const std::vector<DeclaredInput>& inputs);

// The sizes that a graph gives to the open dimensions of the model that it was
// read from. An edited or generated graph has them only if such an input is
// empty.
DimensionSizes DimsOf(const Graph& graph);

class GivenInputs {
 public:
  // No inputs.
  GivenInputs() = default;
  // The member "inputs", if the file has it.
  explicit GivenInputs(const JsonFile& file);
  explicit GivenInputs(std::vector<NamedArray> arrays)
      : path_("the inputs"), arrays_(std::move(arrays)) {}
  // Reads any file that ReadArrays takes, or JSON: either a case's object, or
  // just its list of inputs.
  static absl::StatusOr<GivenInputs> Read(const Path& path);

  bool empty() const { return !json_ && !arrays_; }

  // The inputs of a model that get a value: all that have no default, and those
  // with a default for which an array is given. Unnamed arrays go first to the
  // inputs without a default and then to the others, in the model's order.
  absl::StatusOr<std::vector<DeclaredInput>> Fed(
      std::vector<DeclaredInput> inputs) const;

  // One array for each of `shapes`. `names` has as many entries, or none.
  absl::StatusOr<std::optional<Tensors>> For(
      const std::vector<Shape>& shapes,
      const std::vector<std::string>& names) const;

  // The parameters of a model, with their values if there are any. An open size
  // is taken from those, or else from `sizes`, or else is `open_size`.
  absl::StatusOr<std::vector<Node>> ParametersOf(
      const std::vector<DeclaredInput>& inputs, DimensionSizes sizes,
      std::optional<int64_t> open_size) const;

 private:
  const Json* JsonList() const;
  // The name of each array; empty where it has none.
  absl::StatusOr<std::vector<std::string>> ArrayNames() const;
  // The position of the array for each of `count` inputs, whose `names` may be
  // empty.
  absl::StatusOr<std::vector<size_t>> Match(
      size_t count, const std::vector<std::string>& names) const;
  std::optional<int64_t> GivenSize(size_t position, int axis) const;

  Path path_;
  std::optional<JsonFile> json_;
  std::optional<std::vector<NamedArray>> arrays_;
};

// Refuses a size for a dimension that `inputs` do not leave open.
absl::Status CheckDimensionNames(const std::vector<DeclaredInput>& inputs,
                                 const DimensionSizes& sizes);

}  // namespace misfold

#endif  // MISFOLD_CASES_GIVEN_INPUTS_H_
