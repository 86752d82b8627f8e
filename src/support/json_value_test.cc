#include "support/json_value.h"

#include <map>

#include "cases/tensor_json.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(JsonValue, WritesALineOrALineForEachMember) {
  JsonValue json = JsonValue::Object();
  json.Set("z", "a,\n \"b\" \xff")
      .Set("lists", std::vector<std::vector<int>>{{1, 2}, {}})
      .Set("map", std::map<std::string, bool>{{"k", true}})
      .Set("time", JsonValue::Seconds(1.23456));
  EXPECT_EQ(json.Document(),
            "{\n  \"z\": \"a,\\n \\\"b\\\" \uFFFD\",\n"
            "  \"lists\": [[1, 2], []],\n"
            "  \"map\": {\"k\": true},\n"
            "  \"time\": 1.235\n}\n");
  EXPECT_THAT(json.Line(),
              testing::EndsWith(R"([]], "map": {"k": true}, "time": 1.235})"));
}

TEST(JsonValue, TensorsReadBackBitForBit) {
  const Graph graph = Parse(
      "a = f32[6] parameter(0) b = u64[] parameter(1) c = s64[] parameter(2) "
      "d = pred[1] parameter(3) e = f64[1] parameter(4)");
  const std::string text =
      R"([[0.1, -0.0, 3, 1e+30, "nan", "-inf"], 18446744073709551615, )"
      R"(-9223372036854775808, [true], [5e-324]])";
  EXPECT_EQ(TensorsValue(ParseInputs(graph, text)).Line(), text);
}

}  // namespace
}  // namespace misfold
