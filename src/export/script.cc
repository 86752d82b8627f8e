// Makes one script of a product's reproducer.py, the modules that it imports
// from workers/, and the values of a finding.

#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/list.h"
#include "export/formats.h"
#include "export/script_values.h"
#include "interp/interpreter.h"
#include "support/status.h"
#include "targets/install.h"

namespace misfold {
namespace {

using SourceLines = absl::Span<const absl::string_view>;

// Splits the docstring off the start of a module.
absl::string_view TakeDocstring(absl::string_view& source) {
  constexpr absl::string_view kEnd = "\"\"\"\n";
  const absl::string_view docstring =
      source.substr(0, source.find(kEnd) + kEnd.size());
  source.remove_prefix(docstring.size());
  return docstring;
}

// Splits off the block whose lines have more than `indent` spaces.
SourceLines TakeBlock(SourceLines& lines, size_t indent) {
  size_t size = 0;
  for (size_t i = 0;
       i < lines.size() && lines[i].find_first_not_of(' ') > indent; ++i)
    size = lines[i].empty() ? size : i + 1;
  const SourceLines block = lines.first(size);
  lines.remove_prefix(size);
  return block;
}

// Only the lines of our own files are looked at, never a finding's values.
class ScriptWriter {
 public:
  ScriptWriter(const Reproducer& reproducer, const ProductInfo& product)
      : reproducer_(reproducer), files_(product.files) {
    files_.merge(FilesAt("workers/common/scripts", EmbeddedFiles()));
  }

  absl::StatusOr<Exported> Write(std::string caveat, std::string advice) && {
    exported_.caveat = std::move(caveat);
    MISFOLD_RETURN_IF_ERROR(Import("import reproducer"));
    comments_.insert(comments_.end(), {exported_.caveat, std::move(advice)});
    std::string imports = absl::StrJoin(plain_imports_, "\n");
    for (const auto& [module, names] : imported_names_)
      absl::StrAppend(&imports, "\nfrom ", module, " import ",
                      absl::StrJoin(names, ", "));
    exported_.text =
        absl::StrCat("#!/usr/bin/env python3\n",
                     reproducer_.Comment("#", comments_), docstring_, "\n",
                     imports, "\n\n", absl::StrJoin(modules_, "\n\n\n"), "\n");
    return std::move(exported_);
  }

 private:
  // Includes the module if it is ours, and else moves the line to the top.
  absl::Status Import(absl::string_view line) {
    const std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(", "), absl::SkipEmpty());
    const auto file = files_.find(words[1] + ".py");
    if (file == files_.end()) {
      if (words[0] == "from") {
        // A name may be "a as b".
        constexpr absl::string_view kImport = " import ";
        imported_names_[words[1]].merge(std::set<std::string>(absl::StrSplit(
            line.substr(line.find(kImport) + kImport.size()), ", ")));
      } else if (words[1] != "finding") {
        plain_imports_.emplace(line);
      }
      return absl::OkStatus();
    }
    absl::string_view source = std::exchange(file->second, "");
    if (source.empty()) return absl::OkStatus();
    const absl::string_view docstring = TakeDocstring(source);
    if (docstring_.empty()) docstring_ = docstring;
    const std::vector<absl::string_view> lines = absl::StrSplit(source, '\n');
    std::string code;
    MISFOLD_RETURN_IF_ERROR(Copy(lines, 0, code));
    modules_.emplace_back(absl::StripAsciiWhitespace(code));
    return absl::OkStatus();
  }

  // Appends the lines without their first `outdent` spaces.
  absl::Status Copy(SourceLines lines, size_t outdent, std::string& code) {
    while (!lines.empty()) {
      const size_t indent = lines[0].find_first_not_of(' ');
      const absl::string_view line = absl::ClippedSubstr(lines[0], outdent);
      lines.remove_prefix(1);
      absl::string_view statement = absl::StripLeadingAsciiWhitespace(line);
      if (absl::StartsWith(line, "import ") ||
          absl::StartsWith(line, "from ")) {
        MISFOLD_RETURN_IF_ERROR(Import(line));
      } else if (absl::ConsumePrefix(&statement, "if finding.")) {
        MISFOLD_ASSIGN_OR_RETURN(const SourceLines block,
                                 ChooseBlock(statement, indent, lines));
        MISFOLD_RETURN_IF_ERROR(Copy(block, outdent + 4, code));
      } else if (absl::StrContains(line, " = finding.")) {
        MISFOLD_RETURN_IF_ERROR(Assign(line, code));
      } else {
        absl::StrAppend(&code, line, "\n");
      }
    }
    return absl::OkStatus();
  }

  // Takes the blocks of an `if` and its `else` from `lines`.
  absl::StatusOr<SourceLines> ChooseBlock(absl::string_view condition,
                                          size_t indent, SourceLines& lines) {
    MISFOLD_ASSIGN_OR_RETURN(
        const ScriptValue value,
        ScriptValueOf(reproducer_, condition.substr(0, condition.find(':'))));
    const SourceLines if_true = TakeBlock(lines, indent);
    SourceLines if_false;
    if (!lines.empty() && lines[0] == std::string(indent, ' ') + "else:") {
      lines.remove_prefix(1);
      if_false = TakeBlock(lines, indent);
    }
    return value.text == "False" || value.text == "{}" || value.text == "[]"
               ? if_false
               : if_true;
  }

  absl::Status Assign(absl::string_view line, std::string& code) {
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(line, "finding.");
    MISFOLD_ASSIGN_OR_RETURN(const ScriptValue value,
                             ScriptValueOf(reproducer_, sides.second));
    absl::StrAppend(&code, value.is_definition ? "" : sides.first, value.text,
                    "\n");
    for (const std::string& import : value.imports)
      MISFOLD_RETURN_IF_ERROR(Import(import));
    absl::c_copy(value.comments, std::back_inserter(comments_));
    if (!value.placeholder_caveat.empty()) {
      exported_.caveat = value.placeholder_caveat;
      exported_.has_placeholder = true;
    }
    return absl::OkStatus();
  }

  const Reproducer& reproducer_;
  // A file's text is empty once it has been included.
  std::map<std::string, absl::string_view> files_;
  Exported exported_;
  absl::string_view docstring_;
  std::vector<std::string> comments_;
  std::set<std::string> plain_imports_;
  std::map<std::string, std::set<std::string>> imported_names_;
  // Each comes after those that it imports.
  std::vector<std::string> modules_;
};

// Zero if the product has no such script for the finding.
int FitOf(const ProductInfo& product, absl::string_view format,
          const Finding& finding) {
  if (absl::c_none_of(product.scripts, [&](const ScriptKind& kind) {
        return kind.format == format && kind.runner == product.name;
      }))
    return 0;
  if (product.name == TargetSpec::Parse(finding.target).name) return 3;
  if (absl::c_linear_search(product.stands_in_for,
                            DialectOf(finding.graph).name))
    return 2;
  return absl::c_linear_search(product.stands_in_for, "*") ? 1 : 0;
}

bool AppliesTo(absl::string_view when, const ProductInfo& product,
               const Finding& finding) {
  if (absl::ConsumePrefix(&when, "with "))
    return finding.options.contains(std::string(when));
  if (when == "other target")
    return product.name != TargetSpec::Parse(finding.target).name;
  return when == "pass alone" &&
         finding.conditions.required_setup == RequiredSetup::kPassAlone;
}

}  // namespace

absl::StatusOr<Exported> ExportScript(const Reproducer& reproducer,
                                      absl::string_view format,
                                      std::string caveat) {
  const Finding& finding = reproducer.finding;
  const absl::Span<const ProductInfo> products = Products();
  const ProductInfo& product = *absl::c_max_element(
      products, [&](const ProductInfo& a, const ProductInfo& b) {
        return FitOf(a, format, finding) < FitOf(b, format, finding);
      });
  for (const auto& [when, sentence] : product.caveats) {
    if (AppliesTo(when, product, finding)) caveat = sentence;
  }
  // The script must pass once the bug is fixed.
  Reproducer lenient = reproducer;
  if (!product.allowances.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(std::vector<Tensors> results,
                             EvaluateOnEach(finding.graph, {reproducer.inputs},
                                            {}, product.allowances));
    lenient.expected = std::move(results[0]);
  }
  return ScriptWriter(lenient, product)
      .Write(std::move(caveat), product.advice);
}

}  // namespace misfold
