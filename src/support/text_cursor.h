// A position in a graph's text, from which the scanners of the dialects read
// their tokens. Only the first error is kept. After it, the cursor is at the
// end and every read gives nothing.

#ifndef MISFOLD_SUPPORT_TEXT_CURSOR_H_
#define MISFOLD_SUPPORT_TEXT_CURSOR_H_

#include <algorithm>
#include <string>

#include "support/source.h"

namespace misfold {

class TextCursor {
 public:
  // Comments from // to the end of the line are always skipped.
  enum class BlockComments { kNone, kSkipped };

  TextCursor(const Source& source, BlockComments block_comments)
      : text_(source.text()),
        source_(source),
        block_comments_(block_comments) {}

  bool ok() const { return error_.ok(); }
  const absl::Status& error() const { return error_; }
  // Does nothing if `error` is ok.
  void FailAt(size_t offset, const absl::Status& error);
  // Fails at the next token with "expected WHAT, found ...".
  void FailExpecting(absl::string_view what);

  // Skips blanks and comments, and gives the offset of the next token.
  size_t Position();
  void Rewind(size_t offset) { position_ = ok() ? offset : position_; }
  void Skip(size_t count) { position_ += std::min(count, remaining()); }
  size_t remaining() const { return text_.size() - position_; }
  bool AtEnd() { return Position() == text_.size(); }
  // The first character of the next token; 0 at the end.
  char Peek() { return AtEnd() ? '\0' : text_[position_]; }
  // A character after the last token, with no blanks skipped.
  char Adjacent(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
  }
  // The text from `offset` to the end of the last token.
  absl::string_view Since(size_t offset) const {
    return text_.substr(offset, position_ - offset);
  }

  bool Accept(char c);
  bool Accept(absl::string_view punctuation);
  void Expect(char c);

  // Calls read_item for each comma-separated item before `close`.
  template <typename Function>
  void ItemsUntil(char close, Function read_item) {
    if (Accept(close)) return;
    do {
      read_item();
    } while (Accept(','));
    if (!Accept(close)) FailExpecting(std::string("',' or '") + close + "'");
  }

 protected:
  absl::string_view text_;
  size_t position_ = 0;

 private:
  const Source& source_;
  BlockComments block_comments_;
  absl::Status error_;
};

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_TEXT_CURSOR_H_
