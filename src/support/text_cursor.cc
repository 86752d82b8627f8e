#include "support/text_cursor.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "support/status.h"

namespace misfold {
namespace {

// The name or number at the start of `text`, or else its first character.
absl::string_view FirstToken(absl::string_view text) {
  constexpr size_t kLongest = 40;
  const auto is_in_name = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_.-$%#@^!", c);
  };
  size_t size = 0;
  while (size < std::min(text.size(), kLongest) && is_in_name(text[size]))
    ++size;
  return text.substr(0, std::max<size_t>(size, 1));
}

}  // namespace

void TextCursor::FailAt(size_t offset, const absl::Status& error) {
  if (error.ok()) return;
  if (ok()) error_ = source_.ErrorAt(offset, error);
  position_ = text_.size();
}

void TextCursor::FailExpecting(absl::string_view what) {
  const size_t start = Position();
  const absl::string_view token = FirstToken(text_.substr(start));
  FailAt(start, Invalid("expected ", what, ", found ",
                        token.empty()
                            ? "the end of the file"
                            : absl::StrCat("'", absl::CHexEscape(token), "'")));
}

size_t TextCursor::Position() {
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (absl::ascii_isspace(c)) {
      ++position_;
    } else if (c == '/' && Adjacent(1) == '/') {
      position_ =
          std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else if (c == '/' && Adjacent(1) == '*' &&
               block_comments_ == BlockComments::kSkipped) {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == absl::string_view::npos)
        FailAt(position_, Invalid("this comment is not closed"));
      position_ = ok() ? end + 2 : text_.size();
    } else {
      break;
    }
  }
  return position_;
}

bool TextCursor::Accept(char c) {
  if (Peek() != c) return false;
  ++position_;
  return true;
}

bool TextCursor::Accept(absl::string_view punctuation) {
  if (!absl::StartsWith(text_.substr(Position()), punctuation)) return false;
  position_ += punctuation.size();
  return true;
}

void TextCursor::Expect(char c) {
  if (!Accept(c)) FailExpecting(std::string("'") + c + "'");
}

}  // namespace misfold
