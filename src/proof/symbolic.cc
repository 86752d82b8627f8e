#include "proof/symbolic.h"

#include "absl/algorithm/container.h"
#include "interp/evaluator.h"
#include "value/contraction.h"

namespace misfold::proof {
namespace {

// To move an element takes far less than to make a term.
constexpr int64_t kStepsPerTerm = 8;

bool OnlyMoves(const Op& op) {
  constexpr std::array<absl::string_view, 13> kNames = {
      "broadcast", "reshape",     "transpose",  "reverse", "copy",
      "slice",     "concatenate", "pad",        "tuple",   "get-tuple-element",
      "call",      "fusion",      "opt-barrier"};
  // It calls a sort.
  return op.name == "topk" || absl::c_linear_search(kNames, op.name);
}

// The operands that a node's result depends on. Lowerings offer whole other
// formulas through a select on a constant.
NodeIds NeededOperands(const Graph& graph, const Node& node) {
  const Tensor* condition = node.op->name == "select"
                                ? ConstantBehind(graph, node.operands[0])
                                : nullptr;
  if (condition == nullptr || condition->size() != 1) return node.operands;
  const NodeId taken = node.operands[condition->At(0).bits != 0 ? 1 : 2];
  return {node.operands[0], taken, taken};
}

}  // namespace

// A convolution pads with the bits 0, so those stand for the number 0.
Symbol SymbolicEvaluator::At(const Tensor& tensor, int64_t offset) {
  const int64_t bits = tensor[offset].bits;
  if (bits == 0) return {terms_.Number(tensor.type(), 0)};
  return {static_cast<TermId>(bits) - 1, static_cast<TermId>(bits >> 32)};
}

void SymbolicEvaluator::Set(Tensor& tensor, int64_t offset, Symbol symbol) {
  tensor[offset] =
      Element::Integer(int64_t{symbol.defined} << 32 | (symbol.value + 1));
}

Symbols SymbolicEvaluator::RowAt(Operands arrays, int64_t offset) {
  Symbols row;
  for (const Tensor* array : arrays)
    row.push_back(At(*array, array->rank() == 0 ? 0 : offset));
  return row;
}

Tensor SymbolicEvaluator::Variables(const Shape& shape) {
  Tensor array(shape);
  for (int64_t i = 0; i < array.size(); ++i)
    Set(array, i, {terms_.Variable(shape.type, variables_++)});
  return array;
}

absl::StatusOr<Tensor> SymbolicEvaluator::Literals(const Tensor& numbers) {
  if (numbers.shape().is_tuple()) {
    std::vector<Tensor> parts;
    for (const Tensor& part : numbers.parts()) {
      MISFOLD_ASSIGN_OR_RETURN(parts.emplace_back(), Literals(part));
    }
    return Tensor::Tuple(std::move(parts));
  }
  Tensor array(numbers.shape());
  for (int64_t i = 0; i < array.size(); ++i) {
    const Element x = numbers.At(i);
    if ((x.marks & kUndecided) != 0)
      return Unsupported("a constant's value is not known");
    Set(array, i,
        {terms_.Literal(array.type(), x.bits),
         (x.marks & kAnyValue) != 0 ? kFalse : kTrue});
  }
  return array;
}

absl::Status SymbolicEvaluator::Spend(int64_t steps) {
  MISFOLD_LIMIT(steps <= budget_ - terms_.size() &&
                    (steps_ += steps) <= budget_ * kStepsPerTerm,
                "the graphs are too large");
  return absl::OkStatus();
}

absl::StatusOr<Tensor> SymbolicEvaluator::Evaluate(const Node& node,
                                                   Operands in) {
  const Op& op = *node.op;
  MISFOLD_RETURN_IF_ERROR(
      Spend(1 + (op.role == Role::kTuple ? 0 : node.shape.element_count())));
  if (op.role == Role::kConstant) return Literals(node.literal);
  if (op.lower != nullptr) {
    MISFOLD_ASSIGN_OR_RETURN(const Graph lowered, LowerNode(node, in, {}));
    std::vector<Tensor> arguments;
    for (const Tensor* operand : in) arguments.push_back(*operand);
    return Call(lowered, arguments);
  }
  if (op.name == "iota") {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor counts, op.evaluate(node, in, *this));
    return Literals(counts);
  }
  if (OnlyMoves(op)) return op.evaluate(node, in, *this);
  for (auto family :
       {ElementwiseRule, ControlRule, FoldingRule, IndexingRule}) {
    if (const SymbolicRule rule = family(op)) return rule(node, in, *this);
  }
  return Unsupported("proofs do not cover ", op.name);
}

absl::StatusOr<Tensor> SymbolicEvaluator::Call(
    const Graph& body, absl::Span<const Tensor> arguments) {
  std::vector<bool> is_needed(body.root + 1);
  is_needed[body.root] = true;
  for (NodeId id = body.root; id >= 0; --id) {
    if (!is_needed[id]) continue;
    for (NodeId operand : NeededOperands(body, body[id]))
      is_needed[operand] = true;
  }
  std::vector<Tensor> values(body.root + 1);
  for (NodeId id = 0; id <= body.root; ++id) {
    const Node& node = body[id];
    if (!is_needed[id]) continue;
    if (node.op->role == Role::kParameter) {
      values[id] = arguments[node.attribute(0)];
      continue;
    }
    absl::InlinedVector<const Tensor*, 4> in;
    for (NodeId operand : NeededOperands(body, node))
      in.push_back(&values[operand]);
    MISFOLD_ASSIGN_OR_RETURN(values[id], Evaluate(node, in));
  }
  return std::move(values[body.root]);
}

absl::StatusOr<Symbols> SymbolicEvaluator::CallOnScalars(
    const Graph& body, const Symbols& first, const Symbols& second) {
  std::vector<Tensor> arguments;
  for (NodeId id : Parameters(body)) {
    const size_t k = arguments.size();
    Set(arguments.emplace_back(body[id].shape), 0,
        k < first.size() ? first[k] : second[k - first.size()]);
  }
  MISFOLD_ASSIGN_OR_RETURN(const Tensor result, Call(body, arguments));
  Symbols row;
  for (const Tensor& leaf : result.Leaves()) row.push_back(At(leaf, 0));
  return row;
}

Symbol SymbolicEvaluator::Apply(const ScalarOp& scalar,
                                absl::Span<const Symbol> operands) {
  TermIds values;
  TermIds conditions;
  for (const Symbol& x : operands) {
    values.push_back(x.value);
    conditions.push_back(x.defined);
  }
  conditions.push_back(DomainOf(terms_, scalar, values));
  return {ValueOf(terms_, scalar, values), terms_.And(conditions)};
}

Symbol SymbolicEvaluator::OnlyWhere(TermId condition, Symbol x) {
  return {x.value, terms_.And({condition, x.defined})};
}

Symbol SymbolicEvaluator::Select(Symbol condition, Symbol if_true,
                                 Symbol if_false) {
  if (if_true.defined == kFalse) if_true.value = if_false.value;
  if (if_false.defined == kFalse) if_false.value = if_true.value;
  return OnlyWhere(
      condition.defined,
      {terms_.Select(condition.value, if_true.value, if_false.value),
       terms_.Select(condition.value, if_true.defined, if_false.defined)});
}

Tensor SymbolicEvaluator::SelectAll(Symbol condition, const Tensor& if_true,
                                    const Tensor& if_false) {
  if (if_true.shape().is_tuple()) {
    std::vector<Tensor> parts(if_true.parts().size());
    for (size_t k = 0; k < parts.size(); ++k)
      parts[k] = SelectAll(condition, if_true.parts()[k], if_false.parts()[k]);
    return Tensor::Tuple(std::move(parts));
  }
  Tensor result(if_true.shape());
  for (int64_t i = 0; i < result.size(); ++i)
    Set(result, i, Select(condition, At(if_true, i), At(if_false, i)));
  return result;
}

void SymbolicEvaluator::Contract(const ContractionSize& size,
                                 const MatrixIn& lhs, const MatrixIn& rhs,
                                 Tensor& result, int64_t start) {
  const DType type = result.type();
  const ScalarOp add = {ops_.Find("add"), type, type};
  const ScalarOp multiply = {ops_.Find("multiply"), type, type};
  std::vector<Symbol> products(size.depth + 1, {terms_.Number(type, 0)});
  for (int64_t i = 0; i < size.rows; ++i) {
    for (int64_t j = 0; j < size.columns; ++j) {
      for (int64_t k = 0; k < size.depth; ++k)
        products[k] =
            Apply(multiply, {At(lhs.tensor, lhs.start + i * size.depth + k),
                             At(rhs.tensor, rhs.start + j * size.depth + k)});
      Set(result, start + i * size.columns + j, Apply(add, products));
    }
  }
}

}  // namespace misfold::proof
