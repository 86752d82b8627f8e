// A test for LLVM's lit and FileCheck.

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "dialects/list.h"
#include "dialects/mlir/reader.h"
#include "dialects/mlir/tosa/text.h"
#include "export/formats.h"
#include "export/pass_flag.h"
#include "support/process.h"

namespace misfold {
namespace {

// As in workers/iree/driver.py.
constexpr absl::string_view kIreeCompileFlags =
    "--iree-hal-target-device=local "
    "--iree-hal-local-target-device-backends=llvm-cpu "
    "--iree-llvmcpu-target-cpu=generic --iree-input-demote-f64-to-f32=false";

// The ops of the entry function that have operands, in order.
absl::StatusOr<std::vector<std::string>> WorkingOpsOf(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(std::string text, DialectOf(graph).write(graph));
  MISFOLD_ASSIGN_OR_RETURN(const mlir::Module module,
                           mlir::ParseGenericForm(std::move(text), "case"));
  MISFOLD_ASSIGN_OR_RETURN(const mlir::Operation* function,
                           module.EntryFunction());
  std::vector<std::string> names;
  for (const mlir::Operation& operation : function->regions[0].operations) {
    if (!operation.operands.empty() && !operation.results.empty())
      names.push_back(operation.name);
  }
  return names;
}

bool HasInOrder(const std::vector<std::string>& all,
                const std::vector<std::string>& wanted) {
  auto next = wanted.begin();
  for (const std::string& name : all)
    next += next != wanted.end() && *next == name ? 1 : 0;
  return next == wanted.end();
}

// Empty if the finding does not say which tool and pass it takes.
std::string ToolAndPass(const Finding& finding) {
  const std::string& stage = finding.verdict.place.stage;
  const bool is_iree = absl::StartsWith(finding.target, "iree");
  if ((!is_iree && !absl::StartsWith(finding.target, "tosa")) ||
      stage == kExecutionStage)
    return "";
  if (is_iree && stage == "compile")
    return absl::StrCat("iree-compile ", kIreeCompileFlags, " --compile-to=vm");
  // It runs on any kind of function, so no flag can schedule it.
  if (stage == "iree-stablehlo-canonicalize")
    return absl::StrCat("iree-opt --pass-pipeline='builtin.module(func.func(",
                        stage, "))'");
  const std::optional<std::string> flag = PassFlagOf(finding);
  return flag ? absl::StrCat(is_iree ? "iree-opt " : "mlir-opt ",
                             ShellQuote(*flag))
              : "";
}

// lit and FileCheck look for their directives anywhere in a line.
std::string WithoutDirectives(absl::string_view comment) {
  std::vector<std::pair<std::string, std::string>> changes = {
      {"CHECK", "check"}, {"END.", "END ."}};
  for (const char* word : {"RUN", "COM", "XFAIL", "REQUIRES", "UNSUPPORTED",
                           "DEFINE", "ALLOW_RETRIES"})
    changes.emplace_back(absl::StrCat(word, ":"), absl::StrCat(word, " :"));
  return absl::StrReplaceAll(comment, changes);
}

}  // namespace

absl::StatusOr<Exported> ExportLit(const Reproducer& reproducer) {
  const Finding& finding = reproducer.finding;
  const Graph& graph = finding.before ? *finding.before : finding.graph;
  const Dialect& dialect = DialectOf(graph);
  MISFOLD_REQUIRE(dialect.extensions[0] == ".mlir",
                  "a lit test is for TOSA or StableHLO, and this is ",
                  dialect.one_graph);
  MISFOLD_REQUIRE(!absl::StartsWith(finding.target, "iree") ||
                      finding.verdict.place.stage != kExecutionStage,
                  "a lit test checks a pass, and this finding shows only when "
                  "it runs; use --format iree");
  MISFOLD_ASSIGN_OR_RETURN(std::string module, dialect.write(graph));
  if (finding.target == "tosa@21") module = tosa::WithEnumsAsStrings(module);

  Exported exported;
  std::string command = ToolAndPass(finding);
  if (command.empty()) {
    command = "my-opt";
    exported.has_placeholder = true;
    exported.caveat = "Put the tool and its passes in place of my-opt.";
  }
  std::string checks = "// CHECK-LABEL: @main\n";
  std::string meaning = "The pass must succeed.";
  if (finding.optimized) {
    MISFOLD_ASSIGN_OR_RETURN(const auto before, WorkingOpsOf(graph));
    MISFOLD_ASSIGN_OR_RETURN(const auto after,
                             WorkingOpsOf(*finding.optimized));
    for (const std::string& name : before)
      absl::StrAppend(&checks, "// CHECK: ", name, "\n");
    meaning =
        "The ops must stay. If the fix keeps the rewrite, check its result "
        "instead.";
    if (HasInOrder(after, before))
      absl::StrAppend(&exported.caveat, exported.caveat.empty() ? "" : " ",
                      "The wrong rewrite keeps these ops, so add a check of "
                      "their operands.");
  }
  const std::string comment =
      WithoutDirectives(reproducer.Comment("//", {meaning, exported.caveat}));
  exported.text = absl::StrCat("// RUN: ", command, " %s | FileCheck %s\n\n",
                               comment, "\n", checks, module);
  return exported;
}

}  // namespace misfold
