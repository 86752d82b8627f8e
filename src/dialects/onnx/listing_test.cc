#include <string>

#include "dialects/list.h"
#include "dialects/onnx/reader.h"
#include "reduce/naming.h"
#include "testing/testing.h"

namespace misfold {
namespace {

std::string Listed(const std::string& node) {
  const absl::StatusOr<OnnxModel> model = OnnxModel::OfFile(
      "a.onnxtxt",
      "<ir_version: 8, opset_import: [\"\" : 19]>\n"
      "main () => (float[A,B] y) <float[2,3] x = {1, 2, 3, 4, 5, 6}> { y = " +
          node + " }");
  if (!model.ok()) return model.status().ToString();
  const absl::StatusOr<Graph> graph = GraphOfModel(*model, {});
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

TEST(OnnxListing, EachResultOfAnOpKeepsItsNameInTheFile) {
  Graph graph = ParseOnnx(R"(
      <ir_version: 8, opset_import: ["" : 17]>
      main (float[2] x) => (float[1] b) { a, b = Split(x) })");
  NameNodes(graph);
  EXPECT_THAT(DialectText(graph), HasSubstr("=> (float[1] y)"));
}

}  // namespace
}  // namespace misfold
