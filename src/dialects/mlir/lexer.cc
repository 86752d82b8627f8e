#include "dialects/mlir/lexer.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

bool IsWordCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '.';
}

}  // namespace

bool Lexer::AcceptWord(absl::string_view word) {
  const size_t start = Position();
  if (Peek() == word[0] && Word() == word) return true;
  position_ = start;
  return false;
}

absl::string_view Lexer::Word() {
  const size_t start = Position();
  while (IsWordCharacter(Adjacent())) ++position_;
  return Since(start);
}

absl::string_view Lexer::Suffix() {
  const size_t start = position_;
  while (IsWordCharacter(Adjacent()) || Adjacent() == '-') ++position_;
  if (position_ == start) FailExpecting("a name");
  return ok() ? Since(start) : "";
}

absl::string_view Lexer::Number() {
  const size_t start = Position();
  if (Adjacent() == '-') ++position_;
  if (!absl::ascii_isdigit(Adjacent())) FailExpecting("a number");
  for (char last = 0;; ++position_) {
    const char c = Adjacent();
    const bool is_exponent_sign =
        (c == '-' || c == '+') && (last == 'e' || last == 'E');
    if (!absl::ascii_isalnum(c) && c != '.' && !is_exponent_sign) break;
    last = c;
  }
  return ok() ? Since(start) : "";
}

int64_t Lexer::Count() {
  const size_t start = Position();
  while (absl::ascii_isdigit(Adjacent())) ++position_;
  int64_t count = 0;
  if (absl::SimpleAtoi(Since(start), &count)) return count;
  position_ = start;
  FailExpecting("a number below 2^63");
  return 0;
}

absl::string_view Lexer::RawString() {
  const size_t start = Position();
  Expect('"');
  for (; position_ < text_.size() && text_[position_] != '\n'; ++position_) {
    if (text_[position_] == '\\') {
      ++position_;
    } else if (text_[position_] == '"') {
      return text_.substr(start + 1, position_++ - start - 1);
    }
  }
  FailAt(start, Invalid("this string is not closed"));
  return "";
}

std::string Lexer::String() {
  const size_t start = Position();
  const absl::string_view raw = RawString();
  if (!absl::StrContains(raw, '\\')) return std::string(raw);
  std::string text;
  for (size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] != '\\') {
      text += raw[i];
    } else if (const char c = raw[++i]; c == '"' || c == '\\') {
      text += c;
    } else if (c == 'n' || c == 't') {
      text += c == 'n' ? '\n' : '\t';
    } else if (i + 1 < raw.size() && absl::ascii_isxdigit(c) &&
               absl::ascii_isxdigit(raw[i + 1])) {
      text += absl::HexStringToBytes(raw.substr(i++, 2));
    } else {
      FailAt(start + i, Invalid("this is no escape sequence"));
    }
  }
  return text;
}

absl::string_view Lexer::Bracketed() {
  constexpr absl::string_view kOpening = "<([{";
  constexpr absl::string_view kClosing = ">)]}";
  const size_t start = Position();
  if (!absl::StrContains(kOpening, Adjacent())) FailExpecting("a bracket");
  std::string awaited;
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (c == '"') {
      RawString();
      continue;
    }
    ++position_;
    if (absl::ascii_isalnum(c)) continue;
    if (c == '-' && Adjacent() == '>') {
      ++position_;
    } else if (const size_t kind = kOpening.find(c);
               kind != absl::string_view::npos) {
      awaited += kClosing[kind];
    } else if (c == awaited.back()) {
      awaited.pop_back();
      if (awaited.empty())
        return text_.substr(start + 1, position_ - start - 2);
    } else if (absl::StrContains(kClosing, c) &&
               (c != '>' || Adjacent() != '=')) {
      --position_;
      FailExpecting(std::string("'") + awaited.back() + "'");
    }
  }
  FailAt(start, Invalid("this bracket is not closed"));
  return "";
}

}  // namespace misfold::mlir
