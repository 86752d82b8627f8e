#include "ops/defaults.h"

#include "absl/container/flat_hash_set.h"
#include "ops/common.h"
#include "support/status.h"
#include "value/limits.h"

namespace misfold {
namespace {

// After the parameter's number.
constexpr int kDefaultField = 1;

void RefitDefault(Node& node, OperandShapes /*in*/) {
  Ints& values = node.attributes[kDefaultField];
  values.resize(node.shape.element_count(), values.empty() ? 0 : values[0]);
}

}  // namespace

void AddDefaultOps(std::vector<Op>& ops) {
  ops.push_back(VariantOf(ops, "constant", kUnfedDefault));
  Op input = VariantOf(ops, "parameter", kOptionalInput);
  input.fields.push_back({.name = "default", .kind = FieldKind::kReal});
  input.spelling = {{"default", Syntax::kReals, kDefaultField}};
  input.lower = LowerToParameter;
  input.refit = RefitDefault;
  ops.push_back(std::move(input));
}

bool HasOptionalInputs(const Graph& graph) {
  return absl::c_any_of(graph.nodes, IsOptionalInput);
}

void SetDefault(const OpTable& ops, const Tensor& value, Node& parameter) {
  parameter.op = ops.Find(kOptionalInput);
  parameter.attributes.resize(kDefaultField);
  Ints& values = parameter.attributes.emplace_back();
  for (int64_t i = 0; i < value.size(); ++i)
    values.push_back(EncodeReal(value[i].number(value.type())));
}

Tensor DefaultOf(const Node& input) {
  const Ints& values = input.attributes[kDefaultField];
  std::vector<double> numbers(input.shape.element_count());
  for (size_t i = 0; i < numbers.size() && !values.empty(); ++i)
    numbers[i] = DecodeReal(values[i % values.size()]);
  return Tensor::Of(input.shape, numbers);
}

std::optional<Graph> WithUnusedDefaultsFolded(const OpTable& ops,
                                              const Graph& original,
                                              const Graph& rewritten) {
  const NodeIds before = Parameters(original);
  const NodeIds after = Parameters(rewritten);
  const std::vector<bool> used_before = LiveNodes(original);
  const std::vector<bool> used_after = LiveNodes(rewritten);
  std::optional<Graph> folded;
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    const Node& input = original[before[i]];
    if (!IsOptionalInput(input) || !used_before[before[i]] ||
        used_after[after[i]])
      continue;
    if (!folded) folded = original;
    // The graph still takes the input, and now ignores it too.
    folded->Append(input);
    (*folded)[before[i]] = {.op = ops.Find("constant"),
                            .shape = input.shape,
                            .literal = DefaultOf(input),
                            .name = input.name};
  }
  return folded;
}

std::optional<Graph> WithUnusedDefaultFed(const OpTable& ops,
                                          const Graph& original,
                                          const Graph& rewritten) {
  // A shorter list may decide a shape, as the amounts of a Pad do.
  constexpr int64_t kLeastWeight = 2 * kMaxRank + 1;
  absl::flat_hash_set<absl::string_view> used;
  for (const Node& node : rewritten.nodes) {
    if (node.op->name == kUnfedDefault) used.insert(node.name);
  }
  NodeId smallest = kNoNode;
  for (NodeId id = 0; id < original.size(); ++id) {
    const Node& node = original[id];
    if (node.op->name == kUnfedDefault && !used.contains(node.name) &&
        node.literal.size() >= kLeastWeight &&
        (smallest == kNoNode ||
         node.literal.size() < original[smallest].literal.size()))
      smallest = id;
  }
  if (smallest == kNoNode) return std::nullopt;
  Graph fed = original;
  Node& input = fed[smallest];
  input.attributes = {{std::ssize(Parameters(original))}};
  SetDefault(ops, std::exchange(input.literal, {}), input);
  // It is still the same model.
  if (IsAsRead(original)) {
    Graph::Original file = *original.original;
    file.fingerprint = Fingerprint(fed);
    fed.original = std::make_shared<const Graph::Original>(std::move(file));
  }
  return fed;
}

absl::Status CheckKeepsDefaults(const Graph& original, const Graph& rewritten) {
  for (const Node& input : original.nodes) {
    if (!IsOptionalInput(input) || rewritten.dialect != original.dialect)
      continue;
    const Node& now = rewritten[Parameters(rewritten)[input.attribute(0)]];
    // A generated graph has no names.
    const std::string name =
        input.name.empty() ? absl::StrCat(input.attribute(0)) : input.name;
    MISFOLD_REQUIRE(IsOptionalInput(now), "input ", name, " lost its default");
    MISFOLD_REQUIRE(DefaultOf(now).ToBytes() == DefaultOf(input).ToBytes(),
                    "the default of input ", name, " changed");
  }
  return absl::OkStatus();
}

}  // namespace misfold
