#include "dialects/list.h"

#include "absl/strings/str_join.h"
#include "dialects/aten/dialect.h"
#include "dialects/converted.h"
#include "dialects/hlo/dialect.h"
#include "dialects/hlo/printer.h"
#include "dialects/hlo/reader.h"
#include "dialects/hlo/values.h"
#include "dialects/mlir/stablehlo/dialect.h"
#include "dialects/mlir/tfl/dialect.h"
#include "dialects/mlir/tosa/dialect.h"
#include "dialects/onnx/dialect.h"
#include "ops/families.h"

namespace misfold {

absl::Span<const Dialect* const> Dialects() {
  static const std::array kAll = {&OnnxDialect(), &HloDialect(),
                                  &TflDialect(),  &StableHloDialect(),
                                  &TosaDialect(), &AtenDialect()};
  return kAll;
}

const OpTable& Ops() {
  static const OpTable* const table = [] {
    std::vector<Op> ops = CoreOps();
    AddOnnxOps(ops);
    AddStableHloOps(ops);
    AddTosaOps(ops);
    AddAtenOps(ops);
    AddTflOps(ops);
    return new OpTable(std::move(ops));
  }();
  return *table;
}

const Dialect& CoreDialect() { return HloDialect(); }

const Dialect& DialectOf(const Graph& graph) {
  if (graph.dialect != nullptr) return *graph.dialect;
  // In format 1 and release 0.1, an opset is what marks an ONNX model.
  return graph.opset > 0 ? OnnxDialect() : HloDialect();
}

const Dialect* FindDialect(absl::string_view name) {
  for (const Dialect* dialect : Dialects()) {
    if (dialect->name == name) return dialect;
  }
  return nullptr;
}

absl::StatusOr<const Dialect*> DialectNamed(absl::string_view name) {
  const Dialect* dialect = FindDialect(name);
  MISFOLD_REQUIRE(dialect != nullptr, "there is no format '", name,
                  "'; there are ",
                  absl::StrJoin(Dialects(), ", ",
                                [](std::string* out, const Dialect* known) {
                                  absl::StrAppend(out, known->name);
                                }));
  return dialect;
}

const Dialect* DialectOfPath(const Path& path) {
  for (const Dialect* dialect : Dialects()) {
    if (absl::c_linear_search(dialect->extensions, Extension(path)))
      return dialect;
  }
  return nullptr;
}

const Dialect& DialectOfFile(const GraphBytes& file) {
  for (const Dialect* dialect : Dialects()) {
    if (dialect->recognizes != nullptr && dialect->recognizes(file))
      return *dialect;
  }
  const Dialect* named = DialectOfPath(file.path);
  return named != nullptr ? *named : CoreDialect();
}

const Op* IdentityOp(const Graph& graph) {
  const Dialect& dialect = DialectOf(graph);
  return dialect.ops().Find(dialect.search.identity);
}

absl::StatusOr<Graph> ReadRewritten(
    const Dialect& dialect, GraphBytes file,
    const std::vector<const Graph*>& relatives) {
  const Graph* original = relatives.empty() ? nullptr : relatives[0];
  if (original != nullptr && !HaveSameOps(dialect, DialectOf(*original)))
    return ReadConverted(dialect, std::move(file), *original);
  if (dialect.read_rewritten != nullptr)
    return dialect.read_rewritten(std::move(file), relatives);
  // With no original, an answer is the target's translation of a user's file.
  file.original = original;
  const bool is_targets_work = file.path.empty() && original != nullptr;
  MISFOLD_ASSIGN_OR_RETURN(Model model, dialect.read(std::move(file)));
  MISFOLD_REQUIRE(model.graph, "its inputs have open sizes");
  if (is_targets_work) model.graph->original = nullptr;
  return *std::move(model.graph);
}

const Dialect& DialectToSend(const Graph& graph) {
  return graph.devices > 1 && (graph.circumstances & kWithGspmd) == 0
             ? StableHloDialect()
             : DialectOf(graph);
}

std::string DialectText(const Graph& graph) {
  const Dialect& dialect = DialectOf(graph);
  absl::StatusOr<std::string> text =
      (dialect.write_text != nullptr ? dialect.write_text
                                     : dialect.write)(graph);
  return text.ok() ? *std::move(text) : OwnText(graph);
}

std::string OwnText(const Graph& graph) { return PrintHlo(graph); }

absl::StatusOr<Graph> ParseOwnText(absl::string_view text) {
  return ParseHlo(text);
}

std::vector<std::string> OwnTextOfNodes(const Graph& graph) {
  const auto own_texts = DialectOf(graph).node_texts;
  return own_texts != nullptr ? own_texts(graph) : InstructionTexts(graph);
}

absl::StatusOr<Shape> ParseOwnShape(absl::string_view text) {
  return ParseShape(text);
}

}  // namespace misfold
