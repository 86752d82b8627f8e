// ONNX models in.

#ifndef MISFOLD_DIALECTS_ONNX_READER_H_
#define MISFOLD_DIALECTS_ONNX_READER_H_

#include <vector>

#include "dialects/onnx/model.h"
#include "ir/graph.h"

namespace misfold {

// `parameters` have the names and shapes of the inputs. Whatever decides a
// shape is folded; where that is an input, its parameter must hold its value,
// and keeps it. An input with a default may have no parameter; and if its
// parameter holds no value and decides a shape, the graph has it as a constant.
// Large constants that one of `relatives` has too are shared with
// it. The code of an error is Unimplemented for ONNX that misfold lacks.
absl::StatusOr<Graph> GraphOfModel(
    const OnnxModel& model, std::vector<Node> parameters,
    const std::vector<const Graph*>& relatives = {});

// The same, and an input that decides a shape and has no value gets one from
// `make_inputs`, if that is set.
absl::StatusOr<Graph> GraphOfUsersModel(const OnnxModel& model,
                                        std::vector<Node> parameters,
                                        InputMaker make_inputs);

// `inputs` are those that a rewritten model must be fed.
absl::Status CheckNeedsNoOtherInput(const std::vector<DeclaredInput>& inputs,
                                    const Graph& original);

// A model that was made of the first of `relatives`, and so has its inputs.
// An input that it dropped is still a parameter, which nothing uses.
absl::StatusOr<Graph> GraphOfRewrittenModel(
    const OnnxModel& model, const std::vector<const Graph*>& relatives);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_READER_H_
