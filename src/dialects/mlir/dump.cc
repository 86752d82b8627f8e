#include "dialects/mlir/dump.h"

#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/mlir/lexer.h"
#include "dialects/mlir/model.h"

namespace misfold::mlir {
namespace {

using FunctionTexts = std::map<std::string, std::string>;

// What is printed at one point: a module, or the function that a pass ran on.
// It is taken apart by its indentation, since a function that is printed
// without its callees is no valid input to a tool.
struct PrintedIr {
  FunctionTexts functions;
  bool is_module = false;
  std::string aliases;
  std::string resources;
};

std::string SymbolAt(absl::string_view text, size_t offset) {
  const Source source("", text.substr(offset));
  Lexer lexer(source);
  return lexer.Adjacent() == '"' ? lexer.String() : std::string(lexer.Suffix());
}

std::string NameOfPrintedFunction(absl::string_view text) {
  constexpr absl::string_view kKey = "sym_name = ";
  const size_t key = text.find(kKey);
  return SymbolAt(text, text[text.find_first_not_of(' ')] == '"' &&
                                key != absl::string_view::npos
                            ? key + kKey.size()
                            : text.find('@') + 1);
}

PrintedIr TakeApart(absl::string_view text) {
  PrintedIr ir;
  std::string function;
  size_t function_indent = 0;
  bool is_in_resources = false;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    const absl::string_view code = absl::StripAsciiWhitespace(line);
    const size_t indent = line.find_first_not_of(' ');
    const auto starts = [&](absl::string_view word) {
      return absl::StartsWith(absl::StripPrefix(code, "\""), word);
    };
    const bool is_first = function.empty() && starts("func.func");
    if (is_first || !function.empty()) {
      if (is_first) function_indent = indent;
      absl::StrAppend(&function, line, "\n");
      if (is_first ? absl::EndsWith(code, "{")
                   : indent != function_indent || !starts("}"))
        continue;
      ir.functions[NameOfPrintedFunction(function)] = function;
      function.clear();
    } else if (is_in_resources || code == "{-#") {
      absl::StrAppend(&ir.resources, line, "\n");
      is_in_resources = code != "#-}";
    } else if (indent == 0 && (starts("#") || starts("!"))) {
      absl::StrAppend(&ir.aliases, line, "\n");
    } else if (starts("module") || starts("builtin.module")) {
      ir.is_module = true;
    }
  }
  // The reader will say that it is cut off.
  if (!function.empty())
    ir.functions[NameOfPrintedFunction(function)] = function;
  return ir;
}

// The functions `wanted` and all that they call, from `own` or else `other`.
std::string TextWithCallees(std::set<std::string> wanted, const PrintedIr& own,
                            const PrintedIr& other) {
  std::string text = own.aliases;
  std::vector<std::string> waiting(wanted.begin(), wanted.end());
  for (size_t i = 0; i < waiting.size(); ++i) {
    const FunctionTexts& source =
        own.functions.contains(waiting[i]) ? own.functions : other.functions;
    const auto found = source.find(waiting[i]);
    if (found == source.end()) continue;
    const std::string& function = found->second;
    text += function;
    for (size_t at = function.find('@'); at != std::string::npos;
         at = function.find('@', at + 1)) {
      std::string callee = SymbolAt(function, at + 1);
      if (wanted.insert(callee).second) waiting.push_back(std::move(callee));
    }
  }
  return text + (own.resources.empty() ? other.resources : own.resources);
}

std::set<std::string> NamesOf(const FunctionTexts& functions) {
  std::set<std::string> names;
  for (const auto& [name, text] : functions) names.insert(name);
  return names;
}

// The heading is "// -----// IR Dump After CSE (cse) //----- //". Newer tools
// write "CSEPass: cse{OPTIONS}".
std::string PassOfHeading(absl::string_view heading) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(heading, absl::ByAnyChar(" (){"), absl::SkipEmpty());
  constexpr size_t kTitle = 5;
  if (words.size() <= kTitle) return "a pass";
  for (size_t i = kTitle + 1; i < words.size() && i <= kTitle + 2; ++i) {
    if (absl::ascii_islower(words[i][0])) return std::string(words[i]);
    if (words[i] != "Failed") break;
  }
  return std::string(words[kTitle]);
}

class DumpReader {
 public:
  explicit DumpReader(std::string name) : name_(std::move(name)) {}

  void AddPart(absl::string_view part, int64_t line) {
    const absl::string_view heading = part.substr(0, part.find('\n'));
    const std::string pass = PassOfHeading(heading);
    const bool is_before = absl::StrContains(heading, "IR Dump Before ");
    const PrintedIr ir = TakeApart(part);
    // Under -before-all, this shows the work of the pass announced last.
    std::string ran = is_before ? "" : pass;
    for (const auto& [name, text] : ir.functions) {
      const std::string announced =
          std::exchange(announced_[name], is_before ? pass : "");
      if (ran.empty()) ran = announced;
    }
    // What a pass leaves behind when it fails means nothing.
    if (absl::StrContains(heading, " Failed")) return;
    if (!ran.empty()) AddPass(ran, ir, part, line);
    for (const auto& [name, text] : ir.functions) state_.functions[name] = text;
    if (!ir.is_module) return;
    state_ = ir;
    in_last_module_ = NamesOf(ir.functions);
  }

  std::vector<DumpedPass> Finish() && { return std::move(passes_); }

 private:
  void AddPass(const std::string& name, const PrintedIr& ir,
               absl::string_view part, int64_t line) {
    const auto snapshot = [&](const char* when, std::string text) {
      return DumpedPass::Snapshot{
          absl::StrCat(name_, ":", line, ".", when, ".mlir"), std::move(text)};
    };
    std::set<std::string> names = NamesOf(ir.functions);
    PrintedIr now = ir;
    if (!ir.is_module) now.aliases = state_.aliases;
    DumpedPass& pass = passes_.emplace_back(DumpedPass{
        .name = name,
        .after = snapshot("after", names.empty()
                                       ? std::string(part)
                                       : TextWithCallees(names, now, state_))});
    // It has no func.func, so the reader will say what it has.
    if (names.empty()) {
      pass.before = snapshot(
          "before", TextWithCallees(NamesOf(state_.functions), state_, ir));
      return;
    }
    std::erase_if(names, [&](const std::string& function) {
      return !state_.functions.contains(function);
    });
    if (names.empty()) return;
    if (ir.is_module)
      names.insert(in_last_module_.begin(), in_last_module_.end());
    pass.before = snapshot("before", TextWithCallees(names, state_, ir));
  }

  std::string name_;
  // The last version of each function.
  PrintedIr state_;
  std::set<std::string> in_last_module_;
  // For each function, the pass that is about to run on it.
  std::map<std::string, std::string> announced_;
  std::vector<DumpedPass> passes_;
};

std::vector<DumpedPass> StepsBetween(const std::string& file,
                                     std::vector<absl::string_view> parts) {
  std::erase_if(parts, [](absl::string_view part) {
    return !absl::StrContains(part, "func.func");
  });
  const auto snapshot = [&](size_t i) {
    return DumpedPass::Snapshot{absl::StrCat(file, ".part", i + 1, ".mlir"),
                                std::string(parts[i])};
  };
  std::vector<DumpedPass> steps;
  for (size_t i = 1; i < parts.size(); ++i)
    steps.push_back(
        {absl::StrCat("part ", i + 1), snapshot(i - 1), snapshot(i)});
  return steps;
}

}  // namespace

std::vector<DumpedPass> PassesOfDump(const GraphBytes& dump) {
  const std::string text =
      absl::StrReplaceAll(dump.bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
  const std::vector<absl::string_view> parts = PartsOfFile(text);
  const auto is_dumped = [](absl::string_view part) {
    return absl::StartsWith(part, "// -----// IR Dump ");
  };
  if (absl::c_none_of(parts, is_dumped)) return StepsBetween(dump.name, parts);
  DumpReader reader(dump.name);
  int64_t line = 1;
  for (absl::string_view part : parts) {
    if (is_dumped(part)) reader.AddPart(part, line);
    line += absl::c_count(part, '\n');
  }
  return std::move(reader).Finish();
}

}  // namespace misfold::mlir
