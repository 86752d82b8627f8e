// Matrix products, and attention.

#include "ops/kit/products.h"

#include "dialects/aten/ops/families.h"
#include "ops/kit/attention.h"
#include "ops/kit/einsum.h"
#include "ops/kit/normalization.h"
#include "ops/kit/reductions.h"

namespace misfold::aten {
namespace {

Value ProductOfRanks(Value a, int a_rank, Value b, int b_rank) {
  MISFOLD_ENSURE(a,
                 a.rank() == a_rank && b.rank() == b_rank &&
                     (a_rank < 3 || a.size(0) == b.size(0)),
                 "its operands' shapes do not suit it");
  return kit::MatMulOf(a, b);
}

template <int kLeft, int kRight>
Lowered LowerPlainProduct(const Call& call) {
  return ProductOfRanks(call[0], kLeft, call[1], kRight);
}

// With beta=0 the addend is not read, so a NaN in it does not get out.
template <int kLeft, int kRight>
Lowered LowerAddedProduct(const Call& call) {
  for (const char* name : {"alpha", "beta"}) {
    MISFOLD_REQUIRE(
        IsFloat(call.type()) || call.Scalar(name).kind == Argument::Kind::kInt,
        name, " must be an int");
    MISFOLD_RETURN_IF_ERROR(
        call.Checked(call.Scalar(name), call.type()).status());
  }
  const Value product = ProductOfRanks(call[1], kLeft, call[2], kRight);
  const Value addend = call[0].BroadcastTo(product.dims());
  const Value scaled =
      call.Real("alpha") == 1 ? product : product * call.Get("alpha");
  if (call.Real("beta") == 0) return scaled.SpecialWith(addend);
  return scaled + (call.Real("beta") == 1 ? addend : addend * call.Get("beta"));
}

// `x` is the left factor. The right one has this rank, or any if that is 0.
template <int kRight>
NodeId GenerateProduct(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int rank = kRight > 0 ? kRight : r.random().Pick({1, 2, 2, r.rank()});
  Ints right = {r.dims().back()};
  Ints result(r.dims().begin(), r.dims().end() - 1);
  if (rank > 1) {
    right = Concat(Take(r.dims(), Sequence(std::min(rank - 2, r.rank()))),
                   {r.dims().back(), r.Extent()});
    result.push_back(right.back());
  }
  const Argument factor = r.Tensor(right);
  const Argument addend = r.Broadcasting(result);
  // The factors are the last tensors, whatever an op calls them.
  const std::vector<Parameter>& parameters = r.schema().parameters;
  const size_t left = r.schema().Find("beta") != nullptr ? 1 : 0;
  Keywords given = {{"self", addend}};
  given[std::string(parameters[left].name)] = r.self();
  given[std::string(parameters[left + 1].name)] = factor;
  return r.Make(std::move(given));
}

Lowered LowerLinear(const Call& call) {
  MISFOLD_REQUIRE(call[1].rank() == 2, "weight must be a matrix");
  const Value product = kit::MatMulOf(call[0], call[1].Transposed({1, 0}));
  if (!call[2]) return product;
  MISFOLD_REQUIRE(call[2].dims() == Ints{call[1].size(0)},
                  "bias needs one entry for each output");
  return product + call[2];
}

NodeId GenerateLinear(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int64_t outputs = r.Extent();
  return r.Make({{"weight", r.Tensor({outputs, r.dims().back()})},
                 {"bias", r.Percent(65) ? r.Tensor({outputs}) : Argument()}});
}

Lowered LowerEinsum(const Call& call) {
  std::vector<Value> operands;
  for (const Value x : call.List())
    operands.push_back(x.As(call.working_type()));
  return kit::Einsum(call.Text("equation"), operands);
}

// Keys or values, repeated for the heads of the query that share them.
Value ForEachHead(const Call& call, Value x) {
  const int64_t heads = x.size(x.rank() - 3);
  const int64_t sharers = call[0].size(x.rank() - 3) / heads;
  if (x.rank() != 4 || sharers <= 1 ||
      (heads > 1 && call.Choice("enable_gqa") == "0"))
    return x;
  return x.Taken(1, x.Iota(heads * sharers) / x.Iota(1).Scalar(sharers));
}

Value LastTwoSwapped(Value x) {
  return kit::WithAxisMoved(x, x.rank() - 1, x.rank() - 2);
}

double ScaleOfScores(const Call& call) {
  const auto size = static_cast<double>(call[0].size(call[0].rank() - 1));
  return call.Scalar("scale").is_none() ? 1 / std::sqrt(size)
                                        : call.Real("scale");
}

Lowered MaskedScores(const Call& call) {
  const Value query = call[0];
  if (call.Real("dropout_p") != 0) return Unsupported("it is random");
  const int rank = query.rank();
  MISFOLD_REQUIRE(rank >= 2 && call[1].rank() == rank &&
                      call[2].rank() == rank &&
                      query.count() * call[1].count() * call[2].count() > 0,
                  "query, key and value need one rank, and elements");
  // A kernel may multiply both query and key by the root of the scale.
  const double scale = ScaleOfScores(call);
  int exponent = 0;
  const Value rounded =
      std::frexp(std::sqrt(std::abs(scale)), &exponent) == 0.5
          ? query
          : query * query.Around(1, 2 * FormatOf(query.type()).epsilon);
  Value scores =
      kit::MatMulOf(rounded, LastTwoSwapped(ForEachHead(call, call[1]))) *
      scale;
  if (const Value mask = call.Get("attn_mask")) {
    MISFOLD_REQUIRE(
        !call.Flag("is_causal") && mask.rank() >= 2 &&
            (mask.type() == DType::kPred || mask.type() == DType::kF32 ||
             mask.type() == call.type()),
        "attn_mask does not suit it");
    const Value spread = mask.BroadcastTo(scores.dims());
    // A kernel may add -inf, which does not hide a NaN.
    scores = mask.type() == DType::kPred
                 ? kit::Masked(scores, spread).SpecialWith(scores)
                 : scores + spread.As(scores.type());
  }
  if (call.Flag("is_causal"))
    scores =
        kit::Masked(scores, scores.Iota(scores.size(rank - 1)) <=
                                scores.Iota(scores.size(rank - 2)).Along(0, 2));
  return scores;
}

// The result, and the logarithm of each row's sum of powers. A query that sees
// no key gives zeros.
Lowered Attention(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value scores, MaskedScores(call));
  const int rank = call[0].rank();
  const Value sees_none =
      scores.Reduced("maximum", {rank - 1}) == scores.Scalar(-HUGE_VAL);
  Value weights =
      sees_none.Choose(scores.Scalar(0), kit::SoftmaxOf(scores, {rank - 1}));
  // A kernel may round them to 16 bits before it divides by their sum.
  if (weights.type() != call.type())
    weights = weights * weights.Around(1, FormatOf(call.type()).epsilon);
  const Value result = kit::MatMulOf(weights.As(call.type()).As(weights.type()),
                                     ForEachHead(call, call[2]));
  return TupleOf(
      {call.Rounded(result),
       kit::WithoutAxes(kit::LogSumExp(scores, {rank - 1}), {rank - 1})});
}

Lowered LowerFlashAttention(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() == 4 && call[1].size(0) == call[0].size(0) &&
                      call[2].size(0) == call[0].size(0) &&
                      call[1].size(1) == call[2].size(1) &&
                      call[1].size(1) <= call[0].size(1),
                  "it needs rank 4, and does not broadcast");
  return Attention(call);
}

// The gradients of the query, the key and the value.
Lowered LowerAttentionGradient(const Call& call) {
  const Value dy = call[0];
  const Call forward = call.ForwardOn(call[1]);
  MISFOLD_ASSIGN_OR_RETURN(const Value scores, MaskedScores(forward));
  MISFOLD_REQUIRE(scores.rank() == 4 && dy.dims() == call.Get("out").dims(),
                  "its gradient does not suit the result");
  const Value keys = ForEachHead(forward, forward[1]);
  const Value values = ForEachHead(forward, forward[2]);
  const Value weights =
      (scores - kit::WithNewAxes(call.Get("logsumexp").As(dy.type()), {3}))
          .Core("exponential");
  const Value slopes = weights *
                       (kit::MatMulOf(dy, LastTwoSwapped(values)) -
                        (dy * call.Get("out")).Reduced("add", {3})) *
                       ScaleOfScores(forward);
  const auto over_sharers = [&](Value each, Value shared) {
    Ints dims = shared.dims();
    dims.insert(dims.begin() + 2, each.size(1) / shared.size(1));
    return call.Rounded(
        each.Reshaped(dims).Reduced("add", {2}).Reshaped(shared.dims()));
  };
  return TupleOf(
      {call.Rounded(kit::MatMulOf(slopes, keys)),
       over_sharers(kit::MatMulOf(LastTwoSwapped(slopes), forward[0]),
                    forward[1]),
       over_sharers(kit::MatMulOf(LastTwoSwapped(weights), dy), forward[2])});
}

NodeId GenerateAttention(CallRecipe& r) {
  if (r.rank() < 3) return kNoNode;
  Ints sizes = r.dims();
  const int64_t keys = sizes[r.rank() - 2] = r.Extent();
  const Shape mask(r.Percent(50) ? DType::kPred : r.type(),
                   {r.dims()[r.rank() - 2], keys});
  return r.Make(
      {{"key", r.Tensor(sizes)},
       {"value", r.Tensor(sizes)},
       {"dropout_p", Argument::Float(0)},
       {"scale", r.Percent(50) ? Argument::Float(0.5) : Argument()},
       {"attn_mask",
        r.Percent(40) ? Argument::Of(r.draft().Operand(mask)) : Argument()}});
}

Definition Multiplying(absl::string_view signature,
                       Lowered (*lower)(const Call&), int weight,
                       NodeId (*generate)(CallRecipe&),
                       absl::string_view prefix = "torch.",
                       absl::string_view symbol = "") {
  return {signature, lower,    Promotion::kSame, kTorchNumbers, kAnyLayout,
          weight,    generate, prefix,           symbol};
}

Definition OfMatrices(absl::string_view signature,
                      Lowered (*lower)(const Call&), int weight,
                      NodeId (*generate)(CallRecipe&)) {
  Definition op = Multiplying(signature, lower, weight, generate);
  op.properties |= kRowMajor;
  return op;
}

}  // namespace

Definitions ProductOps() {
  return {
      OfMatrices("mm(Tensor self, Tensor mat2)", LowerPlainProduct<2, 2>, 6,
                 GenerateProduct<2>),
      OfMatrices("bmm(Tensor self, Tensor mat2)", LowerPlainProduct<3, 3>, 4,
                 GenerateProduct<3>),
      Multiplying("mv(Tensor self, Tensor vec)", LowerPlainProduct<2, 1>, 1,
                  GenerateProduct<1>),
      Multiplying("dot(Tensor self, Tensor tensor)", LowerPlainProduct<1, 1>, 1,
                  GenerateProduct<1>),
      Multiplying(
          "matmul(Tensor self, Tensor other)",
          [](const Call& c) -> Lowered { return kit::MatMulOf(c[0], c[1]); }, 4,
          GenerateProduct<0>, "torch.", "@"),
      OfMatrices("addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar "
                 "beta=1, Scalar alpha=1)",
                 LowerAddedProduct<2, 2>, 6, GenerateProduct<2>),
      OfMatrices("baddbmm(Tensor self, Tensor batch1, Tensor batch2, *, Scalar "
                 "beta=1, Scalar alpha=1)",
                 LowerAddedProduct<3, 3>, 2, GenerateProduct<3>),
      Multiplying("addmv(Tensor self, Tensor mat, Tensor vec, *, Scalar "
                  "beta=1, Scalar alpha=1)",
                  LowerAddedProduct<2, 1>, 2, GenerateProduct<1>),
      Multiplying("linear(Tensor input, Tensor weight, Tensor? bias=None)",
                  LowerLinear, 3, GenerateLinear, kFunctional),
      Multiplying("einsum(str equation, Tensor[] tensors)", LowerEinsum, 0,
                  nullptr),
      {"scaled_dot_product_attention(Tensor query, Tensor key, Tensor value, "
       "Index? attn_mask=None, Scalar dropout_p=0.0, bool is_causal=False, *, "
       "Scalar? scale=None, bool enable_gqa=False)",
       LowerFirstOf<Attention>, Promotion::kSame, kFloatTypes, kAnyLayout, 2,
       GenerateAttention, kFunctional},
      Backward("_scaled_dot_product_flash_attention_for_cpu_backward(Tensor "
               "grad_out, Tensor query, Tensor key, Tensor value, Tensor out, "
               "Index logsumexp, Scalar dropout_p, bool is_causal, *, Index? "
               "attn_mask=None, Scalar? scale=None)",
               LowerAttentionGradient),
      {"_scaled_dot_product_flash_attention_for_cpu(Tensor query, Tensor key, "
       "Tensor value, Scalar dropout_p=0.0, bool is_causal=False, *, Index? "
       "attn_mask=None, Scalar? scale=None)",
       LowerFlashAttention, Promotion::kSame, kFloatTypes, kAnyLayout, 0,
       nullptr, kAtenOnly},
  };
}

}  // namespace misfold::aten
