// The words, numbers and punctuation of HLO text. Only the first error is kept.
// After it, the scanner is at the end and every read gives nothing.

#ifndef MISFOLD_DIALECTS_HLO_SCANNER_H_
#define MISFOLD_DIALECTS_HLO_SCANNER_H_

#include "support/source.h"
#include "value/shape.h"

namespace misfold {

class Scanner {
 public:
  explicit Scanner(const Source& source)
      : source_(source), text_(source.text()) {}

  bool ok() const { return error_.ok(); }
  const absl::Status& error() const { return error_; }
  void FailAt(size_t offset, const absl::Status& error);
  // Fails at the next token with "expected WHAT, found ...".
  void FailExpecting(absl::string_view what);

  // Skips blanks and comments, and gives the offset of the next token.
  size_t Position();
  void Rewind(size_t offset) { position_ = ok() ? offset : position_; }
  size_t remaining() const { return text_.size() - position_; }
  bool AtEnd() { return Position() == text_.size(); }
  // The first character of the next token; 0 at the end.
  char Peek() { return AtEnd() ? '\0' : text_[position_]; }
  // A character after the last token, with no blanks skipped.
  char Adjacent(size_t ahead = 0) const {
    return ahead < remaining() ? text_[position_ + ahead] : '\0';
  }

  bool Accept(char c);
  bool Accept(absl::string_view punctuation);
  bool AcceptWord(absl::string_view word);
  void Expect(char c);

  // Letters, digits and "_.-". Empty if there is none.
  absl::string_view Word();
  // A word, after an optional '%'.
  absl::string_view Name(absl::string_view what);
  // A number or word in a literal, such as -1e+10 or nan(0x1).
  absl::string_view Value();
  int64_t Integer();
  // Integers separated by commas, between these brackets.
  Ints IntegerList(char open, char close);
  // A string, a word, or anything in brackets.
  void SkipValue();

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
  void SkipString();

  const Source& source_;
  absl::string_view text_;
  size_t position_ = 0;
  absl::Status error_;
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_SCANNER_H_
