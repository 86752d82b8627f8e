#include "dialects/aten/tokens.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "dialects/aten/literals.h"
#include "support/status.h"

namespace misfold::aten {
namespace {

size_t LengthOfString(absl::string_view text, absl::string_view quote) {
  for (size_t i = quote.size(); i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == quote[0] && absl::StartsWith(text.substr(i), quote))
      return i + quote.size();
  }
  return text.size();
}

size_t LengthOfToken(absl::string_view text) {
  for (absl::string_view quote : {R"(""")", "'''", "\"", "'"}) {
    if (absl::StartsWith(text, quote)) return LengthOfString(text, quote);
  }
  // In 0x1e+2 the sign is an operator.
  const bool is_decimal =
      IsNumberToken(text) && !absl::StartsWithIgnoreCase(text, "0x");
  const auto goes_on = [&](size_t i) {
    return absl::ascii_isalnum(text[i]) || text[i] == '_' ||
           (is_decimal &&
            (text[i] == '.' || (absl::StrContains("+-", text[i]) &&
                                absl::ascii_tolower(text[i - 1]) == 'e')));
  };
  size_t length = 0;
  while (length < text.size() && goes_on(length)) ++length;
  for (absl::string_view sign :
       {"...", "**", "//", "==", "!=", "<=", ">=", "<<", ">>"}) {
    if (absl::StartsWith(text, sign)) return sign.size();
  }
  return std::max<size_t>(length, 1);
}

}  // namespace

bool IsNameToken(absl::string_view token) {
  return !token.empty() && (absl::ascii_isalpha(token[0]) || token[0] == '_');
}

bool IsNumberToken(absl::string_view token) {
  const size_t first = absl::StartsWith(token, ".") ? 1 : 0;
  return first < token.size() && absl::ascii_isdigit(token[first]);
}

bool IsTextToken(absl::string_view token) {
  return absl::StartsWith(token, "\"") || absl::StartsWith(token, "'");
}

Tokens::Tokens(absl::string_view text) : text_(text) {
  int depth = 0;
  while (!text.empty()) {
    const char first = text[0];
    const size_t length =
        first == '#' ? std::min(text.find_first_of("\r\n"), text.size())
                     : LengthOfToken(text);
    if (absl::StrContains("([{", first)) ++depth;
    if (absl::StrContains(")]}", first)) --depth;
    if (absl::StrContains("\r\n", first)
            ? depth <= 0
            : first != '#' && !absl::ascii_isspace(first))
      tokens_.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  tokens_.push_back(text);
}

absl::Status Tokens::Expect(absl::string_view token) {
  MISFOLD_REQUIRE(Accept(token), "expected '", token, "', found '",
                  Peek().substr(0, 40), "'");
  return absl::OkStatus();
}

absl::StatusOr<absl::string_view> Tokens::TakeName() {
  MISFOLD_REQUIRE(IsNameToken(Peek()), "expected a name, found '",
                  Peek().substr(0, 40), "'");
  return Take();
}

absl::StatusOr<absl::string_view> Tokens::TakeText() {
  return TextOfToken(Take());
}

absl::Status Tokens::ReadUntil(absl::string_view close,
                               absl::FunctionRef<absl::Status()> read_item) {
  while (Peek() != close) {
    MISFOLD_RETURN_IF_ERROR(read_item());
    if (!Accept(",")) break;
  }
  return Expect(close);
}

absl::string_view Tokens::Indentation() const {
  const absl::string_view before = text_.substr(0, offset());
  return before.substr(before.find_last_not_of(" \t") + 1);
}

}  // namespace misfold::aten
