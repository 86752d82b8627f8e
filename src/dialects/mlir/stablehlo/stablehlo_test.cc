#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"
#include "dialects/mlir/stablehlo/dialect.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "gen/generator.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "support/process.h"
#include "targets/install.h"
#include "testing/testing.h"
#include "value/text.h"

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

constexpr const char* kEveryCollective = R"(
  each {
    x = s32[2] parameter(0)
    a = s32[4] all-gather(x), channel_id=1, dimensions={0},
        replica_groups={{0,1}}, use_global_device_ids=true
    b = s32[4] all-reduce(a), channel_id=2, to_apply=add,
        replica_groups={{0,1}}, use_global_device_ids=true
    c = s32[4] all-to-all(b), channel_id=3, dimensions={0}, replica_groups={{0,1}}
    d = s32[4] collective-broadcast(c), channel_id=4, replica_groups={{1,0}}
    e = s32[4] collective-permute(d), channel_id=5, source_target_pairs={{0,1}}
    f = s32[2] reduce-scatter(e), channel_id=6, dimensions={0}, to_apply=add,
        replica_groups={{0,1}}, use_global_device_ids=true
    i = u32[] partition-id()
    j = s32[] convert(i)
    k = s32[2] broadcast(j), dimensions={}
    y = s32[2] add(f, k)
  }
  ENTRY main {
    x = s32[4] parameter(0), sharding={devices=[2]<=[2]}
    y = s32[4] shard-map(x), devices=2, in_shardings={{devices=[2]<=[2]}},
        out_shardings={{devices=[2]<=[2]}}, to_apply=each
  })";

std::vector<Graph> GraphsOfEveryOp() {
  std::vector<Graph> graphs = {ParseHlo(kUngeneratedOps).value(),
                               Parse(kEveryCollective)};
  Random random(1);
  for (const char* dialect : {"hlo", "onnx"}) {
    Generator generator({.dialect = FindDialect(dialect)});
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

absl::StatusOr<Graph> ReadText(const std::string& text) {
  MISFOLD_ASSIGN_OR_RETURN(
      Model model, StableHloDialect().read({.name = "f.mlir", .bytes = text}));
  return *std::move(model.graph);
}

// The results of a function, or the error. In `text`, S stands for the type of
// a scalar and V for that of a vector of two.
std::string ResultsOf(const std::string& text, const std::string& inputs) {
  const absl::StatusOr<Graph> graph = ReadText(absl::StrReplaceAll(
      text,
      {{"S", "tensor<i32>"}, {"V", "tensor<2xi32>"}, {"\"$", "\"stablehlo."}}));
  if (!graph.ok()) return std::string(graph.status().message());
  std::string results;
  const Tensors outputs = Evaluate(*graph, ParseInputs(*graph, inputs)).value();
  for (const Tensor& output : outputs) results += TensorText(output) + ";";
  return results;
}

TEST(StableHloDialect, EveryOpKeepsItsValuesWhenWrittenAndRead) {
  Random random(2);
  for (const Graph& graph : GraphsOfEveryOp()) {
    const Graph lowered = LowerToCoreOps(Ops(), graph).value();
    const std::string text = stablehlo::ModuleOf(lowered);
    const absl::StatusOr<Graph> read = ReadText(text);
    ASSERT_TRUE(read.ok()) << text << read.status();
    // A lowering may give a constant an enclosure, which no file holds.
    if (!HasOnlyCoreOps(graph)) continue;
    const Tensors inputs = MakeInputSets(graph, 1, random)[0];
    const Budget budget = {.loop_trips = 1000};
    const absl::StatusOr<Tensors> expected = Evaluate(graph, inputs, budget);
    if (!expected.ok()) continue;
    const Tensors actual = Evaluate(*read, inputs).value();
    ASSERT_EQ(actual.size(), expected->size()) << text;
    for (size_t k = 0; k < actual.size(); ++k)
      EXPECT_EQ(TensorText(actual[k]), TensorText((*expected)[k])) << text;
  }
}

TEST(StableHloDialect, AComparisonStatesItsType) {
  for (const auto& [type, kind] : {std::pair("pred", " UNSIGNED>"),
                                   {"u8", " UNSIGNED>"},
                                   {"s16", " SIGNED>"},
                                   {"bf16", " FLOAT>"}}) {
    const std::string hlo = absl::StrCat(
        "ENTRY main { x = ", type,
        "[] parameter(0) ROOT y = pred[] compare(x, x), direction=LT }");
    EXPECT_THAT(stablehlo::ModuleOf(ParseHlo(hlo).value()), HasSubstr(kind));
  }
}

TEST(StableHloDialect, TheOperandsOfAProductGetOneType) {
  const Graph graph = ParseHlo(R"(ENTRY main {
    x = s32[2] parameter(0)
    w = u8[2] parameter(1)
    ROOT y = s32[] dot(x, w), lhs_contracting_dims={0}, rhs_contracting_dims={0}
  })")
                          .value();
  EXPECT_THAT(stablehlo::ModuleOf(graph),
              HasSubstr("(tensor<2xi32>, tensor<2xi32>) -> tensor<i32>"));
}

TEST(StableHloDialect, RegionsUseTheValuesAroundThem) {
  constexpr const char* kLoop = R"(func.func @f(%n: S, %v: V) -> (V, S) {
    %one = "$constant"() <{value = dense<1> : S}> : () -> S
    %r:2 = "$while"(%one, %v) ({ ^bb0(%i: S, %a: V):
      %c = "$compare"(%i, %n) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (S, S) -> tensor<i1>
      "$return"(%c) : (tensor<i1>) -> ()
    }, { ^bb0(%i: S, %a: V):
      %j = "$add"(%i, %one) : (S, S) -> S
      %b = "$case"(%i) ({ "$return"(%a) : (V) -> () }, {
        %sum = "$add"(%a, %v) : (V, V) -> V
        "$return"(%sum) : (V) -> () }) : (S) -> V
      "$return"(%j, %b) : (S, V) -> ()
    }) : (S, V) -> (S, V)
    return %r#1, %r#0 : V, S })";
  EXPECT_EQ(ResultsOf(kLoop, "[4, [1, 10]]"), "[4, 40];4;");
}

TEST(StableHloDialect, ReadsWhatHloSpellsOtherwise) {
  constexpr const char* kText = R"(
  func.func @main(%p: tensor<i1>, %v: V, %u: tensor<1xi32>, %b: tensor<2xi8>) -> (V, S, S) {
    %w = "$broadcast_in_dim"(%u) <{broadcast_dimensions = array<i64: 0>}> : (tensor<1xi32>) -> V
    %s = "$select"(%p, %w, %v) : (tensor<i1>, V, V) -> V
    %d = "func.call"(%s, %v) <{callee = @inner}> : (V, V) -> S
    %z = "$constant"() <{value = dense<0> : tensor<i8>}> : () -> tensor<i8>
    %t = "$reduce"(%b, %z) <{dimensions = array<i64: 0>}> ({ ^bb0(%x: S, %y: S):
      %a = "$add"(%x, %y) : (S, S) -> S
      "$return"(%a) : (S) -> () }) : (tensor<2xi8>, tensor<i8>) -> S
    return %s, %d, %t : V, S, S }
  func.func private @inner(%a: V, %b: V) -> S {
    %d = "$dot"(%a, %b) : (V, V) -> S
    return %d : S })";
  EXPECT_EQ(ResultsOf(kText, "[true, [1, 2], [7], [100, 100]]"),
            "[7, 7];21;200;");
}

TEST(StableHloDialect, AnErrorNamesItsPlaceAndCause) {
  const auto error_of = [](const std::string& lines) {
    return ResultsOf(
        "func.func @main(%v: V) -> V {\n" + lines + "\nreturn %r : V }", "");
  };
  EXPECT_EQ(error_of(R"(%r = "$reverse"(%v) : (V) -> V)"),
            "f.mlir:2:1: stablehlo.reverse: it needs the attribute dimensions");
  EXPECT_THAT(error_of(R"(%r = "$is_finite"(%v) : (V) -> V)"),
              HasSubstr("2:1: stablehlo.is_finite: does not take"));
  EXPECT_THAT(error_of(R"(%r = "func.call"(%v) <{callee = @main}> : (V) -> V)"),
              HasSubstr("@main calls itself"));
  EXPECT_EQ(error_of(R"(%a = "$fft"(%v) : (V) -> V
%r = "$custom_call"(%a) <{call_target_name = "f"}> : (V) -> V)"),
            "f.mlir:2:1: misfold has no op 'stablehlo.fft'\n"
            "  f.mlir:3:1: misfold has no custom call to @f");
}

TEST(StableHloExport, JaxlibParsesEveryOp) {
  MISFOLD_REQUIRE_TARGET("jax@0.10.2");
  std::set<const Op*> exported;
  std::vector<std::string> modules;
  for (const Graph& graph : GraphsOfEveryOp()) {
    const Graph lowered = LowerToCoreOps(Ops(), graph).value();
    for (const Node& node : lowered.nodes) {
      exported.insert(node.op);
      for (const Body& body : node.bodies) {
        for (const Node& inner : body->nodes) exported.insert(inner.op);
      }
    }
    modules.push_back(stablehlo::ModuleOf(lowered));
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
