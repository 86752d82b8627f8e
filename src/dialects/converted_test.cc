#include "dialects/converted.h"

#include "testing/testing.h"

namespace misfold {
namespace {

CommandResult DiffWithOnnx(const std::string& signature,
                           const std::string& body) {
  const Scratch scratch;
  return Misfold(
      {"diff", scratch.Write("a.hlo", Module(R"(a = f32[2] parameter(0)
                                        b = f32[2] parameter(1)
                                        y = f32[2] subtract(a, b))")),
       scratch.Write(
           "b.onnxtxt",
           absl::StrCat("<ir_version: 8, opset_import: [\"\": 18]> g (",
                        signature, ") => (float[2] y) {", body, "}"))});
}

TEST(Converted, InputsAreMatchedByNameAndThenByOrder) {
  EXPECT_EQ(DiffWithOnnx("float[2] b, float[2] a", "y = Sub(a, b)").status, 0);
  EXPECT_EQ(DiffWithOnnx("float[2] b, float[2] a", "y = Sub(b, a)").status, 1);
  EXPECT_EQ(DiffWithOnnx("float[2] b, float[2] p", "y = Sub(p, b)").status, 0);
  EXPECT_EQ(DiffWithOnnx("float[n] p, float[n] q", "y = Sub(p, q)").status, 0);
  EXPECT_EQ(DiffWithOnnx("float[2] p, float[2] q", "y = Sub(q, p)").status, 1);
}

TEST(Converted, AnInputThatWasDroppedOrChangedIsNoPass) {
  EXPECT_EQ(DiffWithOnnx("float[2] a", "y = Identity(a)").status, 1);
  EXPECT_THAT(DiffWithOnnx("float[2] a, float[1] b", "y = Sub(a, b)").err,
              HasSubstr("its input 1 (b) takes f32[1], and not b = f32[2]"));
  EXPECT_THAT(
      DiffWithOnnx("float[2] a, float[2] b, float[2] c", "y = Sub(a, c)").err,
      HasSubstr("has 3 inputs, and the graph before it 2"));
}

}  // namespace
}  // namespace misfold
