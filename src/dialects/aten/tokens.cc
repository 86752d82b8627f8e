#include "dialects/aten/tokens.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace misfold::aten {
namespace {

size_t LengthOfToken(absl::string_view text) {
  for (absl::string_view quote : {R"(""")", "\""}) {
    if (absl::StartsWith(text, quote))
      return std::min(text.find(quote, quote.size()),
                      text.size() - quote.size()) +
             quote.size();
  }
  const bool is_number = absl::ascii_isdigit(text[0]);
  const auto goes_on = [&](size_t i) {
    return absl::ascii_isalnum(text[i]) || text[i] == '_' ||
           (is_number && (text[i] == '.' || (absl::StrContains("+-", text[i]) &&
                                             text[i - 1] == 'e')));
  };
  size_t length = 0;
  while (length < text.size() && goes_on(length)) ++length;
  for (absl::string_view sign : {"...", "**", "//", "==", "!=", "<=", ">="}) {
    if (absl::StartsWith(text, sign)) return sign.size();
  }
  return std::max<size_t>(length, 1);
}

}  // namespace

bool IsLineBreak(absl::string_view token) {
  return token == "\n" || token == "\r";
}

std::vector<absl::string_view> TokensOf(absl::string_view text) {
  std::vector<absl::string_view> tokens;
  int depth = 0;
  while (!text.empty()) {
    const char first = text[0];
    const size_t length =
        first == '#' ? std::min(text.find_first_of("\r\n"), text.size())
                     : LengthOfToken(text);
    if (absl::StrContains("([", first)) ++depth;
    if (absl::StrContains(")]", first)) --depth;
    if (IsLineBreak(text.substr(0, 1))
            ? depth <= 0
            : first != '#' && !absl::ascii_isspace(first))
      tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  tokens.push_back(text);
  return tokens;
}

}  // namespace misfold::aten
