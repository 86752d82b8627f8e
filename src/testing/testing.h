// What the tests of every folder share.

#ifndef MISFOLD_TESTING_TESTING_H_
#define MISFOLD_TESTING_TESTING_H_

#include <cstdlib>
#include <string>
#include <vector>

#include "dialects/list.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "oracle/verdict.h"
#include "support/files.h"
#include "targets/target.h"

#define MISFOLD_REQUIRE_TARGET(label)                                    \
  if (!::misfold::TargetIsSetUp(label)) {                                \
    if (std::getenv("CI") != nullptr)                                    \
      FAIL() << (label) << " is not set up, and in CI no test may skip"; \
    GTEST_SKIP() << "run: misfold setup " << (label);                    \
  }

namespace misfold {

using ::testing::HasSubstr;
using ::testing::Not;

bool TargetIsSetUp(const std::string& label);
Path SourceRoot();

// The lines of an entry computation as a module, with the computations add,
// max, sub and second (on s32), addf (on f32), and less and at_least (s32 to
// pred).
std::string Module(const std::string& lines);
Graph Parse(const std::string& lines);
// A model in ONNX's text syntax. It forgets that text, so misfold's own writer
// writes it.
Graph ParseOnnx(const std::string& text);
Tensors ParseInputs(const Graph& graph, const std::string& json);

// The tensors as text, with ? for an unspecified element and ~ after an inexact
// one.
std::string TextWithMarks(const Tensors& tensors);
// The same for the outputs of a graph.
std::string Eval(const std::string& lines, const std::string& inputs = "[]");
// The kind of the verdict on a rewrite, or why it was skipped.
std::string Diff(const std::string& before, const std::string& after,
                 const std::string& inputs);

std::unique_ptr<Target> Open(const std::string& label, Options settings = {});

struct CommandResult {
  int status;
  std::string out;
  std::string err;
};
// Runs a command line in this process.
CommandResult Misfold(std::vector<std::string> arguments);

// A folder that goes with the test.
class Scratch {
 public:
  std::string operator/(const std::string& name) const {
    return folder_.path() / name;
  }
  std::string Write(const std::string& name, const std::string& text) const;

 private:
  TemporaryFolder folder_ = TemporaryFolder::Create().value();
};

inline constexpr const char* kCropIntoWindow = R"(
  x = s32[1,2] parameter(0)
  zero = s32[] constant(0)
  crop = s32[1,1] pad(x, zero), padding=0_0x-1_0
  y = s32[1,1] reduce-window(crop, zero), window={size=1x2 pad=0_0x1_0}, to_apply=add)";

}  // namespace misfold

#endif  // MISFOLD_TESTING_TESTING_H_
