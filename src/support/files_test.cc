#include "support/files.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Files, WritingReplacesAFileAndLeavesNothingElse) {
  const Scratch scratch;
  scratch.Write("a", "a longer text");
  EXPECT_EQ(ReadFile(scratch.Write("a", "short")).value(), "short");
  EXPECT_EQ(
      std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 1);
}

TEST(Files, ErrorsNameThePathAndCause) {
  EXPECT_EQ(ReadFile("/no/such").status().message(),
            "cannot read /no/such: No such file or directory");
  EXPECT_EQ(WriteFile("/dev/full", "x").message(),
            "cannot write /dev/full: No space left on device");
}

TEST(Files, AFolderHasOneWriter) {
  const Scratch scratch;
  {
    const Descriptor lock = LockFolder(scratch / "out").value();
    EXPECT_THAT(LockFolder(scratch / "out").status().ToString(),
                HasSubstr("another misfold is writing"));
  }
  EXPECT_TRUE(LockFolder(scratch / "out").ok());
}

}  // namespace
}  // namespace misfold
