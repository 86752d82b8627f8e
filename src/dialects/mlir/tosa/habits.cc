#include "dialects/mlir/tosa/habits.h"

#include "ir/boundaries.h"
#include "ir/verifier.h"

namespace misfold::tosa {

namespace {

NodeId SomeConstant(Recipe& r, const Shape& shape) {
  const auto value = [&](int64_t /*i*/) {
    return SomeValue(shape.type, r.random());
  };
  if (r.Percent(60)) return r.draft().Constant(Tensor::Filled(shape, value(0)));
  return r.draft().Constant(r.Percent(50) ? DistinctValues(shape, r.random())
                                          : Tabulate(shape, value));
}

NodeId AddRefitted(Recipe& r) {
  r.Vary("nan_mode", 25).Vary("acc_type", 25);
  r.op().refit(r.node(), ShapesOfOperands(r.draft().graph(), r.node()));
  return r.Try();
}

}  // namespace

const kit::Habits kHabits = {.growth_percent = 55,
                             .needs_equal_ranks = true,
                             .favours_folds = true,
                             .weight = SomeConstant,
                             .add = AddRefitted};

Element SomeValue(DType type, Random& random) {
  const int64_t roll = random.Below(100);
  if (roll < 58) return ConstantValue(type, random);
  if (roll < 74) return EdgeValue(type, random);
  const auto number = static_cast<double>(random.Between(-255, 255));
  return Element::Of(
      type, roll < 92 ? number / 2
                      : std::ldexp(number, static_cast<int>(random.Below(
                                               BitWidth(type) - 7))));
}

int64_t SomeZeroPoint(Recipe& r, NodeId x) {
  const Node& producer = r.draft().graph()[x];
  if (producer.shape.type != DType::kS8 || r.Percent(35)) return 0;
  if (const int f = FieldNamed(*producer.op, "pad_const");
      f >= 0 && r.Percent(60))
    return static_cast<int64_t>(producer.real_attribute(f));
  if (const int f = FieldNamed(*producer.op, "output_zp");
      f >= 0 && r.Percent(60))
    return producer.attribute(f);
  return SomeValue(DType::kS8, r.random()).bits;
}

bool TryRank(Recipe& r, int rank) {
  if (r.rank() == rank || r.Percent(70)) return r.rank() == rank;
  return kit::UseWithRank(r, rank, "tosa.reshape");
}

NodeId Repeat(const Node& done, Draft& draft, NodeId x) {
  return draft.Add(*done.op, {x}, {.attributes = done.attributes});
}

}  // namespace misfold::tosa
