// The graph type of every dialect. Nodes are in topological order.

#ifndef MISFOLD_IR_GRAPH_H_
#define MISFOLD_IR_GRAPH_H_

#include <bit>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "value/tensor.h"

namespace misfold {

struct Dialect;
struct Graph;
struct Op;
struct Sharding;

// A position in Graph::nodes.
using NodeId = int;
inline constexpr NodeId kNoNode = -1;
using NodeIds = absl::InlinedVector<NodeId, 4>;

// One list of numbers for each of the op's fields.
using Attributes = std::vector<Ints>;
using Body = std::shared_ptr<const Graph>;

// Fields of kind kReal hold bit patterns.
inline int64_t EncodeReal(double value) {
  return std::bit_cast<int64_t>(value);
}
inline double DecodeReal(int64_t bits) { return std::bit_cast<double>(bits); }

struct Node {
  // The value of a field that has just one.
  int64_t attribute(int field) const { return attributes[field][0]; }
  double real_attribute(int field) const {
    return DecodeReal(attribute(field));
  }

  const Op* op = nullptr;
  Shape shape;
  NodeIds operands;
  Attributes attributes;
  // The computations that the op calls.
  std::vector<Body> bodies;
  // A constant's value. While a case is reduced, also a parameter's input.
  Tensor literal;
  // Empty unless the node was read from a file or named for a report.
  std::string name;
  // Read it through ShardingOf (ir/sharding.h). If null, the compiler chooses.
  std::shared_ptr<const Sharding> sharding;
};

// What a file says about how to compile or run its graph. It does not change
// what the graph means, but a miscompile may depend on it.
struct Directive {
  enum class Kind {
    // Such as a layout. A target gets it if it is sent the file's own text.
    kHint,
    // Such as several replicas. No target runs a graph that way.
    kExecution
  };

  Kind kind;
  // With its place, as in "a.hlo:1:14: replica_count".
  std::string description;
};

// A specification may leave a shape open between two sizes. A file that has
// such a shape then has two graphs, and a rewrite may agree with either.
enum class SizeReading { kOnly, kFirst, kSecond };

struct Graph {
  int size() const { return static_cast<int>(nodes.size()); }
  const Node& operator[](NodeId id) const { return nodes[id]; }
  Node& operator[](NodeId id) { return nodes[id]; }
  const Shape& result_shape() const { return nodes[root].shape; }

  NodeId Append(Node node) {
    nodes.push_back(std::move(node));
    return size() - 1;
  }

  std::vector<Node> nodes;
  NodeId root = kNoNode;
  std::string name;
  // The version of the dialect, or 0 if it has none.
  int opset = 0;
  // The bytes of the file that the graph was read from. Reading folds shape
  // computations, which would hide them from the optimizer. So a target gets
  // these bytes as long as the graph has this fingerprint, that is, until it is
  // edited.
  struct Original {
    uint64_t fingerprint;
    // Empty if no target can be sent them.
    std::string bytes;
    // A tuple of the parameters' shapes, if inputs are fed by position. A
    // fingerprint does not count the unused ones.
    Shape signature;
    std::vector<Directive> directives;
    // If callers fetch outputs by name.
    std::vector<std::string> output_names;
    SizeReading reading = SizeReading::kOnly;
    // Makes `bytes`, where those are empty since they would double the weights.
    std::function<std::string()> serialize;

    std::string Bytes() const {
      return bytes.empty() && serialize ? serialize() : bytes;
    }
  };
  std::shared_ptr<const Original> original;
  // May be null, so read it through DialectOf (dialects/list.h).
  const Dialect* dialect = nullptr;
  // How it is run: a bit for each of Dialect::circumstances.
  uint32_t circumstances = 0;
  int devices = 1;
};

// A graph with no nodes, of the same dialect and version, that is run alike.
inline Graph EmptyLike(const Graph& graph) {
  return {.opset = graph.opset,
          .dialect = graph.dialect,
          .circumstances = graph.circumstances,
          .devices = graph.devices};
}

// The parameters of a verified graph, by number.
NodeIds Parameters(const Graph& graph);
// The shapes of a graph's inputs, tuples flattened.
std::vector<Shape> InputShapes(const Graph& graph);
// The operands of a root that makes a tuple, or else the root.
NodeIds Outputs(const Graph& graph);
// Whether the root depends on each node.
std::vector<bool> LiveNodes(const Graph& graph);

// The constant that `id` is or broadcasts, or null.
const Tensor* ConstantBehind(const Graph& graph, NodeId id);
// Whether `id` does work: it is not a parameter, a constant, a tuple or
// get-tuple-element, or a broadcast of a scalar.
bool IsOperation(const Graph& graph, NodeId id);
int OperationCount(const Graph& graph);
int64_t ElementCount(const Graph& graph);  // Of all its nodes together.

// The element types of its arrays, and of the arrays in its bodies.
TypeSet TypesIn(const Graph& graph);

// Whether an array is large enough for a library's kernels.
bool HasLargeArray(const Graph& graph);

// Whether the graph has many ops and large tensors, so that each evaluation of
// it takes a while.
bool IsModelSized(const Graph& graph);

// A hash of what the root computes, and of how it is run. Names, order and
// dead nodes do not count.
uint64_t Fingerprint(const Graph& graph);
// The same for every node.
std::vector<uint64_t> NodeFingerprints(const Graph& graph);
// One step of that. `hashes` stand for the nodes that may be its operands.
uint64_t HashOfNode(const Node& node, absl::Span<const uint64_t> hashes);

// Whether the graph has not been edited since it was read, so that a target
// gets the original file (Graph::original).
bool IsAsRead(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_IR_GRAPH_H_
