#include "targets/merging_target.h"

#include "dialects/list.h"
#include "ir/builder.h"
#include "ir/edit.h"

namespace misfold {
namespace {

bool HasOnlyArrays(const Graph& graph, const NodeIds& nodes) {
  return absl::c_none_of(nodes,
                         [&](NodeId id) { return graph[id].shape.is_tuple(); });
}

// Where one graph's parameters and outputs stand among the module's.
struct Share {
  size_t request;
  int first_parameter;
  int parameters;
  int first_output;
  int outputs;
};

class MergedModule {
 public:
  void Add(size_t request, const Graph& graph) {
    const NodeId offset = graph_.size();
    const NodeIds outputs = Outputs(graph);
    const auto parameters = static_cast<int>(Parameters(graph).size());
    shares_.push_back({request, parameter_count_, parameters,
                       static_cast<int>(outputs_.size()),
                       static_cast<int>(outputs.size())});
    for (Node node : graph.nodes) {
      for (NodeId& operand : node.operands) operand += offset;
      if (node.op->role == Role::kParameter)
        node.attributes[0][0] += parameter_count_;
      node.name.clear();
      graph_.Append(std::move(node));
    }
    for (NodeId output : outputs) outputs_.push_back(output + offset);
    parameter_count_ += parameters;
  }

  const Graph& Finish() {
    SetOutputs(Ops(), graph_, outputs_);
    RemoveDeadNodes(graph_);
    return graph_;
  }

  const std::vector<Share>& shares() const { return shares_; }

  // Whether a stage's graph can be taken apart by position.
  bool Matches(const Graph& rewritten) const {
    return rewritten.result_shape() == graph_.result_shape() &&
           InputShapes(rewritten) == InputShapes(graph_) &&
           std::ssize(Parameters(rewritten)) == parameter_count_;
  }

 private:
  Graph graph_;
  NodeIds outputs_;
  int parameter_count_ = 0;
  std::vector<Share> shares_;
};

// Copies what one graph's outputs depend on out of a module.
class Extraction {
 public:
  Extraction(const Graph& module, const NodeIds& parameters, const Share& share)
      : module_(module), position_(module.size(), kNoNode), builder_(Ops()) {
    for (int i = 0; i < share.parameters; ++i) {
      const NodeId id = parameters[share.first_parameter + i];
      position_[id] = builder_.Parameter(module[id].shape);
    }
  }

  absl::StatusOr<Graph> Take(const Share& share) && {
    const Node& root = module_[module_.root];
    NodeIds outputs;
    for (int i = share.first_output; i < share.first_output + share.outputs;
         ++i) {
      outputs.push_back(root.op->role == Role::kTuple
                            ? Copy(root.operands[i])
                            : builder_.TupleElement(Copy(module_.root), i));
    }
    const NodeId result =
        outputs.size() == 1 ? outputs[0] : builder_.Add("tuple", outputs);
    return std::move(builder_).Finish(result);
  }

 private:
  NodeId Copy(NodeId id) {
    if (position_[id] != kNoNode) return position_[id];
    Node node = module_[id];
    // Another graph's input, which only an op with several results can read.
    if (node.op->role == Role::kParameter)
      return position_[id] = builder_.Splat(node.shape, 0);
    for (NodeId& operand : node.operands) operand = Copy(operand);
    return position_[id] = builder_.Add(std::move(node));
  }

  const Graph& module_;
  std::vector<NodeId> position_;
  Builder builder_;
};

class MergingTarget final : public Target {
 public:
  explicit MergingTarget(std::unique_ptr<Target> target)
      : target_(std::move(target)), info_(target_->info()) {
    info_.costs.traces_slowly = true;
  }

  const TargetInfo& info() const override { return info_; }

  void ObeyStops(const StopCheck& check) override { target_->ObeyStops(check); }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Answer> answers(requests.size());
    const absl::Status status = RunAll(requests, answers);
    if (status.ok()) return answers;
    const auto is_missing = [](const Answer& answer) {
      return answer.stages.empty() && answer.skipped.empty() &&
             answer.failure.kind == Kind::kNone;
    };
    if (!absl::IsCancelled(status) || absl::c_all_of(answers, is_missing))
      return status;
    absl::c_replace_if(answers, is_missing,
                       Answer{.skipped = Skip(SkipReason::kNotRun)});
    return answers;
  }

 private:
  absl::Status RunAll(absl::Span<const Request> requests,
                      std::vector<Answer>& answers) {
    // Executing a graph costs as much as optimizing dozens.
    constexpr int kGraphsPerExecution = 256;
    std::map<Options, std::vector<size_t>> groups;
    for (size_t i = 0; i < requests.size(); ++i) {
      const Graph* graph = requests[i].graph;
      if (graph == nullptr || requests[i].trace ||
          (!requests[i].inputs.empty() &&
           ++graphs_ % kGraphsPerExecution == 0)) {
        MISFOLD_ASSIGN_OR_RETURN(answers[i], target_->RunOne(requests[i]));
      } else if (HasOnlyArrays(*graph, Parameters(*graph)) &&
                 HasOnlyArrays(*graph, Outputs(*graph)) &&
                 !Outputs(*graph).empty()) {
        groups[requests[i].options].push_back(i);
      } else {
        MISFOLD_RETURN_IF_ERROR(RunMerged(requests, {i}, answers));
      }
    }
    for (const auto& [options, group] : groups)
      MISFOLD_RETURN_IF_ERROR(RunMerged(requests, group, answers));
    return absl::OkStatus();
  }

  // One failing graph makes the whole module fail. Bisect the batch to find it.
  absl::Status RunMerged(absl::Span<const Request> requests,
                         absl::Span<const size_t> group,
                         std::vector<Answer>& answers) {
    const Request& first = requests[group[0]];
    if (group.size() == 1) {
      MISFOLD_ASSIGN_OR_RETURN(
          answers[group[0]],
          target_->RunOne({.graph = first.graph, .options = first.options}));
      return absl::OkStatus();
    }
    MergedModule module;
    for (size_t i : group) module.Add(i, *requests[i].graph);
    MISFOLD_ASSIGN_OR_RETURN(
        const Answer whole,
        target_->RunOne({.graph = &module.Finish(), .options = first.options}));
    const bool is_usable =
        whole.failure.kind == Kind::kNone && whole.skipped.empty() &&
        absl::c_all_of(whole.stages, [&](const Stage& stage) {
          return !stage.graph || module.Matches(*stage.graph);
        });
    if (!is_usable) {
      MISFOLD_RETURN_IF_ERROR(
          RunMerged(requests, group.first(group.size() / 2), answers));
      return RunMerged(requests, group.subspan(group.size() / 2), answers);
    }
    for (const Stage& stage : whole.stages) {
      const NodeIds parameters =
          stage.graph ? Parameters(*stage.graph) : NodeIds();
      for (const Share& share : module.shares()) {
        Stage& part = answers[share.request].stages.emplace_back(
            Stage{.place = stage.place});
        if (!stage.graph) continue;
        MISFOLD_ASSIGN_OR_RETURN(
            Graph graph,
            Extraction(*stage.graph, parameters, share).Take(share));
        if (Fingerprint(graph) != Fingerprint(*requests[share.request].graph))
          part.graph = std::move(graph);
      }
    }
    return absl::OkStatus();
  }

  std::unique_ptr<Target> target_;
  TargetInfo info_;
  int64_t graphs_ = 0;
};

}  // namespace

std::unique_ptr<Target> MergeBatches(std::unique_ptr<Target> target) {
  return std::make_unique<MergingTarget>(std::move(target));
}

}  // namespace misfold
