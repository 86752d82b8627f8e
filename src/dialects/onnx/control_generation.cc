#include "dialects/onnx/control_generation.h"

#include "dialects/onnx/control.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

// Mostly a constant, since that is what optimizers look for.
NodeId SomeCondition(Draft& draft, int true_percent) {
  return draft.Percent(65)
             ? draft.Literal(IntegerScalar(DType::kPred,
                                           draft.Percent(true_percent) ? 1 : 0))
             : draft.Operand(Shape(DType::kPred));
}

// What ends a loop from within: nothing, a constant, or the trip's number.
NodeId NextCondition(Builder& body, Random& random, bool must_end) {
  constexpr NodeId kTrip = 0;
  constexpr NodeId kCondition = 1;
  if (must_end || random.Percent(25))
    return body.Add(
        "Less",
        {kTrip, body.Constant(IntegerScalar(DType::kS64, random.Below(4)))});
  return random.Percent(75)
             ? kCondition
             : body.Constant(IntegerScalar(DType::kPred, random.Below(2)));
}

}  // namespace

NodeId GenerateIf(kit::Recipe& r) {
  Draft& draft = r.draft();
  NodeIds operands = {SomeCondition(draft, 50), r.x()};
  if (draft.Percent(40)) operands.push_back(draft.Operand(r.shape()));
  if (operands.back() == kNoNode) return kNoNode;
  const int results = draft.random().Pick({1, 1, 1, 2});
  std::vector<Body> branches(2);
  for (Body& branch : branches) {
    Builder body(draft.ops());
    NodeIds captures;
    while (captures.size() + 1 < operands.size())
      captures.push_back(body.Parameter(r.shape()));
    const NodeId root =
        AddHoles(body, "Identity", captures, results, draft.random());
    branch = FinishBody(std::move(body), root, draft);
  }
  if (!draft.ok()) return kNoNode;
  r.node().bodies = std::move(branches);
  return r.Add(operands);
}

NodeId GenerateLoop(kit::Recipe& r) {
  Draft& draft = r.draft();
  Random& random = draft.random();
  const Shape shape = r.shape();
  const bool scans = draft.Percent(25);
  const int carried = random.Pick({1, 1, 1, 2});
  const int64_t trips = random.Pick({0, 1, 1, 2, 2, 3, 3, 4, -1});
  // Exporters write a while loop with the largest count, or with none.
  const bool is_endless = !scans && draft.Percent(20);
  const bool has_count = !scans && (!is_endless || draft.Percent(50));
  const bool has_condition = is_endless || draft.Percent(80);

  Attributes& fields = r.node().attributes;
  fields[kLoopCarried] = {carried};
  NodeIds operands;
  operands.push_back(
      has_count ? draft.Literal(IntegerScalar(
                      DType::kS64,
                      is_endless ? std::numeric_limits<int64_t>::max() : trips))
                : kit::kLeftOut);
  operands.push_back(has_condition && !scans ? SomeCondition(draft, 70)
                                             : kit::kLeftOut);
  if (scans) {
    fields[kFixedTrips] = {trips};
    fields[kTrueCondition] = {has_condition ? 1 : 0};
  }

  Builder body(draft.ops());
  body.Parameter(Shape(DType::kS64));
  const NodeId condition = body.Parameter(Shape(DType::kPred));
  NodeIds arrays;
  for (int count = carried + (draft.Percent(40) ? 1 : 0); count > 0; --count) {
    operands.push_back(arrays.empty() ? r.x() : draft.Operand(shape));
    arrays.push_back(body.Parameter(shape));
  }
  NodeIds results = {scans || !has_condition
                         ? condition
                         : NextCondition(body, random, is_endless)};
  for (int k = 0; k < carried + (scans ? 1 : 0); ++k)
    results.push_back(AddHole(
        body, "Identity",
        k < carried && draft.Percent(80) ? arrays[k] : random.Pick(arrays)));
  const NodeId root = body.Add("tuple", results);
  r.node().bodies = {FinishBody(std::move(body), root, draft)};
  return draft.ok() ? r.Add(operands) : kNoNode;
}

}  // namespace misfold
