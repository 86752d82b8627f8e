#include "explain/conditions.h"

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "explain/required_setup.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ir/sharding.h"
#include "ir/traits.h"
#include "ops/defaults.h"
#include "ops/open_sizes.h"
#include "reduce/naming.h"
#include "targets/lookahead.h"

namespace misfold {
namespace {

// Whether the target only executed the graph, and that went wrong. Such a run
// cannot name the pass.
bool FailsEndToEnd(const Outcome& outcome) {
  return outcome.verdict.kind != Kind::kNone &&
         LastGraph(outcome.answer) == nullptr &&
         outcome.verdict.place.stage == kExecutionStage;
}

// Runs variants of a case. If the target cannot start, status() says so.
class Experiments {
 public:
  Experiments(Target& target, const CheckedCase& checked)
      : target_(target), checked_(checked) {}

  bool Persists(Graph graph, const Options& options) {
    if (!status_.ok() || IsSlowToRepeat(checked_.outcome.verdict)) return false;
    RemoveDeadNodes(graph, /*drop_parameters=*/true);
    const absl::StatusOr<CheckedCase> variant =
        CheckVariant(checked_.symptom(), target_, checked_, graph, options);
    status_.Update(variant.status());
    return variant.ok() &&
           !BecomesUndefined(target_.info(), checked_, *variant) &&
           (variant->symptom() == checked_.symptom() ||
            (checked_.symptom().stage != kExecutionStage &&
             FailsEndToEnd(variant->outcome)));
  }

  // Nothing if the edit leaves no valid graph.
  std::optional<bool> PersistsAfter(absl::FunctionRef<bool(Graph&)> edit) {
    Graph graph = checked_.graph;
    return edit(graph)
               ? std::optional(Persists(std::move(graph), checked_.options))
               : std::nullopt;
  }

  const absl::Status& status() const { return status_; }

 private:
  Target& target_;
  const CheckedCase& checked_;
  absl::Status status_;
};

NodeId SourceOfSpread(const Graph& graph, NodeId id) {
  while (graph[id].op->role == Role::kBroadcast && !IsOperation(graph, id))
    id = graph[id].operands[0];
  return id;
}

bool GrowUntilNotEmpty(Graph& graph) {
  const AxisLinks links(graph);
  for (int group : links.Groups()) {
    if (graph.result_shape().element_count() == 0 &&
        !ResizeAxes(graph, links, group, [](int64_t size) { return size + 2; }))
      return false;
  }
  return graph.result_shape().element_count() > 0;
}

// Finds out, for each field that is neutral in the case, whether the
// failure survives a non-neutral value.
void VaryNeutralFields(const Graph& graph, NodeId id, Experiments& experiments,
                       Conditions& conditions) {
  const Node& node = graph[id];
  std::vector<std::string> excluded;
  std::vector<std::string> free;
  for (size_t f = 0; f < node.attributes.size(); ++f) {
    const Field& field = node.op->fields[f];
    const Ints& values = node.attributes[f];
    // Sizes, strides and dilations; more padding would just cancel other
    // padding.
    if (field.kind != FieldKind::kAmount || field.neutral != 1 ||
        values.empty() || absl::c_count(values, 1) != std::ssize(values))
      continue;
    const std::optional<bool> persists =
        experiments.PersistsAfter([&](Graph& edited) {
          absl::c_fill(edited[id].attributes[f], 2);
          return Mend(edited) && GrowUntilNotEmpty(edited);
        });
    if (persists)
      (*persists ? free : excluded)
          .push_back(absl::StrCat(field.name, " ", field.neutral));
  }
  if (!excluded.empty())
    conditions.needs.push_back(
        absl::StrCat(node.op->name, ": ", absl::StrJoin(excluded, ", ")));
  if (!free.empty())
    conditions.does_not_need.push_back(
        absl::StrCat(node.op->name, ": ", absl::StrJoin(free, ", ")));
}

// Reduction has tried a plain parameter in its place.
void AddNeedsOfInput(const Node& input, Conditions& conditions) {
  const auto add = [&](absl::string_view need) {
    if (!absl::c_linear_search(conditions.needs, need))
      conditions.needs.emplace_back(need);
  };
  if (IsOptionalInput(input)) add("an input that has a default");
  if (!IsOpenInput(input)) return;
  add("an input whose size is left open");
  if (input.attribute(kShapeSpelling) != 0)
    add("a shape that is computed from that size");
}

// Reduction has tried to do without each split that is left.
void AddNeededSplits(const Graph& graph, Conditions& conditions) {
  if (graph.devices == 1) return;
  conditions.needs.push_back(absl::StrCat(graph.devices, " devices"));
  Graph named = graph;
  NameNodes(named);
  for (const Node& node : named.nodes) {
    const Sharding* sharding = ShardingOf(node);
    if (sharding == nullptr) continue;
    if (sharding->is_replicated())
      conditions.needs.push_back(node.name + " whole on each device");
    for (size_t d = 0; d < sharding->tiles.size(); ++d) {
      const int64_t tiles = sharding->tiles[d];
      if (tiles > 1)
        conditions.needs.push_back(
            absl::StrCat("axis ", d, " of ", node.name, " split in ", tiles,
                         node.shape.dims[d] % tiles != 0 ? ", unevenly" : ""));
    }
  }
}

void VaryType(const Graph& graph, Experiments& experiments,
              Conditions& conditions) {
  const DType type = graph[0].shape.type;
  std::vector<absl::string_view> failing = {TypeName(type)};
  bool matters = false;
  for (DType other :
       {DType::kS32, DType::kF32, DType::kU32, DType::kS8, DType::kBF16}) {
    const std::optional<bool> persists =
        other == type ? std::nullopt
                      : experiments.PersistsAfter([&](Graph& edited) {
                          return ChangeType(edited, type, other);
                        });
    if (persists.value_or(false)) failing.push_back(TypeName(other));
    matters = matters || !persists.value_or(true);
  }
  if (matters) {
    conditions.needs.push_back(
        absl::StrCat("a type like ", absl::StrJoin(failing, " or ")));
  } else if (failing.size() > 1) {
    conditions.does_not_need.push_back(absl::StrCat("the type ", failing[0]));
  }
}

}  // namespace

absl::StatusOr<std::vector<NeededConstant>> FindNeededConstants(
    Target& target, const CheckedCase& checked) {
  const Graph& graph = checked.graph;
  Experiments experiments(target, checked);
  std::vector<NeededConstant> needed;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op->role != Role::kConstant || node.shape.is_tuple()) continue;
    const auto becomes = [&](auto make, const Tensor& value) {
      return experiments.PersistsAfter([&](Graph& edited) {
        make(Ops(), edited, id, value);
        return true;
      }) == true;
    };
    if (becomes(MakeParameter, node.literal)) continue;
    const bool must_be_zero =
        IsAllZeros(node.literal) &&
        !becomes(MakeConstant,
                 Tensor::Filled(node.shape, Element::Of(node.shape.type, 1)));
    for (NodeId user = id + 1; user < graph.size(); ++user) {
      for (int i = 0;
           IsOperation(graph, user) && i < std::ssize(graph[user].operands);
           ++i) {
        if (SourceOfSpread(graph, graph[user].operands[i]) == id)
          needed.push_back({user, i, must_be_zero});
      }
    }
  }
  MISFOLD_RETURN_IF_ERROR(experiments.status());
  return needed;
}

namespace {

absl::Status FindNeeds(Target& target, const CheckedCase& checked,
                       Conditions& conditions) {
  const Graph& graph = checked.graph;
  conditions = {};
  for (const Circumstance* circumstance : CircumstancesOf(graph))
    conditions.needs.emplace_back(circumstance->text);
  AddNeededSplits(graph, conditions);
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<NeededConstant> constants,
                           FindNeededConstants(target, checked));
  Experiments experiments(target, checked);
  Conditions of_neutral_fields;
  for (NodeId id = 0; id < graph.size(); ++id) {
    AddNeedsOfInput(graph[id], conditions);
    if (!IsOperation(graph, id)) continue;
    // Reduction has tried to do without each trait that is left.
    std::vector<std::string> needs;
    for (const Trait& trait : TraitsOf(graph, id)) needs.push_back(trait.text);
    for (const NeededConstant& constant : constants) {
      if (constant.user == id)
        needs.push_back(
            absl::StrCat(constant.must_be_zero ? "constant zero" : "a constant",
                         " as operand ", constant.operand));
    }
    std::string clause =
        absl::StrCat(graph[id].op->name, ": ", absl::StrJoin(needs, ", "));
    if (!needs.empty() && !absl::c_linear_search(conditions.needs, clause))
      conditions.needs.push_back(std::move(clause));
    VaryNeutralFields(graph, id, experiments, of_neutral_fields);
  }
  if (OperationCount(graph) > 0 && Outputs(graph).size() > 1)
    conditions.needs.emplace_back("more than one output");
  absl::c_move(of_neutral_fields.needs, std::back_inserter(conditions.needs));
  conditions.does_not_need = std::move(of_neutral_fields.does_not_need);
  VaryType(graph, experiments, conditions);
  return experiments.status();
}

}  // namespace

absl::StatusOr<Conditions> FindConditions(Target& target,
                                          const CheckedCase& checked) {
  const Verdict& verdict = checked.outcome.verdict;
  Conditions conditions;
  if (IsSlowToRepeat(verdict)) return conditions;
  const auto search = [&](Target& asked) {
    return FindNeeds(asked, checked, conditions);
  };
  MISFOLD_RETURN_IF_ERROR(GainsFromLookahead(target.info(), verdict.place.stage)
                              ? SearchWithLookahead(target, search)
                              : search(target));
  MISFOLD_RETURN_IF_ERROR(FindRequiredSetup(
      target, checked.graph, checked.options, verdict, conditions));
  return conditions;
}

}  // namespace misfold
