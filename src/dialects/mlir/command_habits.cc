// The habits of tools that are built on MlirOptMain.

#include "dialects/command_habits.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/tosa/dialect.h"
#include "dialects/mlir/tosa/text.h"
#include "dialects/mlir/writer.h"

namespace misfold::mlir {
namespace {

std::string NumberedSymbol(absl::string_view symbol, size_t number) {
  return absl::StrCat(symbol, "_", number);
}

absl::StatusOr<std::string> JoinModules(absl::Span<const std::string> graphs) {
  std::vector<Operation> functions;
  for (size_t i = 0; i < graphs.size(); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(Module module, ParseGenericForm(graphs[i], "in"));
    for (Operation& function : module.operations) {
      ForEachSymbol(function, [&](std::string& symbol) {
        symbol = NumberedSymbol(symbol, i);
      });
      functions.push_back(std::move(function));
    }
  }
  return ModuleText(functions);
}

absl::StatusOr<std::vector<std::string>> SplitModule(std::string text,
                                                     size_t count) {
  MISFOLD_ASSIGN_OR_RETURN(const Module module,
                           ReadModule(std::move(text), "optimized"));
  std::vector<std::string> graphs(count);
  for (size_t i = 0; i < count; ++i) {
    MISFOLD_ASSIGN_OR_RETURN(
        const std::vector<Operation> functions,
        FunctionsAround(module, NumberedSymbol("main", i)));
    graphs[i] = ModuleText(functions);
  }
  return graphs;
}

// What follows an error is the op, and what follows a crash is the stack.
std::string CauseIn(absl::string_view printed) {
  for (absl::string_view line : absl::StrSplit(printed, '\n')) {
    for (absl::string_view sign : {"error: ", "Assertion ", "LLVM ERROR: "}) {
      if (absl::StrContains(line, sign))
        return std::string(line.substr(line.find(sign)));
    }
  }
  return absl::StrContains(printed, "Stack dump") ? "" : std::string(printed);
}

constexpr absl::string_view kFunctionWithEnum = R"(
func.func @main(%x: tensor<2xf32>) -> tensor<1xf32> {
  %y = "tosa.reduce_max"(%x) <{axis = 0 : i32, nan_mode = #tosa.nan_mode<IGNORE>}> : (tensor<2xf32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
})";

constexpr CommandHabits kOptHabits = {.join = JoinModules,
                                      .split = SplitModule,
                                      .cause_in = CauseIn,
                                      .plain_sign = "\"func.func\"",
                                      .plain_flag = "--mlir-print-op-generic"};

constexpr CommandHabits kTosaHabits = [] {
  CommandHabits habits = kOptHabits;
  habits.probe = kFunctionWithEnum;
  habits.respell = tosa::WithEnumsAsStrings;
  return habits;
}();

}  // namespace
}  // namespace misfold::mlir

const misfold::CommandHabits* misfold::CommandHabitsOf(const Dialect& dialect) {
  if (&dialect == &TosaDialect()) return &mlir::kTosaHabits;
  return dialect.extensions[0] == ".mlir" ? &mlir::kOptHabits : nullptr;
}
