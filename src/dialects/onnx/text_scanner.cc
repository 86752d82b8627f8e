#include "dialects/onnx/text_scanner.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "support/status.h"

namespace misfold {

std::string WithoutOnnxComments(absl::string_view text) {
  std::string result(text);
  bool is_in_string = false;
  bool is_in_comment = false;
  for (size_t i = 0; i < result.size(); ++i) {
    const char c = result[i];
    is_in_comment =
        is_in_comment ? c != '\n' && c != '\r' : c == '#' && !is_in_string;
    if (is_in_comment) {
      result[i] = ' ';
    } else if (c == '"') {
      is_in_string = !is_in_string;
    } else if (c == '\\' && is_in_string) {
      ++i;
    }
  }
  return result;
}

absl::string_view OnnxScanner::Word() {
  const size_t start = Position();
  while (absl::ascii_isalnum(Adjacent()) || Adjacent() == '_') ++position_;
  return Since(start);
}

absl::string_view OnnxScanner::PeekWord() {
  const size_t start = Position();
  const absl::string_view word = Word();
  Rewind(start);
  return word;
}

std::string OnnxScanner::String() {
  const size_t start = Position();
  Expect('"');
  std::string text;
  for (; remaining() > 0 && Adjacent() != '"'; ++position_) {
    if (Adjacent() == '\\' && remaining() > 1) ++position_;
    text += Adjacent();
  }
  if (!Accept('"')) FailAt(start, Invalid("this string is not closed"));
  return text;
}

std::string OnnxScanner::OptionalName() {
  return Peek() == '"' ? String() : std::string(Word());
}

std::string OnnxScanner::Name(absl::string_view what) {
  if (Peek() != '"' && PeekWord().empty()) FailExpecting(what);
  return OptionalName();
}

absl::string_view OnnxScanner::PeekNumber() {
  const absl::string_view rest = text_.substr(Position());
  size_t length = 0;
  while (length < rest.size() && (absl::ascii_isalnum(rest[length]) ||
                                  absl::StrContains("+-._", rest[length])))
    ++length;
  double number = 0;
  return absl::SimpleAtod(rest.substr(0, length), &number)
             ? rest.substr(0, length)
             : "";
}

template <typename Number>
Number OnnxScanner::Read(absl::string_view what) {
  const absl::string_view text = PeekNumber();
  Number number = 0;
  bool is_valid = false;
  if constexpr (std::is_same_v<Number, float>) {
    is_valid = absl::SimpleAtof(text, &number);
  } else if constexpr (std::is_same_v<Number, double>) {
    is_valid = absl::SimpleAtod(text, &number);
  } else {
    is_valid = absl::SimpleAtoi(text, &number);
  }
  if (!is_valid) {
    FailExpecting(what);
    return 0;
  }
  if (std::isinf(number) &&
      !absl::StrContains(absl::AsciiStrToLower(text), 'n')) {
    FailAt(Position(), Invalid("this number is out of range"));
    return 0;
  }
  position_ += text.size();
  return number;
}

int64_t OnnxScanner::Integer() {
  return Read<int64_t>("an integer of at most 64 bits");
}

uint64_t OnnxScanner::Unsigned() {
  return Read<uint64_t>("an unsigned integer of at most 64 bits");
}

float OnnxScanner::Float() { return Read<float>("a number"); }

double OnnxScanner::Double() { return Read<double>("a number"); }

}  // namespace misfold
