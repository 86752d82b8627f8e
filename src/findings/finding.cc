#include "findings/finding.h"

#include "absl/strings/str_join.h"
#include "explain/influence.h"
#include "explain/ordinary.h"
#include "explain/switches.h"
#include "reduce/naming.h"
#include "reduce/reducer.h"
#include "reduce/weights.h"
#include "targets/options.h"
#include "value/index.h"

namespace misfold {
namespace {

std::string IndexText(const Tensor& tensor, int64_t offset) {
  return tensor.rank() == 0
             ? ""
             : absl::StrCat("[",
                            absl::StrJoin(Unravel(offset, tensor.dims()), ","),
                            "]");
}

std::string InputElementList(const Finding& finding,
                             const std::vector<ElementPlace>& places) {
  constexpr size_t kMostNamed = 6;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(places.size(), kMostNamed); ++i) {
    names.push_back(
        InputName(finding.graph, places[i].output) +
        IndexText(finding.verdict.inputs[places[i].output], places[i].offset));
  }
  if (places.size() > kMostNamed) names.emplace_back("...");
  return absl::StrJoin(names, ", ");
}

// An input that is returned as it is has no name of its own as an output.
std::string WrongElementName(const Finding& finding) {
  const Graph& graph = finding.graph;
  const ElementPlace place = finding.verdict.wrong[0];
  const std::string output = OutputName(graph, place.output);
  const bool is_input = absl::c_any_of(
      Parameters(graph), [&](NodeId id) { return graph[id].name == output; });
  return (is_input ? "output" : output) +
         IndexText(finding.verdict.expected[place.output], place.offset);
}

std::vector<std::string> DescribeInfluence(const Finding& finding,
                                           const Outcome& outcome) {
  const Verdict& verdict = finding.verdict;
  // An execution has no graph to follow elements through.
  if (verdict.wrong.empty() || !finding.optimized ||
      !outcome.answer.stages[verdict.stage].graph)
    return {};
  const Influence influence =
      CompareInfluence(ReferenceOf(finding.graph, outcome.answer),
                       *finding.optimized, verdict.inputs, verdict.wrong[0]);
  const std::string element = WrongElementName(finding);
  std::vector<std::string> sentences;
  if (!influence.wrongly_read.empty())
    sentences.push_back(absl::StrCat(
        element, " now reads ",
        InputElementList(finding, influence.wrongly_read), ", and should not"));
  if (!influence.wrongly_ignored.empty())
    sentences.push_back(
        absl::StrCat(element, " no longer reads ",
                     InputElementList(finding, influence.wrongly_ignored)));
  return sentences;
}

std::string LeafName(const Graph& graph, const NodeIds& nodes, int leaf) {
  for (NodeId id : nodes) {
    const auto leaves = static_cast<int>(graph[id].shape.Leaves().size());
    if (leaf < leaves)
      return graph[id].shape.is_tuple()
                 ? absl::StrCat(graph[id].name, "#", leaf)
                 : graph[id].name;
    leaf -= leaves;
  }
  return "";
}

}  // namespace

bool IsPlanted(const Finding& finding) {
  return finding.target == "sample" &&
         !ListedIn(finding.options, kFaultsOption).empty();
}

Finding PlainFinding(const TargetInfo& target, Graph graph, Options options,
                     const Outcome& outcome) {
  if (absl::c_any_of(graph.nodes,
                     [](const Node& node) { return node.name.empty(); }))
    NameNodesBesideInputs(graph);
  Finding finding = {.target = target.label,
                     .options = std::move(options),
                     .graph = std::move(graph),
                     .verdict = outcome.verdict};
  finding.dims = DimsOf(finding.graph);
  const auto named = [&](Graph rewritten) {
    NameNodesAfter(finding.graph, rewritten);
    return rewritten;
  };
  if (const Graph* before = GraphBeforeFault(outcome))
    finding.before = named(*before);
  if (const Graph* after = GraphAfterFault(outcome))
    finding.optimized = named(*after);
  const Graph* latest = &finding.graph;
  const std::vector<Stage>& stages = outcome.answer.stages;
  for (size_t i = 0; i < stages.size() &&
                     stages.front().place.stage != stages.back().place.stage;
       ++i) {
    const Stage& stage = stages[i];
    if (stage.graph) latest = &*stage.graph;
    const bool ends_stage = i + 1 == stages.size() ||
                            stages[i + 1].place.stage != stage.place.stage;
    if (ends_stage && stage.outputs.empty())
      finding.stages.emplace_back(stage.place.stage, named(*latest));
  }
  return finding;
}

absl::StatusOr<Essence> FindEssence(Target& target,
                                    const CheckedCase& reduced) {
  // A pass that fails to report a change does so in its handler for one op, so
  // the other ops do not matter.
  if (const Pattern all = PatternOf(reduced.graph, {});
      reduced.outcome.verdict.kind == Kind::kContract && !all.empty()) {
    return Essence{{{.op = all.back().op}}};
  }
  const bool has_other_routes =
      !IsSlowToRepeat(reduced.outcome.verdict) &&
      GrainOf(reduced.symptom()) == Grain::kPattern &&
      absl::c_any_of(target.info().options, [](const OptionInfo& option) {
        return !option.alternatives.empty();
      });
  MISFOLD_ASSIGN_OR_RETURN(
      const CheckedCase barest,
      has_other_routes ? Reduce(target, reduced, Depth::kEssence) : reduced);
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<NeededConstant> constants,
                           FindNeededConstants(target, barest));
  Essence essence = {PatternOf(barest.graph, constants)};
  if (const Graph* after = GraphAfterFault(barest.outcome);
      after != nullptr && !essence.pattern.empty()) {
    PatternOp& last = essence.pattern.back();
    last.vanishes = absl::c_none_of(after->nodes, [&](const Node& node) {
      return node.op->name == last.op;
    });
  }
  if (!absl::c_is_permutation(essence.pattern, PatternOf(reduced.graph, {}),
                              [](const PatternOp& a, const PatternOp& b) {
                                return a.op == b.op;
                              })) {
    MISFOLD_ASSIGN_OR_RETURN(essence.direct_case,
                             Reduce(target, barest, Depth::kFull));
  }
  return essence;
}

absl::StatusOr<Finding> DescribeFinding(Target& target,
                                        const CheckedCase& reduced,
                                        Pattern pattern) {
  // The pattern stays, so that the id does not depend on these searches.
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase small,
                           FileEditorOf(reduced.graph) != nullptr
                               ? Reduce(target, reduced, Depth::kFile)
                               : reduced);
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase shown,
                           PreferOrdinary(target, std::move(small)));
  MISFOLD_RETURN_IF_ERROR(
      BlameInsideExecution(target, shown.graph, shown.options, shown.outcome));
  Finding finding =
      PlainFinding(target.info(), shown.graph, shown.options, shown.outcome);
  MISFOLD_ASSIGN_OR_RETURN(finding.conditions, FindConditions(target, shown));
  // The failure disappeared on every edit, even on one that changes no op. So
  // the variations say nothing about what it needs.
  if (IsAsRead(shown.graph) && !IsSlowToRepeat(shown.outcome.verdict)) {
    finding.conditions.needs = {
        finding.dims.empty() ? "the model as its file has it"
                             : "the model as its file has it, with open sizes"};
  }
  finding.influence = DescribeInfluence(finding, shown.outcome);
  finding.id = DefectId(reduced.symptom(), pattern, reduced.options);
  finding.pattern = std::move(pattern);
  return finding;
}

std::string OutputName(const Graph& graph, int output) {
  const auto title_of = DialectOf(graph).output_title;
  const std::string title = title_of != nullptr ? title_of(graph, output) : "";
  return title.empty() ? LeafName(graph, Outputs(graph), output) : title;
}

std::string InputName(const Graph& graph, int input) {
  return LeafName(graph, Parameters(graph), input);
}

std::string OutputElementName(const Graph& graph, const Tensors& outputs,
                              ElementPlace place) {
  return OutputName(graph, place.output) +
         IndexText(outputs[place.output], place.offset);
}

}  // namespace misfold
