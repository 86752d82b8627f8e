// What TOSA's ops are defined with.
//
// Each op is in the table twice. `tosa.add` takes what the integer and
// floating-point profiles allow, so that every generated or reduced graph stays
// within them. `tosa.add.ext` also takes what only an extension or MLIR allows,
// and is only read.
//
// Operands that the profiles require to be constant, such as zero points and
// shapes, are fields, so that they can be mutated and shrunk.

#ifndef MISFOLD_DIALECTS_MLIR_TOSA_DEFINITION_H_
#define MISFOLD_DIALECTS_MLIR_TOSA_DEFINITION_H_

#include "ops/kit/recipe.h"

namespace misfold::tosa {

using kit::Lowered;
using kit::Recipe;
using kit::Site;
using kit::Value;
using kit::Word;

inline constexpr absl::string_view kDialectName = "tosa";
inline constexpr absl::string_view kExtendedSuffix = ".ext";

inline constexpr TypeSet kBool = Only(DType::kPred);
inline constexpr TypeSet kInt8 = Only(DType::kS8);
inline constexpr TypeSet kInt32 = Only(DType::kS32);
inline constexpr TypeSet kInts = kInt8 | Only(DType::kS16) | kInt32;
inline constexpr TypeSet kReals = Only(DType::kF16) | Only(DType::kF32);
inline constexpr TypeSet kProfileTypes = kBool | kInts | kReals;

struct Definition {
  absl::string_view name;
  // The types of its first operand that the profiles allow.
  TypeSet domain = kProfileTypes;
  int operands = 1;
  // Those that MLIR has as operands come first, in MLIR's order.
  std::vector<AttributeSchema> fields;
  decltype(Schema::lower) lower = nullptr;
  decltype(Schema::generate) generate = nullptr;
  int weight = 0;
  decltype(Op::refit) refit = nullptr;
  decltype(Op::undo) undo = nullptr;
  // Whether axis d of each operand is axis d of the result.
  bool is_aligned = true;
};
using Definitions = std::vector<Definition>;

Definitions ElementwiseOps();
Definitions ConversionOps();
Definitions LayoutOps();
Definitions ReductionOps();
Definitions WindowOps();

// Adds the op, and its extended form.
void AddOp(const Definition& definition, std::vector<Op>& ops);

// A field that is a constant operand in MLIR.
inline AttributeSchema AsOperand(AttributeSchema field) {
  field.is_vector = true;
  return field;
}
inline bool IsOperand(const AttributeSchema& field) { return field.is_vector; }
inline AttributeSchema ZeroPoint(absl::string_view name) {
  return AsOperand({.name = name});
}
// A number of the op's element type.
inline AttributeSchema Number(absl::string_view name) {
  return kit::Real(name, 0);
}
inline AttributeSchema Amounts(absl::string_view name, int64_t neutral) {
  return kit::ListOf(name, FieldKind::kAmount, kit::Entries::kNone, neutral);
}
inline AttributeSchema NanMode() {
  return kit::Choice("nan_mode", {"PROPAGATE", "IGNORE"});
}

// Zeroes the zero points unless the first operand is s8, and rounds each Number
// to that operand's type.
void FitFieldsToType(Node& node, OperandShapes in);

bool IsExtended(const Site& in);
// Fails unless the node is `within` the profiles, or is an extended form.
absl::Status RequireProfile(const Site& in, bool within,
                            absl::string_view what);
// `usual`, or for an extended form the type that the file declares.
DType ResultType(const Site& in, DType usual);
// The field as a scalar of `type`, which must hold it.
Value NumberIn(const Site& in, absl::string_view name, DType type);
// `x` in `type`, less the zero point of that name.
Value WithoutZeroPoint(const Site& in, absl::string_view name, Value x,
                       DType type);
// Adds the field output_zp to the integers `x`, and saturates them to `type`.
Lowered WithZeroPoint(const Site& in, Value x, DType type);
Value Saturated(Value x, DType type);
// (x * multiplier) >> shift with halves rounded up, all in s64.
Value Scaled(Value x, Value multiplier, Value shift);
Value IsNan(Value x);
bool IgnoresNans(const Site& in);
// fold(x, op), where `op` is "maximum" or "minimum", by the node's nan_mode.
Value FoldedByNanMode(const Site& in, Value x, absl::string_view op,
                      absl::FunctionRef<Value(Value, absl::string_view)> fold);

}  // namespace misfold::tosa

#endif  // MISFOLD_DIALECTS_MLIR_TOSA_DEFINITION_H_
