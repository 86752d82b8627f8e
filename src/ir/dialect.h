// A dialect is all that misfold knows of one graph format: its ops, its files,
// and how to search it. docs/architecture.md shows how to add one.

#ifndef MISFOLD_IR_DIALECT_H_
#define MISFOLD_IR_DIALECT_H_

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ir/op.h"

namespace misfold {

struct FileEditor;
class Random;

enum class ChangeKind {
  kOther,
  // An operand gets another shape, value, source or position.
  kOperand,
  // A result gains or loses a user.
  kUsers
};

// Names a change without its amounts. Findings store it, and ids use it.
struct ChangeKey {
  auto operator<=>(const ChangeKey&) const = default;  // NOLINT(*-nullptr)

  // The op that changes, or a property of the whole graph, such as "size".
  std::string subject;
  // The part of that op, such as "operand order".
  std::string part;
  ChangeKind kind = ChangeKind::kOther;
};

// One edit that makes a near miss of a graph (gen/near_misses.h).
struct Change {
  ChangeKey key;
  // The change as a condition, as "the operands of Sub are swapped".
  std::string text;
  // False if no valid graph results.
  std::function<bool(Graph&)> edit;
};

// A way to run a graph that changes none of its values, but may change the code
// that a compiler makes of it. An example is with transposed inputs.
struct Circumstance {
  // For files and ids.
  absl::string_view name;
  // As what a failure needs.
  absl::string_view text;
};

// Those of the core ops, and their bits.
inline constexpr auto kCoreCircumstances = std::to_array<Circumstance>({
    {"donated", "inputs that are donated to the outputs"},
    {"gspmd", "shardings in GSPMD's form, and not Shardy's"},
    {"gpu", "a GPU"},
});
inline constexpr uint32_t kDonated = 1;
inline constexpr uint32_t kWithGspmd = 2;
inline constexpr uint32_t kOnGpu = 4;

// What the generator, the feedback and the reducer do differently for a
// dialect.
struct SearchProfile {
  // The types that are generated unless the user lists some.
  TypeSet types = kArrayTypes;
  // The types that optimizers of this format rewrite most, or 0.
  TypeSet usual_types = 0;
  // The percentage of graphs that start from one of `usual_types`, or from a
  // type that the target favours.
  int usual_type_percent = 25;
  // Indices have this type whatever the user listed.
  DType index_type = DType::kS32;
  // The range of versions (for ONNX, opsets) that is generated.
  int first_version = 0;
  int last_version = 0;
  // How often a graph starts from an array of rank 4, for ops on images.
  int image_percent = 0;
  // Whether graphs have the core ops broadcast and iota. Otherwise ops
  // broadcast by themselves, and a constant is written in full.
  bool has_broadcast = false;
  // The name of a second op for constants that optimizers treat differently,
  // such as ONNX's Constant node beside initializers.
  absl::string_view other_constant;
  // Whether its optimizers fuse several ops into one of a new name. Otherwise a
  // rewrite merges two ops into one of them.
  bool has_fusions = false;
  // Whether each pass is a single rewrite rule. Then the pass's name identifies
  // the defect behind an error.
  bool pass_names_rule = false;
  // The name of the identity op, such as "copy".
  absl::string_view identity;
  // A simple op that optimizers do not remove. If a bug needs some producer or
  // consumer, and any will do, the reducer uses this one.
  absl::string_view placeholder;
  // An op for messages to give as an example.
  absl::string_view example;
  // The share of a campaign that goes to motifs and their near misses.
  int motif_percent = 10;
  // Whether an input can have open sizes, or a default.
  bool has_open_inputs = false;
  // Adds the near misses that only this dialect can describe, such as a Python
  // scalar in place of a tensor.
  void (*add_changes)(const Graph&, std::vector<Change>&) = nullptr;
  // Whether motifs are also tried with every pass that is off by default.
  bool tries_all_passes = false;
  // The op that gives its operand the shape which it declares, or else has in
  // its first field. Rewrites treat all ops that only move elements alike, and
  // the reducer prefers this one.
  absl::string_view reshape;

  // For the search of generated code (search/code_search.h).

  // Whether compilers put the op into one loop with its neighbours.
  bool (*fuses)(const Op&) = nullptr;
  // Gives a graph random circumstances, and the ops that those act on.
  void (*vary_call)(Graph&, Random&) = nullptr;
  // Asks for a graph's gradients, and says whether it has any.
  bool (*add_gradients)(Graph&) = nullptr;
};

// An input as a file declares it.
struct DeclaredInput {
  std::string name;
  // An open (dynamic) dimension has size -1. If it has a name, that is in
  // `symbols` at the same index.
  Shape shape;
  std::vector<std::string> symbols;
  // Set for an input that may be left out, since it has a default.
  std::optional<Shape> default_shape;
};

// One of several functions of a file that callers can run.
struct PublicFunction {
  // As reports show it, such as "@main".
  std::string name;
  absl::StatusOr<Graph> graph;
};

// The side that was taken at a choice between branches of different sizes. A
// graph holds only that side.
struct TakenBranch {
  std::string place;
  bool condition = false;
  // The inputs whose values may have decided it.
  std::vector<std::string> inputs;
};

// What a file holds: a graph, or a model that becomes one when its inputs have
// sizes.
struct Model {
  std::optional<Graph> graph;
  std::vector<DeclaredInput> inputs;
  // Makes the graph, if `graph` is not set. `parameters` have the names and
  // shapes of the inputs that are fed. Each holds its value, if that is known.
  std::function<absl::StatusOr<Graph>(std::vector<Node> parameters)> bind;

  // The rest helps to choose sizes for open dimensions, and is optional.

  // The shapes that the file declares for any of its values, without types.
  std::vector<DeclaredInput> declarations;
  // The sizes and small integer constants in the file, in rising order.
  std::vector<int64_t> notable_sizes;
  int64_t weight_count = 0;

  // If the file has several: all of them, with the main one first. Each graph
  // has its function's name, and `graph` is the first that could be read.
  std::vector<PublicFunction> functions;
  // As `bind`, for SizeReading::kSecond.
  std::function<absl::StatusOr<Graph>(std::vector<Node> parameters)>
      bind_second_reading;
  // The branches that `bind` takes by the values of inputs, even if it then
  // fails. Not set for a model without branches.
  std::function<std::vector<TakenBranch>(std::vector<Node> parameters)>
      taken_branches;
};

// The error for a rewritten model that breaks a rule of its format, or does not
// take inputs of the sizes that the original took. That is a finding even if
// the target verified the model.
inline absl::Status MalformedRewriteError(absl::string_view message) {
  return absl::FailedPreconditionError(message);
}
// The same, for one that fixes an open size of an input.
inline absl::Status PinnedSizeError(absl::string_view message) {
  return absl::OutOfRangeError(message);
}
inline bool IsMalformedRewrite(const absl::Status& status) {
  return absl::IsFailedPrecondition(status) || absl::IsOutOfRange(status);
}

// Generates inputs for the part of a model that has been read, when later
// shapes depend on their values.
using InputMaker = std::function<Tensors(const Graph& start)>;

// A file that has been read, or what a target sent.
struct GraphBytes {
  // Empty if it came from a target.
  std::filesystem::path path;
  // For errors.
  std::string name;
  std::string bytes;
  // Asks the target to parse a text form that misfold cannot, such as
  // StableHLO. Returns Unimplemented if the target cannot either.
  std::function<absl::StatusOr<Graph>(const std::string& text)> translate;
  InputMaker make_inputs;
  // Asks the target to run the program at `path`, and gives its graph. It is
  // set only for a file that the user named.
  std::function<absl::StatusOr<Graph>()> load_program;
  // If known: the graph that this one is a rewrite of.
  const Graph* original = nullptr;
};

// One run of a pass, as a compiler's dump shows it.
struct DumpedPass {
  // A file, or a part of one that `path` only names.
  struct Snapshot {
    std::filesystem::path path;
    std::optional<std::string> bytes;
  };

  std::string name;
  // Absent if the dump does not show what the pass was given.
  std::optional<Snapshot> before;
  Snapshot after;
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

  // Returns a table that has this dialect's ops and the core ops.
  const OpTable& (*ops)() = nullptr;
  // Whether its ops are the core ops. Then any graph can be lowered to it.
  bool has_core_ops = false;
  SearchProfile search;

  // Parses a file. Returns Unimplemented for valid input that misfold does not
  // support.
  absl::StatusOr<Model> (*read)(GraphBytes file) = nullptr;
  absl::StatusOr<std::string> (*write)(const Graph&) = nullptr;

  // The rest is optional.

  // Whether a file is in this format, whatever its extension.
  bool (*recognizes)(const GraphBytes& file) = nullptr;
  // Reads a graph that is a rewrite of relatives[0], and has the same inputs.
  // Needed if `read` gives no graph.
  absl::StatusOr<Graph> (*read_rewritten)(
      GraphBytes file, const std::vector<const Graph*>& relatives) = nullptr;
  // Writes a graph as text. Needed if `write` gives a binary format.
  absl::StatusOr<std::string> (*write_text)(const Graph&) = nullptr;
  // What a written graph calls its inputs, if it is fed by name.
  std::vector<std::string> (*input_names)(const Graph&) = nullptr;
  // If the format has files that hold a single array: their extension, and
  // their reader.
  absl::string_view array_extension;
  absl::StatusOr<Tensor> (*read_array)(absl::string_view bytes,
                                       std::string& name) = nullptr;
  // Whether a target returns the whole model after each stage, even if it is
  // unchanged, and may put ops of its own in it. A stage that misfold cannot
  // read is then checked only through the executed outputs.
  bool answers_with_whole_models = false;
  // Whether a target can load a user's program, and answer with its graph.
  // `read_rewritten` then gets a null original.
  bool has_programs = false;
  // For reports that read as the format's own code: the lines of a whole graph,
  // and what follows "NAME = " for each node.
  std::vector<std::string> (*listing)(const Graph&) = nullptr;
  std::vector<std::string> (*node_texts)(const Graph&) = nullptr;
  // The passes of a dump in the order in which they ran, or none if it is no
  // dump of this format's compilers. A folder has no bytes.
  std::vector<DumpedPass> (*read_dump)(const GraphBytes& dump) = nullptr;
  // Without it, a failure that needs the file's own bytes is not reduced, and
  // its exports are written from the graph.
  const FileEditor* file_editor = nullptr;
  absl::Span<const Circumstance> circumstances;
  // What reports call an output, if not by its node's name. A circumstance may
  // add outputs after the graph's own.
  std::string (*output_title)(const Graph&, int output) = nullptr;
};

inline std::vector<const Circumstance*> CircumstancesOf(const Graph& graph) {
  const absl::Span<const Circumstance> all = graph.dialect != nullptr
                                                 ? graph.dialect->circumstances
                                                 : kCoreCircumstances;
  std::vector<const Circumstance*> present;
  for (size_t bit = 0; bit < all.size(); ++bit) {
    if ((graph.circumstances >> bit & 1) != 0) present.push_back(&all[bit]);
  }
  return present;
}

// Zero if the dialect has none of that name.
inline uint32_t CircumstanceBit(const Dialect& dialect,
                                absl::string_view name) {
  for (size_t bit = 0; bit < dialect.circumstances.size(); ++bit) {
    if (dialect.circumstances[bit].name == name) return 1U << bit;
  }
  return 0;
}

// Whether a graph of one dialect is also a graph of the other, as with HLO and
// StableHLO.
inline bool HaveSameOps(const Dialect& a, const Dialect& b) {
  return &a == &b || (a.has_core_ops && b.has_core_ops);
}

// The profile of the core ops, for a graph that names no dialect.
inline constexpr SearchProfile kCoreProfile = {
    .has_broadcast = true, .identity = "copy", .example = "pad"};

}  // namespace misfold

#endif  // MISFOLD_IR_DIALECT_H_
