#include "oracle/stepwise.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "interp/interpreter.h"
#include "support/status.h"
#include "value/index.h"
#include "value/text.h"

namespace misfold {
namespace {

// For each node of `rewritten`, the computed array of `original` with its name
// and shape.
std::vector<NodeId> Namesakes(const Graph& original, const Graph& rewritten) {
  absl::flat_hash_map<absl::string_view, NodeId> named;
  for (NodeId id = 0; id < original.size(); ++id) {
    if (!original[id].name.empty() && !original[id].operands.empty() &&
        !original[id].shape.is_tuple())
      named[original[id].name] = id;
  }
  for (NodeId output : Outputs(original)) named.erase(original[output].name);
  std::vector<NodeId> namesakes(rewritten.size(), kNoNode);
  for (NodeId id = 0; id < rewritten.size(); ++id) {
    const auto found = named.find(rewritten[id].name);
    if (found != named.end() &&
        original[found->second].shape == rewritten[id].shape)
      namesakes[id] = found->second;
  }
  return namesakes;
}

// The printed values, as if they were inputs, but with what they inherit.
Tensor Restarted(const Tensor& value) {
  Tensor plain = value.Plain();
  for (int64_t i = 0; i < plain.size(); ++i)
    plain[i].marks |= value[i].marks & (kInherited & ~kUndecided);
  return plain;
}

bool IsAllFinite(const Tensor& value) {
  return absl::c_all_of(value.elements(), [&](const Element& x) {
    return std::isfinite(x.number(value.type()));
  });
}

// The elements that lie further apart than rounding, in half of the type's
// digits, has been seen to take them.
std::vector<ElementPlace> FarApart(const Tensors& expected,
                                   const Tensors& actual) {
  std::vector<ElementPlace> places;
  for (int k = 0; k < std::ssize(expected); ++k) {
    const DType type = expected[k].type();
    double largest = 0;
    for (const Element& x : expected[k].elements())
      largest = std::max(largest, std::abs(x.number(type)));
    const double bound =
        IsFloat(type) ? std::sqrt(FormatOf(type).epsilon) * largest : 1;
    for (int64_t i = 0; i < expected[k].size(); ++i) {
      const bool is_regular =
          (Inherit(expected[k][i], actual[k][i]) & (kAnyValue | kWrapped)) == 0;
      if (is_regular && std::abs(expected[k][i].number(type) -
                                 actual[k][i].number(type)) > bound)
        places.push_back({k, i});
    }
  }
  return places;
}

std::string PlaceOfDifference(const std::string& name, const Tensor& expected,
                              const Tensor& actual, int64_t offset) {
  return absl::StrCat("the graphs differ from tensor ", name, " on: at [",
                      absl::StrJoin(Unravel(offset, expected.dims()), ","),
                      "] it is ", ElementText(actual.type(), actual[offset]),
                      ", not ", ElementText(expected.type(), expected[offset]));
}

}  // namespace

bool ShareInnerTensors(const Graph& original, const Graph& rewritten) {
  return absl::c_any_of(Namesakes(original, rewritten),
                        [](NodeId id) { return id != kNoNode; });
}

absl::StatusOr<StepwiseComparison> CompareStepwise(const Graph& original,
                                                   const Graph& rewritten,
                                                   const Tensors& inputs,
                                                   const Budget& budget) {
  const std::vector<NodeId> namesakes = Namesakes(original, rewritten);
  absl::flat_hash_map<NodeId, Tensor> shared;
  for (NodeId id : namesakes) shared[id];
  StepwiseComparison result;
  // Trained weights hold subnormals, which mark everything after them
  // float-special. Without NaN or infinity, that explains no large difference.
  bool all_finite = absl::c_all_of(inputs, IsAllFinite);
  MISFOLD_ASSIGN_OR_RETURN(
      result.expected,
      EvaluateWatched(original, inputs, budget, [&](NodeId id, Tensor& value) {
        all_finite = all_finite && IsAllFinite(value);
        if (const auto found = shared.find(id); found != shared.end())
          found->second = std::exchange(value, Restarted(value));
      }));

  // An optimizer may give an old name to a new value. So a difference counts
  // only if no later tensor agrees again, and the outputs differ too.
  Tally tally;
  std::vector<std::string> places;
  std::vector<int> difference_in(rewritten.size(), -1);
  MISFOLD_ASSIGN_OR_RETURN(
      result.actual,
      EvaluateWatched(rewritten, inputs, budget, [&](NodeId id, Tensor& value) {
        all_finite = all_finite && IsAllFinite(value);
        int& difference = difference_in[id];
        for (NodeId operand : rewritten[id].operands)
          difference = difference < 0 ? difference_in[operand] : difference;
        if (namesakes[id] == kNoNode) return;
        const Tensor expected = std::move(shared[namesakes[id]]);
        if (!expected.has_value()) return;
        Comparison step = CompareResults({expected}, {value});
        if (step.kind == Kind::kFloatSpecial && all_finite)
          step.kind = FarApart({expected}, {value}).empty() ? Kind::kNone
                                                            : Kind::kWrongValue;
        if (step.kind == Kind::kNone &&
            (difference < 0 || (step.tally.undecided == 0 &&
                                FarApart({expected}, {value}).empty()))) {
          tally += step.tally;
          value = Restarted(expected);
          difference = -1;
        } else if (step.kind == Kind::kWrongValue && difference < 0) {
          difference = static_cast<int>(places.size());
          places.push_back(PlaceOfDifference(rewritten[id].name, expected,
                                             value, step.wrong[0].offset));
        }
      }));

  Comparison& comparison = result.comparison;
  comparison = CompareResults(result.expected, result.actual);
  if (const int difference = difference_in[rewritten.root];
      difference >= 0 && comparison.kind != Kind::kWrongShape) {
    if (std::vector<ElementPlace> apart =
            FarApart(result.expected, result.actual);
        all_finite && comparison.kind != Kind::kWrongValue && !apart.empty()) {
      comparison.wrong = std::move(apart);
      comparison.kind = Kind::kWrongValue;
    }
    if (comparison.kind != Kind::kNone) result.place = places[difference];
  }
  // Agreement on the way says nothing of outputs that stay undecided.
  if (comparison.tally.compared > 0) comparison.tally += tally;
  return result;
}

}  // namespace misfold
