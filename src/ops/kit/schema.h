// The schema of an op that lowers to core ops. It says how a dialect spells the
// op and how it lowers. The shape rule, and which axes shrink together, follow
// from the lowering.

#ifndef MISFOLD_OPS_KIT_SCHEMA_H_
#define MISFOLD_OPS_KIT_SCHEMA_H_

#include <vector>

#include "ir/op.h"
#include "ops/kit/value.h"
#include "value/limits.h"

namespace misfold {

// A field of the op. Inputs that decide the result's shape are fields too, so
// that they can be mutated and shrunk.
struct AttributeSchema {
  // kText is free text, with one entry for each character. kTexts is a list of
  // them, joined by commas.
  enum class Type {
    kInt,
    kInts,
    kFloat,
    kFloats,
    kString,
    kOwn,
    kText,
    kTexts
  };
  // Which axis of the result each entry of a list belongs to.
  enum class Entries { kNone, kListedAxes, kSpatialAxes, kLastAxes };

  absl::string_view name;
  // A field of type kOwn is not an attribute of the format. It records how the
  // node was written, such as which operands were omitted.
  Type type = Type::kInt;
  FieldKind kind = FieldKind::kAmount;
  int64_t neutral = 0;
  // The format's default, where that is not the neutral value.
  std::optional<double> fallback;
  // The default comes first.
  std::vector<absl::string_view> choices;
  int axes_of = 0;
  Entries entries = Entries::kNone;
  // Whether the list has the start values of all axes and then the end values,
  // as ONNX's `pads` does.
  bool is_pairs = false;
  // Written even where it is empty or the default.
  bool required = false;
  int since = 0;
  // From opset `input_since` on, it is the input at this position.
  int input = -1;
  int input_since = 0;
  // Whether that input holds its one number in a vector.
  bool is_vector = false;
};

// The fields of type kOwn.
inline constexpr absl::string_view kAxesFromEnd = "negative_axes";
inline constexpr absl::string_view kConstantNodes = "constant_nodes";
inline constexpr absl::string_view kOmittedOperands = "omitted";
inline constexpr absl::string_view kOutputCount = "outputs";

// The position of a field, or -1.
int FieldNamed(const Op& op, absl::string_view name);
// A field that the node's op has.
inline Ints& FieldOf(Node& node, absl::string_view name) {
  return node.attributes[FieldNamed(*node.op, name)];
}
// False if the op has no such field.
bool TrySetField(absl::string_view name, Ints values, Node& node);
// Whether the node has this field, and it is set.
bool HasFlag(const Node& node, absl::string_view name);

namespace kit {

// See ops/kit/recipe.h.
struct Habits;
class Recipe;

// A node, as its lowering sees it.
class Site {
 public:
  Site(const Node& node, const NodeIds& operands, Builder& builder)
      : node_(node), operands_(operands), builder_(builder) {}

  // The operand at this position. Omitted operands keep their positions, and
  // give an absent Value.
  Value operator[](int position) const;
  std::vector<Value> operands() const;
  // The same node on other operands, which must outlive the result.
  Site With(const NodeIds& operands) const {
    return {node_, operands, builder_};
  }
  const Node& node() const { return node_; }
  DType declared_type() const { return node_.shape.type; }

  // A field that the op lacks is an empty list, or zero.
  const Ints& List(absl::string_view name) const;
  int64_t Int(absl::string_view name) const;
  double Real(absl::string_view name) const {
    return RoundTo(DType::kF32, DecodeReal(Int(name)));
  }
  absl::string_view Choice(absl::string_view name) const;
  std::string Text(absl::string_view name) const {
    return {List(name).begin(), List(name).end()};
  }
  // The list, which must have `count` entries, or that many of `fill` if it is
  // empty.
  absl::StatusOr<Ints> ListOr(absl::string_view name, int64_t count,
                              int64_t fill) const;
  // Distinct axes below `rank`; all of them if the list is empty.
  absl::StatusOr<Ints> Axes(absl::string_view name, int rank) const;
  // The node's result: the first of `values`, one for each output that the node
  // has.
  Value Results(const std::vector<Value>& values) const;

 private:
  const Node& node_;
  const NodeIds& operands_;
  Builder& builder_;
  Ints none_;
};

// As Site::ListOr, for any list. `name` is for the error.
absl::StatusOr<Ints> ListOrFill(absl::string_view name, const Ints& list,
                                int64_t count, int64_t fill);

using Lowered = absl::StatusOr<Value>;

// A string as a template argument, as in LowerUnary<"sqrt">.
template <size_t kSize>
struct Word {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr Word(const char (&word)[kSize]) { std::copy_n(word, kSize, text); }
  char text[kSize] = {};
};

// Whole lowerings. `In` is Site, or a dialect's own view of a node.
template <Word kCoreOp, typename In>
Lowered LowerUnary(const In& in) {
  return in[0].Core(kCoreOp.text);
}
template <Word kCoreOp, typename In>
Lowered LowerBinary(const In& in) {
  return in[0].Apply(kCoreOp.text, in[1]);
}
template <Direction kDirection, typename In>
Lowered LowerComparison(const In& in) {
  return in[0].Is(kDirection, in[1]);
}
template <Value (*kFunction)(Value), typename In>
Lowered LowerWith(const In& in) {
  return kFunction(in[0]);
}

}  // namespace kit

// {2} is exactly two, and {2, 3} two or three.
struct OperandCount {
  int least = 1;
  int most = least;
};

struct Schema {
  // With its domain in front, unless that is the default one.
  absl::string_view name;
  OperandCount operands;
  TypeSet domain = kFloatTypes;
  std::vector<AttributeSchema> attributes;
  // Attributes that are accepted and ignored, since they do not affect the
  // values that misfold computes.
  std::vector<absl::string_view> ignored;
  // The attribute that names the result's type, if there is one.
  absl::string_view type_attribute;
  // Before this opset the op did not exist, or meant something else.
  int since = 1;
  kit::Lowered (*lower)(const kit::Site&) = nullptr;
  NodeId (*generate)(kit::Recipe&) = nullptr;
  int weight = 0;
  // The first opset that has this node, where types or sizes decide it.
  int (*least_opset)(const Node&, OperandShapes) = nullptr;
  decltype(Op::refit) refit = nullptr;
  absl::string_view plainer;
  // The float types in which intermediate results of the formula may overflow
  // or lose digits. For these the value is computed in f64, and the enclosure
  // covers both that and the formula in the type itself.
  TypeSet widened = 0;
  bool may_stop = false;
  // The op that stands for this one before opset `since`, such as "Clip-6".
  absl::string_view older;
  // For such an older form: the last opset in which this node keeps its
  // meaning.
  int (*last_opset)(const Node&, OperandShapes) = nullptr;
  // Null for the usual ones.
  const kit::Habits* habits = nullptr;
};

namespace kit {

inline constexpr TypeSet kHalfTypes = Only(DType::kF16) | Only(DType::kBF16);
inline constexpr TypeSet kWideIntegerTypes =
    Only(DType::kS32) | Only(DType::kS64) | Only(DType::kU32) |
    Only(DType::kU64);

Op MakeOp(Schema schema);
// Op::infer for any op that lowers.
absl::StatusOr<Shape> InferByLowering(const Node& node, OperandShapes in);

using Type = AttributeSchema::Type;
using Entries = AttributeSchema::Entries;

inline AttributeSchema Flag(absl::string_view name, int since = 0) {
  return {.name = name,
          .kind = FieldKind::kChoice,
          .choices = {"0", "1"},
          .since = since};
}
// A flag that is 1 by default.
inline AttributeSchema SetFlag(absl::string_view name, int since = 0) {
  return {.name = name,
          .kind = FieldKind::kChoice,
          .choices = {"1", "0"},
          .since = since};
}
// A flag of which misfold has only this value.
inline AttributeSchema FixedFlag(absl::string_view name,
                                 absl::string_view value) {
  return {.name = name, .kind = FieldKind::kChoice, .choices = {value}};
}
inline AttributeSchema Text(absl::string_view name, Type type = Type::kText) {
  return {.name = name, .type = type, .kind = FieldKind::kLabel};
}
inline AttributeSchema Choice(absl::string_view name,
                              std::vector<absl::string_view> choices) {
  return {.name = name,
          .type = Type::kString,
          .kind = FieldKind::kChoice,
          .choices = std::move(choices)};
}
inline AttributeSchema Real(absl::string_view name, double fallback) {
  return {.name = name,
          .type = Type::kFloat,
          .kind = FieldKind::kReal,
          .neutral = fallback == 1 ? 1 : 0,
          .fallback = fallback};
}
inline AttributeSchema OneAxis(int fallback) {
  return {.name = "axis", .kind = FieldKind::kAxes, .fallback = fallback};
}
// A number that shrinking leaves alone, such as a count of heads.
inline AttributeSchema Label(absl::string_view name, int64_t fallback = 0) {
  return {.name = name, .kind = FieldKind::kLabel, .neutral = fallback};
}
inline AttributeSchema ListOf(absl::string_view name, FieldKind kind,
                              Entries entries = Entries::kNone,
                              int64_t neutral = 0) {
  return {.name = name,
          .type = kind == FieldKind::kReal ? Type::kFloats : Type::kInts,
          .kind = kind,
          .neutral = neutral,
          .entries = entries};
}
inline AttributeSchema Labels(absl::string_view name) {
  return ListOf(name, FieldKind::kLabel);
}
inline AttributeSchema AxisList(absl::string_view name = "axes") {
  return ListOf(name, FieldKind::kAxes);
}

// For an op or an attribute.
template <typename Described>
Described Since(int opset, Described described) {
  described.since = opset;
  return described;
}
inline AttributeSchema AsInput(int position, AttributeSchema attribute,
                               int since = 0) {
  attribute.input = position;
  attribute.input_since = since;
  return attribute;
}
inline AttributeSchema Own(AttributeSchema attribute) {
  attribute.type = Type::kOwn;
  return attribute;
}
inline AttributeSchema Required(AttributeSchema attribute) {
  attribute.required = true;
  return attribute;
}
inline AttributeSchema Omissions() { return Own(Label(kOmittedOperands)); }
inline AttributeSchema OutputCount() { return Own(Label(kOutputCount, 1)); }

}  // namespace kit

}  // namespace misfold

#endif  // MISFOLD_OPS_KIT_SCHEMA_H_
