#include "value/text.h"

#include <array>
#include <charconv>

#include "absl/strings/charconv.h"
#include "support/status.h"

namespace misfold {
namespace {

void AppendNested(const Tensor& tensor, const ArrayStyle& style, int axis,
                  int64_t& next, std::string& text) {
  if (axis == tensor.rank()) {
    text += style.element(tensor.type(), tensor.At(next++));
    return;
  }
  text += style.open;
  for (int64_t i = 0; i < tensor.dims()[axis]; ++i) {
    if (i > 0) text += ", ";
    AppendNested(tensor, style, axis + 1, next, text);
  }
  text += style.close;
}

template <typename T>
bool ReadsWholly(absl::string_view text, T& value) {
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::string ElementText(DType type, const Element& x) {
  if (type == DType::kPred) return x.bits != 0 ? "true" : "false";
  if (type == DType::kU64) return absl::StrCat(static_cast<uint64_t>(x.bits));
  if (!IsFloat(type)) return absl::StrCat(x.bits);
  if (std::isnan(x.real())) return "nan";
  std::array<char, 32> buffer;
  char* const begin = buffer.data();
  const auto as_float = static_cast<float>(x.real());
  char* end = std::to_chars(begin, begin + buffer.size(), as_float).ptr;
  // Readers round to a double first, which can tip the shortest f32 spelling.
  double reread = 0;
  absl::from_chars(begin, end, reread);
  if (RoundTo(type, reread) != x.real() ||
      (x.grain >= 0 && x.magnitude > 0x1p24)) {
    end = std::to_chars(begin, begin + buffer.size(),
                        RoundTo(type, reread) == x.real() ? reread : x.real(),
                        std::chars_format::general)
              .ptr;
  }
  return {begin, end};
}

absl::StatusOr<Element> ParseElement(DType type, absl::string_view text) {
  if (type == DType::kPred && (text == "true" || text == "false"))
    return Element::Integer(text == "true" ? 1 : 0);
  WideInt whole = 0;
  int64_t as_signed = 0;
  uint64_t as_unsigned = 0;
  if (!IsFloat(type) && ReadsWholly(text, as_signed)) {
    whole = as_signed;
  } else if (!IsFloat(type) && ReadsWholly(text, as_unsigned)) {
    whole = as_unsigned;
  } else {
    double real = 0;
    const auto [end, error] =
        absl::from_chars(text.data(), text.data() + text.size(), real);
    MISFOLD_REQUIRE(error != std::errc::invalid_argument &&
                        end == text.data() + text.size(),
                    "expected a value of type ", TypeName(type), ", found '",
                    text.substr(0, 40), "'");
    if (IsFloat(type)) {
      const double value = RoundTo(type, real);
      const bool overflows = (error != std::errc() && std::abs(real) > 1) ||
                             (std::isinf(value) && !std::isinf(real));
      MISFOLD_REQUIRE(!overflows, text, " is out of range for ",
                      TypeName(type));
      return Element::Real(value);
    }
    MISFOLD_REQUIRE(real == std::trunc(real), text,
                    " is not a whole number, as ", TypeName(type), " needs");
    MISFOLD_REQUIRE(std::abs(real) <= 0x1p53, text, " is out of range for ",
                    TypeName(type),
                    ", or too large to be exact with a point or exponent");
    whole = static_cast<int64_t>(real);
  }
  MISFOLD_REQUIRE(whole >= MinInteger(type) && whole <= MaxInteger(type), text,
                  " is out of range for ", TypeName(type));
  return Element::Integer(whole);
}

std::string TensorText(const Tensor& tensor, ArrayStyle style) {
  std::string text;
  int64_t next = 0;
  AppendNested(tensor, style, 0, next, text);
  return text;
}

}  // namespace misfold
