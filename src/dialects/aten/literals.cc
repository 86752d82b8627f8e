#include "dialects/aten/literals.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/aten/call.h"

namespace misfold::aten {
namespace {

absl::Status CollectNumbers(const Argument& data, const Ints& dims, size_t axis,
                            std::vector<const Argument*>& numbers) {
  if (!data.is_list() && !data.is_number())
    return Unsupported("torch.tensor takes lists of numbers");
  MISFOLD_REQUIRE(axis < dims.size()
                      ? data.is_list() && std::ssize(data.items) == dims[axis]
                      : data.is_number(),
                  "the rows of a tensor must have one length");
  if (data.is_number()) numbers.push_back(&data);
  for (const Argument& item : data.items)
    MISFOLD_RETURN_IF_ERROR(CollectNumbers(item, dims, axis + 1, numbers));
  return absl::OkStatus();
}

absl::StatusOr<Element> ElementOfNumber(DType type, const Argument& number) {
  if (type == DType::kPred) return Element::Integer(number.number != 0 ? 1 : 0);
  // PyTorch gets to 16 bits by way of 32.
  if (IsFloat(type))
    return Element::Of(type, RoundTo(WorkingType(type), number.number));
  const int64_t whole = number.integer();
  MISFOLD_REQUIRE((number.kind != Argument::Kind::kFloat ||
                   std::abs(number.number) < 0x1p63) &&
                      WrapTo(type, whole) == whole,
                  TorchTypeName(type), " cannot hold ", PythonText(number));
  return Element::Integer(whole);
}

}  // namespace

absl::StatusOr<Argument> NumberOfToken(absl::string_view token,
                                       bool is_negative) {
  const std::string lower =
      absl::AsciiStrToLower(absl::StrReplaceAll(token, {{"_", ""}}));
  const auto unreadable = [&] {
    return Invalid("'", token.substr(0, 40), "' is not a number");
  };
  absl::string_view digits = lower;
  int base = 10;
  for (const auto& [prefix, radix] :
       {std::pair("0x", 16), std::pair("0o", 8), std::pair("0b", 2)}) {
    if (base == 10 && absl::ConsumePrefix(&digits, prefix)) base = radix;
  }
  if (absl::EndsWith(digits, "j"))
    return Unsupported("misfold has no complex numbers");
  if (base == 10 && digits.find_first_of(".e") != absl::string_view::npos) {
    double number = 0;
    if (!absl::SimpleAtod(digits, &number)) return unreadable();
    return Argument::Float(is_negative ? -number : number);
  }
  uint64_t size = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result parsed =
      std::from_chars(digits.data(), end, size, base);
  if (digits.empty() || parsed.ptr != end ||
      (base == 10 && digits[0] == '0' && size != 0))
    return unreadable();
  if (parsed.ec != std::errc() ||
      size > (uint64_t{1} << 63) - (is_negative ? 0 : 1))
    return Unsupported(token.substr(0, 40), " does not fit an int64");
  return Argument::Int(static_cast<int64_t>(is_negative ? 0 - size : size));
}

absl::StatusOr<absl::string_view> TextOfToken(absl::string_view token) {
  for (absl::string_view quote : {R"(""")", "'''", "\"", "'"}) {
    if (!absl::ConsumePrefix(&token, quote)) continue;
    MISFOLD_REQUIRE(absl::ConsumeSuffix(&token, quote), "a string has no end");
    if (absl::StrContains(token, '\\'))
      return Unsupported("a string has a backslash");
    return token;
  }
  return Invalid("expected a string");
}

absl::StatusOr<Tensor> TensorOfLists(const Argument& data,
                                     std::optional<DType> type) {
  Ints dims;
  for (const Argument* row = &data; row != nullptr && row->is_list();
       row = row->items.empty() ? nullptr : row->items.data())
    dims.push_back(std::ssize(row->items));
  std::vector<const Argument*> numbers;
  MISFOLD_RETURN_IF_ERROR(CollectNumbers(data, dims, 0, numbers));
  DType inferred = numbers.empty() ? DType::kF32 : DType::kPred;
  for (const Argument* number : numbers)
    inferred = PromoteTypes(inferred, TypeOfScalar(*number));
  const Shape shape(type.value_or(inferred), dims);
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  Tensor tensor(shape);
  for (int64_t i = 0; i < tensor.size(); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(tensor[i],
                             ElementOfNumber(shape.type, *numbers[i]));
  }
  return tensor;
}

absl::StatusOr<Shape> ShapeOfText(absl::string_view text, Ints& named_axes) {
  const size_t bracket = text.find('[');
  const std::optional<DType> type = TypeNamed(text.substr(0, bracket));
  MISFOLD_REQUIRE(
      type && type != DType::kTuple && absl::ConsumeSuffix(&text, "]"),
      "expected a shape such as \"f32[2,3]\"");
  Shape shape(*type);
  for (absl::string_view size :
       absl::StrSplit(text.substr(bracket + 1), ',', absl::SkipEmpty())) {
    if (absl::StrContains(size, '=')) named_axes.push_back(shape.rank());
    MISFOLD_REQUIRE(absl::SimpleAtoi(size.substr(size.find('=') + 1),
                                     &shape.dims.emplace_back()),
                    "expected sizes in the shape");
  }
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  return shape;
}

}  // namespace misfold::aten
