#include "search/corpus.h"

#include <filesystem>
#include <set>

#include "absl/strings/str_cat.h"
#include "campaign/summary.h"
#include "testing/testing.h"
#include "value/index.h"

namespace misfold {
namespace {

TEST(Corpus, GrowsBetweenRunsAndLeavesTheUsersFilesAlone) {
  const Scratch scratch;
  const std::string corpus = scratch / "corpus";
  const auto run = [&](const std::string& seed) {
    const CommandResult result =
        Misfold({"fuzz", "--runs=1500", "--seed", seed, "--corpus", corpus,
                 "--out", scratch / seed});
    EXPECT_EQ(result.status, 0) << result.err;
    return result.err;
  };
  EXPECT_THAT(run("1"), HasSubstr("starting a new corpus"));
  const std::vector<Path> first = ListFolder(corpus);
  ASSERT_GT(first.size(), 10);

  const std::string own =
      scratch.Write("corpus/own.hlo", Module(kCropIntoWindow));
  ASSERT_EQ(WriteFile(first[0], "ENTRY main { x = s32["), absl::OkStatus());
  EXPECT_THAT(run("2"), HasSubstr(first[0].string() + ":1:22: "));
  const size_t second = ListFolder(corpus).size();
  EXPECT_GT(second, first.size() + 1);

  std::filesystem::copy(first[1], corpus + "/misfold-seed-copy.hlo");
  EXPECT_THAT(Misfold({"minimize-corpus", corpus, "--target=sample"}).out,
              HasSubstr(absl::StrCat("kept ", second - 2, " of ", second)));
  EXPECT_TRUE(Exists(own));
  EXPECT_FALSE(Exists(first[0]));
}

TEST(Corpus, StaysBounded) {
  const Scratch scratch;
  const auto seed = std::make_shared<const Seed>(Seed{Parse(kCropIntoWindow)});
  std::vector<GrownSeed> seeds;
  for (uint64_t i = 0; i < kMostGrownSeeds + 10; ++i)
    seeds.push_back({i, seed});
  ASSERT_EQ(AddToCorpus(scratch / "", seeds), absl::OkStatus());
  EXPECT_EQ(ListFolder(scratch / "").size(), kMostGrownSeeds);
}

TEST(Corpus, CutsLargeGraphsAndModelsIntoSmallPieces) {
  const Scratch scratch;
  scratch.Write("dump.hlo",
                Module("x = f32[512,768] parameter(0) a = f32[512,768] tanh(x) "
                       "y = f32[768,512] transpose(a), dimensions={1,0}"));
  scratch.Write(
      "model.onnxtxt",
      "<ir_version: 8, opset_import: [\"\" : 17]> g (float[N,3,224,224] x) => "
      "(float[N,3,112,112] y) { r = Relu(x) y = MaxPool<kernel_shape = [2, 2], "
      "strides = [2, 2]>(r) }");
  std::set<int> opsets;
  for (const StoredSeed& stored : ReadCorpus(
           scratch / "",
           [](const std::string& warning) { ADD_FAILURE() << warning; })) {
    opsets.insert(stored.seed.graph.opset);
    EXPECT_LT(stored.seed.graph.result_shape().element_count(), 100);
  }
  EXPECT_THAT(opsets, testing::ElementsAre(0, 17));
}

TEST(Corpus, EachSeedIsRunByOneShard) {
  std::vector<StoredSeed> seeds(20);
  for (int size = 0; size < 20; ++size)
    seeds[size].seed.graph =
        Parse(absl::StrCat("x = s32[", size, "] parameter(0)"));
  std::multiset<int64_t> sizes;
  for (int shard = 1; shard <= 3; ++shard) {
    Corpus corpus;
    corpus.Load(seeds, shard, 3);
    while (const auto seed = corpus.TakeUntried())
      sizes.insert(seed->graph.result_shape().element_count());
  }
  EXPECT_THAT(sizes, testing::ElementsAreArray(Sequence(20)));
}

TEST(Corpus, ACampaignResumesAndReportsWhatItCovered) {
  const Scratch scratch;
  const std::vector<std::string> command = {
      "fuzz",  "--runs=2000",  "--seed=1", "--ops=pad,reduce-window,not,tanh",
      "--out", scratch / "out"};
  Misfold(command);
  EXPECT_THAT(Misfold(command).err, HasSubstr("after 2000 graphs"));
  const Summary summary = ReadSummary(scratch / "out").value();
  EXPECT_EQ(summary.resumed_after, 2000);
  EXPECT_THAT(summary.rewrites,
              testing::Contains("pad, reduce-window => reduce-window"));
  EXPECT_THAT(summary.untried_pairs.value(), testing::Contains("tanh -> not"));
}

}  // namespace

}  // namespace misfold
