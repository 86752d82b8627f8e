// The tokens of MLIR text.

#ifndef MISFOLD_DIALECTS_MLIR_LEXER_H_
#define MISFOLD_DIALECTS_MLIR_LEXER_H_

#include <string>

#include "support/text_cursor.h"

namespace misfold::mlir {

class Lexer : public TextCursor {
 public:
  explicit Lexer(const Source& source)
      : TextCursor(source, BlockComments::kNone) {}

  bool AcceptWord(absl::string_view word);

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

 private:
  // Returns what is between the quotes, with its escapes.
  absl::string_view RawString();
};

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_LEXER_H_
