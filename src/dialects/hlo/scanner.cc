#include "dialects/hlo/scanner.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "support/status.h"

namespace misfold {
namespace {

bool IsWordCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
}

}  // namespace

bool Scanner::AcceptWord(absl::string_view word) {
  const size_t start = Position();
  if (Accept(word) && !IsWordCharacter(Adjacent())) return true;
  Rewind(start);
  return false;
}

absl::string_view Scanner::Word() {
  const size_t start = Position();
  while (IsWordCharacter(Adjacent()) &&
         !(Adjacent() == '-' && Adjacent(1) == '>'))
    ++position_;
  return text_.substr(start, position_ - start);
}

absl::string_view Scanner::Name(absl::string_view what) {
  Accept('%');
  const absl::string_view name = Word();
  if (name.empty()) FailExpecting(what);
  return name;
}

absl::string_view Scanner::Value() {
  const size_t start = Position();
  while (IsWordCharacter(Adjacent()) || Adjacent() == '+') ++position_;
  if (position_ == start) FailExpecting("a value");
  if (Adjacent() == '(') SkipValue();
  return ok() ? text_.substr(start, position_ - start) : "";
}

int64_t Scanner::Integer() {
  const char* start = text_.data() + Position();
  int64_t value = 0;
  const auto [end, error] =
      std::from_chars(start, text_.data() + text_.size(), value);
  if (error != std::errc()) {
    FailExpecting(error == std::errc::result_out_of_range
                      ? "an integer of at most 64 bits"
                      : "an integer");
    return 0;
  }
  position_ += end - start;
  return value;
}

Ints Scanner::IntegerList(char open, char close) {
  Ints values;
  Expect(open);
  ItemsUntil(close, [&] { values.push_back(Integer()); });
  return values;
}

void Scanner::SkipString() {
  const size_t start = position_++;
  while (remaining() > 0 && Adjacent() != '"')
    position_ += Adjacent() == '\\' && remaining() > 1 ? 2 : 1;
  if (remaining() == 0)
    return FailAt(start, Invalid("this string is not closed"));
  ++position_;
}

void Scanner::SkipValue() {
  const size_t start = Position();
  if (Peek() == '"') return SkipString();
  if (!absl::StrContains("{([", Peek())) return void(Name("a value"));
  int depth = 0;
  do {
    const char c = Peek();
    if (AtEnd()) return FailAt(start, Invalid("this bracket is not closed"));
    if (c == '"') {
      SkipString();
      continue;
    }
    depth += (absl::StrContains("{([", c) ? 1 : 0) -
             (absl::StrContains("})]", c) ? 1 : 0);
    ++position_;
  } while (depth > 0);
}

}  // namespace misfold
