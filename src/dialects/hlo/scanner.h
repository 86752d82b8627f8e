// The words, numbers and punctuation of HLO text.

#ifndef MISFOLD_DIALECTS_HLO_SCANNER_H_
#define MISFOLD_DIALECTS_HLO_SCANNER_H_

#include "support/text_cursor.h"
#include "value/shape.h"

namespace misfold {

class Scanner : public TextCursor {
 public:
  explicit Scanner(const Source& source)
      : TextCursor(source, BlockComments::kSkipped) {}

  bool AcceptWord(absl::string_view word);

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

 private:
  void SkipString();
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_SCANNER_H_
