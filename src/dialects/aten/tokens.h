// The tokens of a program.

#ifndef MISFOLD_DIALECTS_ATEN_TOKENS_H_
#define MISFOLD_DIALECTS_ATEN_TOKENS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace misfold::aten {

// Names, numbers, strings with their quotes, and signs, as views of the text. A
// line break outside of brackets is a token too. The last token is empty.
class Tokens {
 public:
  explicit Tokens(absl::string_view text);

  absl::string_view Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  absl::string_view Take() {
    const absl::string_view token = Peek();
    ++next_;
    return token;
  }
  bool Accept(absl::string_view token) {
    return Peek() == token && !Take().empty();
  }
  absl::Status Expect(absl::string_view token);
  absl::StatusOr<absl::string_view> TakeName();
  // A string, without its quotes.
  absl::StatusOr<absl::string_view> TakeText();
  // Reads items with commas between them, and then `close`.
  absl::Status ReadUntil(absl::string_view close,
                         absl::FunctionRef<absl::Status()> read_item);

  // CRLF gives two line breaks, and so reads as a line and a blank one.
  bool EndsLine(size_t ahead = 0) const {
    return Peek(ahead).empty() || Peek(ahead) == "\n" || Peek(ahead) == "\r";
  }
  // The blanks in front of the next token.
  absl::string_view Indentation() const;
  size_t offset() const { return Peek().data() - text_.data(); }
  size_t position() const { return next_; }
  void Seek(size_t position) { next_ = position; }

 private:
  absl::string_view text_;
  std::vector<absl::string_view> tokens_;
  size_t next_ = 0;
};

bool IsNameToken(absl::string_view token);
bool IsNumberToken(absl::string_view token);
bool IsTextToken(absl::string_view token);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_TOKENS_H_
