#include "export/python.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "value/text.h"

namespace misfold {
namespace {

constexpr absl::string_view kPythonExpectations =
    R"python(# For each output, its shape and its elements in row-major order: the right
# value, the (lowest, highest) that rounding allows, or None where any will do.
EXPECTED = [
$EXPECTED]


def is_allowed(value, allowed):
    if isinstance(allowed, tuple):
        return allowed[0] <= value <= allowed[1]
    return allowed is None or $EQUALITY
)python";

constexpr absl::string_view kPythonCheck = R"python(problems = []
for number, (output, (shape, elements)) in enumerate(zip(map(np.asarray, outputs), EXPECTED)):
    if output.shape != shape:
        problems.append(f"output {number}: expected shape {shape}, got {output.shape}")
        continue
    for index, allowed in zip(np.ndindex(shape), elements):
        value = output.item(index)
        if not is_allowed(value, allowed):
            problems.append(f"output {number} at {list(index)}: expected {allowed}, got {value}")
print(f"{label}:", "; ".join(problems[:4] + ["..."] * (len(problems) > 4)) or "correct")
sys.exit(1 if problems else 0)
)python";

std::string PythonReal(double value) {
  const std::string text = ElementText(DType::kF64, Element::Real(value));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string PythonShape(const Ints& dims) {
  return absl::StrCat("(", absl::StrJoin(dims, ", "),
                      dims.size() == 1 ? ",)" : ")");
}

std::string PythonType(DType type) {
  if (type == DType::kPred) return "np.bool_";
  if (type == DType::kBF16) return "jnp.bfloat16";
  const char* integer_kind = IsSigned(type) ? "int" : "uint";
  return absl::StrCat("np.", IsFloat(type) ? "float" : integer_kind,
                      BitWidth(type));
}

std::string PythonInput(const Tensor& input) {
  return absl::StrCat(
      "    np.array(", TensorText(input, {.element = PythonElement}), ", ",
      PythonType(input.type()), ")",
      input.size() == 0
          ? absl::StrCat(".reshape(", PythonShape(input.dims()), ")")
          : "",
      ",\n");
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
  return absl::StrCat("    (", PythonShape(output.dims()), ", [", elements,
                      "]),\n");
}

}  // namespace

std::string PythonElement(DType type, const Element& x) {
  if (type == DType::kPred) return x.bits != 0 ? "True" : "False";
  return IsFloat(type) ? PythonReal(x.real()) : ElementText(type, x);
}

std::string InTripleQuotes(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {R"(""")", R"(\"\"\")"}});
}

std::string PythonScript(
    absl::string_view text, const Reproducer& reproducer,
    const std::vector<std::string>& comments,
    std::vector<std::pair<std::string, std::string>> more) {
  std::string inputs;
  for (const Tensor& input : reproducer.inputs) inputs += PythonInput(input);
  std::string expected;
  for (const Tensor& output : reproducer.expected)
    expected += PythonExpectation(reproducer, output);

  // Only a finding about special values minds NaNs and the sign of zero.
  const char* equality =
      reproducer.finding.verdict.kind == Kind::kFloatSpecial
          ? "repr(value) == repr(allowed)"
          : "value == allowed or (value != value and allowed != allowed)";
  const std::string expectations = absl::StrReplaceAll(
      kPythonExpectations, {{"$EXPECTED", expected}, {"$EQUALITY", equality}});
  const std::string data =
      absl::StrCat("INPUTS = [\n", inputs, "]\n\n", expectations);
  more.insert(more.end(), {{"$COMMENT\n", reproducer.Comment("#", comments)},
                           {"$DATA", data},
                           {"$EXPECTATIONS", expectations},
                           {"$CHECK", std::string(kPythonCheck)}});
  return absl::StrReplaceAll(text, more);
}

}  // namespace misfold
