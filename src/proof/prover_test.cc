#include "proof/prover.h"

#include "absl/strings/str_replace.h"
#include "dialects/hlo/printer.h"
#include "findings/store.h"
#include "gen/generator.h"
#include "gen/near_misses.h"
#include "inputs/inputs.h"
#include "oracle/oracle.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// As if the tests had passed. Without `searches`, only a proof is tried.
std::string ProofOf(const Graph& before, const Graph& after, bool searches) {
  Random random(0);
  Verdict verdict = {.inputs =
                         MakeInputs(before, InputStyle::kPositive, random)};
  ProofOptions options = {.budget = kProofBudgetInCampaign};
  if (searches) options.admits = [](const Tensors&) { return true; };
  return std::string(
      Prove(before, {.stages = {{.graph = after}}}, verdict, options).name());
}

// Two computations on the scalars x and w, whose type T stands for.
std::string ScalarProof(const std::string& type, const std::string& before,
                        const std::string& after) {
  const auto parse = [&](const std::string& lines) {
    return Parse(
        absl::StrReplaceAll("x = T parameter(0); w = T parameter(1); " + lines,
                            {{"= T ", "= " + type + "[] "}, {"; ", "\n"}}));
  };
  return ProofOf(parse(before), parse(after), /*searches=*/true);
}

TEST(Prover, KnowsTheLawsOfRealsAndOfIntegers) {
  EXPECT_EQ(ScalarProof("f32", "s = T add(x, w); y = T exponential(s)",
                        "a = T exponential(x); b = T exponential(w); "
                        "y = T multiply(a, b)"),
            "proved");
  EXPECT_EQ(ScalarProof("f32", "c = T constant(3); y = T divide(x, c)",
                        "c = T constant(0.33333334); y = T multiply(x, c)"),
            "proved");
  EXPECT_EQ(ScalarProof("u8",
                        "c = T constant(20); a = T multiply(x, c); "
                        "y = T multiply(a, c)",
                        "c = T constant(144); y = T multiply(x, c)"),
            "proved");
  EXPECT_EQ(ScalarProof("s32", "y = T maximum(x, w)",
                        "p = pred[] compare(x, w), direction=LT; "
                        "y = T select(p, w, x)"),
            "proved");
}

TEST(Prover, NeedsTheRewriteToBeDefinedWhereTheOriginalIs) {
  const std::string plain = "y = T copy(x)";
  const std::string detour = "p = T multiply(x, w); y = T divide(p, w)";
  EXPECT_EQ(ScalarProof("f32", detour, plain), "proved");
  EXPECT_NE(ScalarProof("f32", plain, detour), "proved");
  EXPECT_NE(ScalarProof("f32", "p = T multiply(x, w); y = T sqrt(p)",
                        "a = T sqrt(x); b = T sqrt(w); y = T multiply(a, b)"),
            "proved");
  EXPECT_EQ(ScalarProof("s32", "z = T constant(0); y = T divide(x, z)", plain),
            "unknown");
}

TEST(Prover, DoesNotTakeARoundingForNothing) {
  const std::string plain = "y = T copy(x)";
  EXPECT_NE(ScalarProof("f32", "h = f16[] convert(x); y = T convert(h)", plain),
            "proved");
  EXPECT_NE(ScalarProof("s32", "f = f32[] convert(x); y = T convert(f)", plain),
            "proved");
  EXPECT_EQ(ScalarProof("s16", "f = f32[] convert(x); y = T convert(f)", plain),
            "proved");
  for (const char* large : {"12582912", "100000"})
    EXPECT_NE(ScalarProof("f32", plain,
                          std::string("c = T constant(") + large +
                              "); a = T add(x, c); y = T subtract(a, c)"),
              "proved");
  EXPECT_NE(ScalarProof("f32",
                        "c = T constant(3); q = T divide(x, c); y = T floor(q)",
                        "c = T constant(0.33333334); q = T multiply(x, c); "
                        "y = T floor(q)"),
            "proved");
}

TEST(Prover, FindsABoundaryInsideTheGraph) {
  const std::string threshold =
      "k = T constant(12); c = T constant(30000); a = T multiply(x, k); "
      "b = T subtract(a, w); y = pred[] compare(b, c), direction=";
  for (const char* type : {"s32", "f32"})
    EXPECT_EQ(ScalarProof(type, threshold + "GT", threshold + "GE"), "refuted");
  const std::string both =
      "a = T constant(4321); b = T constant(-77); "
      "p = pred[] compare(x, a), direction=EQ; "
      "q = pred[] compare(w, b), direction=EQ; r = pred[] and(p, q); ";
  EXPECT_EQ(ScalarProof("s32", both + "y = T select(r, w, x)", "y = T copy(x)"),
            "refuted");
  const std::string scaled =
      "c = T constant(0.0009765625); a = T multiply(x, c); ";
  EXPECT_EQ(ScalarProof("f32", scaled + "y = T round-nearest-even(a)",
                        scaled + "y = T round-nearest-afz(a)"),
            "refuted");
}

TEST(Prover, TriesNotableInputsOnGraphsThatAreTooLarge) {
  const auto threshold = [](const std::string& direction) {
    return Parse(R"(
      x = f32[30000] parameter(0)
      c = f32[] constant(123)
      b = f32[30000] broadcast(c), dimensions={}
      y = pred[30000] compare(x, b), direction=)" +
                 direction);
  };
  EXPECT_EQ(ProofOf(threshold("GT"), threshold("GE"), true), "refuted");
  const Graph lookup = Parse(R"(
    i = s32[4,1] parameter(0)
    z = s32[] constant(0)
    t = s32[50000] broadcast(z), dimensions={}
    y = s32[4] gather(t, i), offset_dims={}, collapsed_slice_dims={0},
        start_index_map={0}, index_vector_dim=1, slice_sizes={1})");
  const auto with_row = [&](double value) {
    std::vector<double> rows(50000);
    rows[31234] = value;
    Graph graph = lookup;
    graph[2] = ConstantNode(Ops(), Tensor::Of(graph[2].shape, rows));
    return graph;
  };
  EXPECT_EQ(ProofOf(with_row(1), with_row(2), true), "refuted");
}

TEST(Prover, ACounterexampleBlamesItsStageOfTheWholeAnswer) {
  const auto threshold = [](const std::string& direction) {
    return Parse(R"(
      x = s32[] parameter(0)
      c = s32[] constant(123)
      y = pred[] compare(x, c), direction=)" +
                 direction);
  };
  const Graph graph = threshold("GT");
  Verdict verdict = {.inputs = ParseInputs(graph, "[1]")};
  Prove(graph, {.stages = {{{"idle"}}, {{"faulty"}, threshold("GE")}}}, verdict,
        {.admits = [](const Tensors&) { return true; }});
  EXPECT_EQ(verdict.kind, Kind::kWrongValue);
  EXPECT_EQ(verdict.stage, 1);
}

struct Fusion {
  const char* signature;
  const char* constants;
  const char* spelled;
  const char* fused;
  // Turns `spelled` into something else.
  std::pair<const char*, const char*> slip;
};

TEST(Prover, ProvesFusionsAndRefutesTheirSlips) {
  for (const Fusion& fusion : std::vector<Fusion>{
           {"(float[2,8] x, float[8] g, float[8] b) => (float[2,8] y)",
            "int64[1] a = {1}, float e = {0.00001}",
            "m = ReduceMean(x, a) d = Sub(x, m) s = Mul(d, d) "
            "v = ReduceMean(s, a) t = Add(v, e) r = Sqrt(t) n = Div(d, r) "
            "p = Mul(n, g) y = Add(p, b)",
            "y = LayerNormalization(x, g, b)",
            {"t = Add(v, e) r = Sqrt(t)", "t = Sqrt(v) r = Add(t, e)"}},
           {"(float[8] x) => (float[8] y)",
            "float r = {0.70710678}, float o = {1}, float h = {0.5}",
            "d = Mul(x, r) e = Erf(d) a = Add(e, o) m = Mul(x, a) y = Mul(m, "
            "h)",
            "y = Gelu(x)",
            {"Erf", "Tanh"}},
           {"(float[1,2,4,3] q, float[1,2,4,3] k, float[1,2,4,3] v) => "
            "(float[1,2,4,3] y)",
            "float r = {1.7320508}",
            "t = Transpose<perm=[0,1,3,2]>(k) p = MatMul(q, t) s = Div(p, r) "
            "w = Softmax<axis=3>(s) y = MatMul(w, v)",
            "y = Attention(q, k, v)",
            {"axis=3", "axis=2"}},
           {"(float[1,1,4] x) => (float[1,2,3] y)",
            "float[2,1,2] w = {0.3, -0.7, 1.1, 0.9}, float[2] s = {1.7, 0.6}, "
            "float[2] b = {0.2, -0.4}, float[2] m = {0.9, 0.1}, "
            "float[2] v = {2.5, 0.3}, "
            "float[2,1,2] fw = {0.32255168, -0.75262058, 1.2049695, "
            "0.98588416}, "
            "float[2] fb = {-0.76765503, -0.50954269}",
            "c = Conv(x, w) y = BatchNormalization(c, s, b, m, v)",
            "y = Conv(x, fw, fb)",
            {"m, v)", "m, s)"}}}) {
    const auto model = [&](const std::string& nodes) {
      return ParseOnnx(absl::StrCat(
          "<ir_version: 10, opset_import: [\"\" : 23]> g ", fusion.signature,
          " <", fusion.constants, "> {", nodes, "}"));
    };
    const Graph fused = model(fusion.fused);
    EXPECT_EQ(ProofOf(model(fusion.spelled), fused, true), "proved")
        << fusion.fused;
    const Graph slipped = model(absl::StrReplaceAll(
        fusion.spelled, {{fusion.slip.first, fusion.slip.second}}));
    EXPECT_EQ(ProofOf(slipped, fused, true), "refuted") << fusion.fused;
  }
}

// Near misses are the wrong rewrites that come closest to right ones.
TEST(Prover, ProvesNoNearMissThatATestRefutes) {
  for (const Dialect* dialect : Dialects()) {
    Generator generator({.types = dialect->search.types, .dialect = dialect});
    Random random(2);
    int proved = 0;
    for (int i = 0; i < 150; ++i) {
      if (i % 20 == 0) generator.ShuffleWeights(random);
      const Graph graph = generator.Generate(random);
      const std::vector<Change> changes = SingleChanges(graph);
      for (int k = 0; k < 4 && !changes.empty(); ++k) {
        const std::optional<Graph> other = Changed(graph, random.Pick(changes));
        if (!other || InputShapes(*other) != InputShapes(graph) ||
            ProofOf(graph, *other, /*searches=*/false) != "proved")
          continue;
        ++proved;
        std::vector<Tensors> inputs;
        for (InputStyle style : {InputStyle::kSmall, InputStyle::kDistinct,
                                 InputStyle::kFractions})
          inputs.push_back(MakeInputs(graph, style, random));
        const Verdict verdict = Judge(graph, {.stages = {{.graph = other}}},
                                      inputs, Effort::kProof);
        EXPECT_NE(verdict.kind, Kind::kWrongValue)
            << PrintHlo(graph) << PrintHlo(*other)
            << TextWithMarks(verdict.inputs) << "\n"
            << TextWithMarks(verdict.expected) << "\n"
            << TextWithMarks(verdict.actual);
      }
    }
    EXPECT_GT(proved, 4) << dialect->name;
  }
}

TEST(Prover, ProvesNoReproducerOfAWrongValue) {
  int tried = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(SourceRoot() / "reproducers")) {
    const absl::StatusOr<Finding> finding = ReadFinding(entry.path());
    if (!finding.ok() || finding->verdict.kind != Kind::kWrongValue ||
        !finding->optimized || finding->verdict.place.stage == kExecutionStage)
      continue;
    ++tried;
    EXPECT_NE(ProofOf(finding->before.value_or(finding->graph),
                      *finding->optimized, /*searches=*/false),
              "proved")
        << entry.path();
  }
  EXPECT_GT(tried, 100);
}

TEST(Prover, TheCommandSaysWhatWasShown) {
  const Scratch folder;
  const auto write = [&](const std::string& name, const std::string& last) {
    return folder.Write(name, Module("x = s32[2] parameter(0)\n"
                                     "c = s32[2] constant({5000, 5000})\n" +
                                     last));
  };
  const std::string plain = write("plain.hlo", "y = s32[2] copy(x)");
  const std::string shifted =
      write("shifted.hlo", "a = s32[2] add(x, c)\ny = s32[2] subtract(a, c)");
  const std::string hard =
      write("hard.hlo",
            "q = s32[2] divide(x, c)\nr = s32[2] remainder(x, c)\n"
            "m = s32[2] multiply(q, c)\ny = s32[2] add(m, r)");
  const std::string wrong = write("wrong.hlo",
                                  "m = s32[2] multiply(c, c)\n"
                                  "p = pred[2] compare(x, m), direction=EQ\n"
                                  "y = s32[2] select(p, c, x)");
  EXPECT_THAT(Misfold({"diff", shifted, plain, "--prove"}).out,
              HasSubstr("proved for all finite inputs at these shapes"));
  EXPECT_THAT(Misfold({"diff", plain, hard}).out,
              HasSubstr("sets of inputs; not proved"));
  EXPECT_EQ(Misfold({"diff", plain, hard}).status, 0);
  EXPECT_EQ(Misfold({"diff", plain, hard, "--prove"}).status, 4);
  EXPECT_THAT(Misfold({"diff", plain, wrong, "--json"}).out,
              HasSubstr(R"("proof": "refuted")"));
  EXPECT_THAT(Misfold({"diff", plain, wrong, "--json", "--range", "x=0:9"}).out,
              HasSubstr(R"("proof": "unknown")"));
}

}  // namespace
}  // namespace misfold
