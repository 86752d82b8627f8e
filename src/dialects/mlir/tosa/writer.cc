#include "dialects/mlir/writer.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "dialects/mlir/tosa/definition.h"
#include "dialects/mlir/tosa/text.h"
#include "dialects/mlir/values.h"

namespace misfold::tosa {
namespace {

class FunctionWriter {
 public:
  explicit FunctionWriter(const Graph& graph)
      : graph_(graph), next_id_(graph.size()) {}

  absl::StatusOr<std::string> Write() && {
    for (NodeId id : Parameters(graph_)) body_.arguments.push_back(ValueOf(id));
    const std::vector<bool> is_live = LiveNodes(graph_);
    for (NodeId id = 0; id < graph_.size(); ++id) {
      const Op& op = *graph_[id].op;
      if (!is_live[id] || op.role == Role::kParameter ||
          (op.role == Role::kTuple && id == graph_.root))
        continue;
      MISFOLD_REQUIRE(op.role == Role::kConstant || op.dialect == kDialectName,
                      "TOSA has no op ", op.name);
      if (op.role == Role::kConstant) {
        Constant(ValueOf(id), graph_[id].literal);
      } else {
        WriteNode(id);
      }
    }
    mlir::Operation& end =
        body_.operations.emplace_back(mlir::Operation{.name = "func.return"});
    for (NodeId id : Outputs(graph_)) end.operands.push_back(ValueOf(id));
    const mlir::Operation function =
        mlir::MakeFunction("main", std::move(body_));
    return mlir::ModuleText({&function, 1});
  }

 private:
  mlir::Value ValueOf(NodeId id) const {
    return {id, mlir::TypeOf(graph_[id].shape)};
  }

  mlir::Value Constant(mlir::Value result, const Tensor& values) {
    mlir::Operation& constant =
        body_.operations.emplace_back(mlir::Operation{.name = "tosa.const"});
    constant.results.push_back(result);
    constant.properties.push_back(mlir::DenseAttribute("values", values));
    return result;
  }

  static Element EntryAs(DType type, const Field& field, int64_t entry) {
    return Element::Of(type, field.kind == FieldKind::kReal
                                 ? DecodeReal(entry)
                                 : static_cast<double>(entry));
  }

  mlir::Value Vector(const Field& field, const Ints& entries, DType type) {
    const Shape shape(type, {std::ssize(entries)});
    return Constant({next_id_++, mlir::TypeOf(shape)},
                    Tabulate(shape, [&](int64_t i) {
                      return EntryAs(type, field, entries[i]);
                    }));
  }

  mlir::Value ShapeValue(const Ints& entries) {
    mlir::Value value = Vector({}, entries, DType::kS64);
    value.type =
        mlir::Type::Named(absl::StrCat("!tosa.shape<", entries.size(), ">"));
    mlir::Operation& constant = body_.operations.back();
    constant.name = "tosa.const_shape";
    constant.results = {value};
    constant.properties[0].type.name = "index";
    return value;
  }

  mlir::Value OperandFor(const Node& node, int f) {
    const Field& field = node.op->fields[f];
    const absl::string_view name = field.name;
    const Ints& entries = node.attributes[f];
    if (name == "low") {
      Ints padding;
      for (size_t d = 0; d < entries.size(); ++d)
        padding.insert(padding.end(), {entries[d], node.attributes[f + 1][d]});
      return ShapeValue(padding);
    }
    if (name == "shift") return Vector(field, entries, DType::kS8);
    if (name == "output_zp") return Vector(field, entries, node.shape.type);
    if (name == "multiplier") {
      const bool is_wide = node.attribute(FieldNamed(*node.op, "scale32")) == 0;
      return Vector(field, entries, is_wide ? DType::kS32 : DType::kS16);
    }
    if (absl::EndsWith(name, "_zp") || name == "pad_const" || name == "table")
      return Vector(field, entries, graph_[node.operands[0]].shape.type);
    return ShapeValue(entries);
  }

  mlir::Attribute PropertyFor(const Node& node, int f) const {
    const Field& field = node.op->fields[f];
    std::string name(field.name);
    const DType type = graph_[node.operands[0]].shape.type;
    if (field.kind == FieldKind::kReal)
      return mlir::NumberAttribute(std::move(name), type,
                                   EntryAs(type, field, node.attribute(f)));
    if (name == "axis")
      return mlir::IntegerAttribute(name, node.attribute(f), DType::kS32);
    if (field.kind != FieldKind::kChoice)
      return mlir::ArrayAttribute(name, node.attributes[f],
                                  name == "perms" ? DType::kS32 : DType::kS64);
    const absl::string_view word = field.choices[node.attribute(f)];
    if (word.size() == 1)
      return mlir::IntegerAttribute(name, word == "1" ? 1 : 0, DType::kPred);
    if (name == "acc_type")
      return mlir::OtherAttribute(
          name, word == "f16" ? "f16" : (IsFloat(type) ? "f32" : "i32"));
    return mlir::OtherAttribute(
        name, absl::StrCat("#tosa.", name == "mode" ? "resize_mode" : name, "<",
                           word, ">"));
  }

  void WriteNode(NodeId id) {
    const Node& node = graph_[id];
    mlir::Operation operation = {.name = std::string(node.op->schema->name),
                                 .results = {ValueOf(id)}};
    for (NodeId operand : node.operands)
      operation.operands.push_back(ValueOf(operand));
    for (int f = 0; f < std::ssize(node.attributes); ++f) {
      const absl::string_view name = node.op->fields[f].name;
      if (name == "high" || (name == "nan_mode" && node.attribute(f) == 0))
        continue;
      if (IsOperand(node.op->schema->attributes[f])) {
        operation.operands.push_back(OperandFor(node, f));
      } else {
        operation.properties.push_back(PropertyFor(node, f));
      }
    }
    if (node.op->declares_dims)
      operation.operands.push_back(ShapeValue(node.shape.dims));
    body_.operations.push_back(std::move(operation));
  }

  const Graph& graph_;
  int next_id_;
  mlir::Region body_;
};

}  // namespace

absl::StatusOr<std::string> TextOf(const Graph& graph) {
  return FunctionWriter(graph).Write();
}

std::string WithEnumsAsStrings(absl::string_view text) {
  std::string older;
  for (absl::string_view piece : absl::StrSplit(text, "#tosa.")) {
    if (piece.data() != text.data()) {
      const size_t start = piece.find('<') + 1;
      const size_t end = piece.find('>');
      absl::StrAppend(&older, "\"", piece.substr(start, end - start), "\"");
      piece.remove_prefix(end + 1);
    }
    absl::StrAppend(&older, piece);
  }
  return older;
}

}  // namespace misfold::tosa
