// GoogleTest assertions that a rewrite keeps values:
//
//   EXPECT_TRUE(misfold::KeepsValues(MyPass, "ENTRY main { ... }"));
//   EXPECT_TRUE(misfold::KeepsValuesOfFile(MyPass, "model.onnx"));
//   EXPECT_TRUE(misfold::KeepsValues(MyPass, {.runs = 20'000}));

#ifndef MISFOLD_EMBED_GTEST_H_
#define MISFOLD_EMBED_GTEST_H_

#include "embed/pass.h"
#include "gtest/gtest.h"

namespace misfold {

inline testing::AssertionResult AssertionFrom(
    const std::optional<std::string>& report) {
  return report ? testing::AssertionFailure() << "\n"
                                              << *report
                : testing::AssertionSuccess();
}

inline testing::AssertionResult KeepsValues(const Pass& pass,
                                            absl::string_view text) {
  return AssertionFrom(CheckPass(pass, text));
}

inline testing::AssertionResult KeepsValuesOfFile(
    const Pass& pass, const std::filesystem::path& path) {
  return AssertionFrom(CheckPassOnFile(pass, path));
}

inline testing::AssertionResult KeepsValues(const Pass& pass,
                                            const PassFuzzing& fuzzing = {}) {
  return AssertionFrom(FuzzPass(pass, fuzzing));
}

}  // namespace misfold

#endif  // MISFOLD_EMBED_GTEST_H_
