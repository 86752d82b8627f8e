#include "dialects/onnx/random.h"

#include <cmath>
#include <map>

#include "absl/strings/match.h"
#include "dialects/onnx/ops/schema.h"
#include "interp/interpreter.h"
#include "ops/draws.h"

namespace misfold {
namespace {

template <Distribution Kind>
kit::Lowered LowerDraw(const kit::Site& s) {
  const Shape shape(s.declared_type(), s[0] ? s[0].dims() : s.List("shape"));
  MISFOLD_REQUIRE(IsFloat(shape.type), "it gives floats, and not ",
                  TypeName(shape.type));
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  const kit::Value drawn =
      s[0].Literal(DrawnValues(shape, Kind, s.Int(kDrawField)));
  return Kind == Distribution::kNormal
             ? drawn * s.Real("scale") + s.Real("mean")
             : drawn * (s.Real("high") - s.Real("low")) + s.Real("low");
}

Op RandomOp(absl::string_view name) {
  const bool is_normal = absl::StrContains(name, "Normal");
  const int operands = absl::EndsWith(name, "Like") ? 1 : 0;
  Schema schema = {.name = name,
                   .operands = {operands},
                   .domain = kArrayTypes,
                   .attributes = {kit::Real(is_normal ? "mean" : "low", 0),
                                  kit::Real(is_normal ? "scale" : "high", 1),
                                  kit::Own(kit::Label(kDrawField))},
                   .ignored = {"seed"},
                   .type_attribute = "dtype",
                   .lower = is_normal ? LowerDraw<Distribution::kNormal>
                                      : LowerDraw<Distribution::kUniform>};
  if (operands == 0)
    schema.attributes.push_back(
        kit::Required(kit::ListOf("shape", FieldKind::kSize)));
  return kit::MakeOp(std::move(schema));
}

std::map<DrawKind, NodeIds> DrawsByKind(const Graph& graph) {
  std::map<DrawKind, NodeIds> draws;
  for (NodeId id = 0; id <= graph.root; ++id) {
    if (IsDraw(graph[id])) draws[KindOfDraw(graph[id])].push_back(id);
  }
  return draws;
}

void NumberDraws(const NodeIds& draws, const Ints& numbers, Graph& graph) {
  for (size_t i = 0; i < draws.size(); ++i) {
    Node& node = graph[draws[i]];
    FieldOf(node, kDrawField) = {numbers[i]};
  }
}

// How far the outputs of other graphs are from the original's, on some inputs.
class OutputDistance {
 public:
  explicit OutputDistance(const Graph& original) {
    for (NodeId id : Parameters(original)) {
      const Node& input = original[id];
      inputs_.push_back(input.literal.has_value()
                            ? input.literal
                            : DrawnValues(input.shape,
                                          IsFloat(input.shape.type)
                                              ? Distribution::kUniform
                                              : Distribution::kNormal,
                                          -1 - id));
    }
    expected_ = OutputsOf(original);
  }

  // The largest difference, against the size of the values.
  double To(const Graph& graph) const {
    const Tensors actual = OutputsOf(graph);
    double distance = actual.size() == expected_.size() ? 0 : INFINITY;
    for (size_t k = 0; k < std::min(actual.size(), expected_.size()); ++k) {
      if (actual[k].shape() != expected_[k].shape()) return INFINITY;
      for (int64_t i = 0; i < actual[k].size(); ++i) {
        const double x = expected_[k].At(i).number(actual[k].type());
        const double y = actual[k].At(i).number(actual[k].type());
        distance = std::fmax(distance, std::abs(x - y) / (1 + std::abs(x)));
      }
    }
    return distance;
  }

 private:
  Tensors OutputsOf(const Graph& graph) const {
    return EvaluateWith(graph, inputs_, {.numerics = Numerics::kDoubles})
        .value_or(Tensors());
  }

  Tensors inputs_;
  Tensors expected_;
};

}  // namespace

std::vector<Op> OnnxRandomOps() {
  return {RandomOp("RandomNormal"), RandomOp("RandomNormalLike"),
          RandomOp("RandomUniform"), RandomOp("RandomUniformLike")};
}

DrawKind KindOfDraw(const Node& node) {
  return {absl::StrContains(node.op->name, "Normal"),
          node.shape.element_count()};
}

absl::Status MatchDraws(const Graph& original, Graph& rewritten) {
  std::map<DrawKind, NodeIds> partners = DrawsByKind(original);
  std::vector<std::pair<NodeIds, Ints>> open;
  for (const auto& [kind, draws] : DrawsByKind(rewritten)) {
    Ints numbers;
    for (NodeId id : partners[kind])
      numbers.push_back(
          original[id].attribute(FieldNamed(*original[id].op, kDrawField)));
    absl::c_sort(numbers);
    while (numbers.size() < draws.size())
      numbers.push_back(numbers.empty() ? 0 : numbers.back() + 1);
    NumberDraws(draws, numbers, rewritten);
    if (numbers.size() > 1) open.emplace_back(draws, numbers);
  }
  if (open.empty() || Fingerprint(original) == Fingerprint(rewritten))
    return absl::OkStatus();

  constexpr size_t kMostTried = 4;
  constexpr double kClose = 1e-3;
  const OutputDistance distance(original);
  double least = distance.To(rewritten);
  // Sizes were worked out with the numbers that the draws had then.
  const bool can_change = !SizesDependOnDraws(original);
  for (auto& [draws, numbers] : open) {
    Ints best = numbers;
    while (can_change && least > 0 && numbers.size() <= kMostTried &&
           absl::c_next_permutation(numbers)) {
      NumberDraws(draws, numbers, rewritten);
      const double now = distance.To(rewritten);
      if (now < least) best = numbers;
      least = std::min(least, now);
    }
    NumberDraws(draws, best, rewritten);
  }
  const bool tried_all =
      can_change && open.size() == 1 && open[0].second.size() <= kMostTried;
  if (tried_all || least < kClose) return absl::OkStatus();
  return Unsupported(
      "misfold has no way to tell which of its random ops stand for which of "
      "the original's");
}

}  // namespace misfold
