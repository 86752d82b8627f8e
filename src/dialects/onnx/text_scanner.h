// The tokens of ONNX's text syntax.

#ifndef MISFOLD_DIALECTS_ONNX_TEXT_SCANNER_H_
#define MISFOLD_DIALECTS_ONNX_TEXT_SCANNER_H_

#include <string>

#include "support/text_cursor.h"

namespace misfold {

// The text with blanks in place of its comments, so that offsets stay.
std::string WithoutOnnxComments(absl::string_view text);

class OnnxScanner : public TextCursor {
 public:
  explicit OnnxScanner(const Source& source)
      : TextCursor(source, BlockComments::kNone) {}

  // Letters, digits and "_". Empty if there is none.
  absl::string_view Word();
  absl::string_view PeekWord();
  std::string String();
  // A word or a string. Empty if there is none.
  std::string OptionalName();
  std::string Name(absl::string_view what);

  // Such as -3, 1e-05, inf or nan.
  absl::string_view PeekNumber();
  int64_t Integer();
  uint64_t Unsigned();
  float Float();
  double Double();

 private:
  template <typename Number>
  Number Read(absl::string_view what);
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_TEXT_SCANNER_H_
