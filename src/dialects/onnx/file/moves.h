// The reducer's steps on a model's file. See FileEditor::moves.

#ifndef MISFOLD_DIALECTS_ONNX_FILE_MOVES_H_
#define MISFOLD_DIALECTS_ONNX_FILE_MOVES_H_

#include "dialects/onnx/file/draft.h"

namespace misfold::onnx_file {

using OfferFile = absl::FunctionRef<bool(Graph)>;

// Offers the model unless it is invalid, or contradicts its declared shapes.
bool OfferDraft(const Draft& draft, OfferFile offer);

// cuts.cc
bool KeepFewerNodes(const Graph& graph, OfferFile offer);
bool KeepOneOutput(const Graph& graph, OfferFile offer);
bool SkipNodes(const Graph& graph, OfferFile offer);

// moves.cc
bool DropDescriptions(const Graph& graph, OfferFile offer);
bool ShrinkSizes(const Graph& graph, OfferFile offer);
bool UsePlainNames(const Graph& graph, OfferFile offer);

}  // namespace misfold::onnx_file

#endif  // MISFOLD_DIALECTS_ONNX_FILE_MOVES_H_
