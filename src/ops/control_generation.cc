#include "ops/control_generation.h"

#include "ops/bodies.h"
#include "ops/common.h"
#include "value/order.h"

namespace misfold {
namespace {

// Counts from `start` while `counter DIRECTION bound` holds.
struct LoopCounter {
  Tensor Number(WideInt value) const {
    return Tensor::Filled(Shape(type), Element::Integer(WrapTo(type, value)));
  }

  DType type;
  WideInt start;
  int64_t step;
  WideInt bound;
  Direction direction;
};

// A few trips, that start or end at zero, near it, or at an end of the type.
// The bound is met exactly, or is missed by one.
LoopCounter SomeCounter(Draft& draft) {
  Random& random = draft.random();
  const DType type = draft.Percent(60)
                         ? DType::kS32
                         : draft.Type(kIntegerTypes).value_or(DType::kS32);
  const int64_t step = random.Pick({1, 1, 1, 1, 2, 2, 3, -1, -1, -2});
  const int64_t length = step * random.Pick({0, 1, 1, 2, 2, 3, 4});
  const WideInt first = step > 0 ? MinInteger(type) : MaxInteger(type);
  const WideInt last = step > 0 ? MaxInteger(type) : MinInteger(type);
  const WideInt start =
      random.Pick<WideInt>({0, 0, 0, -length, random.Between(-3, 5),
                            random.Between(-3, 5), first, last - length});
  const Direction towards =
      step > 0 ? random.Pick({Direction::kLt, Direction::kLt, Direction::kLe})
               : random.Pick({Direction::kGt, Direction::kGe});
  return {
      type, start, step, start + length + random.Pick({0, 0, 0, -1, 1}),
      draft.Percent(80) ? towards : static_cast<Direction>(random.Below(6))};
}

// The same comparison with its operands swapped.
Direction Mirrored(Direction direction) {
  constexpr std::array kMirrored = {Direction::kEq, Direction::kNe,
                                    Direction::kGt, Direction::kGe,
                                    Direction::kLt, Direction::kLe};
  return kMirrored[static_cast<int>(direction)];
}

NodeId AddStep(Builder& body, NodeId value, const LoopCounter& counter,
               Random& random) {
  const bool subtracts = random.Percent(counter.step < 0 ? 50 : 10);
  NodeIds operands = {
      value,
      body.Constant(counter.Number(subtracts ? -counter.step : counter.step))};
  if (!subtracts && random.Percent(15)) std::swap(operands[0], operands[1]);
  return body.Add(subtracts ? "subtract" : "add", operands);
}

enum StatePart { kCounter, kCarried, kCompanion, kBound, kSecondCounter };

// A body for these operands, with one or two holes as its results.
Body BodyWithHoles(Draft& draft, const NodeIds& operands, int results) {
  Builder body(draft.ops());
  NodeIds arrays;
  for (NodeId operand : operands)
    absl::c_copy(Unpacked(body, body.Parameter(draft.shape(operand))),
                 std::back_inserter(arrays));
  const NodeId root = AddHoles(body, "copy", arrays, results, draft.random());
  return FinishBody(std::move(body), root, draft);
}

}  // namespace

NodeId GenerateWhile(const Op& op, Draft& draft, NodeId x) {
  Random& random = draft.random();
  const LoopCounter counter = SomeCounter(draft);
  std::vector<StatePart> parts = {kCounter, kCarried};
  if (draft.Percent(50)) parts.push_back(kCompanion);
  if (draft.Percent(20)) parts.push_back(kBound);
  if (draft.Percent(15)) parts.push_back(kSecondCounter);
  if (draft.Percent(30)) random.Shuffle(parts);
  const auto place = [&](StatePart part) {
    return absl::c_find(parts, part) - parts.begin();
  };
  NodeIds start;
  for (StatePart part : parts) {
    start.push_back(
        part == kCarried     ? x
        : part == kCompanion ? draft.Operand(draft.shape(x))
        : part == kBound     ? draft.Constant(counter.Number(counter.bound))
        : part == kCounter   ? draft.Constant(counter.Number(counter.start))
                             : draft.Operand(Shape(counter.type)));
  }
  const NodeId state = draft.Add("tuple", start);
  if (state == kNoNode) return kNoNode;

  const auto test = [&](Builder& body, const NodeIds& in) {
    NodeIds sides = {in[place(kCounter)],
                     place(kBound) < std::ssize(in)
                         ? in[place(kBound)]
                         : body.Constant(counter.Number(counter.bound))};
    const bool is_mirrored = draft.Percent(20);
    if (is_mirrored) std::swap(sides[0], sides[1]);
    const Direction direction =
        is_mirrored ? Mirrored(counter.direction) : counter.direction;
    return body.Add("compare", sides,
                    {.attributes = {{static_cast<int64_t>(direction)}, {0}}});
  };
  const auto trip = [&](Builder& body, const NodeIds& in) {
    NodeIds next = in;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (parts[i] == kCounter || parts[i] == kSecondCounter)
        next[i] = AddStep(body, in[i], counter, random);
      // The companion mostly stays as it is, or else follows a trip behind.
      if (parts[i] == kCarried || (parts[i] == kCompanion && draft.Percent(35)))
        next[i] = AddHole(body, "copy",
                          draft.Percent(50) ? in[i] : in[place(kCarried)]);
    }
    return body.Add("tuple", next);
  };
  const Body condition = BodyOnTuple(draft, draft.shape(state), test);
  const Body body = BodyOnTuple(draft, draft.shape(state), trip);
  if (!draft.ok()) return kNoNode;
  const NodeId loop = draft.Add(op, {state}, {.bodies = {condition, body}});
  return draft.Percent(70) ? draft.TupleElement(loop, place(kCarried))
                           : SomePart(draft, loop);
}

NodeId GenerateConditional(const Op& op, Draft& draft, NodeId x) {
  const bool by_predicate = draft.Percent(65);
  const int branches = by_predicate ? 2 : draft.random().Pick({1, 2, 3});
  const int results = draft.random().Pick({1, 1, 2});
  NodeIds operands = {by_predicate
                          ? draft.Operand(Shape(DType::kPred))
                          : draft.Indices(Shape(DType::kS32), branches)};
  std::vector<Body> bodies;
  for (int b = 0; b < branches; ++b) {
    const NodeId array =
        b == 0 || draft.Percent(60) ? x : draft.Operand(draft.shape(x));
    operands.push_back(
        draft.Percent(50)
            ? array
            : draft.Add("tuple", {array, draft.Operand(draft.shape(x))}));
    if (operands.back() == kNoNode) return kNoNode;
    bodies.push_back(BodyWithHoles(draft, {operands.back()}, results));
  }
  if (!draft.ok()) return kNoNode;
  return SomePart(draft, draft.Add(op, operands, {.bodies = bodies}));
}

NodeId GenerateCall(const Op& op, Draft& draft, NodeId x) {
  NodeIds operands = {x};
  if (draft.Percent(50)) operands.push_back(draft.Operand(draft.shape(x)));
  if (operands.back() == kNoNode) return kNoNode;
  const Body body =
      BodyWithHoles(draft, operands, draft.random().Pick({1, 1, 1, 2}));
  if (!draft.ok()) return kNoNode;
  return SomePart(draft, draft.Add(op, operands, {.bodies = {body}}));
}

}  // namespace misfold
