// Some failures need what only the user's file says, such as an open size, and
// vanish when the graph is written anew. A dialect that can edit its files has
// those reduced and exported like any other.

#ifndef MISFOLD_IR_FILE_EDITOR_H_
#define MISFOLD_IR_FILE_EDITOR_H_

#include <map>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ir/graph.h"

namespace misfold {

// Gives new numbers of the same shape, or a tensor without a value to keep the
// old ones.
using ArrayReplacer = absl::FunctionRef<Tensor(const Tensor&, bool is_input)>;

struct PublicFile {
  std::string bytes;
  // What each label of the old file has become, for messages that quote one.
  std::map<std::string, std::string> new_labels;
};

// Each function takes a graph that is as it was read (Graph::original). The
// graphs that it gives are so too, from the edited file.
struct FileEditor {
  // As in reduce/moves.h, and from coarse to fine.
  std::vector<bool (*)(const Graph&, absl::FunctionRef<bool(Graph)>)> moves;
  // Visits the file's constants and then the bound inputs.
  absl::StatusOr<Graph> (*replace_arrays)(const Graph&, ArrayReplacer);
  // All that the file holds, also where the graph does not use it.
  Tensors (*constants)(const Graph&);
  PublicFile (*without_metadata)(const Graph&);
};

}  // namespace misfold

#endif  // MISFOLD_IR_FILE_EDITOR_H_
