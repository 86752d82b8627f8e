#include "dialects/mlir/reader.h"
#include "dialects/mlir/values.h"
#include "dialects/mlir/writer.h"
#include "gmock/gmock.h"
#include "value/text.h"

namespace misfold::mlir {
namespace {

constexpr absl::string_view kGenericModule = R"("builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x?xf32>) -> (tensor<i1>, tuple<>), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<2x?xf32>):
    %0:2 = "a.pair"(%arg0) <{d = #a.dot<x = [0], f = (i1) -> i1>, e = #a<dir GT>, l = [@g, "q\22", array<i64>]}> ({
    ^bb0(%arg1: tensor<*xf32>):
      "a.yield"(%arg1, %arg0) : (tensor<*xf32>, tensor<2x?xf32>) -> ()
    }, {
    }) {flag, n = {k = -1.5e-03 : f32}} : (tensor<2x?xf32>) -> (tensor<i1>, tuple<>)
    "func.return"(%0#0, %0#1) : (tensor<i1>, tuple<>) -> ()
  }) : () -> ()
}) : () -> ()
)";

std::string MlirErrorOf(const std::string& text) {
  return std::string(ParseGenericForm(text, "f").status().message());
}

// The attribute as a tensor in text, or the error.
std::string MlirValueOf(const std::string& attribute,
                        const std::string& trailer = "") {
  const auto module = ParseGenericForm(
      "\"a.b\"() {v = " + attribute + "} : () -> ()" + trailer, "f");
  const absl::StatusOr<Tensor> tensor =
      module.ok() ? TensorOf(*module->operations[0].Find("v"))
                  : module.status();
  return tensor.ok() ? TensorText(*tensor)
                     : std::string(tensor.status().message());
}

TEST(MlirTest, WritesWhatItRead) {
  const auto module = ParseGenericForm(std::string(kGenericModule), "f");
  ASSERT_TRUE(module.ok()) << module.status();
  EXPECT_EQ(ModuleText(module->operations), kGenericModule);
  const Operation& pair = (*module->EntryFunction())->regions[0].operations[0];
  EXPECT_EQ(CaseOf(*pair.Find("e")), "GT");
  EXPECT_EQ(pair.Find("l")->items[1].text, "q\"");
}

TEST(MlirTest, ReadsFunctionsAliasesAndLocations) {
  const auto module = ParseGenericForm(
      "\xEF\xBB\xBF!t = tensor<f32>\r\n#v = array<i64: 1, 2>\r\n"
      "module @m attributes {a.b = 1 : i32} {\r\n"
      "func.func private @g(!t) -> !t\r\n"
      "func.func @f(%x: !t {a.n = \"x\"} loc(\"a\":1:2)) -> (!t {a.r}) {\r\n"
      "  %y = \"a.b\"(%x) {v = #v} : (!t) -> !t loc(#l)  // note\r\n"
      "  return %y : !t\r\n} }\r\n#l = loc(unknown)",
      "f");
  ASSERT_TRUE(module.ok()) << module.status();
  const Operation& entry = **module->EntryFunction();
  EXPECT_EQ(SymbolOf(entry), "f");
  const Operation& op = entry.regions[0].operations[0];
  EXPECT_EQ(*IntegersOf(*op.Find("v")), Ints({1, 2}));
  EXPECT_EQ(*ShapeOf(op.results[0].type), Shape(DType::kF32));
}

TEST(MlirTest, ErrorsNameThePlaceAndCause) {
  EXPECT_EQ(MlirErrorOf("\n \"a.b\"(%x) : (i1) -> ()"),
            "f:2:8: %x is not defined");
  EXPECT_EQ(MlirErrorOf("%x = \"a.b\"() : () -> i1\n\"a.c\"(%x) : (i8) -> ()"),
            "f:2:1: operand 0 of a.c is a i1, not a i8");
  EXPECT_EQ(MlirErrorOf("%x:2 = \"a.b\"() : () -> i1"),
            "f:1:1: a.b has 1 results, but another number of names");
  EXPECT_THAT(MlirErrorOf("#a = " + std::string(100, '[')),
              testing::HasSubstr("nests more than 64 levels"));
  std::string doubling = "#a0 = 1\n";
  for (int i = 0; i < 40; ++i)
    doubling += absl::StrCat("#a", i + 1, " = [#a", i, ", #a", i, "]\n");
  EXPECT_THAT(MlirErrorOf(doubling), testing::HasSubstr("aliases stand for"));
  EXPECT_TRUE(
      IsCustomSyntax(ParseGenericForm("%0 = tosa.abs %x", "f").status()));
}

TEST(MlirTest, ReadsEverySpellingOfElements) {
  EXPECT_EQ(MlirValueOf("dense<[[255], [-1]]> : tensor<2x1xi8>"),
            "[[-1], [-1]]");
  EXPECT_EQ(MlirValueOf("dense<0xFF80> : tensor<2xbf16>"), "[-inf, -inf]");
  EXPECT_EQ(MlirValueOf("dense<\"0x01000201\"> : tensor<2xui16>"), "[1, 258]");
  EXPECT_EQ(MlirValueOf("dense<\"0x0000803F\"> : tensor<2xf32>"), "[1, 1]");
  EXPECT_EQ(MlirValueOf("dense<\"0x05\"> : tensor<3xi1>"),
            "[true, false, true]");
  EXPECT_EQ(MlirValueOf("dense<> : tensor<0xindex>"), "[]");
  EXPECT_EQ(MlirValueOf("array<i1: true, false>"), "[true, false]");
  EXPECT_EQ(MlirValueOf("dense_resource<w> : tensor<2xi8>",
                        "{-# dialect_resources: {builtin: {w: "
                        "\"0x010000000708\"}} #-}"),
            "[7, 8]");
  EXPECT_EQ(MlirValueOf("dense<[1, 2]> : tensor<3xi8>"),
            "the elements do not make a tensor<3xi8>");
  EXPECT_EQ(MlirValueOf("dense<256> : tensor<i8>"),
            "256 is out of range for i8");
}

TEST(MlirTest, TensorsSurviveBeingWritten) {
  for (DType type : kElementTypes) {
    for (int64_t size : {6, 1200}) {
      std::vector<double> numbers = {-0.0, 1e20, -1e300, 1e-40, 0.1, 3};
      numbers.resize(size, 1);
      const Tensor tensor = Tensor::Of(Shape(type, {size}), numbers);
      EXPECT_EQ(MlirValueOf(AttributeText(DenseAttribute("v", tensor))),
                TensorText(tensor));
    }
  }
  EXPECT_EQ(LiteralText(DType::kF64, Element::Real(1e20)), "1.0e+20");
}

TEST(MlirTest, TellsDialectsApartByTheirOps) {
  EXPECT_TRUE(HasOpsOf("tosa", "// a\n%0 = \"tosa.abs\"(%x)"));
  EXPECT_TRUE(HasOpsOf("tosa", "%0 = tosa.abs %x"));
  EXPECT_FALSE(HasOpsOf("tosa", "// %0 = tosa.abs\n%0 = a.b loc(\"tosa.py\")"));
}

}  // namespace
}  // namespace misfold::mlir
