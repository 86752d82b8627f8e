// What the builtin ops of LiteRT are defined with.
//
// A constant operand that decides a shape, such as a permutation, is a field,
// so that it can be mutated and shrunk. AttributeSchema::input is its position.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_DEFINITION_H_
#define MISFOLD_DIALECTS_MLIR_TFL_DEFINITION_H_

#include "ops/kit/recipe.h"

namespace misfold::tfl {

using kit::Lowered;
using kit::Recipe;
using kit::Site;
using kit::Value;
using kit::Word;

inline constexpr absl::string_view kDialectName = "tfl";
inline constexpr absl::string_view kActivation = "fused_activation_function";

inline constexpr TypeSet kBool = Only(DType::kPred);
inline constexpr TypeSet kFloat = Only(DType::kF32);
inline constexpr TypeSet kNumbers = kFloat | Only(DType::kS32);
inline constexpr TypeSet kWideNumbers = kNumbers | Only(DType::kS64);
inline constexpr TypeSet kAnyData = kWideNumbers | kBool;

// How an op's quantized form takes its scales (quantized_ops.h).
enum class Scaling {
  kNever,
  // Each operand and the result have their own.
  kFree,
  // They all share one.
  kShared,
  // Its operands are an input, weights and a bias.
  kWeighted,
};

// An operand, a result or an attribute of which MLIR's op has no such thing.
inline constexpr int kNoPosition = -1;

struct Definition {
  // What follows a second dot tells apart several forms of one op of MLIR.
  absl::string_view name;
  // The types of its first operand for which LiteRT has kernels. Only these are
  // generated, but others of their kinds are read.
  TypeSet types = kFloat;
  OperandCount operands;
  std::vector<AttributeSchema> fields;
  decltype(Schema::lower) lower = nullptr;
  decltype(Schema::generate) generate = nullptr;
  int weight = 0;
  Scaling scaling = Scaling::kNever;
  // Whether its quantized form has kernels for i16 too.
  bool has_int16 = false;
  // If the specification fixes them for i8: its result's scale and zero point.
  std::optional<std::pair<double, int64_t>> fixed_result;
  // For kWeighted: the axis of the weights that has the result's channels.
  int channel_axis = 0;
  // The position of the operand that holds the result's sizes.
  int shape_operand = kNoPosition;
  // An attribute that repeats what the shapes say, and how to work it out.
  absl::string_view count_name;
  int64_t (*count)(const Node&, OperandShapes) = nullptr;
  decltype(Op::refit) refit = nullptr;
  decltype(Op::undo) undo = nullptr;
};
using Definitions = std::vector<Definition>;

Definitions ElementwiseOps();
Definitions LayoutOps();
Definitions IndexingOps();
Definitions ReductionOps();
Definitions WindowOps();
Definitions QuantizationOps();

absl::Span<const Definition> AllDefinitions();
const Definition& DefinitionOf(const Op& op);
Op MakeOp(const Definition& definition);
// The name that MLIR has for it.
absl::string_view OperationName(const Definition& definition);

// The schema also has TANH and SIGN_BIT, which no kernel applies.
inline AttributeSchema Activation() {
  return kit::Choice(kActivation, {"NONE", "RELU", "RELU_N1_TO_1", "RELU6"});
}
inline AttributeSchema Number(absl::string_view name, int64_t neutral = 0) {
  return {.name = name, .neutral = neutral};
}
// An operand with one entry for each axis of the result.
inline AttributeSchema PerAxis(int position, absl::string_view name,
                               int64_t neutral = 0,
                               FieldKind kind = FieldKind::kAmount) {
  return kit::AsInput(
      position, kit::ListOf(name, kind, kit::Entries::kLastAxes, neutral));
}
// An operand of shape [N, 2]. The field has its first column, then its second.
inline AttributeSchema Pairs(AttributeSchema field) {
  field.is_pairs = true;
  return field;
}

// The one axis of the field `axis`, which must be below `rank`.
absl::StatusOr<int64_t> AxisBelow(const Site& in, int rank);
// Adds `done`'s op once more, as the inverse of an op that is its own.
NodeId Repeat(const Node& done, Draft& draft, NodeId x);
// Gives `x` this rank, now and then. False if it has another.
bool TryRank(Recipe& r, int rank);

}  // namespace misfold::tfl

#endif  // MISFOLD_DIALECTS_MLIR_TFL_DEFINITION_H_
