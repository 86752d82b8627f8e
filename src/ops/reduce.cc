// reduce and reduce-window. Their operands are N arrays and then N inits.

#include "ops/families.h"
#include "ops/scalar_body.h"
#include "ops/window.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

template <typename T>
absl::Span<T> FirstHalf(absl::Span<T> operands) {
  return operands.first(operands.size() / 2);
}
template <typename T>
absl::Span<T> SecondHalf(absl::Span<T> operands) {
  return operands.last(operands.size() / 2);
}

absl::StatusOr<Shape> ReductionShape(const Node& node, OperandShapes in,
                                     const Ints& dims) {
  MISFOLD_REQUIRE(in.size() % 2 == 0, "it needs one init for each array");
  const OperandShapes arrays = FirstHalf(in);
  MISFOLD_RETURN_IF_ERROR(RequireSameDims(arrays));
  std::vector<Shape> results;
  for (size_t i = 0; i < arrays.size(); ++i) {
    MISFOLD_RETURN_IF_ERROR(
        RequireShape("the init", *SecondHalf(in)[i], Shape(arrays[i]->type)));
    results.emplace_back(arrays[i]->type, dims);
  }
  TypeSet types = 0;
  for (const Shape* array : arrays) types |= Only(array->type);
  MISFOLD_REQUIRE(std::popcount(types & kFloatTypes) <= 1,
                  "its arrays mix float types");
  MISFOLD_RETURN_IF_ERROR(CheckCombiner(*node.bodies[0], arrays));
  return Shape::Collate(std::move(results));
}

// Whether every legal value of `inner` is one of `outer`.
bool Covers(DType type, const Element& outer, const Element& inner) {
  if (outer.open() || inner.exact()) return !Disjoint(type, outer, inner);
  return !inner.open() && Range(type, outer).Holds(inner.lo) &&
         Range(type, outer).Holds(inner.hi);
}

class Reduction {
 public:
  Reduction(const Node& node, Operands in, Evaluator& evaluator)
      : body_(*node.bodies[0], evaluator),
        arrays_(FirstHalf(in)),
        init_(RowAt(SecondHalf(in), 0)),
        numerics_(evaluator.numerics()),
        has_identity_(IsKnownIdentity()) {
    if (numerics_ != Numerics::kEnclosures && has_identity_ &&
        IsFloat(arrays_[0]->type()) && arrays_[0]->is_packed()) {
      const Tensor& array = *arrays_[0];
      doubles_ =
          array.packed()->type() == DType::kF64
              ? array
              : *MapPlanes(PlaneFunction::kCopy, array.shape(), array, array);
      results_.push_back(ForDoubles(node.shape));
      return;
    }
    for (const Tensor* array : arrays_)
      results_.emplace_back(Shape(array->type(), LeadingDims(node.shape)));
  }

  // With `needs_identity`, marks what would differ had the init been left out.
  void Fold(int64_t place, absl::Span<const int64_t> offsets,
            bool needs_identity) {
    if (results_[0].is_packed()) return FoldNumbers(place, offsets);
    if (has_identity_) return FoldFromIdentity(place, offsets);
    const Row row = body_.Fold(init_, arrays_, offsets);
    const bool must_look =
        needs_identity && !offsets.empty() && offsets[0] != kOnPadding;
    Row without_init = must_look ? RowAt(arrays_, offsets[0]) : row;
    for (size_t k = 1; must_look && k < offsets.size(); ++k)
      without_init = body_.Combine(without_init, RowAt(arrays_, offsets[k]));
    for (size_t i = 0; i < row.size(); ++i) {
      results_[i][place] = row[i].With(
          must_look && !Covers(results_[i].type(), row[i], without_init[i])
              ? kNoIdentity
              : 0);
    }
  }

  absl::StatusOr<Tensor> Finish() && {
    MISFOLD_RETURN_IF_ERROR(body_.status());
    return Tensor::Collate(std::move(results_));
  }

 private:
  // The usual case: padding changes nothing, and every order is legal.
  void FoldFromIdentity(int64_t place, absl::Span<const int64_t> offsets) {
    const Tensor& array = *arrays_[0];
    const auto combine = body_.monoid()->binary;
    Element result = init_[0];
    for (int64_t offset : offsets) {
      if (offset != kOnPadding)
        result = combine(array.type(), result, array.At(offset));
    }
    results_[0].Set(place, result);
  }

  void FoldNumbers(int64_t place, absl::Span<const int64_t> offsets) {
    const bool rounds = numerics_ == Numerics::kRandomRounding &&
                        results_[0].type() != DType::kF64;
    const PlaneFunction function = body_.monoid()->on_planes;
    const auto* numbers =
        reinterpret_cast<const double*>(doubles_.packed()->data());
    double result = init_[0].real();
    for (int64_t offset : offsets) {
      if (offset == kOnPadding) continue;
      result = CombineNumbers(function, result, numbers[offset]);
      if (rounds) result = static_cast<float>(result);
    }
    StoreDoubles(&result, place, 1, results_[0]);
  }

  bool IsKnownIdentity() const {
    return body_.monoid() != nullptr && init_[0].exact() &&
           init_[0].bits == body_.monoid()->identity(body_.type(0)).bits;
  }

  ScalarBody body_;
  Operands arrays_;
  Row init_;
  Numerics numerics_;
  bool has_identity_;
  // The array, where it is reduced without enclosures.
  Tensor doubles_;
  std::vector<Tensor> results_;
};

// The op that combines the i-th array of a variadic reduction, if that is
// commutative and associative and reads no other array.
const Op* MonoidOfPart(const Graph& body, const NodeIds& parameters, size_t i) {
  const Node& part = body[body[body.root].operands[i]];
  const NodeIds own = {parameters[i], parameters[parameters.size() / 2 + i]};
  return part.op->identity != nullptr &&
                 absl::c_is_permutation(part.operands, own)
             ? part.op
             : nullptr;
}

// A variadic reduction of that kind is several plain ones, which are far
// quicker.
std::optional<absl::StatusOr<Tensor>> ReduceEachArray(const Node& node,
                                                      Operands in,
                                                      Evaluator& evaluator) {
  const Graph& body = *node.bodies[0];
  if (body[body.root].op->role != Role::kTuple || in.size() < 4)
    return std::nullopt;
  const NodeIds parameters = Parameters(body);
  const size_t count = in.size() / 2;
  for (size_t i = 0; i < count; ++i) {
    if (MonoidOfPart(body, parameters, i) == nullptr) return std::nullopt;
  }
  std::vector<Tensor> parts(count);
  Node plain = node;
  for (size_t i = 0; i < count; ++i) {
    plain.shape = node.shape.parts[i];
    plain.bodies = {BinaryBody(*node.op->table,
                               MonoidOfPart(body, parameters, i)->name,
                               in[i]->type())};
    absl::StatusOr<Tensor> part =
        node.op->evaluate(plain, {in[i], in[count + i]}, evaluator);
    if (!part.ok()) return part;
    parts[i] = *std::move(part);
  }
  return Tensor::Tuple(std::move(parts));
}

absl::StatusOr<Shape> InferReduce(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("dimensions", node.attributes[0], in[0]->rank()));
  return ReductionShape(
      node, in,
      Take(in[0]->dims, OtherAxes(in[0]->rank(), node.attributes[0])));
}

absl::StatusOr<Tensor> EvaluateReduce(const Node& node, Operands in,
                                      Evaluator& evaluator) {
  if (auto parts = ReduceEachArray(node, in, evaluator))
    return *std::move(parts);
  MISFOLD_RETURN_IF_ERROR(evaluator.Spend(in[0]->size()));
  Reduction reduction(node, in, evaluator);
  ForEachReduction(node.attributes[0], in[0]->dims(),
                   [&](int64_t place, absl::Span<const int64_t> offsets) {
                     reduction.Fold(place, offsets, /*needs_identity=*/true);
                   });
  return std::move(reduction).Finish();
}

absl::StatusOr<Shape> InferReduceWindow(const Node& node, OperandShapes in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints places,
                           WindowPlaces(node.attributes, in[0]->dims));
  MISFOLD_REQUIRE(!Has(node.attributes[kWindowReversal], 1),
                  "only a convolution's window can be reversed");
  return ReductionShape(node, in, places);
}

absl::StatusOr<Tensor> EvaluateReduceWindow(const Node& node, Operands in,
                                            Evaluator& evaluator) {
  if (auto parts = ReduceEachArray(node, in, evaluator))
    return *std::move(parts);
  Reduction reduction(node, in, evaluator);
  MISFOLD_RETURN_IF_ERROR(ForEachWindow(
      node.attributes, in[0]->dims(), Strides(in[0]->dims()),
      LeadingDims(node.shape), evaluator,
      [&](int64_t place, absl::Span<const int64_t> offsets) {
        // A window is a reduce, which may leave its init out. But the padding
        // holds that value too.
        reduction.Fold(
            place, offsets,
            /*needs_identity=*/!absl::c_linear_search(offsets, kOnPadding));
      }));
  return std::move(reduction).Finish();
}

// An init that is no identity is legal only in a window, and there only for an
// idempotent op.
NodeId GenerateReduction(const Op& op, Draft& draft, NodeId x,
                         Attributes attributes, bool any_init) {
  const Shape shape = draft.shape(x);
  NodeIds operands = {x};
  absl::InlinedVector<DType, 2> types = {shape.type};
  if (draft.Percent(8)) {
    types.push_back(draft.Type(kArrayTypes).value_or(shape.type));
    operands.push_back(draft.Operand(shape.WithType(types[1])));
  }
  absl::InlinedVector<const Op*, 2> monoids;
  for (DType type : types) {
    const Op& monoid = GenerateMonoid(draft, type);
    monoids.push_back(&monoid);
    operands.push_back(any_init && monoid.idempotent && draft.Percent(35)
                           ? draft.Filler(type)
                           : draft.Constant(Tensor::Filled(
                                 Shape(type), monoid.identity(type))));
  }
  return SomePart(draft,
                  draft.Add(op, operands,
                            {.attributes = std::move(attributes),
                             .bodies = {PairwiseBody(draft, monoids, types)}}));
}

NodeId GenerateReduce(const Op& op, Draft& draft, NodeId x) {
  Ints axes = draft.SomeAxes(draft.shape(x).rank());
  if (axes.empty() && draft.Percent(80)) return kNoNode;
  if (draft.Percent(15)) draft.random().Shuffle(axes);
  return GenerateReduction(op, draft, x, {axes}, /*any_init=*/false);
}

NodeId GenerateReduceWindow(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0 && draft.Percent(90)) return kNoNode;
  Attributes window = NeutralWindow(shape.rank());
  for (int d = 0; d < shape.rank(); ++d) {
    if (draft.IsBusy(d, shape.rank()))
      GenerateWindowAxis(draft, d, shape.dims[d], /*dilate=*/true, window);
  }
  return GenerateReduction(op, draft, x, std::move(window), /*any_init=*/true);
}

void LinkReduce(const Node& node, OperandShapes in, AxisLinks& links) {
  const Ints kept = OtherAxes(in[0]->rank(), node.attributes[0]);
  for (int d = 0; d < std::ssize(kept); ++d)
    links.Link({0, kept[d]}, {kResult, d});
  for (int i = 1; i < std::ssize(FirstHalf(in)); ++i) {
    for (int d = 0; d < in[0]->rank(); ++d) links.Link({0, d}, {i, d});
  }
}

}  // namespace

void AddReduceOps(std::vector<Op>& ops) {
  const Spelling to_apply = {"to_apply", Syntax::kBody};
  ops.push_back({.name = "reduce",
                 .min_operands = 2,
                 .max_operands = kAnyNumber,
                 .fields = {AxesField("dimensions")},
                 .spelling = {{"dimensions", Syntax::kInts}, to_apply},
                 .bodies = 1,
                 .infer = InferReduce,
                 .evaluate = EvaluateReduce,
                 .generate = GenerateReduce,
                 .weight = 50,
                 .link_axes = LinkReduce,
                 .rounding = Rounding::kUnlessExact});
  ops.push_back({.name = "reduce-window",
                 .min_operands = 2,
                 .max_operands = kAnyNumber,
                 .fields = WindowFields(/*per_axis=*/true),
                 .spelling = {{"window", Syntax::kWindow, 0, true}, to_apply},
                 .bodies = 1,
                 .infer = InferReduceWindow,
                 .evaluate = EvaluateReduceWindow,
                 .generate = GenerateReduceWindow,
                 .weight = 54,
                 .rounding = Rounding::kUnlessExact});
}

}  // namespace misfold
