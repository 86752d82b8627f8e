#include "reduce/weights.h"

#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "check/checked_case.h"
#include "dialects/list.h"
#include "ops/defaults.h"
#include "support/random.h"

namespace misfold {
namespace {

constexpr int kMadeUpVariants = 8;
constexpr int64_t kMostPlainElements = 16;
constexpr size_t kMostLongNumbers = 8;

Element MadeUpElement(DType type, MadeUpStyle style, int variant,
                      int64_t offset) {
  const uint64_t bits = Mix(variant % kMadeUpVariants, offset);
  if (type == DType::kPred) return Element::Integer(bits % 2 == 0 ? 0 : 1);
  const auto below = [&](int bound) {
    return static_cast<double>(bits % bound);
  };
  const bool is_signed = IsFloat(type) || IsSigned(type);
  if (style == MadeUpStyle::kWhole)
    return Element::Of(type, below(9) - (is_signed ? 4 : 0));
  if (style == MadeUpStyle::kPositive)
    return Element::Of(type, IsFloat(type) ? (below(8) + 1) / 8 : below(2));
  return Element::Of(type, IsFloat(type) ? below(1'999'993) / 1e6 - 1
                                         : below(256) - (is_signed ? 128 : 0));
}

bool IsMadeUp(const Tensor& array) {
  const DType type = array.type();
  for (MadeUpStyle style : kMadeUpStyles) {
    for (int variant = 0; variant < kMadeUpVariants; ++variant) {
      int64_t i = 0;
      while (i < array.size() &&
             array.At(i).number(type) ==
                 MadeUpElement(type, style, variant, i).number(type))
        ++i;
      if (i == array.size()) return true;
    }
  }
  return false;
}

// Whether more than `most` different numbers pass the test.
bool HasMoreNumbers(const Tensor& array, size_t most, bool (*test)(double)) {
  absl::flat_hash_set<int64_t> seen;
  for (int64_t i = 0; i < array.size() && seen.size() <= most; ++i) {
    const double number = array.At(i).number(array.type());
    if (test(number)) seen.insert(EncodeReal(number));
  }
  return seen.size() > most;
}

bool HasManyLongNumbers(const Tensor& array) {
  return HasMoreNumbers(array, kMostLongNumbers, [](double number) {
    return std::isfinite(number) && std::fmod(number, 1.0 / 64) != 0;
  });
}

Tensor WithLeavesReplaced(const Tensor& value, bool is_input,
                          ArrayReplacer replace) {
  if (!value.shape().is_tuple()) {
    Tensor replaced = replace(value, is_input);
    return replaced.has_value() ? replaced : value;
  }
  Tensors parts = value.parts();
  for (Tensor& part : parts) part = WithLeavesReplaced(part, is_input, replace);
  return Tensor::Tuple(std::move(parts));
}

Graph WithArraysReplaced(Graph graph, ArrayReplacer replace) {
  for (Node& node : graph.nodes) {
    if (node.literal.has_value())
      node.literal = WithLeavesReplaced(
          node.literal, node.op->role == Role::kParameter, replace);
    if (IsOptionalInput(node))
      SetDefault(
          Ops(),
          WithLeavesReplaced(DefaultOf(node), /*is_input=*/false, replace),
          node);
    for (Body& body : node.bodies)
      body = std::make_shared<const Graph>(WithArraysReplaced(*body, replace));
  }
  return graph;
}

}  // namespace

Tensor MadeUpNumbers(const Shape& shape, MadeUpStyle style, int variant) {
  Tensor numbers = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < numbers.size(); ++i)
    numbers.Set(i, MadeUpElement(shape.type, style, variant, i));
  return numbers;
}

bool IsWeight(const Tensor& constant) {
  const bool says_much =
      constant.size() > kMostPlainElements
          ? HasMoreNumbers(constant, 2, [](double /*number*/) { return true; })
          : HasManyLongNumbers(constant);
  return says_much && !IsMadeUp(constant);
}

bool IsTrainedWeight(const Tensor& array) {
  return array.size() > kMostPlainElements && HasManyLongNumbers(array) &&
         !IsMadeUp(array);
}

bool HasTellingNumber(const Tensor& array) {
  // Sizes and indices have this type.
  return array.type() != DType::kS64 &&
         HasMoreNumbers(array, 0,
                        [](double number) {
                          return std::abs(number) > 16 ||
                                 std::fmod(number, 1.0 / 8) != 0;
                        }) &&
         !IsMadeUp(array);
}

const FileEditor* FileEditorOf(const Graph& graph) {
  return IsAsRead(graph) ? DialectOf(graph).file_editor : nullptr;
}

Tensors ConstantsOf(const Graph& graph) {
  if (const FileEditor* editor = FileEditorOf(graph))
    return editor->constants(graph);
  Tensors constants;
  WithArraysReplaced(graph, [&](const Tensor& array, bool is_input) {
    if (!is_input) constants.push_back(array);
    return Tensor();
  });
  return constants;
}

absl::StatusOr<Graph> ReplaceArrays(const Graph& graph, ArrayReplacer replace) {
  if (const FileEditor* editor = FileEditorOf(graph))
    return editor->replace_arrays(graph, replace);
  return WithArraysReplaced(graph, replace);
}

}  // namespace misfold
