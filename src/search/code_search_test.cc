#include "search/code_search.h"

#include "dialects/aten/circumstances.h"
#include "dialects/aten/dialect.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(CodeSearch, OnlyProgramsWithGradientsAreLeftUnexecuted) {
  Random random(1);
  const Dialect& dialect = AtenDialect();
  CodeSearch search({.types = dialect.search.types, .dialect = &dialect}, {},
                    random);
  int unexecuted = 0;
  for (int i = 0; i < 200; ++i) {
    const CodeSearch::Program program = search.Next(CodeSearch::kSome);
    EXPECT_EQ(program.plain.circumstances, 0);
    if (program.is_executed) continue;
    ++unexecuted;
    EXPECT_EQ(program.graph.circumstances, aten::kWithGradients);
  }
  EXPECT_GT(unexecuted, 40);
  for (int i = 0; i < 50; ++i) {
    EXPECT_TRUE(search.Next(CodeSearch::kAll).is_executed);
    EXPECT_FALSE(search.Next(CodeSearch::kNone).is_executed);
  }
}

}  // namespace
}  // namespace misfold
