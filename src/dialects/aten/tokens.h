// The tokens of a program.

#ifndef MISFOLD_DIALECTS_ATEN_TOKENS_H_
#define MISFOLD_DIALECTS_ATEN_TOKENS_H_

#include <vector>

#include "absl/strings/string_view.h"

namespace misfold::aten {

// Names, numbers, strings with their quotes, and signs, as views of `text`. A
// line break outside of brackets is a token too. The last token is empty.
std::vector<absl::string_view> TokensOf(absl::string_view text);

// CRLF gives two of them, and so reads as a line and a blank one.
bool IsLineBreak(absl::string_view token);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_TOKENS_H_
