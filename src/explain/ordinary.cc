#include "explain/ordinary.h"

#include "dialects/list.h"
#include "inputs/own_inputs.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/common.h"
#include "reduce/cut.h"
#include "reduce/reducer.h"
#include "support/random.h"

namespace misfold {
namespace {

// Masks of -1e9 and epsilons of 1e-12 are common, and lie inside these bounds.
bool IsExtreme(double x) {
  return x != 0 && !(std::abs(x) < 0x1p30 && std::abs(x) > 0x1p-60);
}

bool HasExtremeValue(const Tensor& tensor) {
  for (int64_t i = 0; i < tensor.size(); ++i) {
    if (IsExtreme(tensor.At(i).number(tensor.type()))) return true;
  }
  return false;
}

// Ordinary programs use the limits of a type to start a maximum or minimum, and
// the lowest float to mask.
bool IsExtremeConstant(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.op->role != Role::kConstant || node.shape.is_tuple() ||
      absl::c_any_of(graph.nodes, [&](const Node& user) {
        return node.shape.is_scalar() && !user.bodies.empty() &&
               absl::c_linear_search(user.operands, id);
      }))
    return false;
  for (int64_t i = 0; i < node.literal.size(); ++i) {
    const double x = node.literal.At(i).number(node.shape.type);
    if (IsExtreme(x) && !(IsFloat(node.shape.type) && x < -1)) return true;
  }
  return false;
}

// Whether the wrong result comes from an open value, or from integers at the
// end of their range. Compiled code may then happen to give the right one.
bool IsWrongByChance(const CheckedCase& checked) {
  const Verdict& verdict = checked.outcome.verdict;
  const Graph* rewritten = GraphAfterFault(checked.outcome);
  if (verdict.wrong.empty() || rewritten == nullptr) return false;
  if (absl::c_all_of(verdict.wrong, [&](ElementPlace place) {
        return (verdict.actual[place.output].At(place.offset).marks & kOpen) !=
               0;
      }))
    return true;
  const Graph bound = BindInputs(Ops(), *rewritten, verdict.inputs);
  const Cutter cutter(bound);
  return absl::c_any_of(cutter.operations(), [&](NodeId id) {
    const Tensor value = cutter.ValueOf(id);
    return value.has_value() && IsInteger(value.type()) &&
           HasExtremeValue(value);
  });
}

// As where an index is written to twice. Chance then often hits a right value.
bool HasSeveralRightValues(const Verdict& verdict) {
  return absl::c_none_of(verdict.wrong, [&](ElementPlace place) {
    return verdict.expected[place.output].At(place.offset).exact();
  });
}

// 0 for the cases that are best to report.
int Oddness(const CheckedCase& checked) {
  const Verdict& verdict = checked.outcome.verdict;
  if (!DegeneracyOf(checked.graph, verdict.inputs).empty()) return 3;
  if (!IsWrongByChance(checked)) return 0;
  return HasSeveralRightValues(verdict) ? 2 : 1;
}

// Reduction turns indices into zeros. This makes them all different again.
bool CountIntegerConstantsDown(Graph& graph) {
  bool has_changed = false;
  for (Node& node : graph.nodes) {
    if (node.op->role != Role::kConstant || node.shape.is_tuple() ||
        !IsInteger(node.shape.type) || node.literal.size() < 2)
      continue;
    const int64_t last = node.literal.size() - 1;
    node.literal = Tabulate(node.shape, [&](int64_t i) {
      return Element::Of(node.shape.type, static_cast<double>(last - i));
    });
    has_changed = true;
  }
  return has_changed && Mend(graph);
}

Tensor SmallNumbers(const Shape& shape, Random& random) {
  Tensor tensor(shape);
  // One operand often has to be much larger than another.
  const int scale = random.Pick({1, 1, 30});
  for (Element& x : tensor.mutable_elements()) {
    const int number = scale * random.Pick({0, 1, 1, 2, 2, 3, 4, -1, -2});
    x = Element::Of(shape.type, Contains(kUnsignedTypes, shape.type)
                                    ? std::abs(number)
                                    : number);
  }
  return tensor;
}

// Reduction lets one input serve as several operands, and then few values fail.
Graph WithSeparateInputs(const Graph& graph) {
  Graph separate = EmptyLike(graph);
  NodeIds moved;
  for (Node node : graph.nodes) {
    for (NodeId& operand : node.operands)
      operand = graph[operand].op->role == Role::kParameter
                    ? separate.Append(graph[operand])
                    : moved[operand];
    moved.push_back(separate.Append(std::move(node)));
  }
  separate.root = moved[graph.root];
  RemoveDeadNodes(separate, /*drop_parameters=*/true);
  return separate;
}

std::vector<Graph> OrdinaryVariants(const Graph& graph, Random& random) {
  std::vector<Graph> variants;
  const auto add = [&](absl::FunctionRef<bool(Graph&)> edit) {
    for (Graph variant : {graph, WithSeparateInputs(graph)}) {
      if (!edit(variant) || HasEmptyArray(variant)) continue;
      for (NodeId id = 0; id < variant.size(); ++id) {
        if (IsExtremeConstant(variant, id))
          variant[id].literal = SmallNumbers(variant[id].shape, random);
      }
      ForgetNames(variant);
      if (variants.empty() ||
          Fingerprint(variants.back()) != Fingerprint(variant))
        variants.push_back(std::move(variant));
    }
  };
  if (HasEmptyArray(graph)) {
    for (const int64_t least : {1, 2, 4}) {
      add([&](Graph& edited) {
        return ResizeAll(edited, [&](int64_t n) { return n == 0 ? least : n; });
      });
      add([&](Graph& edited) {
        return ResizeAll(edited, [&](int64_t n) { return n + least; });
      });
    }
    return variants;
  }
  add([](Graph& /*edited*/) { return true; });
  const DType type = graph[0].shape.type;
  for (const DType other : {DType::kS32, DType::kF32}) {
    if (other != type)
      add([&](Graph& edited) { return ChangeType(edited, type, other); });
  }
  add(CountIntegerConstantsDown);
  return variants;
}

std::vector<absl::string_view> SortedOperations(const Graph& graph) {
  std::vector<absl::string_view> names;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (IsOperation(graph, id)) names.push_back(graph[id].op->name);
  }
  absl::c_sort(names);
  return names;
}

}  // namespace

bool HasEmptyArray(const Graph& graph) {
  return absl::c_any_of(graph.nodes, [](const Node& node) {
    return !node.shape.is_tuple() && node.shape.element_count() == 0;
  });
}

absl::string_view DegeneracyOf(const Graph& graph, const Tensors& inputs) {
  if (HasEmptyArray(graph)) return "an empty array";
  bool is_extreme = absl::c_any_of(inputs, HasExtremeValue);
  for (NodeId id = 0; id < graph.size(); ++id)
    is_extreme = is_extreme || IsExtremeConstant(graph, id);
  return is_extreme ? "an extreme value" : "";
}

absl::StatusOr<CheckedCase> PreferOrdinary(Target& target,
                                           CheckedCase reduced) {
  if (IsSlowToRepeat(reduced.outcome.verdict) || IsModelSized(reduced.graph))
    return reduced;
  int oddness = Oddness(reduced);
  if (oddness == 0) return reduced;
  Random random(0);
  std::optional<CheckedCase> best;
  for (const Graph& variant : OrdinaryVariants(reduced.graph, random)) {
    constexpr int kInputSets = 64;
    std::vector<Tensors> inputs(kInputSets);
    for (Tensors& set : inputs) {
      for (const Shape& shape : InputShapes(variant))
        set.push_back(SmallNumbers(shape, random));
    }
    MISFOLD_ASSIGN_OR_RETURN(
        CheckedCase candidate,
        CheckCaseFor(reduced.symptom(), target, variant, reduced.options,
                     SuitableInputs(variant, std::move(inputs))));
    if (candidate.symptom() != reduced.symptom() ||
        candidate.outcome.verdict.basis > reduced.outcome.verdict.basis ||
        Oddness(candidate) >= oddness)
      continue;
    oddness = Oddness(best.emplace(std::move(candidate)));
    if (oddness == 0) break;
  }
  if (!best) return reduced;
  // With other ops it could be another defect.
  const auto stays_ordinary = [&](const CheckedCase& smaller) {
    return Oddness(smaller) <= oddness &&
           SortedOperations(smaller.graph) == SortedOperations(reduced.graph);
  };
  return Reduce(target, *std::move(best), Depth::kFull,
                {.keeps_defect = stays_ordinary});
}

}  // namespace misfold
