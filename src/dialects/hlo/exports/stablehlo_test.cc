#include "dialects/hlo/exports/stablehlo.h"

#include <set>

#include "absl/strings/str_join.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"
#include "gen/generator.h"
#include "ir/builder.h"
#include "support/process.h"
#include "targets/install.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// The ops that are read, but not generated.
constexpr const char* kUngeneratedOps = R"(
twice { a = s32[] parameter(0) ROOT b = s32[] add(a, a) }
small { a = s32[] parameter(0) c = s32[] constant(9) ROOT b = pred[] compare(a, c), direction=LT }
ENTRY main {
  x = s32[] parameter(0)
  p = pred[] parameter(1)
  v = s32[2] parameter(2)
  called = s32[] call(x), to_apply=twice
  fused = s32[] fusion(called), kind=kLoop, calls=twice
  looped = s32[] while(fused), condition=small, body=twice
  either = s32[] conditional(p, looped, x), true_computation=twice, false_computation=twice
  chosen = s32[] conditional(x, either, x), branch_computations={twice, twice}
  mapped = s32[2] map(v), dimensions={0}, to_apply=twice
  most = (s32[1], s32[1]) topk(v), k=1, largest=true
  least = (s32[1], s32[1]) topk(v), k=1, largest=false
  state = u64[2] rng-get-and-update-state(), delta=1
  bits = (u64[2], u32[3]) rng-bit-generator(state), algorithm=rng_philox
  drawn = s32[2] rng(x, called), distribution=rng_uniform
  both = (s32[], s32[2]) tuple(chosen, mapped)
  held = (s32[], s32[2]) opt-barrier(both)
  ROOT y = s32[] get-tuple-element(held), index=0
})";

// It translates each module to HLO, which verifies it too.
constexpr const char* kParseModules = R"(
import pathlib, sys
from jaxlib import _jax
for module in pathlib.Path(sys.argv[1]).read_text().split("// -----"):
    try:
        _jax.mlir.mlir_module_to_xla_computation(module)
    except Exception as error:
        sys.exit(f"{module}{error}")
)";

std::vector<Graph> GraphsOfEveryOp() {
  std::vector<Graph> graphs = {ParseHlo(kUngeneratedOps).value()};
  Random random(1);
  for (bool onnx : {false, true}) {
    Generator generator({.onnx = onnx});
    for (const Op* op : generator.ops()) {
      for (int attempt = 0, made = 0; attempt < 200 && made < 4; ++attempt) {
        std::optional<Graph> graph = generator.GenerateChain({op}, random);
        if (!graph) continue;
        graphs.push_back(*std::move(graph));
        ++made;
      }
    }
  }
  return graphs;
}

TEST(StableHloExport, JaxlibParsesEveryOp) {
  MISFOLD_REQUIRE_TARGET("jax@0.10.2");
  std::set<const Op*> exported;
  std::vector<std::string> modules;
  for (const Graph& graph : GraphsOfEveryOp()) {
    const Graph lowered = LowerToCoreOps(Ops(), graph).value();
    for (const Node& node : lowered.nodes) exported.insert(node.op);
    modules.push_back(PrintStableHlo(lowered));
  }
  for (const Op& op : Ops().ops())
    EXPECT_TRUE(op.lower != nullptr || op.role == Role::kConstant ||
                exported.contains(&op))
        << op.name;

  const Scratch scratch;
  OutputLog log;
  ProcessGroup group;
  const pid_t python =
      group
          .Spawn(
              {CacheFolder() / "jax@0.10.2/venv/bin/python", "-c",
               kParseModules,
               scratch.Write("all.mlir", absl::StrJoin(modules, "// -----"))},
              {log.descriptor(), log.descriptor()})
          .value();
  EXPECT_EQ(WaitFor(python, absl::Minutes(10)), 0) << log.Take();
}

}  // namespace
}  // namespace misfold
