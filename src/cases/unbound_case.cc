// Reading a case, in two steps: its files, and then its graph at given sizes.

#include <map>
#include <set>

#include "cases/case_file.h"
#include "cases/migrations.h"
#include "dialects/list.h"
#include "dialects/properties.h"
#include "inputs/own_inputs.h"
#include "ir/edit.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

// Some exporters list every weight as an input. Feeding only the smallest keeps
// such a model as cheap to check as any other.
std::vector<DeclaredInput> WithSmallDefaults(
    std::vector<DeclaredInput> inputs) {
  int64_t elements_left = 1 << 14;
  std::multimap<int64_t, std::string> by_size;
  for (const DeclaredInput& input : inputs) {
    if (input.default_shape)
      by_size.emplace(input.default_shape->element_count(), input.name);
  }
  std::set<std::string> fed;
  for (const auto& [size, name] : by_size) {
    if ((elements_left -= size) >= 0) fed.insert(name);
  }
  std::erase_if(inputs, [&](const DeclaredInput& input) {
    return input.default_shape && !fed.contains(input.name);
  });
  return inputs;
}

// None where a parameter is a tuple.
std::vector<std::string> InputNames(const Graph& graph) {
  std::vector<std::string> names;
  for (NodeId id : Parameters(graph)) {
    if (graph[id].shape.is_tuple()) return {};
    names.push_back(graph[id].name);
  }
  return names;
}

// Equal elements would hide a rewrite that mixes them up.
Tensor NumbersFrom(double level, const Shape& shape) {
  Tensor numbers = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < numbers.size(); ++i) {
    const auto step = static_cast<double>(IsFloat(shape.type) ? i * 7 % 32 : 0);
    numbers.Set(i, Element::Of(shape.type, level * (1 + step / 64)));
  }
  return numbers;
}

absl::StatusOr<DimensionSizes> StoredDims(const JsonFile& file) {
  Options texts;
  MISFOLD_RETURN_IF_ERROR(file.Get("dims", texts));
  DimensionSizes sizes;
  for (const auto& [name, text] : texts) {
    if (!ParseWholeNumber(text, sizes[name]) || sizes[name] < 0)
      return file.ErrorAt(*file.root().Find("dims"),
                          Invalid("'", text, "' is no size for ", name));
  }
  return sizes;
}

}  // namespace

absl::StatusOr<UnboundCase> UnboundCase::Read(const GraphSource& source,
                                              const CaseReading& reading) {
  UnboundCase unbound;
  unbound.path_ = source.path;
  unbound.reading_ = reading;
  CaseFile& read = unbound.read_;
  const bool has_other_inputs =
      !reading.inputs.empty() || !reading.arrays.empty();
  // Given as --inputs, the file beside the graph may be just a list.
  if (Path beside =
          IsFolder(source.path) ? GraphPath(source.path) : source.path;
      !source.bytes && !IsStandardStream(source.path) &&
      Exists(beside.replace_extension(".json"))) {
    MISFOLD_ASSIGN_OR_RETURN(
        read.json,
        JsonFile::Read(beside, /*must_be_object=*/!has_other_inputs));
  }
  MISFOLD_ASSIGN_OR_RETURN(GraphBytes file, ReadGraphBytes(source));
  file.translate = std::exchange(unbound.reading_.read_stablehlo, nullptr);
  file.load_program = std::exchange(unbound.reading_.load_program, nullptr);
  file.make_inputs = InputsThatDecideSizes;
  constexpr size_t kLongestComment = 1 << 16;
  read.options = OptionsInComment(
      Source("", file.bytes.substr(0, kLongestComment)).text());
  const Dialect& dialect = DialectOfFile(file);
  MISFOLD_ASSIGN_OR_RETURN(unbound.model_, dialect.read(std::move(file)));
  MISFOLD_RETURN_IF_ERROR(unbound.ReadInputs());
  MISFOLD_RETURN_IF_ERROR(read.json.Get("target", read.target));
  MISFOLD_RETURN_IF_ERROR(read.json.Get("options", read.options));
  MigrateOptions(read.target, read.options);
  // Only `sample` has faults to plant.
  if (read.target.empty() && read.options.contains(kFaultsOption))
    read.target = "sample";
  return unbound;
}

absl::Status UnboundCase::ReadInputs() {
  MISFOLD_RETURN_IF_ERROR(CheckDimensionNames(model_.inputs, reading_.sizes));
  if (!reading_.arrays.empty()) {
    given_ = GivenInputs(reading_.arrays);
  } else if (!reading_.inputs.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(given_, GivenInputs::Read(reading_.inputs));
  } else {
    given_ = GivenInputs(read_.json);
    // The list of an empty input does not show the sizes of its inner axes.
    MISFOLD_ASSIGN_OR_RETURN(const DimensionSizes stored,
                             StoredDims(read_.json));
    for (const auto& [name, size] : stored) {
      if (absl::c_any_of(OpenDimensionsOf(model_.inputs),
                         [&name = name](const OpenDimension& open) {
                           return open.name == name;
                         }))
        reading_.sizes.emplace(name, size);
    }
  }
  MISFOLD_ASSIGN_OR_RETURN(fed_, given_.empty() && reading_.feeds_defaults
                                     ? WithSmallDefaults(model_.inputs)
                                     : given_.Fed(model_.inputs));
  return absl::OkStatus();
}

std::vector<OpenDimension> UnboundCase::OpenDimensions() const {
  if (is_settled()) return {};
  // An input with a default takes the default's sizes.
  std::vector<DeclaredInput> required = fed_;
  std::erase_if(required, [](const DeclaredInput& input) {
    return input.default_shape.has_value();
  });
  std::vector<OpenDimension> open = OpenDimensionsOf(required);
  std::erase_if(open, [&](const OpenDimension& dimension) {
    return reading_.sizes.contains(dimension.name);
  });
  return open;
}

absl::StatusOr<std::vector<Node>> UnboundCase::ParametersAt(
    DimensionSizes sizes) const {
  sizes.insert(reading_.sizes.begin(), reading_.sizes.end());
  return given_.ParametersOf(fed_, std::move(sizes), reading_.open_size);
}

absl::StatusOr<std::vector<Node>> UnboundCase::ParametersWithValues(
    const Binding& binding) const {
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Node> parameters,
                           ParametersAt(binding.sizes));
  for (size_t i = 0; i < parameters.size(); ++i) {
    Node& parameter = parameters[i];
    if (const auto level = binding.levels.find(parameter.name);
        level != binding.levels.end()) {
      MISFOLD_RETURN_IF_ERROR(CheckShape(parameter.shape));
      parameter.literal = NumbersFrom(level->second, parameter.shape);
    } else if (!binding.values.empty() && !fed_[i].default_shape) {
      parameter.literal = binding.values[i];
    }
  }
  return parameters;
}

std::vector<TakenBranch> UnboundCase::TakenBranches(
    const Binding& binding) const {
  if (!model_.taken_branches) return {};
  absl::StatusOr<std::vector<Node>> parameters = ParametersWithValues(binding);
  return parameters.ok() ? model_.taken_branches(*std::move(parameters))
                         : std::vector<TakenBranch>();
}

absl::StatusOr<CaseFile> UnboundCase::Bind(const Binding& binding) const {
  CaseFile read = read_;
  if (!model_.functions.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(read.graph,
                             model_.functions[binding.function].graph);
    if (binding.function > 0) return read;
  }
  if (model_.graph) {
    read.graph = *model_.graph;
    MISFOLD_ASSIGN_OR_RETURN(read.inputs, given_.For(InputShapes(read.graph),
                                                     InputNames(read.graph)));
    // A user's program comes with its inputs.
    if (!read.inputs && DialectOf(read.graph).has_programs)
      read.inputs = BoundInputs(read.graph);
    return read;
  }
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Node> parameters,
                           ParametersWithValues(binding));
  if (!given_.empty()) {
    read.inputs.emplace();
    for (const Node& parameter : parameters)
      read.inputs->push_back(parameter.literal);
  }
  const auto& bind = binding.reading == SizeReading::kSecond
                         ? model_.bind_second_reading
                         : model_.bind;
  MISFOLD_ASSIGN_OR_RETURN(read.graph, bind(std::move(parameters)));
  return read;
}

void UnboundCase::FreeModel() {
  model_ = {};
  given_ = {};
  read_.json = {};
}

absl::StatusOr<CaseFile> ReadCase(const Path& path,
                                  const CaseReading& reading) {
  MISFOLD_ASSIGN_OR_RETURN(const UnboundCase unbound,
                           UnboundCase::Read({path}, reading));
  if (const auto& functions = unbound.model().functions; !functions.empty())
    return NotJudgedError(absl::StrCat(
        path.string(), ": it has ", functions[0].name, " and ",
        functions[1].name,
        ", and only `check`, `diff` and `reduce` take several functions; give "
        "each a file of its own"));
  MISFOLD_ASSIGN_OR_RETURN(CaseFile read, unbound.Bind({}));
  MISFOLD_RETURN_IF_ERROR(
      At(path.string(), RefuseDirectives(read.graph, kExecution)));
  return read;
}

}  // namespace misfold
