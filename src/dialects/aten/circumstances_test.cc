#include "dialects/aten/circumstances.h"

#include "dialects/aten/call_generation.h"
#include "dialects/aten/dialect.h"
#include "dialects/aten/reader.h"
#include "dialects/aten/writer.h"
#include "gen/generator.h"
#include "inputs/inputs.h"
#include "oracle/enclose.h"
#include "testing/testing.h"

namespace misfold::aten {
namespace {

constexpr char kCalledProgram[] = R"(import torch

CALLED = "gradients, views, numbers"

def arguments(x: "f32[4]", w: "f32[3]"):
    return [w, x[0:3], x[1:4], 2.5]


def f(w, head, tail, n0):
    head.copy_(w)
    return torch.clamp(tail * n0, max=n0)
)";

TEST(Circumstances, TheCallerMakesViewsAndPassesNumbers) {
  const Graph graph =
      ReadProgram(Source("case.py", kCalledProgram), nullptr).value();
  EXPECT_EQ(graph.circumstances,
            kWithGradients | kViewArguments | kNumberArguments);
  const std::string text = WriteProgram(graph).value();
  EXPECT_THAT(text, HasSubstr("return [w, x[0:3], x[1:4], 2.5]\n"));
  // An input that is written to cannot require grad.
  EXPECT_THAT(text, HasSubstr("GRADIENTS = \"w\"\n"));
  EXPECT_EQ(OutputTitle(graph, 2), "the gradient of w");
  Graph plain = graph;
  plain.circumstances = 0;
  EXPECT_NE(Fingerprint(plain), Fingerprint(graph));
  EXPECT_THAT(WriteProgram(plain).value(), Not(HasSubstr("arguments")));
}

TEST(Circumstances, AnUnknownOneIsRefused) {
  EXPECT_THAT(ReadProgram(Source("case.py", "CALLED = \"twice\"\n"), nullptr)
                  .status()
                  .message(),
              HasSubstr("case.py:1:1: CALLED cannot have 'twice'"));
}

TEST(Circumstances, VariedProgramsSurviveBeingWrittenAndRead) {
  Generator generator({.types = kTorchTypes, .dialect = &AtenDialect()});
  Random random(1);
  uint32_t seen = 0;
  for (int i = 0; i < 4000; ++i) {
    Graph graph = generator.Generate(random);
    VaryCall(graph, random);
    seen |= graph.circumstances;
    const std::string text = WriteProgram(graph).value();
    const absl::StatusOr<Graph> read =
        ReadProgram(Source("case.py", text), nullptr);
    EXPECT_TRUE(read.ok()) << read.status() << "\n" << text;
    if (!read.ok()) continue;
    EXPECT_EQ(read->circumstances, graph.circumstances) << text;
    EXPECT_EQ(InputsWithGradients(*read), InputsWithGradients(graph)) << text;
    EXPECT_EQ(Enclose(graph, {.stages = {{.graph = *read}}},
                      MakeInputSets(graph, 2, random))
                  .kind,
              Kind::kNone)
        << text;
  }
  // Only the target chooses the device.
  EXPECT_EQ(seen | kOnCuda, (1U << kCircumstances.size()) - 1);
}

}  // namespace
}  // namespace misfold::aten
