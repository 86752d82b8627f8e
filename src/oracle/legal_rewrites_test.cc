// Seeded properties of the oracle: it allows every legal float rewrite, and
// sees small illegal ones.

#include "dialects/hlo/printer.h"
#include "dialects/list.h"
#include "gen/generator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "ir/boundaries.h"
#include "ir/builder.h"
#include "ir/resize.h"
#include "oracle/enclose.h"
#include "oracle/verdict.h"
#include "testing/testing.h"

namespace misfold {
namespace {

constexpr int kRewriteKinds = 5;

// Adds the same expression of a, b and c in its first or its rewritten form.
NodeId AddExpression(Builder& builder, int kind, bool rewritten, NodeId a,
                     NodeId b, NodeId c) {
  const auto op = [&](const char* name, NodeId x, NodeId y) {
    return builder.Add(name, {x, y});
  };
  const Shape shape = builder.shape(a);
  const auto wide = [&](NodeId x) { return builder.Convert(x, DType::kF64); };
  switch (kind) {
    case 0:  // Reassociated sums.
      return rewritten ? op("add", op("subtract", c, b), a)
                       : op("add", op("subtract", a, b), c);
    case 1:  // Reassociated quotients.
      return rewritten ? op("divide", a, op("multiply", b, c))
                       : op("divide", op("divide", a, b), c);
    case 2:  // Distribution.
      return rewritten ? op("add", op("multiply", a, c), op("multiply", b, c))
                       : op("multiply", op("add", a, b), c);
    case 3:  // A reciprocal.
      return rewritten
                 ? op("multiply", a, op("divide", builder.Splat(shape, 1), b))
                 : op("divide", a, b);
    default:  // A fused multiply-add, which is excess precision.
      return rewritten
                 ? builder.Convert(
                       op("add", op("multiply", wide(a), wide(b)), wide(c)),
                       shape.type)
                 : op("add", op("multiply", a, b), c);
  }
}

// The same seed gives the same expression, whatever is rewritten.
Graph FloatGraph(uint64_t seed, bool rewritten) {
  Random random(seed);
  Builder builder(Ops());
  const Shape shape(random.Pick({DType::kF32, DType::kF32, DType::kF16,
                                 DType::kBF16, DType::kF64}),
                    {6});
  NodeIds values = {
      builder.Parameter(shape), builder.Parameter(shape),
      builder.Parameter(shape),
      builder.Splat(shape, random.Pick({41.0, 0.1, 3.0, 1000.0}))};
  for (int64_t steps = random.Between(1, 3); steps > 0; --steps) {
    const NodeId b = random.Pick(values);
    const NodeId c = random.Pick(values);
    NodeId value =
        AddExpression(builder, static_cast<int>(random.Below(kRewriteKinds)),
                      rewritten, values.back(), b, c);
    if (random.Percent(40))
      value = builder.Add(
          random.Pick({"floor", "sign", "abs", "tanh", "round-nearest-even"}),
          {value});
    values.push_back(value);
  }
  return std::move(builder).Finish(values.back()).value();
}

Tensors UnroundInputs(const Graph& graph, Random& random) {
  Tensors inputs = MakeInputs(graph, InputStyle::kSmall, random);
  for (Tensor& input : inputs) {
    for (Element& x : input.mutable_elements())
      x = Element::Of(
          input.type(),
          std::ldexp(static_cast<double>(random.Between(-999, 999)) / 999,
                     static_cast<int>(random.Between(-4, 8))));
  }
  return inputs;
}

TEST(OracleProperty, LegalFloatRewritesRaiseNoAlarm) {
  int judged = 0;
  int rounded_differently = 0;
  constexpr int kGraphs = 2000;
  for (int seed = 0; seed < kGraphs; ++seed) {
    const Graph graph = FloatGraph(seed, false);
    const Graph rewritten = FloatGraph(seed, true);
    Random random(seed);
    std::vector<Tensors> inputs = MakeInputSets(graph, 5, random);
    inputs.push_back(UnroundInputs(graph, random));
    // The rewritten graph is judged by its enclosures, and by its numbers as if
    // it had run.
    Stage executed;
    for (const Tensors& set : inputs)
      executed.outputs.push_back({Evaluate(rewritten, set).value()[0].Plain()});
    const Verdict verdict =
        Enclose(graph, {.stages = {{.graph = rewritten}, executed}}, inputs);
    ASSERT_FALSE(Fails(verdict.kind, /*strict=*/false))
        << PrintHlo(graph) << PrintHlo(rewritten);
    judged += verdict.skipped.empty() ? 1 : 0;
    rounded_differently +=
        Evaluate(graph, inputs.back()).value()[0].ToBytes() !=
                executed.outputs.back()[0].ToBytes()
            ? 1
            : 0;
  }
  EXPECT_GT(judged, kGraphs * 0.95);
  EXPECT_GT(rounded_differently, kGraphs / 3);
}

TEST(OracleProperty, OneChangedElementRaisesAnAlarm) {
  Generator generator({.types = Only(DType::kS32) | Only(DType::kF32)});
  Random random(1);
  int tried = 0;
  while (tried < 1000) {
    const Graph graph = generator.Generate(random);
    const Tensors inputs = MakeInputs(graph, InputStyle::kPositive, random);
    Tensors outputs = Evaluate(graph, inputs).value();
    if (outputs[0].size() == 0) continue;
    outputs[0] = outputs[0].Clone();
    Element& x = outputs[0][random.Below(outputs[0].size())];
    const double number = x.number(outputs[0].type());
    if ((x.marks & kInherited) != 0 || !(std::abs(number) < 1e4) ||
        (!x.exact() && x.hi - x.lo > 0.5))
      continue;
    x = Element::Of(outputs[0].type(), outputs[0].type() == DType::kPred
                                           ? 1 - number
                                           : number + 1);
    ++tried;
    ASSERT_EQ(
        Enclose(graph, {.stages = {{.outputs = {outputs}}}}, {inputs}).kind,
        Kind::kWrongValue)
        << PrintHlo(graph);
  }
}

TEST(OracleProperty, OneChangedAttributeRaisesAnAlarmWhereItChangesANumber) {
  Generator generator(
      {.ops = {"pad", "slice", "convolution", "subtract", "multiply"},
       .types = Only(DType::kF32)});
  Random random(2);
  int alarms = 0;
  while (alarms < 500) {
    const Graph graph = generator.Generate(random);
    Graph changed = graph;
    Node& node = changed[static_cast<NodeId>(random.Below(graph.size()))];
    if (node.op->role != Role::kOperation || node.attributes.size() < 2 ||
        node.attributes[0].empty())
      continue;
    ++node.attributes[0][0];
    node.attributes[1][0] += node.op->name == "pad" ? -1 : 1;
    if (!Mend(changed) || InputShapes(changed) != InputShapes(graph)) continue;
    const Tensors inputs = MakeInputs(graph, InputStyle::kDistinct, random);
    const Tensor before = Evaluate(graph, inputs).value()[0];
    const Tensor after = Evaluate(changed, inputs).value()[0];
    const auto agree = [](const Element& a, const Element& b) {
      return ((a.marks | b.marks) & kInherited) != 0 ||
             !(std::abs(a.real() - b.real()) >
               1e-3 * (a.magnitude + b.magnitude));
    };
    if (absl::c_equal(before.elements(), after.elements(), agree)) continue;
    ++alarms;
    ASSERT_TRUE(
        Fails(Enclose(graph, {.stages = {{.graph = changed}}}, {inputs}).kind,
              /*strict=*/false))
        << PrintHlo(graph) << PrintHlo(changed);
  }
}

}  // namespace
}  // namespace misfold
