#include "gen/control_flow.h"

#include "dialects/list.h"
#include "gen/mutator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "interp/loops.h"
#include "ir/verifier.h"
#include "ops/bodies.h"
#include "oracle/enclose.h"
#include "testing/testing.h"

namespace misfold {
namespace {

Graph GraphWithControlFlow(Generator& generator, Random& random) {
  while (true) {
    Graph graph = generator.Generate(random);
    if (HasControlFlow(graph)) return graph;
  }
}

TEST(ControlFlow, GeneratedGraphsAndMutantsEndAndSurviveTheirFiles) {
  for (const GeneratorConfig& config :
       {GeneratorConfig{
            .ops = {"while", "conditional", "call", "add", "pad", "slice"}},
        GeneratorConfig{.ops = {"If", "Loop", "Add", "Reshape", "Neg"},
        .types = Only(DType::kF32),
        .dialect = FindDialect("onnx")}}) {
    Generator generator(config);
    const Dialect& dialect = generator.dialect();
    Random random(1);
    for (int i = 0; i < 100; ++i) {
      Graph graph = GraphWithControlFlow(generator, random);
      if (i % 2 == 1) graph = Mutate(generator, graph, random).value_or(graph);
      ASSERT_EQ(Verify(graph), absl::OkStatus()) << OwnText(graph);
      const Tensors inputs = MakeInputs(graph, InputStyle::kEdges, random);
      ASSERT_TRUE(EndsSoonOn(graph, inputs)) << OwnText(graph);
      const absl::StatusOr<Graph> again = ReadRewritten(
          dialect, {.bytes = dialect.write(graph).value()}, {&graph});
      ASSERT_EQ(again.status(), absl::OkStatus()) << OwnText(graph);
      EXPECT_EQ(Enclose(graph, {.stages = {{.graph = *again}}}, {inputs}).kind,
                Kind::kNone)
          << OwnText(graph);
    }
  }
}

Graph CountingLoop(const std::string& bound, const std::string& step) {
  return ParseOwnText(
             absl::StrCat(
                 "test { s = (s32[], s32[]) parameter(0) i = s32[] "
                 "get-tuple-element(s), index=0 n = s32[] ",
                 bound,
                 " ROOT c = pred[] compare(i, n), direction=LT }"
                 "trip { s = (s32[], s32[]) parameter(0) i = s32[] "
                 "get-tuple-element(s), index=0 x = s32[] "
                 "get-tuple-element(s), index=1 d = s32[] constant(",
                 step,
                 ") j = s32[] add(i, d) ROOT t = (s32[], s32[]) "
                 "tuple(j, x) }"
                 "ENTRY main { x = s32[] parameter(0) z = s32[] "
                 "constant(0) s = (s32[], s32[]) tuple(z, x) ROOT y = "
                 "(s32[], s32[]) while(s), condition=test, body=trip }"))
      .value();
}

TEST(ControlFlow, ALoopThatMayGoOnForLongIsNotAdmitted) {
  const Generator generator({});
  EXPECT_TRUE(generator.Admits(CountingLoop("constant(3)", "1")));
  EXPECT_FALSE(generator.Admits(CountingLoop("constant(3)", "0")));
  EXPECT_FALSE(
      generator.Admits(CountingLoop("get-tuple-element(s), index=1", "1")));
}

TEST(ControlFlow, ALoopThatEndsSoonOnlyFromTheEndsOfItsTypeIsNotAdmitted) {
  const absl::StatusOr<Graph> graph = ParseOwnText(R"(
    test { i = u32[] parameter(0) n = u32[] constant(2)
           ROOT c = pred[] compare(i, n), direction=GT }
    trip { i = u32[] parameter(0) d = u32[] constant(1) ROOT j = u32[] add(i, d) }
    ENTRY main { x = u32[] parameter(0)
                 ROOT y = u32[] while(x), condition=test, body=trip })");
  EXPECT_FALSE(Generator({}).Admits(graph.value()));
}

TEST(ControlFlow, MutationEntersBodies) {
  Generator generator({});
  Random random(2);
  const Graph loop = CountingLoop("constant(3)", "1");
  const auto body_of = [](const Graph& graph) {
    const auto node = absl::c_find_if(graph.nodes, IsControlFlow);
    return node == graph.nodes.end() ? 0 : OperationCount(*node->bodies.back());
  };
  int grown = 0;
  for (int i = 0; i < 100; ++i)
    grown += body_of(Mutate(generator, loop, random).value_or(loop)) > 1;
  EXPECT_GT(grown, 3);
}

}  // namespace
}  // namespace misfold
