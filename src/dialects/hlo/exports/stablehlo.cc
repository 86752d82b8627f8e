#include "dialects/hlo/exports/stablehlo.h"

#include "absl/strings/str_join.h"
#include "dialects/hlo/exports/stablehlo_attributes.h"
#include "dialects/list.h"
#include "ir/op.h"
#include "ops/top_k.h"

namespace misfold {
namespace {

struct MlirValue {
  std::string name;
  std::string type;
};
// StableHLO has ops with several results where HLO has tuples.
using MlirValues = std::vector<MlirValue>;

std::string Names(const MlirValues& values) {
  return absl::StrJoin(
      values, ", ",
      [](std::string* out, const MlirValue& value) { *out += value.name; });
}

std::string Types(const MlirValues& values) {
  return absl::StrJoin(
      values, ", ",
      [](std::string* out, const MlirValue& value) { *out += value.type; });
}

std::string Declarations(const MlirValues& values) {
  return absl::StrJoin(values, ", ",
                       [](std::string* out, const MlirValue& value) {
                         absl::StrAppend(out, value.name, ": ", value.type);
                       });
}

MlirValues Flattened(const std::vector<MlirValues>& groups) {
  MlirValues values;
  for (const MlirValues& group : groups)
    values.insert(values.end(), group.begin(), group.end());
  return values;
}

class StableHloPrinter {
 public:
  std::string Print(const Graph& graph) && {
    const std::vector<MlirValues> arguments = NewArguments(graph);
    const MlirValues results = Emit(graph, arguments);
    return absl::StrCat(
        "module {\n  func.func @main(", Declarations(Flattened(arguments)),
        ") -> (", Types(results), ") {\n", text_, "    \"func.return\"(",
        Names(results), ") : (", Types(results), ") -> ()\n  }\n}\n");
  }

 private:
  MlirValues NewValues(const Shape& shape) {
    MlirValues values;
    for (const Shape& leaf : shape.Leaves())
      values.push_back({absl::StrCat("%", next_++), MlirType(leaf)});
    return values;
  }

  std::vector<MlirValues> NewArguments(const Graph& graph) {
    std::vector<MlirValues> arguments;
    for (NodeId id : Parameters(graph))
      arguments.push_back(NewValues(graph[id].shape));
    return arguments;
  }

  MlirValues Emit(const Graph& graph,
                  const std::vector<MlirValues>& arguments) {
    std::vector<MlirValues> values;
    for (const Node& node : graph.nodes) {
      std::vector<MlirValues> operands;
      for (NodeId operand : node.operands) operands.push_back(values[operand]);
      if (node.op->role == Role::kParameter) {
        values.push_back(arguments[node.attribute(0)]);
      } else if (node.op->role == Role::kTupleElement) {
        values.push_back(PartOf(operands[0], graph[node.operands[0]].shape,
                                node.attribute(0)));
      } else if (node.op->name == "topk" && node.attribute(kLargestFlag) == 0) {
        // CHLO's top_k gives only the largest.
        values.push_back(Emit(
            TopKAsSort(node, graph[node.operands[0]].shape).value(), operands));
      } else {
        values.push_back(EmitNode(node, operands));
      }
    }
    return values[graph.root];
  }

  static MlirValues PartOf(const MlirValues& tuple, const Shape& shape,
                           int64_t index) {
    auto first = tuple.begin();
    for (int64_t i = 0; i < index; ++i)
      first += std::ssize(shape.parts[i].Leaves());
    return {first, first + std::ssize(shape.parts[index].Leaves())};
  }

  // StableHLO has no tuples, copies or fusions, and its branches take no
  // arguments.
  MlirValues EmitNode(const Node& node,
                      const std::vector<MlirValues>& operands) {
    const absl::string_view op = node.op->name;
    if (node.op->role == Role::kTuple || op == "copy")
      return Flattened(operands);
    if (op == "call" || op == "fusion") return Emit(*node.bodies[0], operands);
    if (node.op->role == Role::kConstant && node.shape.is_tuple()) {
      std::vector<MlirValues> parts;
      for (const Tensor& leaf : node.literal.Leaves())
        parts.push_back(EmitNode(
            {.op = node.op, .shape = leaf.shape(), .literal = leaf}, {}));
      return Flattened(parts);
    }
    const bool is_branch = op == "conditional";
    MlirValues inputs = is_branch ? operands[0] : Flattened(operands);
    if (op == "rng") inputs.push_back(EmitSizes(node.shape.dims));
    MlirValues results = NewValues(node.shape);
    const std::string branch_name =
        is_branch && inputs[0].type == "tensor<i1>" ? "if" : "case";
    absl::StrAppend(&text_, indent_, Names(results),
                    results.empty() ? "" : " = ", "\"", MlirDialect(node), ".",
                    is_branch ? branch_name : StableHloName(node), "\"(",
                    Names(inputs), ")");
    for (size_t b = 0; b < node.bodies.size(); ++b) {
      text_ += b == 0 ? " (" : ", ";
      EmitRegion(*node.bodies[b], is_branch ? &operands[b + 1] : nullptr);
    }
    const std::string attributes = StableHloAttributes(node);
    absl::StrAppend(&text_, node.bodies.empty() ? "" : ")",
                    attributes.empty() ? "" : " {" + attributes + "}", " : (",
                    Types(inputs), ") -> (", Types(results), ")\n");
    return results;
  }

  MlirValues::value_type EmitSizes(const Ints& dims) {
    const Tensor sizes =
        Tensor::Of(Shape(DType::kS64, {std::ssize(dims)}),
                   std::vector<double>(dims.begin(), dims.end()));
    return EmitNode({.op = Ops().Find("constant"),
                     .shape = sizes.shape(),
                     .literal = sizes},
                    {})[0];
  }

  void EmitRegion(const Graph& body, const MlirValues* captured) {
    const std::vector<MlirValues> arguments =
        captured != nullptr ? std::vector<MlirValues>{*captured}
                            : NewArguments(body);
    text_ += "{\n";
    if (captured == nullptr)
      absl::StrAppend(&text_, indent_, "^bb0(",
                      Declarations(Flattened(arguments)), "):\n");
    const std::string outer = std::exchange(indent_, indent_ + "  ");
    const MlirValues results = Emit(body, arguments);
    absl::StrAppend(&text_, indent_, "\"stablehlo.return\"(", Names(results),
                    ") : (", Types(results), ") -> ()\n", outer, "}");
    indent_ = outer;
  }

  std::string text_;
  std::string indent_ = "    ";
  int next_ = 0;
};

}  // namespace

std::string PrintStableHlo(const Graph& graph) {
  return StableHloPrinter().Print(graph);
}

}  // namespace misfold
