#include "gen/generator.h"

#include <set>

#include "dialects/hlo/printer.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"
#include "gen/mutator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "ir/verifier.h"
#include "search/op_chains.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Generator, GraphsAndTheirMutantsAreValidAndSurviveText) {
  Generator generator({});
  Random random(3);
  std::set<const Op*> seen;
  Graph previous = generator.Generate(random);
  for (int i = 0; i < 9000; ++i) {
    if (i % 50 == 0) generator.ShuffleWeights(random);
    Graph graph = generator.Generate(random);
    if (i % 3 == 1) graph = Mutate(generator, graph, random).value_or(graph);
    if (i % 9 == 2)
      graph = Cross(generator, previous, graph, random).value_or(graph);
    const std::string text = PrintHlo(graph);
    ASSERT_EQ(Verify(graph), absl::OkStatus()) << text;
    ASSERT_EQ(PrintHlo(ParseHlo(text).value()), text);
    const Tensors outputs =
        Evaluate(graph, MakeInputs(graph, InputStyle::kEdges, random)).value();
    ASSERT_EQ(outputs[0].shape(), graph.result_shape().Leaves()[0]) << text;
    for (const Node& node : graph.nodes) seen.insert(node.op);
    previous = graph;
  }
  for (const Op& op : Ops().ops())
    EXPECT_TRUE(op.weight < 4 || !op.dialect.empty() || seen.contains(&op))
        << op.name;
}

TEST(Generator, CrossFitsAGraphWhoseRanksChangeWithItsType) {
  const Graph first = Parse(R"(
    x = u8[3] parameter(0)
    ROOT y = u8[3] not(x))");
  const Graph second = Parse(R"(
    x = s32[2] parameter(0)
    twice = s32[4] concatenate(x, x), dimensions={0}
    bytes = s8[2,4] bitcast-convert(x)
    c = s32[4] constant({1,2,3,4})
    sum = s32[4] add(twice, c)
    ROOT both = (s8[2,4], s32[4]) tuple(bytes, sum))");
  Random random(1);
  const std::optional<Graph> child =
      Cross(Generator({}), first, second, random);
  EXPECT_THAT(PrintHlo(child.value_or(first)),
              testing::HasSubstr("(s8[3], u8[6]) tuple"));
}

// A corpus holds mutants of mutants.
TEST(Generator, GenerationsOfMutantsAndCrossesStayValid) {
  for (const GeneratorConfig& config :
       {GeneratorConfig{}, GeneratorConfig{.dialect = FindDialect("onnx")},
        GeneratorConfig{.ops = {"bitcast-convert", "add", "pad"}}}) {
    Generator generator(config);
    Random random(8);
    std::vector<Graph> pool(40);
    for (Graph& graph : pool) graph = generator.Generate(random);
    int children = 0;
    for (int i = 0; i < 3000; ++i) {
      const Graph& first = random.Pick(pool);
      const Graph& second = random.Pick(pool);
      std::optional<Graph> child =
          i % 3 == 0   ? generator.Generate(random)
          : i % 3 == 1 ? Mutate(generator, first, random)
                       : Cross(generator, first, second, random);
      if (!child) continue;
      ASSERT_EQ(Verify(*child), absl::OkStatus()) << PrintHlo(*child);
      pool[random.Below(std::ssize(pool))] = *std::move(child);
      children += i % 3 != 0;
    }
    EXPECT_GT(children, 500);
  }
}

TEST(Generator, OpChainsReachEveryPairAndNameThoseTheyHaveNot) {
  Generator generator({.ops = {"pad", "sort", "reverse", "not", "tanh"}});
  Random random(6);
  OpChains chains(generator, random);
  EXPECT_EQ(chains.UntriedPairs().size(), 25);
  for (int i = 0; i < 300; ++i) {
    if (const std::optional<Graph> graph = chains.Next(random))
      chains.Record(*graph);
  }
  // No type suits both.
  EXPECT_THAT(chains.UntriedPairs(),
              testing::UnorderedElementsAre("not -> tanh", "tanh -> not"));
}

TEST(Generator, MakesAtLeastTheOpsAskedFor) {
  Generator generator({.min_ops = 5});
  Random random(7);
  for (int i = 0; i < 100; ++i)
    EXPECT_GE(OperationCount(generator.Generate(random)), 5);
}

TEST(Generator, KeepsToTheOpsAndTypesAskedFor) {
  Generator generator({.ops = {"pad", "subtract"}, .types = Only(DType::kF16)});
  Random random(4);
  for (int i = 0; i < 300; ++i) {
    const Graph graph = generator.Generate(random);
    for (const Node& node : graph.nodes) {
      EXPECT_THAT(std::string(node.op->name),
                  testing::AnyOf("pad", "subtract", "parameter", "constant",
                                 "broadcast", "tuple"));
      EXPECT_TRUE(node.shape.is_tuple() || node.shape.type == DType::kF16);
    }
  }
}

TEST(Generator, CoversTheMatrixOfScalarOperands) {
  Generator generator(
      {.ops = {"binary-op"}, .types = Only(DType::kF32) | Only(DType::kF16)});
  Random random(5);
  std::set<std::string> seen;
  for (int i = 0; i < 2000; ++i) {
    const Graph graph = generator.Generate(random);
    for (const Node& node : graph.nodes) {
      if (node.op->name != "binary-op") continue;
      std::string sides;
      for (NodeId id : node.operands) {
        const Tensor* constant = ConstantBehind(graph, id);
        sides += constant != nullptr ? 'c' : 'x';
        if (graph[id].shape.type != node.shape.type) seen.insert("narrower");
        if (graph[id].shape.element_count() == 1)
          seen.insert(absl::StrCat(sides.substr(sides.size() - 1), " of rank ",
                                   graph[id].shape.rank()));
        if (constant == nullptr || constant->size() != 1) continue;
        const double c = (*constant)[0].real();
        if (graph[id].op->role == Role::kBroadcast) seen.insert("broadcast");
        seen.insert(c == 0               ? "zero"
                    : c < 0              ? "negative"
                    : c < 1e-3           ? "tiny"
                    : c != std::floor(c) ? "fraction"
                                         : "positive");
      }
      seen.insert(sides);
    }
  }
  EXPECT_THAT(
      seen, testing::IsSupersetOf(
                {"cx", "xc", "cc", "xx", "zero", "negative", "tiny", "fraction",
                 "positive", "broadcast", "narrower", "c of rank 0",
                 "c of rank 1", "c of rank 2", "x of rank 0", "x of rank 1"}));
}

}  // namespace
}  // namespace misfold
