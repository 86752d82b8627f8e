#include "ops/kit/recipe.h"

namespace misfold::kit {
namespace {

constexpr Habits kUsualHabits;
// For operands that models mostly compute, such as conditions.
constexpr int kRareWeightPercent = 25;

}  // namespace

Recipe::Recipe(const Op& op, Draft& draft, NodeId x)
    : habits_(op.schema->habits != nullptr ? *op.schema->habits : kUsualHabits),
      draft_(draft),
      node_{.op = &op, .attributes = DefaultAttributes(op)} {
  Use(x);
  for (const AttributeSchema& attribute : op.schema->attributes) {
    if (!attribute.fallback) continue;
    if (attribute.type == Type::kFloat)
      SetReal(attribute.name, *attribute.fallback);
    if (attribute.type == Type::kInt)
      Set(attribute.name, {static_cast<int64_t>(*attribute.fallback)});
  }
}

void Recipe::Use(NodeId x) {
  x_ = x;
  shape_ = draft_.shape(x);
}

NodeId Recipe::First() {
  if (habits_.favours_folds && x_ != kNoNode &&
      draft_.graph()[x_].op->role == Role::kParameter && Percent(20))
    x_ = Weight(shape_);
  return x_;
}

NodeId Recipe::Weight(const Shape& shape) {
  constexpr int64_t kLargestWeight = 1024;
  if (shape.element_count() > kLargestWeight) return kNoNode;
  return habits_.weight != nullptr ? habits_.weight(*this, shape)
                                   : draft_.Leaf(shape);
}

NodeId Recipe::Partner(const Shape& shape, int most_weight_percent) {
  const bool may_fold = habits_.favours_folds && x_ != kNoNode &&
                        draft_.graph()[x_].op->role == Role::kConstant;
  return Percent(may_fold
                     ? 70
                     : std::min(habits_.weight_percent, most_weight_percent))
             ? Weight(shape)
             : draft_.Operand(shape);
}

NodeId Recipe::Indices(const Shape& shape, const Ints& bounds,
                       int from_end_percent, bool in_order) {
  if (Has(bounds, 0)) return kNoNode;
  return draft_.Literal(Tabulate(shape, [&](int64_t i) {
    const int64_t bound = bounds[i % std::ssize(bounds)];
    const int64_t least = Percent(from_end_percent) ? -bound : 0;
    return Element::Integer(in_order ? i / std::ssize(bounds) % bound
                                     : random().Between(least, bound - 1));
  }));
}

int Recipe::Axis(int focus_percent) {
  if (rank() == 0) return 0;
  return Percent(focus_percent) ? draft_.FocusAxis(rank())
                                : static_cast<int>(random().Below(rank()));
}

Ints Recipe::Broadcastable(const Ints& dims, bool may_grow) {
  if (Percent(habits_.same_sizes_percent)) return dims;
  const auto rank = static_cast<int>(dims.size());
  const int64_t roll = rank == 0 ? 0 : random().Below(100);
  Ints kept;
  if (roll >= 80) {
    kept = draft_.SomeAxes(rank);
  } else if (roll >= 40) {  // Channels come second or last.
    kept = {random().Pick<int64_t>(
        {std::min(1, rank - 1), rank - 1, random().Below(rank)})};
  } else if (!habits_.needs_equal_ranks) {
    return Ints(Percent(habits_.scalar_percent)
                    ? 0
                    : random().Between(0, rank + (may_grow ? 1 : 0)),
                1);
  }
  Ints result(rank, 1);
  for (int d = 0; d < rank; ++d) {
    if (Has(kept, d)) result[d] = dims[d];
    if (dims[d] == 1 && may_grow && Percent(habits_.growth_percent))
      result[d] = random().Between(2, 3);
  }
  if (habits_.needs_equal_ranks) return result;
  while (!result.empty() && result[0] == 1 && Percent(60))
    result.erase(result.begin());
  if (may_grow && Percent(10))
    result.insert(result.begin(), rank + 1 - result.size(), 1);
  return result;
}

Ints Recipe::Regrouped(int changes, int merge_percent) {
  Ints sizes = dims();
  for (; changes > 0; --changes) {
    const int64_t d = random().Between(0, std::ssize(sizes));
    if (d + 1 < std::ssize(sizes) && Percent(merge_percent)) {
      sizes[d] *= sizes[d + 1];
      sizes.erase(sizes.begin() + d + 1);
    } else if (d < std::ssize(sizes) && sizes[d] % 2 == 0 && Percent(70)) {
      sizes[d] /= 2;
      sizes.insert(sizes.begin() + d + random().Below(2), 2);
    } else if (d < std::ssize(sizes) && sizes[d] == 1 && Percent(35)) {
      sizes.erase(sizes.begin() + d);
    } else {
      sizes.insert(sizes.begin() + d, 1);
    }
  }
  if (Percent(15)) random().Shuffle(sizes);
  return sizes;
}

Ints Recipe::Steps(int count) {
  Ints steps(count);
  for (int64_t& step : steps) step = draft_.Step();
  return steps;
}

Recipe& Recipe::Set(absl::string_view name, Ints values) {
  TrySetField(name, std::move(values), node_);
  return *this;
}

Recipe& Recipe::Vary(absl::string_view name, int percent) {
  const int field = FieldNamed(op(), name);
  const int64_t others =
      field < 0 ? 0 : std::ssize(op().fields[field].choices) - 1;
  return Set(
      name, {others > 0 && Percent(percent) ? random().Between(1, others) : 0});
}

Recipe& Recipe::Gives(Shape shape) {
  node_.shape = std::move(shape);
  return *this;
}

NodeId Recipe::Add(const NodeIds& operands) {
  if (absl::c_linear_search(operands, kNoNode)) return kNoNode;
  // An operand that is omitted at the end leaves no gap.
  Ints omitted;
  for (int i = 0; i < std::ssize(operands); ++i) {
    if (operands[i] == kLeftOut) {
      omitted.push_back(i);
    } else {
      node_.operands.push_back(operands[i]);
      Set(kOmittedOperands, omitted);
    }
  }
  return habits_.add != nullptr ? habits_.add(*this) : Try();
}

NodeId GenerateAlone(Recipe& r) {
  for (const Field& field : r.op().fields) {
    if (field.kind == FieldKind::kChoice) r.Vary(field.name, 30);
    if (field.kind == FieldKind::kReal && r.Percent(60))
      r.SetReal(field.name, r.random().Pick({0.0, 1.0, 0.5, 0.25, 2.0, -1.0}));
  }
  return r.Add();
}

NodeId GenerateAlongAxis(Recipe& r) {
  return r.rank() == 0 ? kNoNode : GenerateAlone(r.Set("axis", {r.Axis()}));
}

NodeId GenerateBroadcasting(Recipe& r) { return r.Add(BroadcastOperands(r)); }

NodeId GenerateConcatenation(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.Axis(/*focus_percent=*/70);
  Shape shape = r.shape();
  NodeIds parts = {r.First()};
  for (int more = r.random().Pick({0, 1, 1, 1, 2}); more > 0; --more) {
    if (r.Percent(50)) shape.dims[axis] = r.draft().Extent();
    parts.push_back(r.Partner(shape, kRareWeightPercent));
  }
  if (r.Percent(70)) r.random().Shuffle(parts);
  return r.Set("axis", {axis}).Add(parts);
}

bool UseWithRank(Recipe& r, int rank, absl::string_view reshape) {
  Draft& draft = r.draft();
  Shape shape = r.shape();
  while (shape.rank() < rank)
    shape.dims.insert(shape.dims.begin() + r.random().Below(shape.rank() + 1),
                      1);
  for (; shape.rank() > rank; shape.dims.erase(shape.dims.begin()))
    shape.dims[1] *= shape.dims[0];
  r.Use(draft.graph()[r.x()].op->role == Role::kParameter
            ? draft.Parameter(shape)
            : draft.Add(reshape, {r.x()}, {.shape = shape}));
  return r.x() != kNoNode;
}

NodeIds BroadcastOperands(Recipe& r) {
  NodeIds operands = {r.First()};
  for (int more = r.op().max_operands == 2 ? 1
                                           : r.random().Pick({0, 1, 1, 1, 2});
       more > 0; --more)
    operands.push_back(r.Partner(
        Shape(r.type(), r.Broadcastable(r.dims(), /*may_grow=*/true))));
  if (r.Percent(35)) std::swap(operands.front(), operands.back());
  return operands;
}

NodeIds SelectionOperands(Recipe& r) {
  const auto partner = [&](DType type, int most_weight_percent) {
    return r.Partner(Shape(type, r.Broadcastable(r.dims(), /*may_grow=*/true)),
                     most_weight_percent);
  };
  if (r.type() == DType::kPred && r.Percent(80)) {
    const DType type = r.draft().Type(r.op().domain).value_or(DType::kPred);
    return {r.x(), partner(type, kRareWeightPercent),
            partner(type, kRareWeightPercent)};
  }
  NodeIds operands = {partner(DType::kPred, kRareWeightPercent), r.x(),
                      partner(r.type(), 100)};
  if (r.Percent(50)) std::swap(operands[1], operands[2]);
  return operands;
}

}  // namespace misfold::kit
