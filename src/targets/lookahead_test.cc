#include "targets/lookahead.h"

#include "testing/testing.h"

namespace misfold {
namespace {

// Crashes on graphs with at least 20 elements.
class BatchCounter final : public Target {
 public:
  const TargetInfo& info() const override { return info_; }
  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    sizes.push_back(requests.size());
    std::vector<Answer> answers(requests.size());
    for (size_t k = 0; k < requests.size(); ++k) {
      if (requests[k].graph->result_shape().element_count() >= 20)
        answers[k].failure.kind = Kind::kCrash;
    }
    return answers;
  }

  std::vector<size_t> sizes;

 private:
  TargetInfo info_ = {.costs = {.build = 45}};
};

TEST(Lookahead, ASearchFindsWhatItWouldAloneInFewBatches) {
  BatchCounter target;
  int first = 0;
  const auto search = [&](Target& asked) -> absl::Status {
    for (first = 1; first < 100; ++first) {
      const Graph graph =
          Parse(absl::StrCat("x = s32[", first, "] parameter(0)"));
      MISFOLD_ASSIGN_OR_RETURN(const Answer answer,
                               asked.RunOne({.graph = &graph}));
      if (answer.failure.kind == Kind::kCrash) break;
    }
    return absl::OkStatus();
  };
  ASSERT_TRUE(SearchWithLookahead(target, search).ok());
  EXPECT_EQ(first, 20);
  EXPECT_EQ(target.sizes, (std::vector<size_t>{8, 16}));
}

TEST(Lookahead, AStopOfTheSearchItselfEndsIt) {
  BatchCounter target;
  EXPECT_TRUE(absl::IsCancelled(SearchWithLookahead(
      target, [](Target& /*asked*/) { return StoppedError(); })));
  EXPECT_TRUE(target.sizes.empty());
}

}  // namespace
}  // namespace misfold
