// A dialect is all that misfold knows of one graph format: its ops, its files,
// and how to search it. docs/architecture.md shows how to add one.

#ifndef MISFOLD_IR_DIALECT_H_
#define MISFOLD_IR_DIALECT_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ir/op.h"

namespace misfold {

// What the generator, the feedback and the reducer do differently for a
// dialect.
struct SearchProfile {
  // The types that are generated unless the user lists some.
  TypeSet types = kArrayTypes;
  // If not 0, the types that its optimizers mostly rewrite.
  TypeSet usual_types = 0;
  // How often a graph starts from one of those, or from one that the target
  // favours.
  int usual_type_percent = 25;
  // Indices have this type whatever the user listed.
  DType index_type = DType::kS32;
  // The versions that are generated.
  int first_version = 0;
  int last_version = 0;
  // How often a graph starts from an array of rank 4, for ops on images.
  int image_percent = 0;
  // Whether graphs have the core ops broadcast and iota. Otherwise ops
  // broadcast by themselves, and a constant is written in full.
  bool has_broadcast = false;
  // A second op for constants, which optimizers treat differently.
  absl::string_view other_constant;
  // Whether its optimizers fuse several ops into one of a new name. Otherwise a
  // rewrite merges two ops into one of them.
  bool has_fusions = false;
  // Whether each pass is one rule, so that its name tells which defect failed.
  bool pass_names_rule = false;
  // The op that gives its operand.
  absl::string_view identity;
  // A plain op that optimizers keep, for where a bug needs just any neighbour.
  absl::string_view placeholder;
  // An op to name in messages.
  absl::string_view example;
  // The share of a campaign that goes to motifs and their near misses.
  int motif_percent = 10;
  // Whether an input can have open sizes, or a default.
  bool has_open_inputs = false;
};

// An input as a file declares it.
struct DeclaredInput {
  std::string name;
  // An open size is -1, and has its symbol, if any, at the same place.
  Shape shape;
  std::vector<std::string> symbols;
  // Set for an input that may be left out, since it has a default.
  std::optional<Shape> default_shape;
};

// What a file holds: a graph, or a model that becomes one when its inputs have
// sizes.
struct Model {
  std::optional<Graph> graph;
  std::vector<DeclaredInput> inputs;
  // `parameters` have the names and shapes of the inputs that are fed. Each
  // holds its value, if that is known.
  std::function<absl::StatusOr<Graph>(std::vector<Node> parameters)> bind;

  // The rest helps to choose sizes for open dimensions, and is optional.

  // The shapes that the file declares for any of its values, without types.
  std::vector<DeclaredInput> declarations;
  // The sizes and small integers in the file, in rising order.
  std::vector<int64_t> notable_sizes;
  int64_t weight_count = 0;
};

// The error for a rewritten model that does not take inputs of the sizes that
// the original took. That is a finding even if the target verified the model.
inline absl::Status RefusedSizesError(absl::string_view message) {
  return absl::FailedPreconditionError(message);
}
inline bool RefusesSizes(const absl::Status& status) {
  return absl::IsFailedPrecondition(status);
}

// Makes up inputs for the start of a model, whose later sizes depend on them.
using InputMaker = std::function<Tensors(const Graph& start)>;

// A file that has been read, or what a target sent.
struct GraphBytes {
  // Empty if it came from a target.
  std::filesystem::path path;
  // For errors.
  std::string name;
  std::string bytes;
  // Has a target read a text form that misfold does not. Unimplemented if the
  // target cannot.
  std::function<absl::StatusOr<Graph>(const std::string& text)> translate;
  InputMaker make_inputs;
};

struct Dialect {
  // Whether the op may be an operation of this dialect's graphs.
  bool Has(const Op& op) const {
    return has_core_ops ? op.dialect.empty() : op.dialect == name;
  }

  // As in --set format=onnx, and in a worker's greeting.
  absl::string_view name;
  // For messages: "ONNX", and "an ONNX model".
  absl::string_view title;
  absl::string_view one_graph;
  // In lower case. Graphs are written with the first.
  std::vector<absl::string_view> extensions;
  // The field of the worker protocol that holds a graph, if not `name`.
  absl::string_view field;

  // A table with its own ops and the core ops.
  const OpTable& (*ops)() = nullptr;
  // Whether its ops are the core ops. Then any graph can be lowered to it.
  bool has_core_ops = false;
  SearchProfile search;

  // Errors are Unimplemented for what is valid, and misfold lacks.
  absl::StatusOr<Model> (*read)(GraphBytes file) = nullptr;
  absl::StatusOr<std::string> (*write)(const Graph&) = nullptr;

  // The rest is optional.

  // Whether a file is in this format, whatever its extension.
  bool (*recognizes)(const GraphBytes& file) = nullptr;
  // Reads a graph that was made of relatives[0], and takes its inputs. Needed
  // if `read` gives no graph.
  absl::StatusOr<Graph> (*read_rewritten)(
      GraphBytes file, const std::vector<const Graph*>& relatives) = nullptr;
  // Needed if `write` gives no text.
  absl::StatusOr<std::string> (*write_text)(const Graph&) = nullptr;
  // What a written graph calls its inputs, if it is fed by name.
  std::vector<std::string> (*input_names)(const Graph&) = nullptr;
  // The extension of its files of one array, and their reader.
  absl::string_view array_extension;
  absl::StatusOr<Tensor> (*read_array)(absl::string_view bytes,
                                       std::string& name) = nullptr;
  // Whether a target answers with the whole model after each stage, changed or
  // not, and may put private ops in it. Such a stage is left to the execution.
  bool answers_with_whole_models = false;
};

// The profile of the core ops, for a graph that names no dialect.
inline constexpr SearchProfile kCoreProfile = {
    .has_broadcast = true, .identity = "copy", .example = "pad"};

}  // namespace misfold

#endif  // MISFOLD_IR_DIALECT_H_
