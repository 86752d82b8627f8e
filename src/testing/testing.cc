#include "testing/testing.h"

#include <sstream>

#include "absl/strings/str_join.h"
#include "cases/tensor_json.h"
#include "cli/commands.h"
#include "dialects/hlo/reader.h"
#include "findings/store.h"
#include "interp/interpreter.h"
#include "oracle/enclose.h"
#include "targets/install.h"
#include "targets/registry.h"
#include "value/text.h"

namespace misfold {
namespace {

std::string MarkedText(DType type, const Element& x) {
  if ((x.marks & kAnyValue) != 0) return "?";
  return ElementText(type, x) + (x.exact() ? "" : "~");
}

}  // namespace

bool TargetIsSetUp(const std::string& label) {
  const TargetSpec spec = TargetSpec::Parse(label);
  return WorkerCommand(*FindProduct(spec.name), spec).ok();
}

Path SourceRoot() { return MISFOLD_SOURCE_ROOT; }

std::string Module(const std::string& lines) {
  const auto body = [](const char* name, const std::string& type,
                       const char* root) {
    return absl::StrCat(name, " { a = ", type, "[] parameter(0) b = ", type,
                        "[] parameter(1) ", root, " }\n");
  };
  return absl::StrCat(
      body("add", "s32", "c = s32[] add(a, b)"),
      body("max", "s32", "c = s32[] maximum(a, b)"),
      body("sub", "s32", "c = s32[] subtract(a, b)"), body("second", "s32", ""),
      body("addf", "f32", "c = f32[] add(a, b)"),
      body("less", "s32", "c = pred[] compare(a, b), direction=LT"),
      body("at_least", "s32", "c = pred[] compare(a, b), direction=GE"),
      lines.find("ENTRY") == std::string::npos
          ? absl::StrCat("ENTRY main {\n", lines, "\n}\n")
          : lines);
}

Graph Parse(const std::string& lines) {
  return ParseHlo(Module(lines)).value();
}

Graph ParseOnnx(const std::string& text) {
  const Scratch scratch;
  Graph graph = ReadCase(scratch.Write("m.onnxtxt", text)).value().graph;
  graph.original = nullptr;
  return graph;
}

Tensors ParseInputs(const Graph& graph, const std::string& json) {
  const Source source("inputs", json);
  return ReadTensors(source, ParseJson(source).value(), InputShapes(graph))
      .value();
}

std::string TextWithMarks(const Tensors& tensors) {
  return absl::StrJoin(tensors, " ",
                       [](std::string* out, const Tensor& tensor) {
                         *out += TensorText(tensor, {.element = MarkedText});
                       });
}

std::string Eval(const std::string& lines, const std::string& inputs) {
  const absl::StatusOr<Graph> graph = ParseHlo(Module(lines));
  const absl::StatusOr<Tensors> outputs =
      graph.ok() ? Evaluate(*graph, ParseInputs(*graph, inputs))
                 : graph.status();
  if (!outputs.ok()) return std::string(outputs.status().message());
  return TextWithMarks(*outputs);
}

std::string Diff(const std::string& before, const std::string& after,
                 const std::string& inputs) {
  const Graph graph = Parse(before);
  const Verdict verdict = Enclose(graph, {.stages = {{.graph = Parse(after)}}},
                                  {ParseInputs(graph, inputs)});
  return verdict.skipped.empty() ? std::string(KindName(verdict.kind))
                                 : verdict.skipped.text();
}

std::unique_ptr<Target> Open(const std::string& label, Options settings) {
  return OpenTarget(TargetSpec::Parse(label, std::move(settings)))
      .value()
      .target;
}

CommandResult Misfold(std::vector<std::string> arguments) {
  std::ostringstream out;
  std::ostringstream err;
  Console console = {out, err};
  const int status = RunCommandLine(std::move(arguments), console);
  return {status, out.str(), err.str()};
}

std::string Scratch::Write(const std::string& name,
                           const std::string& text) const {
  EXPECT_EQ(WriteFile(*this / name, text, /*durable=*/false), absl::OkStatus());
  return *this / name;
}

}  // namespace misfold
