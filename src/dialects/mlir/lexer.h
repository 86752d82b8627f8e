// The tokens of MLIR text. Only the first error is kept. After it, the lexer is
// at the end and every read gives nothing.

#ifndef MISFOLD_DIALECTS_MLIR_LEXER_H_
#define MISFOLD_DIALECTS_MLIR_LEXER_H_

#include <string>

#include "support/source.h"

namespace misfold::mlir {

class Lexer {
 public:
  explicit Lexer(const Source& source)
      : source_(source), text_(source.text()) {}

  bool ok() const { return error_.ok(); }
  const absl::Status& error() const { return error_; }
  void FailAt(size_t offset, const absl::Status& error);
  // Fails at the next token with "expected WHAT, found ...".
  void FailExpecting(absl::string_view what);

  // Skips blanks and comments, and gives the offset of the next token.
  size_t Position();
  void Rewind(size_t offset) { position_ = ok() ? offset : position_; }
  bool AtEnd() { return Position() == text_.size(); }
  // The first character of the next token; 0 at the end.
  char Peek() { return AtEnd() ? '\0' : text_[position_]; }
  // The character after the last token, with no blanks skipped.
  char Adjacent() const {
    return position_ < text_.size() ? text_[position_] : '\0';
  }
  // The text from `offset` to the end of the last token.
  absl::string_view Since(size_t offset) const {
    return text_.substr(offset, position_ - offset);
  }

  bool Accept(char c);
  bool Accept(absl::string_view punctuation);
  bool AcceptWord(absl::string_view word);
  void Expect(char c);

  // Letters, digits and "_$.". Empty if there is none.
  absl::string_view Word();
  // What follows %, ^, # or !. It may also have "-".
  absl::string_view Suffix();
  // Such as -3, 1.5e-3 or 0x7FC00000.
  absl::string_view Number();
  int64_t Count();
  std::string String();
  // From an opening bracket to the one that closes it. Returns what is between.
  absl::string_view Bracketed();

  // Calls read_item for each comma-separated item before `close`.
  template <typename Function>
  void ItemsUntil(char close, Function read_item) {
    if (Accept(close)) return;
    do {
      read_item();
    } while (Accept(','));
    if (!Accept(close)) FailExpecting(std::string("',' or '") + close + "'");
  }

 private:
  // Returns what is between the quotes, with its escapes.
  absl::string_view RawString();

  const Source& source_;
  absl::string_view text_;
  size_t position_ = 0;
  absl::Status error_;
};

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_LEXER_H_
