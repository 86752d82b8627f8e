#include "cases/given_inputs.h"

#include "absl/algorithm/container.h"
#include "cases/tensor_json.h"
#include "check/checked_case.h"
#include "dialects/list.h"
#include "ops/open_sizes.h"
#include "support/spelling.h"
#include "support/status.h"

namespace misfold {
namespace {

std::string DimensionName(const DeclaredInput& input, int axis) {
  return input.symbols[axis].empty() ? absl::StrCat(input.name, ":", axis)
                                     : input.symbols[axis];
}

}  // namespace

std::vector<OpenDimension> OpenDimensionsOf(
    const std::vector<DeclaredInput>& inputs) {
  std::vector<OpenDimension> open;
  for (const DeclaredInput& input : inputs) {
    for (int d = 0; d < input.shape.rank(); ++d) {
      const auto is_same = [&](const OpenDimension& known) {
        return known.name == DimensionName(input, d);
      };
      if (input.shape.dims[d] < 0 && absl::c_none_of(open, is_same))
        open.push_back({DimensionName(input, d), input.shape, d});
    }
  }
  return open;
}

DimensionSizes DimsOf(const Graph& graph) {
  // Stored inputs show the sizes of a generated graph, unless they are empty.
  const bool hides_sizes = absl::c_any_of(graph.nodes, [](const Node& node) {
    return IsOpenInput(node) && node.shape.element_count() == 0;
  });
  if (!IsAsRead(graph) && !hides_sizes) return {};
  const absl::StatusOr<std::string> bytes =
      IsAsRead(graph) ? graph.original->Bytes() : DialectOf(graph).write(graph);
  const absl::StatusOr<Model> model =
      bytes.ok() ? DialectOf(graph).read({.bytes = *bytes}) : bytes.status();
  if (!model.ok()) return {};
  DimensionSizes sizes;
  for (NodeId id : Parameters(graph)) {
    const Node& parameter = graph[id];
    for (const DeclaredInput& input : model->inputs) {
      for (int d = 0; input.name == parameter.name && d < input.shape.rank();
           ++d) {
        if (input.shape.dims[d] < 0)
          sizes.emplace(DimensionName(input, d), parameter.shape.dims[d]);
      }
    }
  }
  return sizes;
}

GivenInputs::GivenInputs(const JsonFile& file) {
  if (file.root().Find("inputs") != nullptr) json_ = file;
}

absl::StatusOr<GivenInputs> GivenInputs::Read(const Path& path) {
  GivenInputs given;
  given.path_ = NameOf(path);
  if (IsArrayFile(path)) {
    MISFOLD_ASSIGN_OR_RETURN(given.arrays_, ReadArrays(path));
    return given;
  }
  MISFOLD_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path));
  if (StartsAsArrays(bytes)) {
    MISFOLD_ASSIGN_OR_RETURN(given.arrays_, ArraysOfFile(path, bytes));
    return given;
  }
  MISFOLD_ASSIGN_OR_RETURN(given.json_,
                           JsonFile::Parse(NameOf(path), std::move(bytes),
                                           /*must_be_object=*/false));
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

absl::StatusOr<std::vector<std::string>> GivenInputs::ArrayNames() const {
  std::vector<std::string> names;
  if (arrays_) {
    for (const NamedArray& array : *arrays_) names.push_back(array.name);
  } else if (json_) {
    MISFOLD_RETURN_IF_ERROR(json_->Get("input_names", names));
    const size_t count = JsonList()->items.size();
    if (!names.empty() && names.size() != count)
      return json_->ErrorAt(*json_->root().Find("input_names"),
                            Invalid("there are ", names.size(), " name(s) for ",
                                    count, " input(s)"));
    names.resize(count);
  }
  return names;
}

absl::StatusOr<std::vector<DeclaredInput>> GivenInputs::Fed(
    std::vector<DeclaredInput> inputs) const {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<std::string> names, ArrayNames());
  const auto is_named = [&](const DeclaredInput& input) {
    return absl::c_linear_search(names, input.name);
  };
  int64_t left_over = absl::c_count(names, "") -
                      absl::c_count_if(inputs, [&](const DeclaredInput& input) {
                        return !input.default_shape && !is_named(input);
                      });
  std::vector<DeclaredInput> fed;
  for (DeclaredInput& input : inputs) {
    if (!input.default_shape || is_named(input) || left_over-- > 0)
      fed.push_back(std::move(input));
  }
  return fed;
}

absl::StatusOr<std::vector<size_t>> GivenInputs::Match(
    size_t count, const std::vector<std::string>& names) const {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<std::string> given, ArrayNames());
  std::vector<size_t> positions;
  auto unnamed = given.begin();
  for (size_t i = 0; i < count; ++i) {
    const std::string name = names.empty() ? absl::StrCat(i) : names[i];
    auto found = name.empty() ? given.end() : absl::c_find(given, name);
    if (found == given.end()) {
      found = unnamed = std::find(unnamed, given.end(), "");
      if (unnamed != given.end()) ++unnamed;
    }
    // One array for one input needs no matching name.
    if (count == 1 && given.size() == 1) found = given.begin();
    positions.push_back(found - given.begin());
  }
  return positions;
}

absl::StatusOr<std::optional<Tensors>> GivenInputs::For(
    const std::vector<Shape>& shapes,
    const std::vector<std::string>& names) const {
  if (empty()) return std::nullopt;
  if (json_ && (json_->root().Find("input_names") == nullptr ||
                JsonList()->items.size() != shapes.size()))
    return ReadTensors(json_->source(), *JsonList(), shapes);
  const size_t count = json_ ? shapes.size() : arrays_->size();
  MISFOLD_REQUIRE(count >= shapes.size(), path_.string(), " has ", count,
                  " array(s), and the graph takes ", shapes.size());
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<size_t> positions,
                           Match(shapes.size(), names));
  Tensors tensors(shapes.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    const std::string name = names.empty() ? absl::StrCat(i) : names[i];
    if (positions[i] == count) {
      return json_ ? json_->ErrorAt(*json_->root().Find("input_names"),
                                    Invalid("input ", name, " is missing"))
                   : Invalid(path_.string(), " has no array for input ", name);
    }
    MISFOLD_ASSIGN_OR_RETURN(
        tensors[i], json_
                        ? ReadTensor(json_->source(),
                                     JsonList()->items[positions[i]], shapes[i])
                        : (*arrays_)[positions[i]].value);
    MISFOLD_REQUIRE(tensors[i].shape() == shapes[i], path_.string(), ": input ",
                    name, " must be ", shapes[i].ToString(), ", not ",
                    tensors[i].shape().ToString());
  }
  return tensors;
}

std::optional<int64_t> GivenInputs::GivenSize(size_t position, int axis) const {
  if (arrays_ && position < arrays_->size() &&
      axis < (*arrays_)[position].value.rank())
    return (*arrays_)[position].value.dims()[axis];
  const Json* list = JsonList();
  if (list == nullptr || position >= list->items.size()) return std::nullopt;
  list = &list->items[position];
  for (int d = 0; d < axis; ++d) {
    if (list->items.empty()) return std::nullopt;
    list = list->items.data();
  }
  return list->length;
}

absl::StatusOr<std::vector<Node>> GivenInputs::ParametersOf(
    const std::vector<DeclaredInput>& inputs, DimensionSizes sizes,
    std::optional<int64_t> open_size) const {
  std::vector<Shape> shapes;
  std::vector<std::string> names;
  names.reserve(inputs.size());
  for (const DeclaredInput& input : inputs) names.push_back(input.name);
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<size_t> positions,
                           Match(inputs.size(), names));
  for (size_t i = 0; i < inputs.size(); ++i) {
    Shape& shape = shapes.emplace_back(
        empty() ? inputs[i].default_shape.value_or(inputs[i].shape)
                : inputs[i].shape);
    for (int d = 0; d < shape.rank(); ++d) {
      if (shape.dims[d] >= 0) continue;
      const std::string symbol = DimensionName(inputs[i], d);
      if (const std::optional<int64_t> size = GivenSize(positions[i], d))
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

absl::Status CheckDimensionNames(const std::vector<DeclaredInput>& inputs,
                                 const DimensionSizes& sizes) {
  std::vector<std::string> names;
  for (const OpenDimension& open : OpenDimensionsOf(inputs))
    names.push_back(open.name);
  for (const auto& entry : sizes) {
    MISFOLD_REQUIRE(absl::c_linear_search(names, entry.first),
                    "--dim: the model has no open dimension '", entry.first,
                    "'", NearestWordHint(entry.first, names));
  }
  return absl::OkStatus();
}

}  // namespace misfold
