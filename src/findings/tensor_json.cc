#include "findings/tensor_json.h"

#include "support/status.h"
#include "value/text.h"

namespace misfold {
namespace {

std::string JsonElementText(DType type, const Element& x) {
  const std::string text = ElementText(type, x);
  if (!IsFloat(type)) return text;
  if (!std::isfinite(x.real())) return absl::StrCat("\"", text, "\"");
  // Most readers take -0 for an integer, which has no sign.
  return text == "-0" ? "-0.0" : text;
}

absl::Status ReadNested(const Source& source, const Json& json,
                        const Shape& shape, int axis,
                        std::vector<Element>& elements) {
  const bool is_list = json.type == Json::Type::kArray;
  if (axis == shape.rank()) {
    if (is_list || json.type == Json::Type::kObject) {
      return source.ErrorAt(
          json.offset, Invalid("expected one value of ", shape.ToString(),
                               ", found ", is_list ? "a list" : "an object"));
    }
    const absl::StatusOr<Element> element = ParseElement(shape.type, json.text);
    if (element.ok()) elements.push_back(*element);
    return source.ErrorAt(json.offset, element.status());
  }
  if (!is_list || std::ssize(json.items) != shape.dims[axis]) {
    return source.ErrorAt(
        json.offset,
        Invalid("expected a list of ", shape.dims[axis], " for dimension ",
                axis, " of ", shape.ToString(), ", found ",
                is_list ? absl::StrCat("a list of ", json.items.size())
                        : "no list"));
  }
  for (const Json& item : json.items)
    MISFOLD_RETURN_IF_ERROR(
        ReadNested(source, item, shape, axis + 1, elements));
  return absl::OkStatus();
}

}  // namespace

std::string TensorsJson(const Tensors& tensors) {
  std::vector<std::string> texts;
  texts.reserve(tensors.size());
  for (const Tensor& tensor : tensors)
    texts.push_back(TensorText(tensor, {.element = JsonElementText}));
  return JsonList(texts);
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
  Tensors tensors;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Json& json = list.items[i];
    std::vector<Element> elements;
    const bool is_plainly_empty = shapes[i].element_count() == 0 &&
                                  json.type == Json::Type::kArray &&
                                  json.items.empty();
    if (!is_plainly_empty)
      MISFOLD_RETURN_IF_ERROR(ReadNested(source, json, shapes[i], 0, elements));
    absl::c_copy(elements,
                 tensors.emplace_back(shapes[i]).mutable_elements().begin());
  }
  return tensors;
}

std::string ShapesJson(const Tensors& tensors) {
  std::vector<std::string> texts;
  texts.reserve(tensors.size());
  for (const Tensor& tensor : tensors)
    texts.push_back(tensor.shape().ToString());
  return JsonStrings(texts);
}

}  // namespace misfold
