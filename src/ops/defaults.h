// ONNX inputs that have an initializer, which is only their default. One that
// is fed is a parameter, `OptionalInput`. One that is not is a constant,
// `Default`, and costs no more than any other weight.

#ifndef MISFOLD_OPS_DEFAULTS_H_
#define MISFOLD_OPS_DEFAULTS_H_

#include <optional>
#include <vector>

#include "ir/op.h"

namespace misfold {

inline constexpr absl::string_view kOptionalInput = "OptionalInput";
inline constexpr absl::string_view kUnfedDefault = "Default";

// The allowance for a target whose manual says that it treats defaults as
// constants.
inline constexpr absl::string_view kConstantDefaults = "constant-defaults";

// `ops` must have parameter and constant.
void AddDefaultOps(std::vector<Op>& ops);

inline bool IsOptionalInput(const Node& node) {
  return node.op->name == kOptionalInput;
}
bool HasOptionalInputs(const Graph& graph);

// Makes a parameter an optional input.
void SetDefault(const OpTable& ops, const Tensor& value, Node& parameter);
// The default of an optional input, resized to the input's current shape.
Tensor DefaultOf(const Node& input);

// `original` with a constant in place of each optional input that `rewritten`
// does not use. Nothing if there is none.
std::optional<Graph> WithUnusedDefaultsFolded(const OpTable& ops,
                                              const Graph& original,
                                              const Graph& rewritten);

// `original` with one more parameter: the smallest weight that it has as an
// unfed default, and that `rewritten` does not use. Nothing if there is none.
std::optional<Graph> WithUnusedDefaultFed(const OpTable& ops,
                                          const Graph& original,
                                          const Graph& rewritten);

// An error if a caller who leaves an input out would give `rewritten` another
// value than `original`, or none. Both must take the same inputs.
absl::Status CheckKeepsDefaults(const Graph& original, const Graph& rewritten);

}  // namespace misfold

#endif  // MISFOLD_OPS_DEFAULTS_H_
