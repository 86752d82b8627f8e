#include "ir/draft.h"

#include "ir/boundaries.h"
#include "ir/dialect.h"
#include "value/index.h"

namespace misfold {

namespace {

// A size at the edge of a vector or a tile, or a little beyond what an 8-bit
// index reaches. Wider indices reach further than any generated array.
int64_t LongExtent(Random& random) {
  if (random.Percent(40)) {
    const int64_t width = random.Pick({16, 32, 64});
    return width + random.Between(-1, 1);
  }
  const DType index = random.Pick({DType::kS8, DType::kU8});
  return static_cast<int64_t>(MaxInteger(index)) + 1 +
         random.Pick({0, 1, 2, 4, 8, 16});
}

}  // namespace

Body BodyCache::Get(absl::string_view op, DType type, int64_t choice) {
  const Op* found = ops_.Find(op);
  Body& body = bodies_[{found, type, choice}];
  if (body == nullptr) {
    Attributes attributes = DefaultAttributes(*found);
    if (!attributes.empty()) attributes[0] = {choice};
    body = BinaryBody(ops_, op, type, std::move(attributes));
  }
  return body;
}

Draft::Draft(BodyCache& bodies, Random& random, TypeSet types, Graph start)
    : Builder(bodies.ops(), std::move(start)),
      bodies_(bodies),
      random_(random),
      types_(types),
      focus_(static_cast<int>(random.Below(12))),
      stray_percent_(random.Pick({0, 10, 25, 60})) {
  if (Percent(30)) index_type_ = Type(kIntegerTypes).value_or(DType::kS32);
}

std::optional<DType> Draft::Type(TypeSet allowed) {
  allowed &= types_;
  if (allowed == 0) return std::nullopt;
  while (true) {
    const DType type = Percent(55) ? random_.Pick({DType::kS32, DType::kF32})
                                   : random_.Pick(kElementTypes);
    if (Contains(allowed, type)) return type;
  }
}

int64_t Draft::Extent() {
  const int64_t roll = random_.Below(200);
  if (roll == 0) return 0;
  if (roll < 60) return 1;
  return roll < 180 ? random_.Between(2, 4) : random_.Between(5, 8);
}

Ints Draft::Dims(int rank) {
  Ints dims(rank);
  for (int64_t& size : dims) size = Extent();
  if (rank == 1 && Percent(4)) dims[0] = LongExtent(random_);
  return dims;
}

Ints Draft::SomeAxes(int rank) {
  Ints axes;
  for (int d = 0; d < rank; ++d) {
    if (Percent(d == FocusAxis(rank) ? 65 : 35)) axes.push_back(d);
  }
  return axes;
}

Ints Draft::Permutation(int rank) {
  Ints order = Sequence(rank);
  if (Percent(50)) random_.Shuffle(order);
  return order;
}

bool Draft::IsBusy(int axis, int rank) {
  return Percent(axis == FocusAxis(rank) ? 85 : stray_percent_);
}

int64_t Draft::Amount() {
  if (Percent(35)) return 0;
  if (!amounts_.empty() && Percent(40))
    return random_.Pick(amounts_) * random_.Pick({1, -1});
  amounts_.push_back(random_.Pick({1, 1, 1, 2, 2, 3, -1, -1, -1, -2}));
  return amounts_.back();
}

int64_t Draft::Step() { return Percent(75) ? 1 : random_.Pick({2, 2, 3}); }

NodeId Draft::Existing(absl::FunctionRef<bool(const Shape&)> suits) {
  NodeId chosen = kNoNode;
  int seen = 0;
  for (NodeId id = 0; id < graph().size(); ++id) {
    const Shape& shape = graph()[id].shape;
    if (!shape.is_tuple() && suits(shape) && random_.Below(++seen) == 0)
      chosen = id;
  }
  return chosen;
}

NodeId Draft::Operand(const Shape& shape) {
  if (offered_ != kNoNode && graph()[offered_].shape == shape)
    return std::exchange(offered_, kNoNode);
  const NodeId existing =
      MaybeExisting(40, [&](const Shape& other) { return other == shape; });
  return existing != kNoNode ? existing : Leaf(shape);
}

const SearchProfile& Draft::profile() const {
  return graph().dialect != nullptr ? graph().dialect->search : kCoreProfile;
}

NodeId Draft::Iota(const Shape& shape) {
  return Add("iota", {},
             {.attributes = {{random_.Below(shape.rank())}}, .shape = shape});
}

NodeId Draft::Literal(Tensor value) {
  const absl::string_view other = profile().other_constant;
  return Add(ConstantNode(ops(), std::move(value),
                          !other.empty() && Percent(15) ? other : "constant"));
}

NodeId Draft::Leaf(const Shape& shape) {
  constexpr int64_t kLargestLeaf = 1024;
  if (shape.element_count() > kLargestLeaf) return kNoNode;
  const int64_t roll = random_.Below(100);
  const bool in_full = !profile().has_broadcast;
  if (roll < 32) {
    const Element value = ConstantValue(shape.type, random_);
    return in_full
               ? Literal(Tensor::Filled(shape, value))
               : Broadcast(Constant(Tensor::Filled(Shape(shape.type), value)),
                           shape.dims);
  }
  if (roll < 38) return Literal(DistinctValues(shape, random_));
  if (roll < 44) {
    Tensor values(shape);
    for (Element& x : values.mutable_elements())
      x = ConstantValue(shape.type, random_);
    return Literal(std::move(values));
  }
  if (in_full)
    return roll < 58 ? Literal(DistinctValues(shape, random_))
                     : Parameter(shape);
  if (roll < 49 && shape.rank() > 0 && shape.type != DType::kPred)
    return Iota(shape);
  if (roll < 58 && shape.rank() > 0) {
    const Ints axes = Percent(50) ? Ints{} : SomeAxes(shape.rank());
    return Broadcast(Parameter(Shape(shape.type, Take(shape.dims, axes))),
                     shape.dims, axes);
  }
  return Parameter(shape);
}

NodeId Draft::Filler(DType type) {
  const Shape scalar(type);
  const int64_t roll = random_.Below(100);
  if (roll < 55) return Splat(scalar, 0);
  if (roll < 65)
    return Constant(Tensor::Filled(
        scalar, Percent(70) ? LowestValue(type) : HighestValue(type)));
  return Operand(scalar);
}

NodeId Draft::ConstantIndices(const Shape& shape, int64_t bound) {
  Tensor values(shape);
  for (Element& x : values.mutable_elements()) {
    const int64_t index = Percent(25) ? 0 : random_.Between(-2, bound + 1);
    x = Percent(6) ? EdgeValue(shape.type, random_)
                   : Element::Of(shape.type, static_cast<double>(index));
  }
  return Constant(std::move(values));
}

NodeId Draft::Indices(const Shape& shape, int64_t bound) {
  const NodeId existing =
      MaybeExisting(50, [&](const Shape& other) { return other == shape; });
  if (existing != kNoNode) return existing;
  if (shape.rank() > 0 && Percent(12)) return Iota(shape);
  return Percent(45) ? ConstantIndices(shape, bound) : Parameter(shape);
}

}  // namespace misfold
