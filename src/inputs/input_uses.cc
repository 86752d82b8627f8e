#include "inputs/input_uses.h"

#include "dialects/list.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ops/defaults.h"
#include "ops/indexing.h"
#include "value/order.h"

namespace misfold {
namespace {

// A node whose elements are those of an input, rearranged, plus `offset`.
struct Carried {
  int input;
  double offset = 0;
};
using Cargo = absl::InlinedVector<Carried, 1>;

bool IsOneOf(const Node& node, std::initializer_list<absl::string_view> names) {
  return absl::c_linear_search(names, node.op->name);
}

// Follows the values of each input through a graph of core ops, as far as they
// are only moved, and looks at the ops that read them there.
class UseFinder {
 public:
  explicit UseFinder(const Graph& graph)
      : graph_(graph),
        shapes_(InputShapes(graph)),
        uses_(shapes_.size()),
        cargo_(graph.size()),
        varies_(graph.size()) {}

  std::vector<InputUse> Find() && {
    int input = 0;
    for (NodeId id : Parameters(graph_)) {
      const Node& node = graph_[id];
      varies_[id] = true;
      if (!node.shape.is_tuple() && !IsOptionalInput(node))
        cargo_[id] = {{input}};
      input += static_cast<int>(node.shape.Leaves().size());
    }
    for (NodeId id = 0; id < graph_.size(); ++id) {
      const Node& node = graph_[id];
      for (int k = 0; k < std::ssize(node.operands); ++k) {
        varies_[id] = varies_[id] || varies_[node.operands[k]];
        for (const Carried& carried : cargo_[node.operands[k]]) {
          Note(carried.input, UseBy(node, k, carried));
          if (const std::optional<double> added = AddedBy(node, k))
            Carry({carried.input, carried.offset + *added}, cargo_[id]);
        }
      }
    }
    return std::move(uses_);
  }

 private:
  // A negative index gets the table's size added on one of two paths. The path
  // without that tells its range.
  static void Carry(Carried carried, Cargo& cargo) {
    const auto known = absl::c_find_if(
        cargo, [&](const Carried& one) { return one.input == carried.input; });
    constexpr size_t kMostInputs = 8;
    if (known == cargo.end()) {
      if (cargo.size() < kMostInputs) cargo.push_back(carried);
    } else if (std::abs(carried.offset) < std::abs(known->offset)) {
      *known = carried;
    }
  }

  void Note(int input, const InputUse& use) {
    InputUse& known = uses_[input];
    if (use.kind > known.kind) known = use;
    if (use.kind != known.kind) return;
    known.range.low = std::max(known.range.low, use.range.low);
    known.range.high =
        std::max(known.range.low, std::min(known.range.high, use.range.high));
  }

  // The number of a scalar constant, broadcast or not.
  std::optional<double> NumberAt(NodeId id) const {
    while (IsOneOf(graph_[id], {"broadcast", "reshape", "convert", "copy"}))
      id = graph_[id].operands[0];
    const Node& node = graph_[id];
    if (node.op->role != Role::kConstant || node.literal.size() != 1)
      return std::nullopt;
    return node.literal.At(0).number(node.shape.type);
  }

  // What `node` adds to the elements of operand `k`, if it passes them on.
  std::optional<double> AddedBy(const Node& node, int k) const {
    if (node.shape.type == DType::kPred &&
        graph_[node.operands[k]].shape.type != DType::kPred)
      return std::nullopt;
    if (IsOneOf(node, {"add"}) && !IsFloat(node.shape.type))
      return NumberAt(node.operands[1 - k]);
    const bool passes =
        IsOneOf(node, {"broadcast", "concatenate", "convert", "copy", "reshape",
                       "reverse", "slice", "transpose"}) ||
        (k == 0 && IsOneOf(node, {"dynamic-slice", "gather", "pad"})) ||
        (k > 0 && IsOneOf(node, {"select"}));
    return passes ? std::optional(0.0) : std::nullopt;
  }

  InputUse UseBy(const Node& node, int k, const Carried& carried) const {
    const Shape& input = shapes_[carried.input];
    if (IsMaskFor(node, k, input)) return {InputUse::kMask, {0, 1}};
    if (IsFloat(input.type)) {
      constexpr int64_t kFewScales = 4;
      const bool is_scale = IsOneOf(node, {"multiply"}) &&
                            input.element_count() <= kFewScales &&
                            node.shape.element_count() > input.element_count();
      const bool is_positive = is_scale ||
                               IsOneOf(node, {"log", "rsqrt", "sqrt"}) ||
                               (k == 1 && IsOneOf(node, {"divide"}));
      return is_positive ? InputUse{InputUse::kPositive, {0.5, 1.5}}
                         : InputUse();
    }
    const auto range = [&](InputUse::Kind kind, double low, double high) {
      high = std::min(high - carried.offset,
                      static_cast<double>(MaxInteger(input.type)));
      return InputUse{kind, {std::min(low - carried.offset, high), high}};
    };
    if (const std::optional<int64_t> last = LastIndex(node, k)) {
      InputUse use = range(InputUse::kIndex, 0, static_cast<double>(*last));
      use.range.low = std::max(use.range.low, 0.0);
      return use.range.high < use.range.low ? InputUse() : use;
    }
    if (IsOneOf(node, {"compare"}) && carried.offset == 0) {
      if (const int64_t count = PositionCount(node.operands[1 - k]); count > 1)
        return range(InputUse::kLength, 1, static_cast<double>(count));
    }
    return {};
  }

  bool IsMaskFor(const Node& node, int k, const Shape& input) const {
    if (input.type == DType::kPred) return IsOneOf(node, {"select", "and"});
    if (IsOneOf(node, {"subtract"}) && k == 1 &&
        NumberAt(node.operands[0]) == 1.0 && IsFloat(node.shape.type))
      return !IsFloat(input.type) || IsScaledHugely(node);
    if (IsFloat(input.type)) return false;
    if (IsOneOf(node, {"convert"})) return node.shape.type == DType::kPred;
    if (!IsOneOf(node, {"compare"})) return false;
    const std::optional<double> other = NumberAt(node.operands[1 - k]);
    const auto direction = static_cast<Direction>(node.attribute(0));
    const bool tests_equality =
        direction == Direction::kEq || direction == Direction::kNe;
    return tests_equality
               ? other == 0.0 || other == 1.0
               : k == 0 && direction == Direction::kGt && other == 0.0;
  }

  // As in (1 - mask) * -10000.
  bool IsScaledHugely(const Node& node) const {
    return absl::c_any_of(graph_.nodes, [&](const Node& user) {
      return IsOneOf(user, {"multiply"}) &&
             &graph_[user.operands[0]] == &node &&
             std::abs(NumberAt(user.operands[1]).value_or(0)) >= 1000;
    });
  }

  // If operand `k` holds indices: the highest that is valid on every axis.
  std::optional<int64_t> LastIndex(const Node& node, int k) const {
    const Ints& dims = graph_[node.operands[0]].shape.dims;
    const bool is_gather = IsOneOf(node, {"gather"});
    if (IsOneOf(node, {"dynamic-slice"}) && k > 0 && k <= std::ssize(dims))
      return dims[k - 1] - node.shape.dims[k - 1];
    if (k != std::ssize(node.operands) / 2 ||
        !(is_gather || IsOneOf(node, {"scatter"})))
      return std::nullopt;
    std::optional<int64_t> last;
    for (int64_t axis : node.attributes[kIndexedAxes]) {
      const int64_t start =
          dims[axis] - (is_gather ? node.attributes.back()[axis] : 1);
      last = std::min(last.value_or(start), start);
    }
    return last;
  }

  // n if the node holds 0, 1, ..., n - 1 whatever the inputs are, and else 0.
  int64_t PositionCount(NodeId id) const {
    if (varies_[id] || NumberAt(id)) return 0;
    Graph part = graph_;
    part.root = id;
    RemoveDeadNodes(part, /*drop_parameters=*/true);
    const absl::StatusOr<Tensors> values = Evaluate(part, {});
    if (!values.ok()) return 0;
    const Tensor& positions = values->front();
    int64_t count = 0;
    for (int64_t i = 0; i < positions.size(); ++i) {
      const double number = positions.At(i).number(positions.type());
      if (!(number >= 0 && number <= static_cast<double>(count))) return 0;
      count += number == static_cast<double>(count) ? 1 : 0;
    }
    return count;
  }

  const Graph& graph_;
  const std::vector<Shape> shapes_;
  std::vector<InputUse> uses_;
  std::vector<Cargo> cargo_;
  std::vector<bool> varies_;
};

Tensor PaddingMask(const Shape& shape, Random& random) {
  Tensor mask = Tensor::ForNumbers(shape);
  const int64_t length = shape.rank() > 0 ? shape.dims.back() : 1;
  for (int64_t start = 0; start < mask.size(); start += length) {
    // The first row has both values, and no row is all zeros.
    const int64_t most = start == 0 && length > 1 ? length - 1 : length;
    const int64_t ones = random.Between((most + 1) / 2, most);
    for (int64_t i = 0; i < length; ++i)
      mask.Set(start + i, Element::Of(shape.type, i < ones ? 1 : 0));
  }
  return mask;
}

}  // namespace

std::vector<InputUse> InferInputUses(const Graph& graph) {
  const absl::StatusOr<Graph> core = LowerToCoreOps(Ops(), graph);
  return core.ok() ? UseFinder(*core).Find()
                   : std::vector<InputUse>(InputShapes(graph).size());
}

Tensor NumbersInRange(const Shape& shape, NumberRange range, Random& random) {
  // Round numbers keep enclosures tight, and are easy to read.
  constexpr int kSteps = 256;
  Tensor numbers = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < numbers.size(); ++i) {
    double number = 0;
    if (IsFloat(shape.type)) {
      number =
          std::lerp(range.low, range.high,
                    static_cast<double>(random.Between(0, kSteps)) / kSteps);
    } else {
      number = static_cast<double>(
          random.Between(static_cast<int64_t>(std::ceil(range.low)),
                         static_cast<int64_t>(std::floor(range.high))));
    }
    numbers.Set(i, Element::Of(shape.type, number));
  }
  return numbers;
}

Tensor NumbersForUse(const Shape& shape, const InputUse& use, Random& random) {
  return use.kind == InputUse::kMask ? PaddingMask(shape, random)
                                     : NumbersInRange(shape, use.range, random);
}

}  // namespace misfold
