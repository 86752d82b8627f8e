// Ops that make a tensor from sizes and numbers.

#include "absl/numeric/int128.h"
#include "absl/strings/match.h"
#include "dialects/aten/ops/families.h"

namespace misfold::aten {
namespace {

Lowered FilledWith(const Call& call, const Argument& number, const Ints& dims,
                   DType type) {
  MISFOLD_RETURN_IF_ERROR(CheckShape(Shape(type, dims)));
  MISFOLD_ASSIGN_OR_RETURN(const Value value,
                           call.Checked(number, call.Type().value_or(type)));
  return value.BroadcastTo(dims);
}

Lowered LowerFull(const Call& call) {
  const Argument number = call.Scalar("fill_value");
  return FilledWith(call, number, call.Integers("size"), TypeOfScalar(number));
}

template <int kNumber>
Lowered LowerFilled(const Call& call) {
  return FilledWith(call, Argument::Int(kNumber), call.Integers("size"),
                    DType::kF32);
}

template <int kNumber>
Lowered LowerFilledLike(const Call& call) {
  return FilledWith(call, Argument::Int(kNumber), call[0].dims(), call.type());
}

template <int kNumber>
Lowered LowerNewFilled(const Call& call) {
  return FilledWith(call, Argument::Int(kNumber), call.Integers("size"),
                    call.type());
}

template <Lowered (*kFill)(const Call&)>
Lowered LowerUninitialized(const Call& call) {
  const Lowered filled = kFill(call);
  return filled.ok() ? filled->OnlyIf(false) : filled;
}

Lowered Progression(const Call& call, const Argument& start,
                    const Argument& step, double count, DType type) {
  MISFOLD_REQUIRE(count >= 0 && type != DType::kPred, "it has no such range");
  MISFOLD_LIMIT(count <= kMaxTensorElements,
                "its range is beyond the limit of ", kMaxTensorElements,
                " elements");
  const DType wide = IsFloat(type) ? DType::kF64 : DType::kS64;
  const Value steps = call.none().Iota(static_cast<int64_t>(count)).As(wide) *
                      call.Constant(step, wide);
  // A kernel may round the terms as well as the sum.
  const Value first = call.Constant(start, wide);
  return IsFloat(type)
             ? (first.As(WorkingType(type)) + steps.As(WorkingType(type)))
                   .As(type)
             : (first + steps).As(type);
}

Lowered LowerArange(const Call& call) {
  const Argument start = call.Scalar("start").is_number() ? call.Scalar("start")
                                                          : Argument::Int(0);
  const Argument step =
      call.Scalar("step").is_number() ? call.Scalar("step") : Argument::Int(1);
  const Argument end = call.Scalar("end");
  const Argument::Kind kind = std::max({start.kind, step.kind, end.kind});
  const DType type = call.Type().value_or(
      kind == Argument::Kind::kFloat ? DType::kF32 : DType::kS64);
  if (!IsFloat(type) && kind == Argument::Kind::kFloat)
    return Unsupported("its numbers are floats, and its type is not");
  double steps = (end.number - start.number) / step.number;
  if (type == DType::kS64 && step.number != 0) {
    // A double does not hold every int64.
    const absl::int128 span = absl::int128(end.integer()) - start.integer();
    steps = static_cast<double>(span / step.integer()) +
            static_cast<double>(span % step.integer()) / step.number / 2;
  }
  MISFOLD_REQUIRE(std::isfinite(steps) && steps >= 0,
                  "its step leads away from its end");
  return Progression(call, start, step, std::ceil(steps), type);
}

// Ops that need no operand get one of the sizes of `x`, and are added to it.
NodeId AddedToX(CallRecipe& r, NodeId made) {
  if (r.Percent(60)) return made;
  const char* name = r.random().Pick({"aten.add", "aten.mul"});
  return CallRecipe({*r.draft().ops().Find(name), r.draft(), r.x()})
      .Make({{"other", Argument::Of(made)}});
}

NodeId GenerateFull(CallRecipe& r) { return AddedToX(r, r.Make()); }

NodeId GenerateArange(CallRecipe& r) {
  const int64_t start = r.draft().Amount();
  const int64_t step = r.draft().Step() * (r.Percent(15) ? -1 : 1);
  const int64_t count = r.rank() == 0 ? 2 : r.dims().back();
  return AddedToX(r, r.Make({{"start", Argument::Int(start)},
                             {"end", Argument::Int(start + count * step)},
                             {"step", Argument::Int(step)}}));
}

Lowered LowerEye(const Call& call) {
  const int64_t rows = call.Int("n");
  const int64_t columns = call.Integers("m").empty() ? rows : call.Int("m");
  MISFOLD_RETURN_IF_ERROR(CheckShape(Shape(DType::kF32, {rows, columns})));
  return (call.none().Iota(rows).Along(0, 2) == call.none().Iota(columns))
      .As(call.Type().value_or(DType::kF32));
}

}  // namespace

Definitions CreationOps() {
  Definitions ops = {
      Moving("full(size[] size, Scalar fill_value, *, dtype? dtype=None)",
             LowerFull, 6, GenerateFull),
      Moving("zeros(size[] size, *, dtype? dtype=None)", LowerFilled<0>, 1,
             GenerateFull),
      Moving("ones(size[] size, *, dtype? dtype=None)", LowerFilled<1>, 1,
             GenerateFull),
      Moving("empty(size[] size, *, dtype? dtype=None)",
             LowerUninitialized<LowerFilled<0>>),
      Moving("empty_strided(size[] size, int[] stride, *, dtype? dtype=None)",
             LowerUninitialized<LowerFilled<0>>),
      Moving("scalar_tensor(Scalar s, *, dtype? dtype=None)",
             [](const Call& c) {
               return FilledWith(c, c.Scalar("s"), {}, DType::kF32);
             }),
      Moving(
          "full_like(Tensor self, Scalar fill_value, *, dtype? dtype=None)",
          [](const Call& c) {
            return FilledWith(c, c.Scalar("fill_value"), c[0].dims(), c.type());
          },
          2, GenerateFull),
      Moving("zeros_like(Tensor self, *, dtype? dtype=None)",
             LowerFilledLike<0>, 1, GenerateFull),
      Moving("ones_like(Tensor self, *, dtype? dtype=None)", LowerFilledLike<1>,
             1, GenerateFull),
      Moving("empty_like(Tensor self, *, dtype? dtype=None)",
             LowerUninitialized<LowerFilledLike<0>>),
      {"zero(Tensor self)", LowerFilledLike<0>, Promotion::kNone, kTorchTypes,
       kHasInPlace, 0, nullptr, kAtenOnly},
      Moving("new_zeros(Tensor self, size[] size, *, dtype? dtype=None)",
             LowerNewFilled<0>, 0, nullptr, kMethod),
      Moving("new_ones(Tensor self, size[] size, *, dtype? dtype=None)",
             LowerNewFilled<1>, 0, nullptr, kMethod),
      Moving("new_empty(Tensor self, size[] size, *, dtype? dtype=None)",
             LowerUninitialized<LowerNewFilled<0>>, 0, nullptr, kMethod),
      Moving("new_empty_strided(Tensor self, size[] size, int[] stride, *, "
             "dtype? dtype=None)",
             LowerUninitialized<LowerNewFilled<0>>, 0, nullptr, kMethod),
      Moving(
          "new_full(Tensor self, size[] size, Scalar fill_value, *, dtype? "
          "dtype=None)",
          [](const Call& c) {
            return FilledWith(c, c.Scalar("fill_value"), c.Integers("size"),
                              c.type());
          },
          0, nullptr, kMethod),
      Moving("arange(Scalar end, *, dtype? dtype=None)", LowerArange),
      Moving("arange/start(Scalar start, Scalar end, Scalar step=1, *, dtype? "
             "dtype=None)",
             LowerArange, 2, GenerateArange),
      Moving(
          "iota(int length, *, Scalar start, Scalar step, dtype dtype)",
          [](const Call& c) {
            return Progression(c, c.Scalar("start"), c.Scalar("step"),
                               static_cast<double>(c.Int("length")), *c.Type());
          },
          0, nullptr, kPrimsOnly),
      Moving("eye(int n, int? m=None, *, dtype? dtype=None)", LowerEye),
  };
  for (Definition& op : ops)
    op.properties |= absl::StrContains(op.signature, "(Tensor self") &&
                             !absl::StartsWith(op.signature, "new_")
                         ? kPointwise
                         : kRowMajor;
  return ops;
}

}  // namespace misfold::aten
