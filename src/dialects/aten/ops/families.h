// The ops of ATen, by family, and what the families share.

#ifndef MISFOLD_DIALECTS_ATEN_OPS_FAMILIES_H_
#define MISFOLD_DIALECTS_ATEN_OPS_FAMILIES_H_

#include "dialects/aten/call.h"
#include "dialects/aten/call_recipe.h"
#include "ops/kit/adjoint.h"
#include "ops/kit/axes.h"

namespace misfold::aten {

using Definitions = std::vector<Definition>;

Definitions ArithmeticOps();
Definitions FunctionOps();
Definitions CreationOps();
Definitions ViewOps();
Definitions RearrangingOps();
Definitions IndexingOps();
Definitions ReductionOps();
Definitions ProductOps();
Definitions NormalizationOps();
Definitions LossOps();
Definitions GradientOps();
// With ResamplingOps at their end.
Definitions WindowOps();
Definitions ResamplingOps();

inline constexpr TypeSet kTorchNumbers = kTorchTypes & kNumberTypes;
inline constexpr TypeSet kTorchLogic = kTorchTypes & kLogicTypes;

// What a program writes in front of an op that is not in `torch` itself.
inline constexpr absl::string_view kMethod = ".";
inline constexpr absl::string_view kFunctional = "torch.nn.functional.";
inline constexpr absl::string_view kAtenOnly = "torch.ops.aten.";
inline constexpr absl::string_view kPrimsOnly = "torch.ops.prims.";

// Several results. Unlike Site::Results, one result is a tuple too.
inline Value TupleOf(const std::vector<Value>& parts) {
  return parts[0].Core("tuple", {parts.begin() + 1, parts.end()});
}

// For an op that has only the first result of another.
template <Lowered (*kAllResults)(const Call&)>
Lowered LowerFirstOf(const Call& call) {
  const Lowered results = kAllResults(call);
  return results.ok() ? results->Part(0) : results;
}

// For an op whose argument `kName` is a small count.
template <Word kName, int kMost>
NodeId GenerateCount(CallRecipe& r) {
  return r.Make({{kName.text, Argument::Int(r.random().Between(1, kMost))}});
}

// Where `dim` is 0 for a tensor of rank 0, that has one element along it.
inline Value AtLeastVector(Value x) {
  return x.rank() == 0 ? x.Reshaped({1}) : x;
}

// An op that takes its operands as they are, in any type.
inline Definition Moving(absl::string_view signature,
                         Lowered (*lower)(const Call&), int weight = 0,
                         NodeId (*generate)(CallRecipe&) = nullptr,
                         absl::string_view prefix = "torch.",
                         int properties = 0, absl::string_view synonyms = "") {
  return {signature, lower,    Promotion::kNone, kTorchTypes, properties,
          weight,    generate, prefix,           "",          synonyms};
}

// An op whose operands are floats of one type.
inline Definition OnFloats(absl::string_view signature,
                           Lowered (*lower)(const Call&), int weight = 0,
                           NodeId (*generate)(CallRecipe&) = nullptr,
                           absl::string_view prefix = "torch.",
                           absl::string_view synonyms = "") {
  return {signature, lower,    Promotion::kSame, kFloatTypes, 0,
          weight,    generate, prefix,           "",          synonyms};
}

// For an op whose kernel for 16-bit floats rounds steps that `kLower` does not.
template <Lowered (*kLower)(const Call&)>
Lowered Without16Bits(const Call& call) {
  if (ByteWidth(call.type()) == 2)
    return Unsupported("misfold lacks it in 16 bits");
  return kLower(call);
}

// An op that only autograd calls.
inline Definition Backward(absl::string_view signature,
                           Lowered (*lower)(const Call&), int properties = 0) {
  Definition op = OnFloats(signature, lower, 0, nullptr, kAtenOnly);
  op.properties = kAnyLayout | properties;
  return op;
}

// The backward op of a linear op. Its parameters are the gradient, and then
// those of the forward op, whose input it may have only the sizes of.
template <Lowered (*kForward)(const Call&)>
Lowered LowerAdjoint(const Call& call) {
  const Ints dims =
      call.Has("input_size") ? call.Integers("input_size") : call[1].dims();
  MISFOLD_RETURN_IF_ERROR(CheckShape(Shape(call.type(), dims)));
  const Value x = call[0].Scalar(0).BroadcastTo(dims);
  MISFOLD_ASSIGN_OR_RETURN(const Value y, kForward(call.ForwardOn(x)));
  return kit::Adjoint(x, y, call[0]);
}

// Writes `updates`, which broadcast to `places`, at those row-major offsets.
// `op` is as for kit::ScatteredElements.
Lowered WrittenAt(Value x, Value places, Value updates, absl::string_view op);

inline Value IsNan(Value x) { return x.Is(Direction::kNe, x); }
inline Value Not(Value x) { return x.Core("not"); }
inline Value Truncated(Value x) {
  return x.Core("sign") * x.Core("abs").Core("floor");
}
inline Value Positions(Value x, int64_t count) {
  return x.Iota(count).As(DType::kS64);
}
// The row-major offset of each element.
inline Value OffsetsOf(Value x) {
  return Positions(x, x.count()).Reshaped(x.dims());
}

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_OPS_FAMILIES_H_
