#include <string>

#include "dialects/list.h"
#include "testing/testing.h"

namespace misfold {
namespace {

std::string Listed(const std::string& node) {
  const absl::StatusOr<Graph> graph =
      ReadRewritten(OnnxDialect(),
                    {.path = "a.onnxtxt",
                     .bytes = "<ir_version: 8, opset_import: [\"\" : 19]>\n"
                              "main (float[2,3] x) => (float[A,B] y) { y = " +
                              node + " }"},
                    {});
  if (!graph.ok()) return graph.status().ToString();
  return OwnTextOfNodes(*graph)[Outputs(*graph)[0]];
}

TEST(OnnxListing, AnAttributeThatIsLeftOutHasItsDefault) {
  EXPECT_EQ(Listed("Flatten(x)"), "f32[2,3] Flatten(x)");
  EXPECT_EQ(Listed("Softmax<axis = 0>(x)"), "f32[2,3] Softmax(x), axis=0");
  EXPECT_EQ(Listed("Softmax<axis = -2>(x)"), "f32[2,3] Softmax(x), axis=-2");
  EXPECT_EQ(Listed("LeakyRelu(x)"), "f32[2,3] LeakyRelu(x)");
  EXPECT_EQ(Listed("LeakyRelu<alpha = 0.0>(x)"),
            "f32[2,3] LeakyRelu(x), alpha=0");
}

TEST(OnnxListing, TextIsListedAsText) {
  EXPECT_EQ(Listed("Einsum<equation = \"ab->ba\">(x)"),
            "f32[3,2] Einsum(x), equation=\"ab->ba\"");
}

}  // namespace
}  // namespace misfold
