#include "dialects/onnx/writer.h"

#include <onnx/onnx_pb.h>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "dialects/onnx/attributes.h"
#include "dialects/onnx/control.h"
#include "dialects/onnx/ops/schema.h"
#include "dialects/onnx/opsets.h"
#include "dialects/onnx/outputs.h"
#include "dialects/onnx/tensor_proto.h"
#include "ops/defaults.h"
#include "ops/open_sizes.h"

namespace misfold {
namespace {

onnx::TensorShapeProto& ShapeOf(onnx::ValueInfoProto& info) {
  return *info.mutable_type()->mutable_tensor_type()->mutable_shape();
}

ShapeSpelling SpellingOf(const Node& input) {
  return static_cast<ShapeSpelling>(input.attribute(kShapeSpelling));
}

void NameOpenSizes(const Node& input, onnx::ValueInfoProto& info) {
  const auto naming = static_cast<Naming>(input.attribute(kNaming));
  for (int d = 0; d < input.shape.rank(); ++d) {
    if (!absl::c_linear_search(input.attributes[kOpenAxes], d)) continue;
    onnx::TensorShapeProto::Dimension& dim = *ShapeOf(info).mutable_dim(d);
    dim.clear_dim_value();
    if (naming == Naming::kBySize)
      dim.set_dim_param(absl::StrCat("N", input.shape.dims[d]));
    if (naming == Naming::kDistinct)
      dim.set_dim_param(absl::StrCat("N", input.attribute(0), "_", d));
  }
}

// What a model's graph and its subgraphs share.
struct ModelInProgress {
  void Import(const std::string& domain, int version) {
    if (absl::c_any_of(proto.opset_import(), [&](const auto& known) {
          return known.domain() == domain;
        }))
      return;
    onnx::OperatorSetIdProto& import = *proto.add_opset_import();
    import.set_domain(domain);
    import.set_version(version);
  }

  int opset;
  // A subgraph may not reuse an outer name.
  absl::flat_hash_set<std::string> taken;
  onnx::ModelProto proto;
};

class GraphWriter {
 public:
  GraphWriter(const Graph& graph, ModelInProgress& model, onnx::GraphProto& out)
      : graph_(graph),
        model_(model),
        opset_(model.opset),
        names_(OnnxNames(graph)),
        values_(graph.size()),
        out_(out) {}

  void WriteMain() && {
    model_.taken.insert(names_.begin(), names_.end());
    out_.set_name("main");
    for (NodeId id : Parameters(graph_)) {
      onnx::ValueInfoProto& input = *out_.add_input();
      DeclareValue(names_[id], graph_[id].shape, input);
      if (IsOpenInput(graph_[id])) NameOpenSizes(graph_[id], input);
      if (IsOptionalInput(graph_[id]))
        AddConstant(names_[id], DefaultOf(graph_[id]), /*as_node=*/false);
    }
    WriteNodesAndOutputs();
    if (absl::c_none_of(graph_.nodes, IsOpenInput)) return;
    // The sizes that follow from open ones are left to the target to infer.
    out_.clear_value_info();
    if (absl::c_any_of(graph_.nodes, [](const Node& node) {
          return IsOpenInput(node) && node.attribute(kFixedOutputs) != 0;
        }))
      return;
    for (onnx::ValueInfoProto& output : *out_.mutable_output()) {
      for (auto& dim : *ShapeOf(output).mutable_dim()) dim.clear_dim_value();
    }
  }

 private:
  // `captures` are the outer names of the body's last parameters.
  void WriteSubgraph(absl::Span<const std::string> captures) && {
    const NodeIds parameters = Parameters(graph_);
    const int64_t declared = std::ssize(parameters) - std::ssize(captures);
    for (NodeId id = 0; id < graph_.size(); ++id) {
      const int64_t capture = graph_[id].op->role == Role::kParameter
                                  ? graph_[id].attribute(0) - declared
                                  : -1;
      names_[id] = capture >= 0 ? captures[capture] : NewName(names_[id]);
    }
    for (NodeId id : absl::MakeConstSpan(parameters).first(declared))
      DeclareValue(names_[id], graph_[id].shape, *out_.add_input());
    WriteNodesAndOutputs();
  }

  void WriteNodesAndOutputs() {
    const std::vector<bool> live = LiveNodes(graph_);
    for (NodeId id = 0; id < graph_.size(); ++id) {
      const Node& node = graph_[id];
      if (live[id] && node.op->role == Role::kTupleElement)
        selectors_.try_emplace({node.operands[0], node.attribute(0)}, id);
    }
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (live[id]) WriteNode(id);
    }
    WriteOutputs();
  }

  std::string NewName(std::string name) {
    while (!model_.taken.insert(name).second) name += "_";
    return name;
  }

  onnx::NodeProto& AddNode(absl::string_view op, const std::string& output) {
    onnx::NodeProto& node = *out_.add_node();
    const size_t dot = op.rfind('.');
    node.set_op_type(std::string(op.substr(dot + 1)));
    node.set_name("node_" + output);
    node.add_output(output);
    if (dot == absl::string_view::npos) return node;
    node.set_domain(std::string(op.substr(0, dot)));
    model_.Import(node.domain(), 1);
    return node;
  }

  void AddConstant(const std::string& name, const Tensor& value, bool as_node) {
    if (!as_node) {
      onnx::TensorProto& initializer = *out_.add_initializer();
      initializer.set_name(name);
      return TensorToProto(value, initializer);
    }
    onnx::AttributeProto& attribute =
        *AddNode("Constant", name).add_attribute();
    attribute.set_name("value");
    attribute.set_type(onnx::AttributeProto::TENSOR);
    TensorToProto(value, *attribute.mutable_t());
  }

  void WriteNode(NodeId id) {
    const Node& node = graph_[id];
    std::vector<std::string>& values = values_[id];
    if (node.op->role == Role::kTuple) {
      for (NodeId operand : node.operands)
        absl::c_copy(values_[operand], std::back_inserter(values));
    } else if (node.op->role == Role::kTupleElement) {
      const std::vector<Shape>& parts = graph_[node.operands[0]].shape.parts;
      const auto first =
          values_[node.operands[0]].begin() +
          std::ssize(
              Shape::Tuple({parts.begin(), parts.begin() + node.attribute(0)})
                  .Leaves());
      values.assign(first, first + std::ssize(node.shape.Leaves()));
    } else if (node.op->schema != nullptr) {
      WriteOperation(id);
    } else {
      values = {names_[id]};
      if (node.op->role == Role::kConstant)
        AddConstant(names_[id], node.literal, node.op->name == "Constant");
      if (node.op->name == kUnfedDefault)
        DeclareValue(names_[id], node.shape, *out_.add_input());
    }
  }

  // An open axis of this size from which shapes are computed: its input, or
  // kNoNode, and its number.
  std::pair<NodeId, int64_t> OpenAxisOfSize(int64_t size) const {
    for (NodeId id : Parameters(graph_)) {
      const Node& input = graph_[id];
      if (!IsOpenInput(input) || SpellingOf(input) == ShapeSpelling::kConstant)
        continue;
      for (int64_t d : input.attributes[kOpenAxes]) {
        if (d < input.shape.rank() && input.shape.dims[d] == size)
          return {id, d};
      }
    }
    return {kNoNode, 0};
  }

  // Adds a constant of type s64 with a name like `name`, and returns its name.
  std::string AddIndex(const std::string& name, Ints dims, int64_t number) {
    std::string unique = NewName(name);
    AddConstant(unique,
                Tensor::Filled(Shape(DType::kS64, std::move(dims)),
                               Element::Integer(number)),
                /*as_node=*/false);
    return unique;
  }

  // Adds a node that takes `value` and `others`; `value` becomes its output.
  onnx::NodeProto& Apply(absl::string_view op, std::string& value,
                         const std::vector<std::string>& others = {}) {
    const std::string input = std::exchange(value, NewName(value));
    onnx::NodeProto& node = AddNode(op, value);
    node.add_input(input);
    for (const std::string& other : others) node.add_input(other);
    return node;
  }

  // The size of an input's axis, as a list of one.
  std::string AddSizeOf(NodeId input, int64_t axis) {
    std::string size = NewName(names_[input] + "_size");
    AddNode("Shape", size).add_input(names_[input]);
    const auto index = [&](Ints dims, int64_t number) {
      return AddIndex(size + "_index", std::move(dims), number);
    };
    // Older opsets have these inputs as attributes.
    const ShapeSpelling spelling =
        opset_ >= 13 ? SpellingOf(graph_[input]) : ShapeSpelling::kGathered;
    if (spelling == ShapeSpelling::kNarrowed)
      AddInteger("to", TypeToOnnx(DType::kS32), Apply("Cast", size));
    if (spelling == ShapeSpelling::kUnsqueezed) {
      Apply("Gather", size, {index({}, axis)});
      Apply("Unsqueeze", size, {index({1}, 0)});
    } else if (spelling == ShapeSpelling::kSliced) {
      Apply("Slice", size, {index({1}, axis), index({1}, axis + 1)});
    } else {
      Apply("Gather", size, {index({1}, axis)});
    }
    if (spelling == ShapeSpelling::kNarrowed)
      AddInteger("to", TypeToOnnx(DType::kS64), Apply("Cast", size));
    return size;
  }

  // Writes a list of sizes as exporters do, from the shapes of inputs, and
  // changes `name` to that of the list. False, with nothing written, if none of
  // the sizes is open.
  bool AddComputedSizes(std::string& name, const Tensor& sizes) {
    if (sizes.type() != DType::kS64 ||
        absl::c_none_of(sizes.elements(), [&](const Element& size) {
          return OpenAxisOfSize(size.bits).first != kNoNode;
        }))
      return false;
    std::vector<std::string> parts;
    bool flattens = false;
    for (const Element& size : sizes.elements()) {
      const auto [input, axis] = OpenAxisOfSize(size.bits);
      parts.push_back(input == kNoNode
                          ? AddIndex(name + "_part", {1}, size.bits)
                          : AddSizeOf(input, axis));
      flattens |= input != kNoNode &&
                  SpellingOf(graph_[input]) == ShapeSpelling::kFlattened;
    }
    onnx::NodeProto& concat = AddNode("Concat", name);
    for (const std::string& part : parts) concat.add_input(part);
    AddInteger("axis", 0, concat);
    if (flattens) Apply("Reshape", name, {AddIndex(name + "_flat", {1}, -1)});
    return true;
  }

  // The inputs that are fields have fixed positions, and the operands fill the
  // others.
  std::vector<std::string> Inputs(NodeId id) {
    const Node& node = graph_[id];
    const int omitted = FieldNamed(*node.op, kOmittedOperands);
    std::vector<std::string> inputs;
    const size_t operands = node.operands.size() - CaptureCount(node);
    size_t next = 0;
    int64_t operand_position = 0;
    constexpr int kMostFieldInputs = 5;
    for (int position = 0; position < kMostFieldInputs || next < operands;
         ++position) {
      std::string& input = inputs.emplace_back();
      if (const int field = FieldOfInput(*node.op, position); field >= 0) {
        const AttributeSchema& attribute = node.op->schema->attributes[field];
        const std::optional<Ints> stated =
            StatedValues(node, field, OperandRank(graph_, node));
        if (!stated || opset_ < attribute.input_since) continue;
        input = NewName(absl::StrCat(names_[id], "_", attribute.name));
        const Tensor value = InputFieldValue(node, field, *stated);
        if (attribute.kind != FieldKind::kSize ||
            !AddComputedSizes(input, value))
          AddConstant(input, value, HasFlag(node, kConstantNodes));
      } else if (const bool is_gap =
                     omitted >= 0 &&
                     absl::c_linear_search(node.attributes[omitted],
                                           operand_position++);
                 !is_gap && next < operands) {
        input = values_[node.operands[next++]][0];
      }
    }
    if (node.op->name == "Loop") AddFixedTrips(id, inputs);
    // A Loop must list its first two, even as omitted.
    const size_t fewest = node.op->name == "Loop" ? 2 : 0;
    while (inputs.size() > fewest && inputs.back().empty()) inputs.pop_back();
    return inputs;
  }

  void AddFixedTrips(NodeId id, std::vector<std::string>& inputs) {
    const Node& loop = graph_[id];
    const auto add = [&](const char* suffix, DType type, int64_t number) {
      std::string name = NewName(names_[id] + suffix);
      AddConstant(name, IntegerScalar(type, number),
                  /*as_node=*/false);
      return name;
    };
    if (HasScanOutputs(loop))
      inputs[0] = add("_trips", DType::kS64, loop.attribute(kFixedTrips));
    if (loop.attribute(kTrueCondition) != 0)
      inputs[1] = add("_condition", DType::kPred, 1);
  }

  void AddSubgraphs(const Node& node, onnx::NodeProto& proto) {
    std::vector<std::string> captures;
    for (NodeId operand :
         absl::MakeConstSpan(node.operands).last(CaptureCount(node)))
      captures.push_back(values_[operand][0]);
    for (const Spelling& spelling : node.op->spelling) {
      if (spelling.syntax != Syntax::kBody) continue;
      onnx::AttributeProto& attribute = *proto.add_attribute();
      attribute.set_name(std::string(spelling.key));
      attribute.set_type(onnx::AttributeProto::GRAPH);
      attribute.mutable_g()->set_name(NewName(attribute.name()));
      GraphWriter(*node.bodies[spelling.field], model_, *attribute.mutable_g())
          .WriteSubgraph(captures);
    }
  }

  static void AddInteger(absl::string_view name, int64_t value,
                         onnx::NodeProto& proto) {
    onnx::AttributeProto& attribute = *proto.add_attribute();
    attribute.set_name(std::string(name));
    attribute.set_type(onnx::AttributeProto::INT);
    attribute.set_i(value);
  }

  // One of several results has the name of the node that selects it, by which
  // reports know it.
  std::string ResultName(NodeId id, size_t result) {
    if (!graph_[id].shape.is_tuple()) return names_[id];
    const auto selector = selectors_.find({id, result});
    return selector != selectors_.end()
               ? names_[selector->second]
               : NewName(absl::StrCat(names_[id], "_", result));
  }

  void WriteOperation(NodeId id) {
    const Node& node = graph_[id];
    const Schema& schema = *node.op->schema;
    const std::vector<std::string> inputs = Inputs(id);
    const std::vector<Shape> shapes = node.shape.Leaves();
    for (size_t i = 0; i < shapes.size(); ++i) {
      values_[id].push_back(ResultName(id, i));
      computed_.emplace_back(values_[id][i], shapes[i]);
    }
    onnx::NodeProto& proto = AddNode(NameInModel(*node.op), values_[id][0]);
    for (size_t i = 1; i < shapes.size(); ++i) proto.add_output(values_[id][i]);
    for (const std::string& input : inputs) proto.add_input(input);
    for (int f = 0; f < std::ssize(node.attributes); ++f) {
      if (schema.attributes[f].input >= 0 &&
          opset_ >= schema.attributes[f].input_since)
        continue;
      if (const std::optional<Ints> stated =
              StatedValues(node, f, OperandRank(graph_, node)))
        WriteAttribute(node, f, *stated, proto);
    }
    AddSubgraphs(node, proto);
    const bool type_is_implied =
        schema.name == "QuantizeLinear" &&
        (inputs.size() > 2 || node.shape.type == DType::kU8);
    if (!schema.type_attribute.empty() && !type_is_implied)
      AddInteger(schema.type_attribute, TypeToOnnx(node.shape.type), proto);
    if (schema.name == "Split" && inputs.size() == 1 && opset_ >= 18)
      AddInteger("num_outputs", std::ssize(shapes), proto);
  }

  // Each output needs a node of its own. Other values get their shapes stated,
  // as exporters do.
  void WriteOutputs() {
    const std::vector<Shape> shapes = graph_.result_shape().Leaves();
    for (size_t i = 0; i < shapes.size(); ++i) {
      std::string name = values_[graph_.root][i];
      if (std::erase_if(computed_, [&](const auto& value) {
            return value.first == name;
          }) == 0) {
        const std::string source = std::exchange(name, NewName("output"));
        AddNode("Identity", name).add_input(source);
      }
      DeclareValue(name, shapes[i], *out_.add_output());
    }
    for (const auto& [name, shape] : computed_)
      DeclareValue(name, shape, *out_.add_value_info());
  }

  const Graph& graph_;
  ModelInProgress& model_;
  const int opset_;
  std::vector<std::string> names_;
  // For a tuple and an index, the first node that selects that element.
  absl::flat_hash_map<std::pair<NodeId, int64_t>, NodeId> selectors_;
  // The names of each node's arrays.
  std::vector<std::vector<std::string>> values_;
  std::vector<std::pair<std::string, Shape>> computed_;
  onnx::GraphProto& out_;
};

onnx::ModelProto ModelOfGraph(const Graph& graph) {
  const int opset = NeededOpset(graph);
  ModelInProgress model = {.opset = opset};
  model.proto.set_ir_version(opset <= 18   ? 8
                             : opset <= 20 ? 9
                                           : std::max(opset - 12, 10));
  model.Import("", opset);
  GraphWriter(graph, model, *model.proto.mutable_graph()).WriteMain();
  return std::move(model.proto);
}

bool HasOnlyOnnxOps(const Graph& graph) {
  return absl::c_all_of(graph.nodes, [](const Node& node) {
    const bool holds_value =
        node.op->role == Role::kParameter || node.op->role == Role::kConstant;
    const bool is_plumbing =
        node.op->role == Role::kTuple || node.op->role == Role::kTupleElement;
    return (node.op->schema != nullptr || is_plumbing ||
            (holds_value && !node.shape.is_tuple())) &&
           absl::c_all_of(node.bodies, [](const Body& body) {
             return HasOnlyOnnxOps(*body);
           });
  });
}

}  // namespace

absl::Status CheckIsOnnx(const Graph& graph) {
  MISFOLD_REQUIRE(
      graph.opset > 0 && HasOnlyOnnxOps(graph),
      "this needs an ONNX model, and the graph is in another format");
  return absl::OkStatus();
}

std::vector<std::string> OnnxNames(const Graph& graph) {
  const bool all_named = absl::c_none_of(
      graph.nodes, [](const Node& node) { return node.name.empty(); });
  std::vector<std::string> names(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id)
    names[id] = all_named ? graph[id].name : absl::StrCat("v", id);
  return names;
}

std::vector<std::string> OnnxInputNames(const Graph& graph) {
  const std::vector<std::string> all = OnnxNames(graph);
  std::vector<std::string> names;
  for (NodeId id : Parameters(graph)) names.push_back(all[id]);
  return names;
}

std::vector<std::string> OnnxOutputNames(const Graph& graph) {
  if (IsAsRead(graph)) return graph.original->output_names;
  // Most outputs have the name of their node, and writing all costs more.
  const std::vector<std::string> all = OnnxNames(graph);
  std::vector<std::string> names;
  for (NodeId id : Outputs(graph)) {
    const Node& node = graph[id];
    if (node.op->schema == nullptr || node.op->role != Role::kOperation ||
        node.shape.is_tuple() || absl::c_linear_search(names, all[id]))
      return OutputNamesOf(ModelOfGraph(graph));
    names.push_back(all[id]);
  }
  return names;
}

absl::StatusOr<std::string> WriteOnnx(const Graph& graph) {
  MISFOLD_RETURN_IF_ERROR(CheckIsOnnx(graph));
  if (IsAsRead(graph)) return graph.original->Bytes();
  MISFOLD_RETURN_IF_ERROR(CheckOneOpsetSuffices(graph));
  return ModelOfGraph(graph).SerializeAsString();
}

}  // namespace misfold
