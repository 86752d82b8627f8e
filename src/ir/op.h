// The definition of an op: its attributes (called *fields*) and their spelling
// in text, its shape inference, its evaluation, and how it is generated and
// shrunk. The *neutral* value of a field is the one that has no effect, such as
// padding 0 or stride 1. docs/architecture.md has the checklist for a new op.

#ifndef MISFOLD_IR_OP_H_
#define MISFOLD_IR_OP_H_

#include <limits>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "ir/graph.h"
#include "support/status.h"
#include "value/planes.h"
#include "value/random_rounding.h"

namespace misfold {

class AxisLinks;
class Builder;
class Draft;
class OpTable;
struct ContractionSize;
struct MatrixIn;
struct Schema;

// The few ops that give a graph its structure.
enum class Role {
  kOperation,
  kParameter,
  kConstant,
  kBroadcast,
  kTuple,
  kTupleElement
};

enum class FieldKind {
  kAmount,  // Numbers that do nothing at `neutral`.
  kSize,    // Numbers that follow the size of an axis.
  kAxes,    // Axis numbers.
  kChoice,  // An index into `choices`; the first is the neutral one.
  kReal,    // Encoded doubles that do nothing at `neutral`.
  kLabel,   // A number that shrinking leaves alone.
};

inline constexpr int kResult = -1;
inline constexpr int kAnyNumber = std::numeric_limits<int>::max();

struct Field {
  absl::string_view name;
  FieldKind kind = FieldKind::kAmount;
  int64_t neutral = 0;
  // For kAxes: the operand whose axes they are, or kResult.
  int axes_of = 0;
  // Whether entry d belongs to axis d of the result.
  bool per_axis = false;
  std::vector<absl::string_view> choices;
  // Symmetric fields, such as low and high padding, share a family. A finding's
  // id does not distinguish the fields of a family. If empty, the family is
  // `name`.
  absl::string_view family;
  // Other spellings of choices, which are parsed but never printed.
  std::vector<std::pair<absl::string_view, int64_t>> synonyms;
};

// The family of an op's scales and zero points.
inline constexpr absl::string_view kScalesFamily = "scales";

// How HLO text writes one or more consecutive fields, or a body.
enum class Syntax {
  kInt,        // 3
  kInts,       // {0,2}
  kChoice,     // LT
  kReal,       // 0.5
  kReals,      // {0.5,2}
  kPadding,    // 1_2x0_-1_3: low, high, interior
  kSlice,      // {[0:4:2]}: start, limit, stride
  kWindow,     // {size=2x2 stride=...}: the fields of WindowField
  kDimLabels,  // b01f_01io->b01f: axis lists of input, kernel and output
  kGroups,     // {{0,1},{2,3}}: the members of groups of devices, their size
  kShardings,  // {{replicated}, {devices=[2]<=[2]}}, as EncodeShardings has it
  kBody,       // A computation's name; `field` is its index in Node::bodies.
  kBodies,     // {a, b}: all bodies
};

// The fields of a window, which come first in their op.
enum WindowField {
  kWindowSize,
  kWindowStride,
  kWindowLow,
  kWindowHigh,
  kBaseDilation,
  kWindowDilation,
  kWindowReversal,
  kWindowFieldCount
};

struct Spelling {
  bool has_one_entry() const {
    return syntax == Syntax::kInt || syntax == Syntax::kChoice ||
           syntax == Syntax::kReal;
  }

  absl::string_view key;
  Syntax syntax;
  int field = 0;
  // Left out when it is a neutral value or an empty list.
  bool optional = false;
  // Read, but never written.
  bool alias = false;
};

using OperandShapes = absl::Span<const Shape* const>;
using Operands = absl::Span<const Tensor* const>;

// The interpreter, as ops see it.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  virtual absl::StatusOr<Tensor> Call(const Graph& body,
                                      absl::Span<const Tensor> arguments) = 0;
  // Charges `steps` to the budget. An op calls it before doing more work than
  // one step for each element of its result.
  virtual absl::Status Spend(int64_t steps) = 0;
  virtual absl::Status CountLoopTrip() = 0;
  virtual Numerics numerics() const { return Numerics::kEnclosures; }
  // See EvaluationOptions.
  virtual uint8_t padding_marks() const { return 0; }
  // The sums of products of a dot or a convolution (value/contraction.h).
  virtual void Contract(const ContractionSize& size, const MatrixIn& lhs,
                        const MatrixIn& rhs, Tensor& result, int64_t start);
};

struct Op {
  absl::string_view name;
  Role role = Role::kOperation;
  int min_operands = 1;
  int max_operands = 1;
  // The types that the first operand may have.
  TypeSet domain = kArrayTypes;
  std::vector<Field> fields;
  std::vector<Spelling> spelling;
  int bodies = 0;
  // Whether Node::shape states the result's dimensions, and not only its type.
  bool declares_dims = false;

  // The result's shape, or what is wrong with the node.
  absl::StatusOr<Shape> (*infer)(const Node&, OperandShapes) = nullptr;
  // A core op evaluates itself; any other lowers to core ops.
  absl::StatusOr<Tensor> (*evaluate)(const Node&, Operands,
                                     Evaluator&) = nullptr;
  NodeId (*lower)(const Node&, const NodeIds& operands, Builder&) = nullptr;

  // Adds a node of this op that uses `x`; kNoNode if `x` does not suit.
  NodeId (*generate)(const Op&, Draft&, NodeId x) = nullptr;
  // How often it is generated, relative to the other ops.
  int weight = 0;
  // Adds the inverse of `done` on `x`, such as a slice that removes what a pad
  // added. `x` has the dimensions of the result of `done`.
  NodeId (*undo)(const Node& done, Draft&, NodeId x) = nullptr;

  // Says which axes of operands and result shrink together. Without it,
  // operands of the result's rank line up with the result.
  void (*link_axes)(const Node&, OperandShapes, AxisLinks&) = nullptr;
  // Adjusts the node's fields after its operands changed size.
  void (*refit)(Node&, OperandShapes) = nullptr;
  // A simpler op with the same operands and fields, which the reducer tries in
  // its place.
  absl::string_view plainer;

  // The scalar function of an elementwise op.
  Element (*unary)(DType, const Element&) = nullptr;
  Element (*binary)(DType, const Element&, const Element&) = nullptr;
  // In place of `binary`, where the node's fields say what it does.
  Element (*on_pair)(const Node&, DType, const Element&,
                     const Element&) = nullptr;
  // For a commutative and associative op: its identity.
  Element (*identity)(DType) = nullptr;
  // Whether op(x, x) is x.
  bool idempotent = false;
  // Whether a runtime may stop with an error where the result is unspecified,
  // as ONNX's may on an index out of range.
  bool may_stop = false;
  // For evaluation without enclosures: the function on whole arrays, if there
  // is one, and how a packed result is rounded.
  PlaneFunction on_planes = PlaneFunction::kNone;
  Rounding rounding = Rounding::kNone;

  // A hash of the name; set by the table.
  uint64_t hash = 0;
  // The table that has this op, and also the core ops that it lowers to.
  const OpTable* table = nullptr;
  // The name of the dialect that it belongs to. Empty for a core op.
  absl::string_view dialect;
  // Set for an op that was made of a schema (ops/kit/schema.h).
  std::shared_ptr<const Schema> schema;
};

class OpTable {
 public:
  explicit OpTable(std::vector<Op> ops);
  OpTable(const OpTable&) = delete;
  OpTable& operator=(const OpTable&) = delete;

  const Op* Find(absl::string_view name) const;
  absl::Span<const Op> ops() const { return ops_; }

 private:
  std::vector<Op> ops_;
  absl::flat_hash_map<absl::string_view, const Op*> by_name_;
};

// The entry of `field` that does nothing.
inline int64_t NeutralEntry(const Field& field) {
  return field.kind == FieldKind::kReal
             ? EncodeReal(static_cast<double>(field.neutral))
             : field.neutral;
}

// Attributes in which single-valued fields are neutral and lists are empty.
Attributes DefaultAttributes(const Op& op);

}  // namespace misfold

#endif  // MISFOLD_IR_OP_H_
