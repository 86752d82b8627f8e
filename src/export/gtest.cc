// A regression test in XLA's style: it runs the pass, and compares values.

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "dialects/hlo/printer.h"
#include "dialects/hlo/values.h"
#include "dialects/list.h"
#include "export/formats.h"
#include "ir/edit.h"
#include "reduce/naming.h"
#include "targets/options.h"
#include "targets/product.h"
#include "value/enclosure.h"
#include "value/index.h"
#include "value/text.h"

namespace misfold {
namespace {

absl::string_view XlaFile(const std::string& name) {
  return FindProduct("xla")->files.at(name);
}

struct XlaPass {
  absl::string_view name;
  absl::string_view header;
  absl::string_view construction;
};

constexpr XlaPass kXlaPasses[] = {
    {"algsimp", "xla/hlo/transforms/simplifiers/algebraic_simplifier.h",
     "AlgebraicSimplifier(options)"},
#define MISFOLD_PASS(name, header, after, ...) {name, header, #__VA_ARGS__},
#include "xla/passes.inc"
#undef MISFOLD_PASS
};

// "crop_window-1" gives "CropWindow1".
std::string TestName(absl::string_view id) {
  std::string name = "Finding";
  bool starts_word = true;
  for (char c : id) {
    if (absl::ascii_isalnum(c))
      name += starts_word ? absl::ascii_toupper(c) : c;
    starts_word = !absl::ascii_isalnum(c);
  }
  return name;
}

// The worker's source has the list, and needs no XLA to be read.
bool IsSimplifierOption(const std::string& name) {
  const auto is_in_name = [](char c) {
    return absl::ascii_isalnum(c) || c == '_';
  };
  return absl::c_all_of(name, is_in_name) &&
         absl::c_any_of(FindProduct("xla")->files, [&](const auto& file) {
           return absl::StrContains(
               file.second, absl::StrCat("  MISFOLD_OPTION(", name, ","));
         });
}

absl::StatusOr<std::string> SimplifierOptionLines(const Options& options) {
  std::string lines = "  AlgebraicSimplifierOptions options;\n";
  for (const auto& [name, value] : options) {
    if (name == kPassesOption || name == "evaluate") continue;
    MISFOLD_REQUIRE(
        IsSimplifierOption(name) && (value == "true" || value == "false"), "'",
        name, "=", value, "' is no option of XLA's simplifier");
    absl::StrAppend(&lines, "  options.set_", name, "(", value, ");\n");
  }
  return lines;
}

std::string CppReal(double value) {
  return std::isinf(value) ? absl::StrCat(value < 0 ? "-" : "", "INFINITY")
                           : ElementText(DType::kF64, Element::Real(value));
}

std::string ElementCheck(const Tensor& output, int number, int64_t offset) {
  const DType type = output.type();
  const Element& x = output[offset];
  const std::string index = absl::StrCat(
      "({", absl::StrJoin(Unravel(offset, output.dims()), ", "), "})");
  if (!IsFloat(type) && x.exact())
    return absl::StrCat("  EXPECT_EQ(output", number, ".GetAsString", index,
                        ", \"", ElementText(type, x), "\");\n");
  const std::string value =
      absl::StrCat("*output", number,
                   IsFloat(type) ? ".GetAsDouble" : ".GetIntegralAsS64", index);
  if (IsFloat(type) && std::isnan(x.real()))
    return absl::StrCat("  EXPECT_TRUE(std::isnan(", value, "));\n");
  if (x.exact())
    return absl::StrCat("  EXPECT_EQ(", value, ", ", CppReal(x.real()), ");\n");
  return absl::StrCat("  EXPECT_GE(", value, ", ", CppReal(x.lo),
                      ");\n  EXPECT_LE(", value, ", ", CppReal(x.hi), ");\n");
}

std::string Checks(const Reproducer& reproducer) {
  constexpr int64_t kFirstElements = 16;
  std::string checks;
  for (int number = 0; number < std::ssize(reproducer.expected); ++number) {
    const Tensor& output = reproducer.expected[number];
    absl::StrAppend(
        &checks, "  const LiteralSlice output", number, "(result, leaves.at(",
        number, ").index);\n  ASSERT_EQ(ShapeUtil::HumanString(output", number,
        ".shape()), \"", output.shape().ToString(), "\");\n");
    for (int64_t i = 0; i < output.size(); ++i) {
      const bool was_wrong = absl::c_any_of(
          reproducer.finding.verdict.wrong, [&](ElementPlace place) {
            return place.output == number && place.offset == i;
          });
      if ((i < kFirstElements || was_wrong) && reproducer.IsChecked(output[i]))
        checks += ElementCheck(output, number, i);
    }
  }
  return checks;
}

}  // namespace

absl::StatusOr<Exported> ExportGtest(const Reproducer& reproducer) {
  const Finding& finding = reproducer.finding;
  const Place& place = finding.verdict.place;
  const bool blames_evaluator = place.stage == "evaluate";
  // A plain case names no pass, and the simplifier is what `check` runs.
  const absl::string_view pass_name =
      place.pass.empty() && (place.stage.empty() || blames_evaluator)
          ? absl::string_view("algsimp")
          : place.pass;
  const XlaPass* pass = absl::c_find_if(kXlaPasses, [&](const XlaPass& known) {
    return known.name == pass_name;
  });
  MISFOLD_REQUIRE(pass != std::end(kXlaPasses),
                  "a gtest runs a pass of the target xla, and ", finding.id,
                  " blames ", finding.target, " ",
                  place.pass.empty() ? place.stage : place.pass,
                  "; try --format jax or hlo");
  const bool is_simplifier = pass == kXlaPasses;
  MISFOLD_ASSIGN_OR_RETURN(
      const std::string options,
      is_simplifier ? SimplifierOptionLines(finding.options) : "");
  const std::string run = absl::StrReplaceAll(
      XlaFile("reproducer_sweeps.cc.in"),
      {{"$OPTIONS", options},
       {"$CONDITION", is_simplifier ? "true" : "sweep == 1"},
       {"$PASS", pass->construction}});

  // The test starts from what the pass was given, so that it needs no other.
  Graph graph = finding.before
                    ? BindInputs(Ops(), *finding.before, reproducer.inputs)
                    : reproducer.graph;
  NameNodes(graph);
  std::string inputs;
  std::vector<std::string> arguments;
  for (const Tensor& input : reproducer.inputs) {
    absl::StrAppend(&inputs, "  const Literal input", arguments.size(),
                    " = ParseValue(\"", input.shape().ToString(), " constant(");
    AppendLiteral(input, inputs);
    inputs += ")\");\n";
    arguments.push_back(absl::StrCat("&input", arguments.size()));
  }
  return Exported{
      absl::StrReplaceAll(XlaFile("reproducer.cc.in"),
                          {{"$COMMENT", reproducer.Comment("//")},
                           {"$HEADER", pass->header},
                           {"$NAME", TestName(finding.id)},
                           {"$MODULE", PrintHlo(graph)},
                           {"$RUN", blames_evaluator ? "" : run},
                           {"$INPUTS", inputs},
                           {"$ARGUMENTS", absl::StrJoin(arguments, ", ")},
                           {"$CHECKS", Checks(reproducer)}})};
}

}  // namespace misfold
