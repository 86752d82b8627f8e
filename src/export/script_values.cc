#include "export/script_values.h"

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "dialects/aten/circumstances.h"
#include "dialects/aten/writer.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "dialects/mlir/tfl/text.h"
#include "dialects/mlir/tosa/text.h"
#include "dialects/onnx/writer.h"
#include "export/pass_flag.h"
#include "ops/open_sizes.h"
#include "support/json_value.h"
#include "support/status.h"
#include "targets/options.h"
#include "value/text.h"

namespace misfold {
namespace {

std::string PythonReal(double value) {
  const std::string text = ElementText(DType::kF64, Element::Real(value));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string PythonElement(DType type, const Element& x) {
  if (type == DType::kPred) return x.bits != 0 ? "True" : "False";
  return IsFloat(type) ? PythonReal(x.real()) : ElementText(type, x);
}

std::string PythonShape(const Ints& dims) {
  return absl::StrCat("(", absl::StrJoin(dims, ", "),
                      dims.size() == 1 ? ",)" : ")");
}

std::string NumpyType(const Tensor& tensor) {
  const DType type = tensor.type();
  if (type == DType::kPred) return "np.bool_";
  if (type == DType::kBF16) return "ml_dtypes.bfloat16";
  const char* integer_kind = IsSigned(type) ? "int" : "uint";
  return absl::StrCat("np.", IsFloat(type) ? "float" : integer_kind,
                      BitWidth(type));
}

std::string NumpyArray(const Tensor& input) {
  return absl::StrCat(
      "np.array(", TensorText(input, {.element = PythonElement}), ", ",
      NumpyType(input), ")",
      input.size() == 0
          ? absl::StrCat(".reshape(", PythonShape(input.dims()), ")")
          : "");
}

// The reducer prefers inputs that count up, and a long one is shorter as that.
std::string TorchInput(const Tensor& input) {
  constexpr int64_t kMostListed = 64;
  if (input.size() <= kMostListed) return aten::TensorExpression(input);
  const DType type = input.type();
  const double first = input.At(0).number(type);
  for (int64_t i = 0; i < input.size(); ++i) {
    if (first != std::trunc(first) || std::abs(first) > 0x1p30 ||
        input.At(i).number(type) != first + static_cast<double>(i))
      return aten::TensorExpression(input);
  }
  const auto start = static_cast<int64_t>(first);
  return absl::StrCat("torch.arange(", start, ", ", start + input.size(),
                      ").to(torch.", aten::TorchTypeName(type), ").view(",
                      PythonShape(input.dims()), ")");
}

std::string MlirType(const Tensor& tensor) {
  const DType type = tensor.type();
  if (IsFloat(type)) return absl::StrCat("\"", TypeName(type), "\"");
  return absl::StrCat("\"i", type == DType::kPred ? 1 : BitWidth(type), "\"");
}

std::string MlirInput(const Tensor& input) {
  const std::string elements = absl::StrJoin(
      input.elements(), ", ", [&](std::string* out, const Element& x) {
        *out += PythonElement(input.type(), x);
      });
  return absl::StrCat("(", MlirType(input), ", [",
                      absl::StrJoin(input.dims(), ", "), "], [", elements,
                      "])");
}

std::string PythonExpectation(const Reproducer& reproducer,
                              const Tensor& output) {
  const std::string elements = absl::StrJoin(
      output.elements(), ", ", [&](std::string* out, const Element& x) {
        if (!reproducer.IsChecked(x)) {
          *out += "None";
        } else {
          *out += x.exact() ? PythonElement(output.type(), x)
                            : absl::StrCat("(", PythonReal(x.lo), ", ",
                                           PythonReal(x.hi), ")");
        }
      });
  return absl::StrCat("(", PythonShape(output.dims()), ", [", elements, "])");
}

// A list with a line for each tensor.
ScriptValue ListOfEach(
    const Tensors& tensors,
    const std::function<std::string(const Tensor&)>& expression) {
  ScriptValue list = {"[\n"};
  for (const Tensor& tensor : tensors)
    absl::StrAppend(&list.text, "    ", expression(tensor), ",\n");
  list.text += "]";
  if (absl::StrContains(list.text, "inf") ||
      absl::StrContains(list.text, "nan"))
    list.imports.emplace_back("from math import inf, nan");
  if (absl::StrContains(list.text, "ml_dtypes."))
    list.imports.emplace_back("import ml_dtypes");
  return list;
}

ScriptValue InTripleQuotes(absl::string_view text) {
  return {absl::StrCat(
      "\"\"\"\n",
      absl::StrReplaceAll(text, {{"\\", "\\\\"}, {R"(""")", R"(\"\"\")"}}),
      R"(""")")};
}

absl::StatusOr<ScriptValue> OnnxModelValue(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, WriteOnnx(graph));
  MISFOLD_ASSIGN_OR_RETURN(const std::string text, WriteOnnxText(graph));
  const std::string encoded = absl::Base64Escape(bytes);
  const std::string lines =
      absl::StrJoin(absl::StrSplit(encoded, absl::ByLength(80)), "\"\n    \"");
  return ScriptValue{absl::StrCat("base64.b64decode(\n    \"", lines, "\"\n)"),
                     {"import base64"},
                     absl::StrSplit(text, '\n')};
}

absl::StatusOr<ScriptValue> TosaModuleValue(const Finding& finding) {
  MISFOLD_ASSIGN_OR_RETURN(
      const std::string module,
      tosa::TextOf(finding.before ? *finding.before : finding.graph));
  return InTripleQuotes(
      finding.target == "tosa@21" ? tosa::WithEnumsAsStrings(module) : module);
}

absl::StatusOr<ScriptValue> TorchFunctionValue(const Graph& graph) {
  MISFOLD_ASSIGN_OR_RETURN(const aten::Program program,
                           aten::ProgramOf(graph, /*with_weights=*/true));
  ScriptValue value = {.text = absl::StrJoin(program.function, "\n"),
                       .is_definition = true};
  if (!program.caller.empty())
    value.text.insert(0, absl::StrJoin(program.caller, "\n") + "\n\n\n");
  if (!program.weights.empty()) {
    value.text.insert(0, absl::StrJoin(program.weights, "\n") + "\n\n\n");
    value.imports.emplace_back("from torch_weights import from_bytes");
  }
  return value;
}

ScriptValue OpenAxesValue(const Graph& graph) {
  std::vector<std::string> entries;
  for (NodeId id : Parameters(graph)) {
    if (IsOpenInput(graph[id]))
      entries.push_back(absl::StrCat(
          graph[id].attribute(0), ": [",
          absl::StrJoin(graph[id].attributes[kOpenAxes], ", "), "]"));
  }
  return {absl::StrCat("{", absl::StrJoin(entries, ", "), "}")};
}

ScriptValue EarlierKindsValue(Graph graph) {
  graph.circumstances &=
      aten::kNumberArguments | aten::kAfterOtherSizes | aten::kAfterCopies;
  std::vector<std::string> names;
  for (const Circumstance* circumstance : CircumstancesOf(graph))
    names.emplace_back(circumstance->name);
  return {JsonValue(names).Line()};
}

ScriptValue OptionsValue(const Options& options) {
  JsonValue members = JsonValue::Object();
  for (const auto& [name, list] : options) members.Set(name, SplitList(list));
  return {members.Line()};
}

ScriptValue MlirPassValue(const Finding& finding) {
  const std::optional<std::string> flag =
      absl::StartsWith(finding.target, "tosa") ? PassFlagOf(finding)
                                               : std::nullopt;
  return {
      .text = JsonValue(flag.value_or("--canonicalize")).Line(),
      .placeholder_caveat =
          flag
              ? ""
              : "The case names no known pass of mlir-opt; put yours in PASS."};
}

ScriptValue TruthValue(bool holds) { return {holds ? "True" : "False"}; }

}  // namespace

absl::StatusOr<ScriptValue> ScriptValueOf(const Reproducer& reproducer,
                                          absl::string_view name) {
  const Finding& finding = reproducer.finding;
  const Tensors& inputs = reproducer.inputs;
  const Tensors& expected = reproducer.expected;
  if (name == "ONNX_MODEL") return OnnxModelValue(finding.graph);
  if (name == "STABLEHLO_MODULE")
    return InTripleQuotes(stablehlo::ModuleOf(reproducer.graph));
  if (name == "TOSA_MODULE") return TosaModuleValue(finding);
  if (name == "LITERT_MODULE") {
    MISFOLD_ASSIGN_OR_RETURN(const std::string module,
                             tfl::TextOf(finding.graph));
    return InTripleQuotes(module);
  }
  if (name == "TORCH_FUNCTION") return TorchFunctionValue(finding.graph);
  if (name == "HAS_ARGUMENTS") {
    MISFOLD_ASSIGN_OR_RETURN(
        const aten::Program program,
        aten::ProgramOf(finding.graph, /*with_weights=*/false));
    return TruthValue(!program.caller.empty());
  }
  if (name == "GRADIENTS")
    return ScriptValue{
        JsonValue(aten::InputsWithGradients(finding.graph)).Line()};
  if (name == "IS_TRANSPOSED")
    return TruthValue((finding.graph.circumstances & aten::kTransposedInputs) !=
                      0);
  if (name == "ON_CUDA")
    return TruthValue((finding.graph.circumstances & aten::kOnCuda) != 0);
  if (name == "PLATFORM")
    return ScriptValue{
        (reproducer.graph.circumstances & kOnGpu) != 0 ? "\"gpu\"" : "\"cpu\""};
  if (name == "IS_SHARDED") return TruthValue(reproducer.graph.devices > 1);
  if (name == "DEVICES")
    return ScriptValue{absl::StrCat(reproducer.graph.devices)};
  if (name == "EARLIER_KINDS") return EarlierKindsValue(finding.graph);
  if (name == "ONNX_INPUT_NAMES")
    return ScriptValue{JsonValue(OnnxInputNames(finding.graph)).Line()};
  if (name == "NUMPY_INPUTS") return ListOfEach(inputs, NumpyArray);
  if (name == "TORCH_INPUTS") return ListOfEach(inputs, TorchInput);
  if (name == "MLIR_INPUTS") return ListOfEach(inputs, MlirInput);
  if (name == "INPUT_SHAPES")
    return ListOfEach(inputs, [](const Tensor& input) {
      return JsonValue(input.shape().ToString()).Line();
    });
  if (name == "OPEN_AXES") return OpenAxesValue(finding.graph);
  if (name == "EXPECTED")
    return ListOfEach(expected, [&](const Tensor& output) {
      return PythonExpectation(reproducer, output);
    });
  if (name == "NUMPY_RESULT_TYPES") return ListOfEach(expected, NumpyType);
  if (name == "MLIR_RESULT_TYPES") return ListOfEach(expected, MlirType);
  if (name == "OPTIONS") return OptionsValue(finding.options);
  if (name == "MLIR_PASS") return MlirPassValue(finding);
  if (name == "FAILS_IN_EXECUTION")
    return TruthValue(finding.verdict.place.stage == kExecutionStage);
  if (name == "IS_ABOUT_SPECIAL_VALUES")
    return TruthValue(finding.verdict.kind == Kind::kFloatSpecial);
  return absl::InternalError(absl::StrCat("a finding has no value ", name));
}

}  // namespace misfold
