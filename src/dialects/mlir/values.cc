#include "dialects/mlir/values.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "dialects/mlir/writer.h"
#include "support/status.h"
#include "value/bitwise.h"
#include "value/text.h"

namespace misfold::mlir {
namespace {

// In the order of DType.
constexpr std::array<absl::string_view, 13> kElementNames = {
    "i1",   "i8",   "i16", "i32",  "i64", "ui8", "ui16",
    "ui32", "ui64", "f16", "bf16", "f32", "f64"};

absl::StatusOr<Element> ParseLiteral(DType type, absl::string_view text) {
  absl::string_view digits = text;
  const bool is_negative = absl::ConsumePrefix(&digits, "-");
  const bool is_hex = absl::ConsumePrefix(&digits, "0x");
  if (IsFloat(type) && !is_hex) {
    // MLIR rounds a number that is too large to infinity.
    MISFOLD_ASSIGN_OR_RETURN(const Element wide,
                             ParseElement(DType::kF64, text));
    return Element::Of(type, wide.real());
  }
  uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(),
                                            magnitude, is_hex ? 16 : 10);
  if (error != std::errc() || end != digits.end())
    return ParseElement(type, text);
  const int width = type == DType::kPred ? 1 : BitWidth(type);
  const WideInt value = is_negative ? -WideInt{magnitude} : magnitude;
  // A signless integer may be written as signed or as unsigned.
  MISFOLD_REQUIRE(value < WideInt{1} << width &&
                      value >= (type == DType::kPred ? -1 : MinInteger(type)),
                  text, " is out of range for ", ElementTypeName(type));
  return IsFloat(type) ? FromBitPattern(type, magnitude)
                       : Element::Integer(WrapTo(type, value));
}

// Reads nested lists of literals, whose lengths must be the tensor's.
class ListReader {
 public:
  ListReader(absl::string_view text, Tensor& tensor)
      : rest_(text), tensor_(tensor) {}

  absl::Status ReadAll() {
    MISFOLD_RETURN_IF_ERROR(Read(0));
    return absl::StripAsciiWhitespace(rest_).empty() ? absl::OkStatus()
                                                     : Mismatch();
  }

 private:
  bool Accept(absl::string_view punctuation) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    return absl::ConsumePrefix(&rest_, punctuation);
  }

  absl::Status Mismatch() const {
    return Invalid("the elements do not make a ",
                   TypeText(TypeOf(tensor_.shape())));
  }

  absl::Status Read(int axis) {
    if (axis == tensor_.rank()) {
      const size_t end = std::min(rest_.find_first_of(",[]"), rest_.size());
      const auto literal = absl::StripAsciiWhitespace(rest_.substr(0, end));
      if (literal.empty()) return Mismatch();
      MISFOLD_ASSIGN_OR_RETURN(const Element x,
                               ParseLiteral(tensor_.type(), literal));
      tensor_.Set(next_++, x);
      rest_.remove_prefix(end);
      return absl::OkStatus();
    }
    if (!Accept("[")) return Mismatch();
    for (int64_t i = 0; i < tensor_.dims()[axis]; ++i) {
      if (i > 0 && !Accept(",")) return Mismatch();
      MISFOLD_RETURN_IF_ERROR(Read(axis + 1));
    }
    return Accept("]") ? absl::OkStatus() : Mismatch();
  }

  absl::string_view rest_;
  Tensor& tensor_;
  int64_t next_ = 0;
};

absl::StatusOr<Tensor> TensorOfLists(const Shape& shape,
                                     absl::string_view text) {
  MISFOLD_REQUIRE(shape.element_count() <= std::ssize(text),
                  "there are too few elements for a ", TypeText(TypeOf(shape)));
  Tensor tensor = Tensor::ForNumbers(shape);
  MISFOLD_RETURN_IF_ERROR(ListReader(text, tensor).ReadAll());
  return tensor;
}

// Of "0x..." in its quotes.
absl::StatusOr<std::string> BytesOfHex(absl::string_view text) {
  MISFOLD_REQUIRE(
      absl::ConsumePrefix(&text, "\"0x") && absl::ConsumeSuffix(&text, "\"") &&
          text.size() % 2 == 0 &&
          std::all_of(text.begin(), text.end(), absl::ascii_isxdigit),
      "expected \"0x\" and pairs of hexadecimal digits");
  return absl::HexStringToBytes(text);
}

absl::StatusOr<Tensor> TensorOfHex(const Shape& shape, absl::string_view text) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, BytesOfHex(text));
  const int64_t count = shape.element_count();
  // Some versions give a predicate one bit, and others a byte.
  if (shape.type != DType::kPred || std::ssize(bytes) != (count + 7) / 8)
    return Tensor::FromBytes(shape, bytes);
  Tensor tensor = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < count; ++i)
    tensor.Set(i, Element::Integer((bytes[i / 8] >> (i % 8)) & 1));
  return tensor;
}

absl::StatusOr<Tensor> TensorOfDense(const Attribute& attribute) {
  MISFOLD_ASSIGN_OR_RETURN(const Shape shape, ShapeOf(attribute.type));
  MISFOLD_ASSIGN_OR_RETURN(const Tensor splat, SplatOf(attribute));
  const absl::string_view text = absl::StripAsciiWhitespace(attribute.text);
  if (!splat.has_value() && shape.element_count() > 0)
    return absl::StartsWith(text, "\"") ? TensorOfHex(shape, text)
                                        : TensorOfLists(shape, text);
  Tensor tensor = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.Set(i, splat.At(0));
  return tensor;
}

std::string DenseText(const Tensor& tensor) {
  if (tensor.size() == 0) return "";
  const int64_t first = tensor.At(0).bits;
  int64_t same = 1;
  while (same < tensor.size() && tensor.At(same).bits == first) ++same;
  if (same == tensor.size()) return LiteralText(tensor.type(), tensor.At(0));
  if (tensor.size() < kPackedFrom || tensor.type() == DType::kPred)
    return TensorText(tensor, {.element = LiteralText});
  return absl::StrCat("\"0x", absl::BytesToHexString(tensor.ToBytes()), "\"");
}

}  // namespace

absl::StatusOr<DType> ElementTypeOf(absl::string_view name) {
  if (name == "index") return DType::kS64;
  const absl::string_view signless =
      absl::StartsWith(name, "si") ? name.substr(1) : name;
  for (size_t i = 0; i < kElementNames.size(); ++i) {
    if (kElementNames[i] == signless) return static_cast<DType>(i);
  }
  return Unsupported("the type ", name.substr(0, 80), " is not supported");
}

absl::string_view ElementTypeName(DType type) {
  return kElementNames.at(static_cast<size_t>(type));
}

absl::StatusOr<Shape> ShapeOf(const Type& type) {
  if (type.kind == Type::Kind::kTuple) {
    std::vector<Shape> parts;
    for (const Type& part : type.parts) {
      MISFOLD_ASSIGN_OR_RETURN(parts.emplace_back(), ShapeOf(part));
    }
    return Shape::Tuple(std::move(parts));
  }
  if (type.kind != Type::Kind::kTensor ||
      std::count(type.dims.begin(), type.dims.end(), kDynamic) > 0)
    return Unsupported(TypeText(type), " is not a tensor of static shape");
  MISFOLD_ASSIGN_OR_RETURN(const DType element, ElementTypeOf(type.name));
  Shape shape(element, type.dims);
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  return shape;
}

Type TypeOf(const Shape& shape) {
  if (!shape.is_tuple())
    return {.kind = Type::Kind::kTensor,
            .name = std::string(ElementTypeName(shape.type)),
            .dims = shape.dims};
  Type tuple = {.kind = Type::Kind::kTuple};
  for (const Shape& part : shape.parts) tuple.parts.push_back(TypeOf(part));
  return tuple;
}

absl::StatusOr<Tensor> SplatOf(const Attribute& attribute) {
  const absl::string_view text = absl::StripAsciiWhitespace(attribute.text);
  if (attribute.kind != Attribute::Kind::kDense || text.empty() ||
      text[0] == '[')
    return Tensor();
  MISFOLD_REQUIRE(attribute.type.kind != Type::Kind::kTuple,
                  "dense elements cannot make a tuple");
  MISFOLD_ASSIGN_OR_RETURN(const DType type,
                           ElementTypeOf(attribute.type.name));
  if (text[0] != '"') return TensorOfLists(Shape(type), text);
  if (std::ssize(text) != 4 + 2 * ByteWidth(type)) return Tensor();
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, BytesOfHex(text));
  if (type != DType::kPred) return Tensor::FromBytes(Shape(type), bytes);
  // Any other byte holds up to eight different predicates.
  if (bytes[0] != '\0' && bytes[0] != '\xff') return Tensor();
  return Tensor::Of(Shape(type), {bytes[0] != '\0' ? 1.0 : 0.0});
}

absl::StatusOr<Tensor> TensorOf(const Attribute& attribute) {
  const std::string& text = attribute.text;
  if (attribute.kind == Attribute::Kind::kDense) {
    MISFOLD_REQUIRE(attribute.type.kind != Type::Kind::kTuple,
                    "dense elements cannot make a tuple");
    return TensorOfDense(attribute);
  }
  if (attribute.kind == Attribute::Kind::kArray) {
    MISFOLD_ASSIGN_OR_RETURN(const DType type,
                             ElementTypeOf(attribute.type.name));
    const int64_t count =
        text.empty() ? 0 : std::count(text.begin(), text.end(), ',') + 1;
    return TensorOfLists(Shape(type, {count}), absl::StrCat("[", text, "]"));
  }
  if (attribute.kind == Attribute::Kind::kNumber) {
    const absl::string_view implied = absl::ascii_isalpha(text[0])   ? "i1"
                                      : absl::StrContains(text, '.') ? "f64"
                                                                     : "i64";
    MISFOLD_ASSIGN_OR_RETURN(
        const DType type,
        ElementTypeOf(attribute.type.name.empty()
                          ? implied
                          : absl::string_view(attribute.type.name)));
    return TensorOfLists(Shape(type), text);
  }
  if (absl::StartsWith(text, "dense_resource<"))
    return Unsupported("the data of ", text.substr(0, 80),
                       " is not in the file");
  if (absl::StartsWith(text, "sparse<"))
    return Unsupported("sparse elements are not supported");
  return Invalid("expected numbers, found ",
                 AttributeText(attribute).substr(0, 80));
}

absl::StatusOr<Ints> IntegersOf(const Attribute& attribute) {
  constexpr int64_t kMostIntegers = 1 << 16;
  Ints values;
  if (attribute.kind == Attribute::Kind::kList) {
    for (const Attribute& item : attribute.items) {
      MISFOLD_ASSIGN_OR_RETURN(values.emplace_back(), IntegerOf(item));
    }
    return values;
  }
  MISFOLD_LIMIT(Product(attribute.type.dims) <= kMostIntegers,
                "an attribute has more than ", kMostIntegers, " integers");
  MISFOLD_ASSIGN_OR_RETURN(const Tensor tensor, TensorOf(attribute));
  MISFOLD_REQUIRE(!IsFloat(tensor.type()), "expected integers, found ",
                  AttributeText(attribute).substr(0, 80));
  for (int64_t i = 0; i < tensor.size(); ++i)
    values.push_back(tensor.At(i).bits);
  return values;
}

absl::StatusOr<int64_t> IntegerOf(const Attribute& attribute) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints values, IntegersOf(attribute));
  MISFOLD_REQUIRE(values.size() == 1, "expected one integer, found ",
                  AttributeText(attribute).substr(0, 80));
  return values[0];
}

absl::string_view CaseOf(const Attribute& attribute) {
  absl::string_view text = attribute.kind == Attribute::Kind::kType
                               ? attribute.type.name
                               : attribute.text;
  if (attribute.kind != Attribute::Kind::kOther) return text;
  text = absl::StripTrailingAsciiWhitespace(absl::StripSuffix(text, ">"));
  return text.substr(text.find_last_of("< ") + 1);
}

std::string LiteralText(DType type, const Element& x) {
  if (IsFloat(type) && !std::isfinite(x.real()))
    return absl::StrFormat("0x%X", ToBitPattern(type, x));
  std::string text = ElementText(type, x);
  if (IsFloat(type) && !absl::StrContains(text, '.'))
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

Attribute DenseAttribute(std::string name, const Tensor& tensor) {
  return {.kind = Attribute::Kind::kDense,
          .name = std::move(name),
          .text = DenseText(tensor),
          .type = TypeOf(tensor.shape())};
}

Attribute NumberAttribute(std::string name, DType type, const Element& x) {
  return {.kind = Attribute::Kind::kNumber,
          .name = std::move(name),
          .text = LiteralText(type, x),
          .type = Type::Named(
              type == DType::kPred ? "" : std::string(ElementTypeName(type)))};
}

Attribute IntegerAttribute(std::string name, int64_t value, DType type) {
  return NumberAttribute(std::move(name), type, Element::Integer(value));
}

Attribute ArrayAttribute(std::string name, const Ints& values, DType type) {
  Attribute array = {.kind = Attribute::Kind::kArray,
                     .name = std::move(name),
                     .type = Type::Named(std::string(ElementTypeName(type)))};
  for (int64_t value : values)
    absl::StrAppend(&array.text, array.text.empty() ? "" : ", ",
                    ElementText(type, Element::Integer(value)));
  return array;
}

Attribute OtherAttribute(std::string name, std::string text) {
  return {.kind = Attribute::Kind::kOther,
          .name = std::move(name),
          .text = std::move(text)};
}

}  // namespace misfold::mlir
