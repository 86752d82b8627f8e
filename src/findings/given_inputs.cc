#include "findings/given_inputs.h"

#include "absl/algorithm/container.h"
#include "findings/tensor_json.h"
#include "support/status.h"

namespace misfold {

GivenInputs::GivenInputs(const JsonFile& file) {
  if (file.root().Find("inputs") != nullptr) json_ = file;
}

absl::StatusOr<GivenInputs> GivenInputs::Read(const Path& path) {
  GivenInputs given;
  given.path_ = path;
  if (IsArrayFile(path)) {
    MISFOLD_ASSIGN_OR_RETURN(given.arrays_, ReadArrays(path));
    return given;
  }
  MISFOLD_ASSIGN_OR_RETURN(given.json_,
                           JsonFile::Read(path, /*must_be_object=*/false));
  if (given.JsonList() == nullptr)
    return given.json_->ErrorAt(given.json_->root(),
                                Invalid("this object has no \"inputs\""));
  return given;
}

const Json* GivenInputs::JsonList() const {
  if (!json_) return nullptr;
  return json_->root().type == Json::Type::kObject
             ? json_->root().Find("inputs")
             : &json_->root();
}

const NamedArray* GivenInputs::ArrayFor(size_t position,
                                        absl::string_view name) const {
  if (!arrays_) return nullptr;
  const auto named = absl::c_find_if(*arrays_, [&](const NamedArray& array) {
    return !name.empty() && array.name == name;
  });
  if (named != arrays_->end()) return &*named;
  return position < arrays_->size() &&
                 ((*arrays_)[position].name.empty() || arrays_->size() == 1)
             ? &(*arrays_)[position]
             : nullptr;
}

absl::StatusOr<std::optional<Tensors>> GivenInputs::For(
    const std::vector<Shape>& shapes,
    const std::vector<std::string>& names) const {
  if (json_) return ReadTensors(json_->source(), *JsonList(), shapes);
  if (!arrays_) return std::nullopt;
  MISFOLD_REQUIRE(arrays_->size() >= shapes.size(), path_.string(), " has ",
                  arrays_->size(), " array(s), and the graph takes ",
                  shapes.size());
  Tensors tensors;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const std::string name = names.empty() ? absl::StrCat(i) : names[i];
    const NamedArray* array = ArrayFor(i, name);
    MISFOLD_REQUIRE(array != nullptr, path_.string(),
                    " has no array for input ", name);
    MISFOLD_REQUIRE(array->value.shape() == shapes[i], path_.string(),
                    ": input ", name, " must be ", shapes[i].ToString(),
                    ", not ", array->value.shape().ToString());
    tensors.push_back(array->value);
  }
  return tensors;
}

std::optional<int64_t> GivenInputs::GivenSize(size_t position,
                                              const OnnxInput& input,
                                              int axis) const {
  if (const NamedArray* array = ArrayFor(position, input.name);
      array != nullptr && axis < array->value.rank())
    return array->value.dims()[axis];
  const Json* list = JsonList();
  if (list == nullptr || position >= list->items.size()) return std::nullopt;
  list = &list->items[position];
  for (int d = 0; d < axis; ++d) {
    if (list->items.empty()) return std::nullopt;
    list = list->items.data();
  }
  return std::ssize(list->items);
}

absl::StatusOr<std::vector<Node>> GivenInputs::ParametersOf(
    const std::vector<OnnxInput>& inputs, DimensionSizes sizes,
    std::optional<int64_t> open_size) const {
  for (const auto& entry : sizes) {
    MISFOLD_REQUIRE(absl::c_any_of(inputs,
                                   [&](const OnnxInput& input) {
                                     return absl::c_linear_search(
                                                input.symbols, entry.first) ||
                                            absl::c_linear_search(
                                                input.shape.dims, -1);
                                   }),
                    "--dim: the model has no dimension ", entry.first);
  }
  std::vector<Shape> shapes;
  std::vector<std::string> names;
  for (size_t i = 0; i < inputs.size(); ++i) {
    Shape& shape = shapes.emplace_back(inputs[i].shape);
    names.push_back(inputs[i].name);
    for (int d = 0; d < shape.rank(); ++d) {
      if (shape.dims[d] >= 0) continue;
      const std::string symbol = inputs[i].symbols[d].empty()
                                     ? absl::StrCat(names[i], ":", d)
                                     : inputs[i].symbols[d];
      if (const std::optional<int64_t> size = GivenSize(i, inputs[i], d))
        sizes.emplace(symbol, *size);
      if (open_size) sizes.emplace(symbol, *open_size);
      MISFOLD_REQUIRE(sizes.contains(symbol), "dimension ", d, " of input ",
                      names[i], " has no size; give --dim ", symbol,
                      "=N, or --inputs");
      shape.dims[d] = sizes[symbol];
    }
    MISFOLD_RETURN_IF_ERROR(At("input " + names[i], CheckShape(shape)));
  }
  MISFOLD_ASSIGN_OR_RETURN(const std::optional<Tensors> values,
                           For(shapes, names));
  std::vector<Node> parameters(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i)
    parameters[i] = {.shape = shapes[i],
                     .literal = values ? (*values)[i] : Tensor(),
                     .name = names[i]};
  return parameters;
}

}  // namespace misfold
