// Evaluation without enclosures, and on packed inputs, gives what the scalar
// rules give.

#include "dialects/hlo/printer.h"
#include "gen/generator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "oracle/compare.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Numerics, PackedInputsAndDoublesStayWithinTheEnclosures) {
  Generator generator({});
  Random random(3);
  int64_t compared = 0;
  for (int i = 0; i < 3000; ++i) {
    const Graph graph = generator.Generate(random);
    const Tensors inputs = MakeInputs(graph, InputStyle::kFractions, random);
    Tensors packed;
    for (const Tensor& input : inputs) packed.push_back(input.PackedPlain());
    const Tensors enclosed = Evaluate(graph, inputs).value();
    const Tensors allowed = AllowedForExecution(enclosed, enclosed);
    for (Numerics numerics : {Numerics::kEnclosures, Numerics::kDoubles}) {
      const Comparison comparison = CompareResults(
          allowed, EvaluateWith(graph, packed, {.numerics = numerics}).value());
      ASSERT_LE(comparison.kind, Kind::kFloatSpecial) << PrintHlo(graph);
      compared += comparison.tally.compared;
    }
  }
  EXPECT_GT(compared, 30000);
}

TEST(Numerics, ATinyTermOfADivisorExcusesNoExecutedResult) {
  const Graph graph = Parse(
      "x = f32[] parameter(0) one = f32[] constant(1) e = f32[] exponential(x) "
      "total = f32[] add(e, one) y = f32[] divide(one, total)");
  const Tensors enclosed =
      Evaluate(graph, ParseInputs(graph, "[-100]")).value();
  EXPECT_EQ(CompareResults(AllowedForExecution(enclosed, enclosed),
                           ParseInputs(graph, "[0.5]"))
                .kind,
            Kind::kWrongValue);
}

}  // namespace
}  // namespace misfold
