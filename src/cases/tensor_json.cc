#include "cases/tensor_json.h"

#include "absl/strings/charconv.h"
#include "support/json_tokens.h"
#include "support/status.h"
#include "value/bitwise.h"
#include "value/text.h"

namespace misfold {
namespace {

JsonValue ElementValue(DType type, const Element& x) {
  if (type == DType::kPred) return x.bits != 0;
  if (type == DType::kU64) return static_cast<uint64_t>(x.bits);
  if (!IsFloat(type)) return x.bits;
  const std::string text = ElementText(type, x);
  if (!std::isfinite(x.real())) return text;
  // The double of the shortest spelling, so that an f32 0.1 is written as 0.1.
  double number = 0;
  absl::from_chars(text.data(), text.data() + text.size(), number);
  // Most readers take -0 for an integer, which has no sign.
  if (number == std::trunc(number) && std::abs(number) < 0x1p53 && text != "-0")
    return static_cast<int64_t>(number);
  return number;
}

JsonValue NestedValue(const Tensor& tensor, int axis, int64_t& next) {
  if (axis == tensor.rank())
    return ElementValue(tensor.type(), tensor.At(next++));
  JsonValue list = JsonValue::List();
  for (int64_t i = 0; i < tensor.dims()[axis]; ++i)
    list.Append(NestedValue(tensor, axis + 1, next));
  return list;
}

// Packs the elements of one nested array as they come.
class NestedReader {
 public:
  NestedReader(const Source& source, const Shape& shape)
      : source_(source), shape_(shape) {}

  absl::StatusOr<Tensor> Read(size_t offset) && {
    MISFOLD_RETURN_IF_ERROR(
        VisitJsonValue(source_, offset,
                       [this](const JsonToken& token) { return Add(token); }));
    return Tensor::FromBytes(shape_, bytes_);
  }

 private:
  struct OpenList {
    size_t offset;
    int64_t length = 0;
  };

  int axis() const { return static_cast<int>(open_.size()); }

  absl::Status Add(const JsonToken& token) {
    if (token.role == JsonToken::Role::kEnd) {
      const OpenList list = open_.back();
      open_.pop_back();
      return list.length == shape_.dims[axis()]
                 ? absl::OkStatus()
                 : WrongList(list.offset,
                             absl::StrCat("a list of ", list.length));
    }
    if (!open_.empty()) ++open_.back().length;
    if (axis() == shape_.rank())
      return source_.ErrorAt(token.offset, AddElement(token));
    if (token.type != Json::Type::kArray)
      return WrongList(token.offset, "no list");
    open_.push_back({token.offset});
    return absl::OkStatus();
  }

  absl::Status AddElement(const JsonToken& token) {
    MISFOLD_REQUIRE(
        token.type != Json::Type::kArray && token.type != Json::Type::kObject,
        "expected one value of ", shape_.ToString(), ", found ",
        token.type == Json::Type::kArray ? "a list" : "an object");
    MISFOLD_ASSIGN_OR_RETURN(const Element element,
                             ParseElement(shape_.type, token.text));
    const uint64_t pattern = ToBitPattern(shape_.type, element);
    bytes_.append(reinterpret_cast<const char*>(&pattern),
                  ByteWidth(shape_.type));
    return absl::OkStatus();
  }

  absl::Status WrongList(size_t offset, absl::string_view found) const {
    return source_.ErrorAt(
        offset,
        Invalid("expected a list of ", shape_.dims[axis()], " for dimension ",
                axis(), " of ", shape_.ToString(), ", found ", found));
  }

  const Source& source_;
  const Shape& shape_;
  std::vector<OpenList> open_;
  std::string bytes_;
};

}  // namespace

JsonValue TensorsValue(const Tensors& tensors) {
  JsonValue list = JsonValue::List();
  for (const Tensor& tensor : tensors) {
    int64_t next = 0;
    list.Append(NestedValue(tensor, 0, next));
  }
  return list;
}

absl::StatusOr<Tensor> ReadTensor(const Source& source, const Json& json,
                                  const Shape& shape) {
  const bool is_plainly_empty = shape.element_count() == 0 &&
                                json.type == Json::Type::kArray &&
                                json.items.empty();
  if (is_plainly_empty) return Tensor(shape);
  return NestedReader(source, shape).Read(json.offset);
}

absl::StatusOr<Tensors> ReadTensors(const Source& source, const Json& list,
                                    const std::vector<Shape>& shapes) {
  if (list.type != Json::Type::kArray || list.items.size() != shapes.size()) {
    return source.ErrorAt(
        list.offset,
        Invalid("expected a list of ", shapes.size(), " tensor(s) for ",
                Shape::Tuple(shapes).ToString(), ", found ",
                list.type == Json::Type::kArray
                    ? absl::StrCat(list.items.size())
                    : "no list"));
  }
  Tensors tensors(shapes.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(tensors[i],
                             ReadTensor(source, list.items[i], shapes[i]));
  }
  return tensors;
}

JsonValue ShapesValue(const Tensors& tensors) {
  JsonValue list = JsonValue::List();
  for (const Tensor& tensor : tensors) list.Append(tensor.shape().ToString());
  return list;
}

}  // namespace misfold
