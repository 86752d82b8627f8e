// Makes a Model of an MLIR file, for any dialect that misfold has on MLIR.

#ifndef MISFOLD_DIALECTS_MLIR_MODEL_H_
#define MISFOLD_DIALECTS_MLIR_MODEL_H_

#include "dialects/mlir/syntax.h"
#include "ir/dialect.h"

namespace misfold::mlir {

struct ModelReading {
  // Makes the graph of a module's entry function.
  absl::StatusOr<Graph> (*graph_of)(const Module&) = nullptr;
  // ReadModule, or ParseGenericForm to start no tool.
  absl::StatusOr<Module> (*parse)(std::string text, std::string name) = nullptr;
  // Whether a graph keeps the file's text even if that has no hints, because
  // its nodes are not the file's ops.
  bool always_keeps_text = false;
  // Whether `graph_of` reads shardings and donated inputs.
  bool reads_placement = false;
};

// A user's file gives a graph for each public function, in each of its modules
// and in each part between "// -----". A target's answer gives only its entry.
absl::StatusOr<Model> ModelOfFile(GraphBytes file, const ModelReading& reading);

// The parts of a file between lines that start with "// -----". Each part but
// the first starts with that line.
std::vector<absl::string_view> PartsOfFile(absl::string_view text);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_MODEL_H_
