#include "dialects/aten/changes.h"

#include "dialects/aten/binding.h"
#include "dialects/aten/call_recipe.h"
#include "dialects/aten/graph_edits.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/open_sizes.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

bool SetArgument(Graph& graph, NodeId id, size_t index, const Argument& value) {
  Arguments arguments = ArgumentsOf(graph, graph[id]);
  arguments[index] = value;
  absl::StatusOr<Node> node = NodeOfCall(graph, *graph[id].op, arguments,
                                         HasFlag(graph[id], kInPlaceField));
  if (!node.ok()) return false;
  node->shape = graph[id].shape;
  graph[id] = *std::move(node);
  return true;
}

DType OtherTypeOfWidth(DType type) {
  constexpr std::array kIntegers = {DType::kS8, DType::kS16, DType::kS32,
                                    DType::kS64};
  constexpr std::array kOthers = {DType::kU8, DType::kF16, DType::kF32,
                                  DType::kF64};
  const int width = std::countr_zero(static_cast<unsigned>(ByteWidth(type)));
  return (IsSigned(type) ? kOthers : kIntegers)[width];
}

// Python numbers that a tensor's type has to wrap, round or cut.
std::vector<std::pair<DType, Argument>> UnfitNumbers() {
  // Every integer type cuts a fraction in the same way.
  std::vector<std::pair<DType, Argument>> unfit = {
      {DType::kS32, Argument::Float(2.5)}};
  for (DType type : kElementTypes) {
    if (!Contains(kTorchTypes, type)) continue;
    for (int64_t number : IntegersJustOutside(type))
      unfit.emplace_back(type, Argument::Int(number));
  }
  return unfit;
}

class ChangeMaker {
 public:
  ChangeMaker(const Graph& graph, std::vector<Change>& changes)
      : graph_(graph), changes_(changes) {}

  void AddAll() {
    for (id_ = 0; id_ < graph_.size(); ++id_) {
      const Node& node = graph_[id_];
      if (node.op->role == Role::kParameter) AddForInput();
      if (const AtenSchema* schema = SchemaOf(*node.op)) {
        const Arguments arguments = ArgumentsOf(graph_, node);
        for (size_t k = 0; k < arguments.size(); ++k)
          AddForArgument(k, schema->parameters[k], arguments[k]);
      }
      if (!node.operands.empty() && !node.shape.is_tuple()) AddForResult();
    }
    changes_.push_back(
        {{"named size"}, "its inputs have named sizes", [](Graph& edited) {
           for (NodeId id : Parameters(edited))
             LeaveOpen(Sequence(edited[id].shape.rank()), Naming::kBySize,
                       ShapeSpelling::kConstant, edited[id]);
           return true;
         }});
  }

 private:
  void Add(absl::string_view part, absl::string_view text,
           std::function<bool(Graph&)> edit) {
    const absl::string_view name = graph_[id_].op->name;
    changes_.push_back({{std::string(name), std::string(part)},
                        absl::StrCat(part, " of ", name, " ", text),
                        std::move(edit)});
  }

  void AddValue(size_t index, const Parameter& parameter,
                const Argument& value) {
    Add(parameter.name, "is " + PythonText(value),
        [=, id = id_](Graph& edited) {
          return SetArgument(edited, id, index, value) && Settle(edited);
        });
  }

  void AddForArgument(size_t index, const Parameter& parameter,
                      const Argument& now) {
    using Kind = Parameter::Kind;
    if (parameter.is_optional && !now.is_none()) AddValue(index, parameter, {});
    if (parameter.kind == Kind::kDims)
      AddValue(index, parameter, Argument::List({}));
    if (parameter.kind == Kind::kDim && now.is_none())
      AddValue(index, parameter, Argument::Int(0));
    if (parameter.kind == Kind::kSizes && graph_[id_].operands.empty()) {
      AddValue(index, parameter, Argument::List({}));
      AddValue(index, parameter, Argument::IntList({1}));
    }
    if (!parameter.takes_number()) return;
    if (now.is_number()) {
      AddValue(index, parameter,
               {now.kind == Argument::Kind::kInt ? Argument::Kind::kFloat
                                                 : Argument::Kind::kInt,
                now.number});
      AddValue(index, parameter, Argument::Bool(true));
      AddUnfitNumbers(index, parameter);
    } else {
      AddValue(index, parameter, Argument::Int(2));
      AddValue(index, parameter, Argument::Float(-0.5));
    }
    if (parameter.kind != Kind::kOperand) return;
    // A tensor of rank 0 promotes as neither a number nor any other tensor
    // does.
    for (DType type : {DType::kF32, DType::kF64, DType::kS64}) {
      Add(parameter.name, absl::StrCat("is an input ", TypeName(type), "[]"),
          [=, id = id_](Graph& edited) {
            return SetArgument(
                       edited, id, index,
                       Argument::Of(AppendInput(edited, Shape(type)))) &&
                   Settle(edited);
          });
    }
  }

  void AddUnfitNumbers(size_t index, const Parameter& parameter) {
    const Node& node = graph_[id_];
    if (parameter.is_keyword_only || node.shape.is_tuple()) return;
    const AtenSchema& schema = *SchemaOf(*node.op);
    const Parameter* dtype = schema.Find("dtype");
    const DType old = node.operands.empty()
                          ? node.shape.type
                          : graph_[node.operands[0]].shape.type;
    for (const std::pair<DType, Argument>& unfit : UnfitNumbers()) {
      Add(parameter.name,
          absl::StrCat("is ", PythonText(unfit.second), " in ",
                       TorchTypeName(unfit.first)),
          [=, id = id_, &schema](Graph& edited) {
            if (!SetArgument(edited, id, index, unfit.second)) return false;
            return dtype == nullptr
                       ? ChangeType(edited, old, unfit.first)
                       : SetArgument(edited, id,
                                     dtype - schema.parameters.data(),
                                     Argument::Type(unfit.first)) &&
                             Mend(edited);
          });
    }
  }

  void AddForInput() {
    const NodeId id = id_;
    for (DType type :
         {DType::kF16, DType::kF64, DType::kS64, DType::kU8, DType::kPred}) {
      Add("the type",
          absl::StrCat(graph_[id].attribute(0), " is ", TypeName(type)),
          [=](Graph& edited) {
            edited[id].shape.type = type;
            edited[id].literal = {};
            return Mend(edited);
          });
    }
    Add("the value",
        absl::StrCat(graph_[id].attribute(0), " is overwritten afterwards"),
        [=](Graph& edited) {
          return AddOutput(edited,
                           AppendCall(edited, "aten.add",
                                      {Argument::Of(id), Argument::Int(3)},
                                      /*is_in_place=*/true));
        });
  }

  // Puts a call between the node and its users.
  void AddBetween(absl::string_view text, absl::string_view op,
                  Arguments others = {}) {
    others.insert(others.begin(), Argument::Of(id_));
    Add("the result", text, [=, id = id_](Graph& edited) {
      const NodeId added = AppendCall(edited, op, others);
      if (added == kNoNode) return false;
      for (NodeId user = id + 1; user < added; ++user)
        absl::c_replace(edited[user].operands, id, added);
      if (edited.root == id) edited.root = added;
      return Settle(edited);
    });
  }

  void AddForResult() {
    const NodeId id = id_;
    const Shape& shape = graph_[id].shape;
    AddBetween("is copied", "aten.clone");
    AddBetween("is read as another type", "aten.view_dtype",
               {Argument::Type(OtherTypeOfWidth(shape.type))});
    for (DType type : {DType::kBF16, DType::kF64, DType::kS32})
      AddBetween(absl::StrCat("is converted to ", TypeName(type)), "aten.to",
                 {Argument::Type(type)});
    if (!absl::c_linear_search(Outputs(graph_), id)) return;
    NodeIds inputs = Parameters(graph_);
    inputs.push_back(kNoNode);  // A new one.
    for (NodeId input : inputs) {
      if (input != kNoNode && graph_[input].shape.dims != shape.dims) continue;
      Add("the result", "is stored in an input", [=](Graph& edited) {
        const Argument target =
            Argument::Of(input != kNoNode ? input : AppendInput(edited, shape));
        return AddOutput(
            edited,
            AppendCall(edited, "aten.copy", {target, Argument::Of(id)},
                       /*is_in_place=*/true),
            id);
      });
    }
  }

  const Graph& graph_;
  std::vector<Change>& changes_;
  NodeId id_ = 0;
};

}  // namespace

void AddChanges(const Graph& graph, std::vector<Change>& changes) {
  ChangeMaker(graph, changes).AddAll();
}

}  // namespace misfold::aten
