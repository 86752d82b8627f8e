#include "support/process.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Process, SplitsACommandAndExpandsNothing) {
  EXPECT_THAT(SplitCommand("opt  'a b' \"c'd\" $HOME;*").value(),
              testing::ElementsAre("opt", "a b", "c'd", "$HOME;*"));
  EXPECT_FALSE(SplitCommand("opt 'open").ok());
}

TEST(Process, AQuotedWordReachesAShellAsItIs) {
  const std::string word = "it's $(false) `x` \"\\";
  ProcessGroup group;
  OutputLog log;
  const pid_t shell = group
                          .Spawn({"sh", "-c", "printf %s " + ShellQuote(word)},
                                 {log.descriptor()})
                          .value();
  EXPECT_EQ(WaitFor(shell, absl::Minutes(1)), 0);
  EXPECT_EQ(log.Take(), word);
}

}  // namespace
}  // namespace misfold
