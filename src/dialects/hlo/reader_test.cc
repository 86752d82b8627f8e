#include "dialects/hlo/reader.h"

#include "absl/strings/str_replace.h"
#include "dialects/hlo/printer.h"
#include "testing/testing.h"

namespace misfold {
namespace {

std::string ReadError(const std::string& text) {
  return std::string(ParseHlo(text, "a.hlo").status().message());
}

std::string LineError(const std::string& line) {
  return ReadError("ENTRY main {\n  x = s32[2] parameter(0)\n  " + line +
                   "\n}\n");
}

TEST(Reader, ReadsADumpAsXlaWritesIt) {
  const std::string dump =
      R"(HloModule jit_f, is_scheduled=true, entry_computation_layout={(f32[2]{0})->f32[2]{0}}

FileNames
1 "<a.py>"

FunctionNames
1 "f"

FileLocations
1 {file_name_id=1 function_name_id=1 line=3 end_line=3 column=4 end_column=9}

StackFrames
1 {file_location_id=1 parent_frame_id=1}

// A comment.
ENTRY %main.3 (x.1: f32[2]) -> f32[2] {
  %x.1 = f32[2]{0} parameter(0), metadata={op_name="x, \"}"}
  ROOT %neg.2 = f32[2]{0} negate(/*index=0*/f32[2]{0} %x.1), backend_config={"a":[]}
}
)";
  const uint64_t plain =
      Fingerprint(Parse("x = f32[2] parameter(0) y = f32[2] negate(x)"));
  EXPECT_EQ(Fingerprint(ParseHlo(dump).value()), plain);
  EXPECT_EQ(Fingerprint(ParseHlo("\xEF\xBB\xBF" +
                                 absl::StrReplaceAll(dump, {{"\n", "\r\n"}}))
                            .value()),
            plain);
}

TEST(Reader, NamesThePlaceAndCause) {
  using testing::ContainsRegex;
  EXPECT_THAT(LineError("y = s32[2] negate(z)"),
              ContainsRegex("^a.hlo:3:21: .*z"));
  EXPECT_THAT(LineError("y = s32[3] negate(x)"),
              ContainsRegex(R"(^a.hlo:3:.*gives s32\[2\], not s32\[3\])"));
  EXPECT_THAT(LineError("y = s32[2] all-reduce(x)"),
              ContainsRegex("^a.hlo:3:14: .*all-reduce"));
  EXPECT_THAT(LineError("y = s32[99] constant({...})"),
              ContainsRegex("^a.hlo:3:.*xla_dump_large_constants"));
  EXPECT_THAT(LineError("y = s8[] constant(200)"),
              ContainsRegex("^a.hlo:3:21: .*200"));
  EXPECT_THAT(LineError("x = s32[2] negate(x)"), ContainsRegex("^a.hlo:3:3: "));
  EXPECT_THAT(ReadError(std::string("\xFF\xFEH\0l\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(ReadError(""), HasSubstr("a.hlo:1:1: "));
}

TEST(Reader, ListsAllThatIsMissingInOneMessage) {
  EXPECT_EQ(LineError(R"(a = s32[2] cholesky(x), lower=true
  b = s32[2] cholesky(a)
  c = s32[2] custom-call(b), custom_call_target="blur", dim_labels=bf_io->bf
  d = s32[2] negate(c), gently=true
  e = c64[2] convert(d))"),
            "a.hlo:3:14: misfold has no op 'cholesky'\n"
            "  a.hlo:5:14: misfold has no custom-call to \"blur\"\n"
            "  a.hlo:6:25: misfold has no attribute 'gently' of negate\n"
            "  a.hlo:7:7: misfold has no element type 'c64'");
}

TEST(Reader, BranchesArePrintedAsXlaTakesThem) {
  const auto printed = [](const std::string& chooser) {
    return PrintHlo(
        ParseHlo(
            "f { ROOT a = f32[] parameter(0) } ENTRY main { c = " + chooser +
            "[] parameter(0) x = f32[] parameter(1) y = f32[] "
            "conditional(c, x, x), branch_computations={f, f} }")
            .value());
  };
  EXPECT_THAT(printed("pred"),
              HasSubstr("x), true_computation=f, false_computation=f\n"));
  EXPECT_THAT(printed("s32"), HasSubstr("x), branch_computations={f, f}\n"));
}

TEST(Reader, ReadsTopKBeforeAndAfterABackEnd) {
  const auto top = [](const std::string& op) {
    return Eval("x = f32[5] constant({1, 7, -0, 0, 7}) y = (f32[3], s32[3]) " +
                op);
  };
  EXPECT_EQ(top("topk(x), k=3, largest=true"), "[7, 7, 1] [1, 4, 0]");
  EXPECT_EQ(top("topk(x), k=3, largest=false"), "[-0, 0, 1] [2, 3, 0]");
  EXPECT_EQ(top("custom-call(x), custom_call_target=\"TopK\""),
            "[7, 7, 1] [1, 4, 0]");
}

// The bits are those of lax.rng_bit_generator on a CPU.
TEST(Reader, ReadsTheShortFormOfATuplesElement) {
  const std::string tuples =
      "x = s32[] parameter(0) c = s32[] constant(2) t = (s32[], s32[]) "
      "tuple(x, "
      "c) u = ((s32[], s32[])) tuple(t) ";
  EXPECT_EQ(Eval(tuples + "y = s32[] subtract(%t#0, s32[] u#0#1)", "[7]"), "5");
  EXPECT_THAT(
      ParseOwnText(Module(tuples + "y = s32[] negate(t#2)")).status().message(),
      HasSubstr("(s32[], s32[]) has no element 2"));
}

TEST(Reader, ReadsRandomOps) {
  EXPECT_EQ(
      Eval("s = u64[2] constant({1, 2}) y = (u64[2], u32[5]) "
           "rng-bit-generator(s), algorithm=rng_default"),
      "[1, 4] [2100602697, 2847456232, 2074354647, 800269529, 1828267006]");
  EXPECT_EQ(Eval("a = f32[] constant(0) b = f32[] constant(1) y = f32[2] "
                 "rng(a, b), distribution=rng_uniform"),
            "[?, ?]");
}

TEST(Reader, RefusesWhatIsBeyondALimit) {
  EXPECT_THAT(LineError("y = s32[99999,99999] parameter(1)"),
              HasSubstr("limit"));
  EXPECT_THAT(LineError("y = " + std::string(100'000, '(')),
              HasSubstr("limit"));
}

TEST(Reader, EveryPrefixOfAModuleGivesAGraphOrAPlace) {
  const std::string text = PrintHlo(Parse(kCropIntoWindow));
  for (size_t length = 0; length < text.size(); ++length)
    EXPECT_THAT(ReadError(text.substr(0, length)),
                testing::MatchesRegex("(a.hlo:[0-9]+:[0-9]+: .*)?"));
}

TEST(Reader, ReadsTheOrderOfACompareAsNewerReleasesWriteIt) {
  EXPECT_EQ(Eval("a = f32[] constant(-0) b = f32[] constant(0) y = pred[] "
                 "compare(a, b), direction=LT, order=TOTAL"),
            "true");
}

}  // namespace
}  // namespace misfold
