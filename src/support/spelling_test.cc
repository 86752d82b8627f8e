#include "support/spelling.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(NearestWordHint, NamesTheWordWithTheFewestEdits) {
  const std::vector<std::string> words = {"length", "batch", "Batches"};
  EXPECT_EQ(NearestWordHint("bacth", words), "; the nearest is 'batch'");
  EXPECT_EQ(NearestWordHint("batches", words), "; the nearest is 'Batches'");
  EXPECT_EQ(NearestWordHint("len", words), "; the nearest is 'length'");
  EXPECT_EQ(NearestWordHint("len", {}), "");
}

}  // namespace
}  // namespace misfold
