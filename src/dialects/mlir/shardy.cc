#include "dialects/mlir/shardy.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "dialects/mlir/lexer.h"

namespace misfold::mlir {
namespace {

// sdy.mesh @NAME = <AXES> {ATTRIBUTES}
std::string GenericMesh(Lexer& lexer) {
  lexer.Expect('@');
  const std::string name =
      lexer.Peek() == '"' ? lexer.String() : std::string(lexer.Suffix());
  lexer.Expect('=');
  return absl::StrCat("\"sdy.mesh\"() {mesh = #sdy.mesh<", lexer.Bracketed(),
                      ">, sym_name = \"", name, "\"} : () -> ()");
}

// %RESULT = sdy.OP %OPERAND <SHARDING> {ATTRIBUTES} : TYPE
std::string GenericAnnotation(Lexer& lexer) {
  lexer.Expect('%');
  const absl::string_view result = lexer.Suffix();
  lexer.Expect('=');
  const absl::string_view op = lexer.Word();
  if (op != "sdy.sharding_constraint" && op != "sdy.reshard") return "";
  const size_t operand_start = lexer.Position();
  lexer.Expect('%');
  lexer.Suffix();
  if (lexer.Accept('#')) lexer.Count();
  const absl::string_view operand = lexer.Since(operand_start);
  const absl::string_view sharding = lexer.Bracketed();
  if (lexer.Peek() == '{') lexer.Bracketed();
  lexer.Expect(':');
  if (!lexer.AcceptWord("tensor")) return "";
  const std::string type = absl::StrCat("tensor<", lexer.Bracketed(), ">");
  return absl::StrCat("%", result, " = \"", op, "\"(", operand,
                      ") {sharding = #sdy.sharding<", sharding, ">} : (", type,
                      ") -> ", type);
}

// The line itself, unless it holds one such op and at most a location.
std::string GenericLine(absl::string_view line) {
  if (!absl::StrContains(line, "sdy.")) return std::string(line);
  const Source source("", line);
  Lexer lexer(source);
  const absl::string_view indent = line.substr(0, lexer.Position());
  const std::string op = lexer.AcceptWord("sdy.mesh")
                             ? GenericMesh(lexer)
                             : GenericAnnotation(lexer);
  if (lexer.Peek() == '{') lexer.Bracketed();
  if (lexer.AcceptWord("loc")) lexer.Bracketed();
  return lexer.ok() && lexer.AtEnd() && !op.empty() ? absl::StrCat(indent, op)
                                                    : std::string(line);
}

}  // namespace

std::string WithShardyOpsInGenericForm(std::string text) {
  if (!absl::StrContains(text, "sdy.")) return text;
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [](std::string* out, absl::string_view line) {
                         *out += GenericLine(line);
                       });
}

}  // namespace misfold::mlir
