// Converts ONNX models to graphs.

#ifndef MISFOLD_DIALECTS_ONNX_READER_H_
#define MISFOLD_DIALECTS_ONNX_READER_H_

#include <vector>

#include "dialects/onnx/model.h"
#include "ir/graph.h"

namespace misfold {

// `parameters` have the names and shapes of the inputs. Every value that
// decides a shape is constant-folded. If that value is an input, such as the
// second input of a Reshape, its parameter must hold the value, and keeps it.
//
// An input with a default needs no parameter. If it has one without a value,
// and decides a shape, it becomes a constant.
//
// Large constants that one of `relatives` has too are shared with it. The code
// of an error is Unimplemented for ONNX that misfold lacks.
absl::StatusOr<Graph> GraphOfModel(
    const OnnxModel& model, std::vector<Node> parameters,
    const std::vector<const Graph*>& relatives = {});

// The same, and an input that decides a shape and has no value gets one from
// `make_inputs`, if that is set. The graph has the model as its `original`. If
// the model is invalid in the first reading of its sizes, it gets the second.
absl::StatusOr<Graph> GraphOfUsersModel(
    const OnnxModel& model, std::vector<Node> parameters,
    const InputMaker& make_inputs, SizeReading reading = SizeReading::kFirst);

// See Model::taken_branches.
std::vector<TakenBranch> BranchesTakenIn(const OnnxModel& model,
                                         std::vector<Node> parameters,
                                         InputMaker make_inputs);

// `inputs` are those that a rewritten model must be fed.
absl::Status CheckNeedsNoOtherInput(const std::vector<DeclaredInput>& inputs,
                                    const Graph& original);

// Reads a model that is a rewrite of the first of `relatives`, and so has its
// inputs. An input that it dropped is still a parameter, which nothing uses.
// Its outputs are put in the order that their names have in the original.
absl::StatusOr<Graph> GraphOfRewrittenModel(
    const OnnxModel& model, const std::vector<const Graph*>& relatives);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_READER_H_
