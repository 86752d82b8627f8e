#include "dialects/hlo/pasted.h"

#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "dialects/hlo/scanner.h"
#include "support/status.h"

namespace misfold {
namespace {

// The length of a start of `line` that is like `prefix`, whose times, thread
// ids and padding differ from line to line.
std::optional<size_t> LengthOfLike(absl::string_view prefix,
                                   absl::string_view line) {
  const auto skip = [](absl::string_view& text, auto is_skipped) {
    while (!text.empty() && is_skipped(text[0])) text.remove_prefix(1);
  };
  absl::string_view rest = line;
  while (!(prefix = absl::StripAsciiWhitespace(prefix)).empty()) {
    skip(rest, absl::ascii_isspace);
    if (rest.empty()) return std::nullopt;
    if (absl::ascii_isdigit(prefix[0]) && absl::ascii_isdigit(rest[0])) {
      skip(prefix, absl::ascii_isdigit);
      skip(rest, absl::ascii_isdigit);
    } else if (prefix[0] == rest[0]) {
      prefix.remove_prefix(1);
      rest.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  // The prefix "E" is no start of "ENTRY".
  const size_t length = line.size() - rest.size();
  if (length > 0 && !rest.empty() && absl::ascii_isalnum(line[length - 1]) &&
      !absl::ascii_isspace(rest[0]))
    return std::nullopt;
  return length;
}

class Unwrapper {
 public:
  explicit Unwrapper(const Source& source)
      : source_(source),
        // A web page gives no-break spaces, of two bytes each.
        text_(absl::StrReplaceAll(source.text(), {{"\xC2\xA0", "  "}})),
        lines_(absl::StrSplit(text_, '\n')) {}

  absl::StatusOr<std::string> Unwrap() && {
    MISFOLD_ASSIGN_OR_RETURN(const bool was_fenced, KeepFencedModule());
    if (was_fenced || !StartsAsHlo()) MISFOLD_RETURN_IF_ERROR(KeepModule());
    return std::move(text_);
  }

 private:
  size_t OffsetOf(absl::string_view part) const {
    return part.data() - text_.data();
  }

  void Blank(size_t from, size_t to) {
    for (size_t i = from; i < to; ++i) text_[i] = text_[i] == '\n' ? '\n' : ' ';
  }

  absl::Status SecondModuleAt(size_t offset) const {
    return source_.ErrorAt(
        offset, Invalid("a second module starts here; give each a file of its "
                        "own"));
  }

  bool StartsAsHlo() const {
    Scanner scanner(source_);
    if (scanner.AcceptWord("HloModule") || scanner.AcceptWord("ENTRY"))
      return true;
    scanner.Name("a computation");
    return scanner.Accept('{') ||
           (scanner.Accept('(') && !absl::StrContains(text_, "HloModule "));
  }

  // Whether the text had a fence around a module.
  absl::StatusOr<bool> KeepFencedModule() {
    std::vector<absl::string_view> fences;
    absl::c_copy_if(lines_, std::back_inserter(fences), [](auto line) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t>"), line.size()));
      // Three backticks that close on the same line are inline code.
      return absl::StartsWith(line, "~~~") ||
             (absl::StartsWith(line, "```") &&
              line.find('`', line.find_first_not_of('`')) ==
                  absl::string_view::npos);
    });
    std::optional<std::pair<size_t, size_t>> kept;
    for (size_t i = 0; i < fences.size(); i += 2) {
      const size_t from = OffsetOf(fences[i]) + fences[i].size();
      const size_t to =
          i + 1 < fences.size() ? OffsetOf(fences[i + 1]) : text_.size();
      const absl::string_view block = source_.text().substr(from, to - from);
      if (!absl::StrContains(block, "ENTRY ") &&
          !absl::StrContains(block, "parameter(") &&
          !absl::StrContains(block, "func.func"))
        continue;
      if (kept) return SecondModuleAt(OffsetOf(fences[i]));
      kept = {from, to};
    }
    if (!kept) return false;
    Blank(0, kept->first);
    Blank(kept->second, text_.size());
    return true;
  }

  // The first line from `start` on that has `word`, and ends with `ending`.
  size_t LineWith(absl::string_view word, size_t start = 0,
                  absl::string_view ending = "") const {
    const auto has_it = [&](absl::string_view line) {
      return absl::StrContains(line, word) &&
             absl::EndsWith(absl::StripTrailingAsciiWhitespace(line), ending);
    };
    return std::find_if(lines_.begin() + start, lines_.end(), has_it) -
           lines_.begin();
  }

  // Prose may speak of an HloModule too, so the header is the last line before
  // the entry that has the word.
  size_t HeaderBefore(size_t entry) const {
    for (size_t line = entry; line-- > 0;) {
      if (absl::StrContains(lines_[line], "HloModule ")) return line;
    }
    return entry;
  }

  absl::Status KeepModule() {
    const size_t entry = LineWith("ENTRY ", 0, "{");
    if (entry == lines_.size()) return absl::OkStatus();
    if (const size_t other = LineWith("ENTRY ", entry + 1, "{");
        other < lines_.size())
      return SecondModuleAt(OffsetOf(lines_[other]));
    // The header's line may have more in front, such as "Before the pass: ".
    const std::string prefix(
        lines_[entry].substr(0, lines_[entry].find("ENTRY ")));
    const size_t header = HeaderBefore(entry);
    const size_t start =
        header < entry
            ? OffsetOf(lines_[header]) + lines_[header].rfind("HloModule ")
            : OffsetOf(lines_[LineWith("", 0, "{")]);
    for (absl::string_view line : lines_)
      Blank(OffsetOf(line),
            OffsetOf(line) + LengthOfLike(prefix, line).value_or(0));
    Blank(0, start);
    BlankAfterBody(OffsetOf(lines_[entry]) + lines_[entry].rfind('{'));
    return absl::OkStatus();
  }

  void BlankAfterBody(size_t opening) {
    const Source unwrapped("", text_);
    Scanner scanner(unwrapped);
    scanner.Rewind(opening);
    scanner.SkipValue();
    Blank(text_.size() - scanner.remaining(), text_.size());
  }

  const Source& source_;
  std::string text_;
  // Views of text_, which never changes its size.
  std::vector<absl::string_view> lines_;
};

}  // namespace

absl::StatusOr<std::string> WithoutWrapping(const Source& source) {
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  return Unwrapper(source).Unwrap();
}

}  // namespace misfold
