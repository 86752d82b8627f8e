// Reductions, windows and sorts on tensors of terms.

#include "ops/scalar_body.h"
#include "ops/window.h"
#include "proof/symbolic.h"

namespace misfold::proof {
namespace {

std::vector<Tensor> ArraysOf(const Shape& shape) {
  const std::vector<Shape> shapes = shape.Leaves();
  return {shapes.begin(), shapes.end()};
}

void SetRow(std::vector<Tensor>& arrays, int64_t offset, const Symbols& row) {
  for (size_t k = 0; k < row.size(); ++k)
    SymbolicEvaluator::Set(arrays[k], offset, row[k]);
}

class SymbolicFold {
 public:
  SymbolicFold(const Node& node, Operands in, SymbolicEvaluator& evaluator)
      : body_(*node.bodies[0]),
        monoid_(ScalarBody(body_, evaluator).monoid()),
        evaluator_(evaluator),
        arrays_(in.first(in.size() / 2)),
        init_(evaluator.RowAt(in.last(in.size() / 2), 0)),
        results_(ArraysOf(node.shape)) {
    if (monoid_ == nullptr || monoid_->idempotent) return;
    // The init may be applied any number of times.
    const DType type = arrays_[0]->type();
    const Symbol twice =
        evaluator.Apply({monoid_, type, type}, {init_[0], init_[0]});
    const ScalarOp equal = {node.op->table->Find("compare"), DType::kPred,
                            type};
    init_[0] = evaluator.OnlyWhere(
        evaluator.Apply(equal, {twice, init_[0]}).value, init_[0]);
  }

  void Fold(int64_t place, absl::Span<const int64_t> offsets) {
    if (!status_.ok()) return;
    Symbols row = init_;
    for (int64_t offset : offsets) {
      const Symbols next =
          offset == kOnPadding ? init_ : evaluator_.RowAt(arrays_, offset);
      if (monoid_ != nullptr) {
        row.push_back(next[0]);
        continue;
      }
      absl::StatusOr<Symbols> combined =
          evaluator_.CallOnScalars(body_, row, next);
      status_ = combined.status();
      if (!status_.ok()) return;
      row = *std::move(combined);
    }
    const DType type = arrays_[0]->type();
    if (monoid_ != nullptr)
      row = {evaluator_.Apply({monoid_, type, type}, row)};
    SetRow(results_, place, row);
  }

  absl::StatusOr<Tensor> Finish() && {
    MISFOLD_RETURN_IF_ERROR(status_);
    return Tensor::Collate(std::move(results_));
  }

 private:
  const Graph& body_;
  const Op* monoid_;
  SymbolicEvaluator& evaluator_;
  Operands arrays_;
  Symbols init_;
  std::vector<Tensor> results_;
  absl::Status status_;
};

absl::StatusOr<Tensor> ReduceSymbols(const Node& node, Operands in,
                                     SymbolicEvaluator& evaluator) {
  MISFOLD_RETURN_IF_ERROR(evaluator.Spend(in[0]->size()));
  SymbolicFold fold(node, in, evaluator);
  ForEachReduction(node.attributes[0], in[0]->dims(),
                   [&](int64_t place, absl::Span<const int64_t> offsets) {
                     fold.Fold(place, offsets);
                   });
  return std::move(fold).Finish();
}

absl::StatusOr<Tensor> ReduceWindowsOfSymbols(const Node& node, Operands in,
                                              SymbolicEvaluator& evaluator) {
  SymbolicFold fold(node, in, evaluator);
  MISFOLD_RETURN_IF_ERROR(
      ForEachWindow(node.attributes, in[0]->dims(), Strides(in[0]->dims()),
                    LeadingDims(node.shape), evaluator,
                    [&](int64_t place, absl::Span<const int64_t> offsets) {
                      fold.Fold(place, offsets);
                    }));
  return std::move(fold).Finish();
}

absl::Status ScatterToSelected(const Node& node, const Tensor& array,
                               Symbol source, absl::Span<const int64_t> offsets,
                               SymbolicEvaluator& evaluator, Tensor& result) {
  // The cells so far, each with the condition that it is the selected one.
  std::vector<std::pair<int64_t, Symbol>> cells;
  Symbol selected = {};
  for (int64_t offset : offsets) {
    if (offset == kOnPadding) continue;
    const Symbol next = evaluator.At(array, offset);
    Symbols keeps = {{kFalse}};
    if (!cells.empty()) {
      MISFOLD_ASSIGN_OR_RETURN(
          keeps, evaluator.CallOnScalars(*node.bodies[0], {selected, next}));
    }
    for (auto& cell : cells)
      cell.second = evaluator.Select(keeps[0], cell.second, {kFalse});
    selected =
        cells.empty() ? next : evaluator.Select(keeps[0], selected, next);
    cells.emplace_back(offset, evaluator.Select(keeps[0], {kFalse}, {kTrue}));
  }
  for (const auto& [offset, is_selected] : cells) {
    const Symbol old = evaluator.At(result, offset);
    MISFOLD_ASSIGN_OR_RETURN(
        const Symbols combined,
        evaluator.CallOnScalars(*node.bodies[1], {old, source}));
    SymbolicEvaluator::Set(result, offset,
                           evaluator.Select(is_selected, combined[0], old));
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> SelectAndScatterSymbols(const Node& node, Operands in,
                                               SymbolicEvaluator& evaluator) {
  Tensor result = Tensor::Filled(node.shape, in[2]->At(0));
  absl::Status status;
  MISFOLD_RETURN_IF_ERROR(ForEachWindow(
      node.attributes, in[0]->dims(), Strides(in[0]->dims()), in[1]->dims(),
      evaluator, [&](int64_t place, absl::Span<const int64_t> offsets) {
        if (status.ok())
          status = ScatterToSelected(node, *in[0], evaluator.At(*in[1], place),
                                     offsets, evaluator, result);
      }));
  MISFOLD_RETURN_IF_ERROR(status);
  return result;
}

// A bubble sort, which is stable and compares the same places for all inputs.
absl::Status SortRows(const Graph& comparator, std::vector<Symbols>& rows,
                      SymbolicEvaluator& evaluator) {
  const auto precedes = [&](const Symbols& a, const Symbols& b) {
    Symbols pairs;
    for (size_t k = 0; k < a.size(); ++k)
      pairs.insert(pairs.end(), {a[k], b[k]});
    return evaluator.CallOnScalars(comparator, pairs);
  };
  for (const Symbols& row : rows) {
    MISFOLD_ASSIGN_OR_RETURN(const Symbols itself, precedes(row, row));
    const Term& answer = evaluator.terms()[itself[0].value];
    if (itself[0].value != kFalse && answer.kind != TermKind::kFunction)
      return Unsupported("a sort's comparator is no strict order");
  }
  for (size_t sorted = 0; sorted + 1 < rows.size(); ++sorted) {
    for (size_t i = rows.size() - 1; i > sorted; --i) {
      MISFOLD_ASSIGN_OR_RETURN(const Symbols swaps,
                               precedes(rows[i], rows[i - 1]));
      for (size_t k = 0; k < rows[i].size(); ++k) {
        const Symbol earlier = rows[i - 1][k];
        rows[i - 1][k] = evaluator.Select(swaps[0], rows[i][k], earlier);
        rows[i][k] = evaluator.Select(swaps[0], earlier, rows[i][k]);
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> SortSymbols(const Node& node, Operands in,
                                   SymbolicEvaluator& evaluator) {
  const int64_t axis = node.attribute(0);
  // Such a sort may order ties in any way, and so equals only its like.
  const bool hides_ties =
      in.size() > 1 && node.attribute(1) == 0 && in[0]->dims()[axis] > 1;
  std::vector<Tensor> results = ArraysOf(node.shape);
  absl::Status status;
  ForEachReduction({axis}, in[0]->dims(),
                   [&](int64_t /*place*/, absl::Span<const int64_t> line) {
                     std::vector<Symbols> rows;
                     for (int64_t offset : line)
                       rows.push_back(evaluator.RowAt(in, offset));
                     if (status.ok())
                       status = SortRows(*node.bodies[0], rows, evaluator);
                     for (size_t i = 0; i < line.size(); ++i) {
                       for (size_t k = 0; hides_ties && k < in.size(); ++k)
                         rows[i][k].value = evaluator.terms().Opaque(
                             node.op->hash, {rows[i][k].value});
                       SetRow(results, line[i], rows[i]);
                     }
                   });
  MISFOLD_RETURN_IF_ERROR(status);
  return Tensor::Collate(std::move(results));
}

}  // namespace

SymbolicRule FoldingRule(const Op& op) {
  if (op.name == "reduce") return ReduceSymbols;
  if (op.name == "reduce-window") return ReduceWindowsOfSymbols;
  if (op.name == "select-and-scatter") return SelectAndScatterSymbols;
  return op.name == "sort" ? SortSymbols : nullptr;
}

}  // namespace misfold::proof
