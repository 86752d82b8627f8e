#include "targets/product.h"

#include "targets/install.h"
#include "targets/worker_target.h"
#include "testing/testing.h"

namespace misfold {
namespace {

constexpr EmbeddedFile kEchoFacts = {
    "workers/echo/product.json",
    R"({"title": "Echo", "shares": ["workers/common/python"]})"};
constexpr EmbeddedFile kEchoWorker = {
    "workers/echo/echo_worker.py",
    "import misfold_worker\nmisfold_worker.serve(str, version='1.5')\n"};

// Has a cache of its own.
class NewProduct : public testing::Test {
 protected:
  NewProduct() { setenv("MISFOLD_CACHE", (scratch_ / "cache").c_str(), 1); }
  ~NewProduct() override { setenv("MISFOLD_CACHE", usual_cache_.c_str(), 1); }

  // As if the build had also found these files.
  static absl::StatusOr<ProductInfo> Add(std::vector<EmbeddedFile> files) {
    absl::c_copy(EmbeddedFiles(), std::back_inserter(files));
    absl::StatusOr<std::vector<ProductInfo>> products = ReadProducts(files);
    if (!products.ok()) return products.status();
    return products->front();
  }

 private:
  const Path usual_cache_ = CacheFolder();
  Scratch scratch_;
};

TEST(Products, AllCanBeRead) {
  EXPECT_EQ(ReadProducts(EmbeddedFiles()).status(), absl::OkStatus());
  for (const ProductInfo& product : Products()) {
    EXPECT_TRUE(product.files.contains("setup.sh")) << product.name;
    for (const ScriptKind& kind : product.scripts)
      EXPECT_NE(FindProduct(kind.runner), nullptr) << product.name;
  }
}

TEST_F(NewProduct, NeedsOnlyItsFolder) {
  const ProductInfo echo = Add({kEchoFacts, kEchoWorker}).value();
  EXPECT_EQ(echo.title, "Echo");
  const Arguments command =
      WorkerCommand(echo, {"echo", "", {{"python", "python3"}}}).value();
  EXPECT_EQ(StartWorkerTarget(echo.name, command, {}).value()->info().label,
            "echo@1.5");
}

TEST_F(NewProduct, IsSetUpAgainOnlyForItsOwnOrSharedSources) {
  const auto sources_with = [](const EmbeddedFile& file) {
    return UnpackSources(Add({kEchoFacts, kEchoWorker, file}).value()).value();
  };
  const Path usual = sources_with({"workers/jax/more.py", "pass"});
  EXPECT_EQ(sources_with({"workers/common/mlir/more.py", "pass"}), usual);
  EXPECT_EQ(sources_with({"workers/echo/reproducer.py", "pass"}), usual);
  EXPECT_NE(sources_with({"workers/echo/more.py", "pass"}), usual);
  EXPECT_NE(sources_with({"workers/common/python/more.py", "pass"}), usual);
}

TEST_F(NewProduct, ReplacesASharedFile) {
  const ProductInfo echo =
      Add({kEchoFacts, {"workers/echo/setup.sh", "own"}}).value();
  EXPECT_EQ(echo.files.at("setup.sh"), "own");
}

TEST_F(NewProduct, IsRefusedWithAMisspelling) {
  EXPECT_THAT(Add({{kEchoFacts.path, R"({"titel": ""})"}}).status().message(),
              HasSubstr("unknown key 'titel'"));
  EXPECT_THAT(
      Add({{kEchoFacts.path, R"({"shares": ["x"]})"}}).status().message(),
      HasSubstr("shares 'x', which has no files"));
}

}  // namespace
}  // namespace misfold
