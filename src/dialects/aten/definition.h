// How an op of ATen is defined: a signature in the style of PyTorch's own
// schemas, and a lowering. Its fields, its spelling and most of its generator
// follow from the signature.

#ifndef MISFOLD_DIALECTS_ATEN_DEFINITION_H_
#define MISFOLD_DIALECTS_ATEN_DEFINITION_H_

#include "dialects/aten/argument.h"
#include "ops/kit/schema.h"

namespace misfold::aten {

class Call;
class CallRecipe;

inline constexpr absl::string_view kAtenName = "aten";

// Fields that are no parameter. The first says that the op is the variant that
// writes to its first operand, and the second that `dim` is [] and not None.
inline constexpr absl::string_view kInPlaceField = "in_place";
inline constexpr absl::string_view kEmptyDimField = "empty_dim";
// Ends the name of the field that has a scalar's Argument::Kind, and its
// excess.
inline constexpr absl::string_view kScalarKindSuffix = "_kind";

struct Parameter {
  // A signature spells these as in the comments. "?" after one allows None.
  enum class Kind {
    kTensor,   // Tensor
    kOperand,  // Operand: a tensor or a Python number.
    kMask,     // Mask: a tensor of bool, which is not promoted.
    kIndex,    // Index: a tensor of indices, which is not promoted.
    kTensors,  // Tensor[]
    kIndices,  // Index[], whose entries may be None.
    kScalar,   // Scalar
    kDim,      // dim; or newdim, for an axis of the result.
    kDims,     // dim[]
    kInt,      // int
    kInts,     // int[]
    kSizes,    // size[]: the sizes of the result.
    kBool,     // bool
    kType,     // dtype
    kChoice,   // floor|trunc
    kText,     // str
  };

  bool takes_tensors() const { return kind <= Kind::kIndices; }
  bool takes_list() const {
    return kind == Kind::kTensors || kind == Kind::kIndices;
  }
  bool takes_number() const {
    return kind == Kind::kOperand || kind == Kind::kScalar;
  }

  absl::string_view name;
  Kind kind = Kind::kTensor;
  bool is_optional = false;
  bool is_keyword_only = false;
  bool is_axis_of_result = false;
  // bool[], which is kept as kInts.
  bool lists_flags = false;
  std::optional<Argument> fallback;
  std::vector<absl::string_view> choices;
  // The position of its first operand. A list comes after all other operands.
  int position = -1;
  // Its field. A scalar's kind is in the next one.
  int field = -1;
};

// How an op chooses the type that it computes in. Operands reach the lowering
// in that type, or in f32 if it has 16 bits, as in PyTorch's kernels.
enum class Promotion {
  kNone,    // The lowering gets its operands as they are.
  kCommon,  // torch.result_type
  kFloat,   // The same, but f32 in place of an integer type.
  kSame,    // All operands must have one type.

};

// Properties of an op, as bits.
inline constexpr int kHasInPlace = 1;  // It has a variant such as add_.
inline constexpr int kView = 2;        // The result may share the storage.
inline constexpr int kAnyLayout = 4;   // The result may not be contiguous.
inline constexpr int kMayStop = 8;     // See Op::may_stop.
// The strides of a new result: in the order of its operands', those of the
// first operand, or contiguous whatever the operands are.
inline constexpr int kPointwise = 16;
inline constexpr int kKeepsStrides = 32;
inline constexpr int kRowMajor = 64;
// A kernel for 16-bit floats takes a number, or a second operand with one
// element, in f32.
inline constexpr int kWideScalar = 128;

struct Definition {
  // "name(Tensor self, dim dim, *, bool keepdim=False)". The name may end in
  // "/suffix", which tells apart the ops of one callee.
  absl::string_view signature;
  kit::Lowered (*lower)(const Call&) = nullptr;
  Promotion promotion = Promotion::kNone;
  // The types that it can compute in.
  TypeSet types = kTorchTypes;
  int properties = 0;
  int weight = 0;
  // Gives the arguments that chance would get wrong.
  NodeId (*generate)(CallRecipe&) = nullptr;
  // What a program writes in front of the name. "." makes it a method.
  absl::string_view prefix = "torch.";
  // Python's operator for it.
  absl::string_view symbol;
  // Other callees that mean the same, with spaces between them.
  absl::string_view synonyms;
};

struct AtenSchema : Schema {
  bool Is(int property) const {
    return (definition.properties & property) != 0;
  }
  // Null if there is none of that name.
  const Parameter* Find(absl::string_view parameter) const;

  Definition definition;
  absl::string_view callee;
  std::vector<Parameter> parameters;
  // Holds the names that the op and its fields point to.
  std::vector<std::shared_ptr<const std::string>> texts;
};

Op MakeAtenOp(const Definition& definition);

// Null for an op that is not ATen's, such as a parameter.
const AtenSchema* SchemaOf(const Op& op);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_DEFINITION_H_
