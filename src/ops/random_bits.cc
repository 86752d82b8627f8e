// HLO's random ops. rng-bit-generator is a function of its state. The other two
// use a state that the graph does not hold, so their results are unspecified.

#include "ops/common.h"
#include "ops/families.h"

namespace misfold {
namespace {

using PhiloxWords = std::array<uint32_t, 4>;
using PhiloxCounter = __uint128_t;

// Philox4x32-10, of Salmon et al., "Parallel random numbers: as easy as 1, 2,
// 3" (2011).
PhiloxWords PhiloxBlock(PhiloxCounter counter, uint64_t key) {
  PhiloxWords x;
  for (int i = 0; i < 4; ++i) x[i] = static_cast<uint32_t>(counter >> (32 * i));
  auto low_key = static_cast<uint32_t>(key);
  auto high_key = static_cast<uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * x[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * x[2];
    x = {static_cast<uint32_t>(second >> 32) ^ x[1] ^ low_key,
         static_cast<uint32_t>(second),
         static_cast<uint32_t>(first >> 32) ^ x[3] ^ high_key,
         static_cast<uint32_t>(first)};
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return x;
}

absl::StatusOr<Shape> InferRandomBits(const Node& node, OperandShapes in) {
  constexpr int64_t kThreeFry = 2;
  if (node.attribute(0) == kThreeFry)
    return Unsupported("misfold has no algorithm rng_three_fry");
  MISFOLD_REQUIRE(in[0]->dims == Ints{2} || in[0]->dims == Ints{3},
                  "its state must be u64[2] or u64[3]");
  MISFOLD_REQUIRE(
      node.shape.parts.size() == 2 && IsInteger(node.shape.parts[1].type),
      "it gives a state and an array of integers");
  return Shape::Tuple({*in[0], node.shape.parts[1]});
}

// The layout is XLA's, whose CPU and GPU back ends take Philox for the default.
// The state is a key and a counter. With two words, the key is also the upper
// half of the counter.
absl::StatusOr<Tensor> EvaluateRandomBits(const Node& node, Operands in,
                                          Evaluator& /*evaluator*/) {
  Tensor state = in[0]->Clone();
  const auto word = [&](int64_t i) {
    return static_cast<uint64_t>(state[i].bits);
  };
  PhiloxCounter counter = PhiloxCounter{word(2 % state.size())} << 64 | word(1);
  const Shape& shape = node.shape.parts[1];
  const int64_t width = ByteWidth(shape.type) == 8 ? 2 : 1;
  PhiloxWords block = {};
  const Tensor bits = Tabulate(shape, [&](int64_t i) {
    const int64_t at = i * width % 4;
    if (at == 0) block = PhiloxBlock(counter++, word(0));
    const uint64_t high = width == 2 ? block[at + 1] : 0;
    return Element::Integer(WrapTo(shape.type, high << 32 | block[at]));
  });
  for (int64_t i = 1; i < state.size(); ++i)
    state[i].bits = static_cast<int64_t>(counter >> (64 * (i - 1)));
  uint8_t marks = 0;
  for (const Element& x : state.elements()) marks |= x.marks_as_choice();
  return Tensor::Tuple({state.Clone(marks), bits.Clone(marks)});
}

absl::StatusOr<Shape> InferAnyArray(const Node& node, OperandShapes /*in*/) {
  MISFOLD_REQUIRE(!node.shape.is_tuple(), "it gives an array");
  return node.shape;
}

Tensor UnspecifiedArray(const Shape& shape) {
  return Tensor::Filled(shape, Element::Of(shape.type, 0).With(kUnspecified));
}

absl::StatusOr<Tensor> EvaluateRng(const Node& node, Operands /*in*/,
                                   Evaluator& /*evaluator*/) {
  return UnspecifiedArray(node.shape);
}

// Only a back end has this op, so no target is given it.
NodeId LowerRngState(const Node& node, const NodeIds& /*operands*/,
                     Builder& builder) {
  return builder.Constant(UnspecifiedArray(node.shape));
}

}  // namespace

void AddRandomOps(std::vector<Op>& ops) {
  ops.push_back(
      {.name = "rng-bit-generator",
       .domain = Only(DType::kU64),
       .fields = {{.name = "algorithm",
                   .kind = FieldKind::kChoice,
                   .choices = {"rng_default", "rng_philox", "rng_three_fry"}}},
       .spelling = {{"algorithm", Syntax::kChoice}},
       .infer = InferRandomBits,
       .evaluate = EvaluateRandomBits});
  ops.push_back({.name = "rng",
                 .min_operands = 2,
                 .max_operands = 2,
                 .fields = {{.name = "distribution",
                             .kind = FieldKind::kChoice,
                             .choices = {"rng_uniform", "rng_normal"}}},
                 .spelling = {{"distribution", Syntax::kChoice}},
                 .declares_dims = true,
                 .infer = InferAnyArray,
                 .evaluate = EvaluateRng});
  ops.push_back({.name = "rng-get-and-update-state",
                 .min_operands = 0,
                 .max_operands = 0,
                 .fields = {{.name = "delta", .kind = FieldKind::kLabel}},
                 .spelling = {{"delta", Syntax::kInt}},
                 .declares_dims = true,
                 .infer = InferAnyArray,
                 .lower = LowerRngState});
}

}  // namespace misfold
