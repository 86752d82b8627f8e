#include "dialects/onnx/reader.h"

#include <onnx/onnx_pb.h>

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "dialects/onnx/dialect.h"
#include "dialects/onnx/directives.h"
#include "dialects/onnx/missing.h"
#include "dialects/onnx/ops/schema.h"
#include "dialects/onnx/outputs.h"
#include "dialects/onnx/scope.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/validity.h"
#include "dialects/onnx/writer.h"
#include "ir/edit.h"
#include "ops/defaults.h"
#include "ops/open_sizes.h"

namespace misfold {
namespace {

class ModelReader {
 public:
  ModelReader(const OnnxModel& model,
              const std::vector<const Graph*>& relatives,
              InputMaker make_inputs,
              SizeReading size_reading = SizeReading::kFirst)
      : model_(model.proto()),
        make_inputs_(std::move(make_inputs)),
        functions_(model_),
        reading_{.functions = functions_,
                 .relatives = relatives,
                 .model = std::make_shared<OnnxModel>(model),
                 .value_of_input = [this](NodeId id) { return ValueOf(id); },
                 .nodes_left =
                     kMostAddedNodes + int64_t{16} * model_.graph().node_size(),
                 .size_reading = size_reading},
        // A model with no standard op may import none.
        frame_(reading_,
               {.opset = StandardOpset(
                    model_.opset_import(),
                    relatives.empty() ? kFirstOpset : relatives[0]->opset),
                .dialect = &OnnxDialect()}),
        graph_(frame_.graph()) {
    for (const onnx::TensorProto& tensor : model_.graph().initializer())
      initializers_[tensor.name()] = &tensor;
    for (const onnx::ValueInfoProto& input : model_.graph().input()) {
      if (model.AllowsDefaults() || !initializers_.contains(input.name()))
        inputs_.insert(input.name());
    }
  }

  const Reading& reading() const { return reading_; }

  // Call it once. Outputs that are among `output_order` get their place there.
  absl::StatusOr<Graph> Read(
      std::vector<Node> parameters,
      const std::vector<std::string>& output_order = {}) {
    if (graph_.opset > kNewestOpset)
      return Unsupported("misfold reads opsets up to ", kNewestOpset);
    MISFOLD_RETURN_IF_ERROR(
        CheckNothingIsMissing(model_.graph(), graph_.opset, functions_));
    Scope scope(frame_, model_.graph(), inputs_);
    for (Node& parameter : parameters) {
      const std::string place = "input " + parameter.name;
      MISFOLD_RETURN_IF_ERROR(
          At(place, DefineParameter(std::move(parameter), scope)));
    }
    MISFOLD_RETURN_IF_ERROR(
        WithMadeUpInputsNamed(scope.ReadNodes(model_.graph().node())));
    NodeIds outputs;
    for (const std::string& name :
         InOrderOf(output_order, OutputNamesOf(model_))) {
      MISFOLD_ASSIGN_OR_RETURN(outputs.emplace_back(), scope.Find(name));
    }
    MISFOLD_REQUIRE(!outputs.empty(), "the model has no output");
    SetOutputs(Ops(), graph_, outputs);
    if (outputs.size() > 1)
      graph_[graph_.root].name = frame_.UnusedName("outputs");
    RemoveDeadNodes(graph_);
    if (reading_.draws_decide_sizes) AppendUnusedDraw();
    for (Node& node : graph_.nodes) {
      if (node.name.empty()) node.name = frame_.UnusedName("value");
    }
    return std::move(graph_);
  }

 private:
  // By inlining and unrolling.
  static constexpr int64_t kMostAddedNodes = 200'000;

  absl::Status DefineParameter(Node parameter, Scope& scope) {
    MISFOLD_RETURN_IF_ERROR(CheckShape(parameter.shape));
    given_.push_back(std::exchange(parameter.literal, {}));
    const bool was_dropped = !inputs_.contains(parameter.name);
    if (parameter.op == nullptr ||
        !(IsOpenInput(parameter) ||
          (was_dropped && IsOptionalInput(parameter)))) {
      parameter.op = Ops().Find("parameter");
      parameter.attributes.resize(1);
    }
    parameter.attributes[0] = {graph_.size()};
    const auto initializer = initializers_.find(parameter.name);
    if (was_dropped &&
        (initializer != initializers_.end() || IsOptionalInput(parameter))) {
      // Its name may now be that of a constant.
      parameter.name += "_dropped";
      while (initializers_.contains(parameter.name) ||
             inputs_.contains(parameter.name))
        parameter.name += "_";
    } else if (initializer != initializers_.end()) {
      MISFOLD_ASSIGN_OR_RETURN(const Tensor value,
                               TensorFromProto(*initializer->second));
      MISFOLD_REQUIRE(value.type() == parameter.shape.type, "its default is ",
                      value.shape().ToString(), ", and not of type ",
                      TypeName(parameter.shape.type));
      SetDefault(Ops(), value, parameter);
    }
    const std::string name = parameter.name;
    return scope.Define(name, graph_.Append(std::move(parameter)));
  }

  // Other values would give the graph other shapes.
  absl::Status KeepAtDefault(Node& input) {
    MISFOLD_ASSIGN_OR_RETURN(input.literal,
                             TensorFromProto(*initializers_.at(input.name)));
    for (Node& node : graph_.nodes) {
      if (node.op->role == Role::kParameter &&
          node.attribute(0) > input.attribute(0))
        --node.attributes[0][0];
    }
    input.op = Ops().Find(kUnfedDefault);
    input.attributes.clear();
    return absl::OkStatus();
  }

  // All at once, from what the nodes so far do with them.
  void MakeUpInputs() {
    Graph start = graph_;
    std::vector<bool> is_used(start.size());
    for (const Node& node : start.nodes) {
      for (NodeId operand : node.operands) is_used[operand] = true;
    }
    NodeIds ends;
    for (NodeId id = 0; id < start.size(); ++id) {
      if (!is_used[id]) ends.push_back(id);
    }
    SetOutputs(Ops(), start, ends);
    const Tensors values = make_inputs_(start);
    const NodeIds parameters = Parameters(start);
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (!IsOptionalInput(start[parameters[i]]) &&
          !given_[parameters[i]].has_value())
        given_[parameters[i]] = values[i];
    }
    has_made_up_inputs_ = true;
  }

  // The input decides a size, and so keeps this value.
  absl::StatusOr<Tensor> ValueOf(NodeId id) {
    Node& input = graph_[id];
    if (!given_[id].has_value() && reading_.relatives.empty()) {
      if (IsOptionalInput(input)) {
        MISFOLD_RETURN_IF_ERROR(KeepAtDefault(input));
        return input.literal;
      }
      if (make_inputs_) MakeUpInputs();
    }
    if (!given_[id].has_value())
      return Unsupported("its shape depends on the value of input ", input.name,
                         reading_.relatives.empty()
                             ? "; give that with --inputs"
                             : ", which decides no shape in the model before");
    return input.literal = given_[id];
  }

  // The model may be right, and only those values wrong for it.
  absl::Status WithMadeUpInputsNamed(const absl::Status& status) const {
    if (status.ok() || !has_made_up_inputs_) return status;
    std::vector<std::string> names;
    for (NodeId id : Parameters(graph_)) {
      if (graph_[id].literal.has_value()) names.push_back(graph_[id].name);
    }
    return Unsupported(status.message(),
                       "; sizes depend on the value of input ",
                       absl::StrJoin(names, " and "),
                       ", which misfold made up; give that with --inputs");
  }

  // See SizesDependOnDraws.
  void AppendUnusedDraw() {
    const Op* op = Ops().Find("RandomUniform");
    graph_.Append({.op = op,
                   .shape = Shape(DType::kF32),
                   .attributes = DefaultAttributes(*op),
                   .name = frame_.UnusedName("sizes_are_random")});
  }

  const onnx::ModelProto& model_;
  const InputMaker make_inputs_;
  const OnnxFunctions functions_;
  Reading reading_;
  Frame frame_;
  Graph& graph_;
  Tensors given_;
  bool has_made_up_inputs_ = false;
  absl::flat_hash_map<absl::string_view, const onnx::TensorProto*>
      initializers_;
  // What a caller can feed.
  absl::flat_hash_set<absl::string_view> inputs_;
};

// A rewrite may keep what was already wrong with the original.
absl::Status CheckHasNoNewUnknowns(const OnnxModel& model,
                                   const Graph& original) {
  std::map<std::string, std::string> faults =
      UnknownOpsAndAttributes(model.proto());
  if (faults.empty()) return absl::OkStatus();
  if (const absl::StatusOr<OnnxModel> before =
          OnnxModel::Parse(WriteOnnx(original).value_or(""));
      before.ok()) {
    for (const auto& [fault, place] : UnknownOpsAndAttributes(before->proto()))
      faults.erase(fault);
  }
  return faults.empty()
             ? absl::OkStatus()
             : Invalid(faults.begin()->second, ": ", faults.begin()->first);
}

// It is read as the original was. If that had only one reading, the first that
// gives the original's shapes is taken.
absl::StatusOr<Graph> ReadLikeOriginal(
    const OnnxModel& model, const std::vector<Node>& parameters,
    const std::vector<const Graph*>& relatives) {
  const Graph& original = *relatives[0];
  const SizeReading reading = original.original != nullptr
                                  ? original.original->reading
                                  : SizeReading::kOnly;
  const std::vector<std::string> order =
      model.proto().graph().output_size() > 1 && CheckIsOnnx(original).ok()
          ? OnnxOutputNames(original)
          : std::vector<std::string>();
  ModelReader reader(model, relatives, nullptr, reading);
  absl::StatusOr<Graph> graph = reader.Read(parameters, order);
  if (reading != SizeReading::kOnly || !reader.reading().has_two_readings ||
      (graph.ok() && graph->result_shape() == original.result_shape()))
    return graph;
  return ModelReader(model, relatives, nullptr, SizeReading::kSecond)
      .Read(parameters, order);
}

}  // namespace

absl::StatusOr<Graph> GraphOfModel(const OnnxModel& model,
                                   std::vector<Node> parameters,
                                   const std::vector<const Graph*>& relatives) {
  return ModelReader(model, relatives, nullptr).Read(std::move(parameters));
}

absl::StatusOr<Graph> GraphOfUsersModel(const OnnxModel& model,
                                        std::vector<Node> parameters,
                                        const InputMaker& make_inputs,
                                        SizeReading reading) {
  MISFOLD_RETURN_IF_ERROR(CheckIsUnambiguous(model.proto()));
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Directive> directives,
                           DirectivesOfModel(model.proto()));
  const std::vector<const Graph*> no_relatives;
  ModelReader reader(model, no_relatives, make_inputs, reading);
  absl::StatusOr<Graph> graph = reader.Read(parameters);
  const bool has_two_readings = reader.reading().has_two_readings;
  if (!graph.ok() && has_two_readings && reading == SizeReading::kFirst)
    return GraphOfUsersModel(model, std::move(parameters), make_inputs,
                             SizeReading::kSecond);
  MISFOLD_RETURN_IF_ERROR(graph.status());
  graph->original = std::make_shared<const Graph::Original>(Graph::Original{
      .fingerprint = Fingerprint(*graph),
      .directives = std::move(directives),
      .output_names = OutputNamesOf(model.proto()),
      .reading = has_two_readings ? reading : SizeReading::kOnly,
      .serialize = [model] { return model.Serialize(); }});
  return graph;
}

std::vector<TakenBranch> BranchesTakenIn(const OnnxModel& model,
                                         std::vector<Node> parameters,
                                         InputMaker make_inputs) {
  const std::vector<const Graph*> no_relatives;
  ModelReader reader(model, no_relatives, std::move(make_inputs));
  reader.Read(std::move(parameters)).IgnoreError();
  return reader.reading().taken_branches;
}

absl::Status CheckNeedsNoOtherInput(const std::vector<DeclaredInput>& inputs,
                                    const Graph& original) {
  const std::vector<std::string> names = OnnxInputNames(original);
  const NodeIds parameters = Parameters(original);
  for (const DeclaredInput& input : inputs) {
    const auto same = absl::c_find(names, input.name);
    MISFOLD_REQUIRE(same != names.end() &&
                        original[parameters[same - names.begin()]].shape.type ==
                            input.shape.type,
                    "the model before has no input ", input.name, " of type ",
                    TypeName(input.shape.type));
  }
  return absl::OkStatus();
}

absl::StatusOr<Graph> GraphOfRewrittenModel(
    const OnnxModel& model, const std::vector<const Graph*>& relatives) {
  const Graph& original = *relatives[0];
  absl::Status validity = CheckIsUnambiguous(model.proto());
  validity.Update(CheckHasNoNewUnknowns(model, original));
  if (!validity.ok()) return MalformedRewriteError(validity.message());
  MISFOLD_RETURN_IF_ERROR(DirectivesOfModel(model.proto()).status());
  const std::vector<std::string> names = OnnxNames(original);
  std::vector<Node> parameters;
  for (NodeId id : Parameters(original))
    parameters.emplace_back(original[id]).name = names[id];
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<DeclaredInput> inputs,
                           model.Inputs());
  for (const DeclaredInput& input : inputs) {
    // It had a default and was not fed. Now a caller must feed it.
    const auto unfed = absl::c_find_if(original.nodes, [&](const Node& node) {
      return node.op->name == kUnfedDefault && node.name == input.name;
    });
    MISFOLD_REQUIRE(unfed == original.nodes.end(), "input ", input.name,
                    " lost its default");
  }
  MISFOLD_RETURN_IF_ERROR(CheckNeedsNoOtherInput(inputs, original));
  MISFOLD_ASSIGN_OR_RETURN(Graph graph,
                           ReadLikeOriginal(model, parameters, relatives));
  MISFOLD_RETURN_IF_ERROR(MatchDraws(original, graph));
  return graph;
}

}  // namespace misfold
