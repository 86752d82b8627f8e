#include "targets/merging_target.h"

#include "dialects/list.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ops/shard_map.h"

namespace misfold {
namespace {

// With the value "all", every graph is executed.
constexpr char kExecuteOption[] = "execute";
// To run this many one by one takes about as long as one crash. A partitioner
// crashes so often that larger modules do not pay.
constexpr size_t kFewGraphs = 11;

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
    graph_.circumstances = graph.circumstances;
    graph_.devices = graph.devices;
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

  // Set k has set k of each graph's inputs, or its last one.
  std::vector<Tensors> Inputs(absl::Span<const Request> requests) const {
    size_t count = 0;
    for (const Share& share : shares_)
      count = std::max(count, requests[share.request].inputs.size());
    std::vector<Tensors> sets(count);
    for (size_t k = 0; k < count; ++k) {
      for (const Share& share : shares_) {
        const std::vector<Tensors>& own = requests[share.request].inputs;
        absl::c_copy(own[std::min(k, own.size() - 1)],
                     std::back_inserter(sets[k]));
      }
    }
    return sets;
  }

  const std::vector<Share>& shares() const { return shares_; }

  // Whether a stage can be taken apart by position.
  bool Matches(const Stage& stage) const {
    if (!stage.graph)
      return absl::c_all_of(stage.outputs, [&](const Tensors& outputs) {
        return outputs.size() == outputs_.size();
      });
    const Graph& rewritten = *stage.graph;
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

bool IsUsable(const MergedModule& module, const Answer& whole) {
  return whole.failure.kind == Kind::kNone && whole.skipped.empty() &&
         absl::c_all_of(whole.stages, [&](const Stage& stage) {
           return module.Matches(stage);
         });
}

absl::Status HandOut(const MergedModule& module, Answer& whole,
                     absl::Span<const Request> requests,
                     std::vector<Answer>& answers) {
  for (Stage& stage : whole.stages) {
    if (stage.graph && stage.graph->devices > 1) {
      MISFOLD_ASSIGN_OR_RETURN(stage.graph, WithDevicesUnrolled(*stage.graph));
    }
    const NodeIds parameters =
        stage.graph ? Parameters(*stage.graph) : NodeIds();
    for (const Share& share : module.shares()) {
      const Request& request = requests[share.request];
      Answer& answer = answers[share.request];
      answer.has_unread_stage = whole.has_unread_stage;
      Stage part = {.place = stage.place,
                    .allowances = stage.allowances,
                    .is_reference = stage.is_reference};
      for (size_t k = 0;
           k < std::min(stage.outputs.size(), request.inputs.size()); ++k) {
        const auto first = stage.outputs[k].begin() + share.first_output;
        part.outputs.emplace_back(first, first + share.outputs);
      }
      if (stage.graph) {
        MISFOLD_ASSIGN_OR_RETURN(
            Graph graph,
            Extraction(*stage.graph, parameters, share).Take(share));
        const Graph* last = LastGraph(answer);
        if (Fingerprint(graph) !=
            Fingerprint(last != nullptr ? *last : *request.graph))
          part.graph = std::move(graph);
        part.is_reference = part.is_reference && part.graph;
      }
      answer.stages.push_back(std::move(part));
    }
  }
  return absl::OkStatus();
}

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
  // Executing a graph costs as much as optimizing a dozen. But only that shows
  // what a library's kernel, a GPU or a donated buffer does.
  bool IsExecuted(const Request& request) {
    constexpr int kGraphsPerExecution = 256;
    const auto way = request.options.find(kExecuteOption);
    return !request.inputs.empty() &&
           (++graphs_ % kGraphsPerExecution == 0 ||
            (way != request.options.end() && way->second == "all") ||
            (request.graph->circumstances & ~kWithGspmd) != 0 ||
            HasLargeArray(*request.graph));
  }

  absl::Status RunAll(absl::Span<const Request> requests,
                      std::vector<Answer>& answers) {
    std::map<std::tuple<bool, int, uint32_t, Options>, std::vector<size_t>>
        groups;
    for (size_t i = 0; i < requests.size(); ++i) {
      const Graph* graph = requests[i].graph;
      if (graph == nullptr || requests[i].trace) {
        MISFOLD_ASSIGN_OR_RETURN(answers[i], target_->RunOne(requests[i]));
        continue;
      }
      const bool is_executed = IsExecuted(requests[i]);
      if (HasOnlyArrays(*graph, Parameters(*graph)) &&
          HasOnlyArrays(*graph, Outputs(*graph)) && !Outputs(*graph).empty()) {
        groups[{is_executed, graph->devices, graph->circumstances,
                requests[i].options}]
            .push_back(i);
      } else {
        MISFOLD_RETURN_IF_ERROR(RunMerged(requests, {i}, is_executed, answers));
      }
    }
    for (const auto& [key, group] : groups) {
      const size_t size =
          requests[group[0]].graph->devices > 1 ? kFewGraphs : group.size();
      for (size_t first = 0; first < group.size(); first += size)
        MISFOLD_RETURN_IF_ERROR(
            RunMerged(requests, absl::MakeConstSpan(group).subspan(first, size),
                      std::get<bool>(key), answers));
    }
    return absl::OkStatus();
  }

  // One failing graph makes the whole module fail. Bisect the batch to find it.
  absl::Status RunMerged(absl::Span<const Request> requests,
                         absl::Span<const size_t> group, bool is_executed,
                         std::vector<Answer>& answers) {
    const Request& first = requests[group[0]];
    Request request = {.graph = first.graph, .options = first.options};
    if (group.size() == 1) {
      if (is_executed) request.inputs = first.inputs;
      MISFOLD_ASSIGN_OR_RETURN(answers[group[0]], target_->RunOne(request));
      return absl::OkStatus();
    }
    MergedModule module;
    for (size_t i : group) module.Add(i, *requests[i].graph);
    request.graph = &module.Finish();
    if (is_executed) request.inputs = module.Inputs(requests);
    MISFOLD_ASSIGN_OR_RETURN(Answer whole, target_->RunOne(request));
    if (IsUsable(module, whole))
      return HandOut(module, whole, requests, answers);
    const size_t size = group.size() <= kFewGraphs ? 1 : (group.size() + 1) / 2;
    for (size_t start = 0; start < group.size(); start += size)
      MISFOLD_RETURN_IF_ERROR(RunMerged(requests, group.subspan(start, size),
                                        is_executed, answers));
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
