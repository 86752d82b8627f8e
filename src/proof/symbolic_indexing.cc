// Ops that take indices, on tensors of terms. An index that is not a literal
// becomes a choice among all the positions that it may have.

#include "ops/indexing.h"
#include "ops/scatter.h"
#include "proof/symbolic.h"

namespace misfold::proof {
namespace {

// Where a window starts along one axis.
struct SymbolicStart {
  Symbol index;
  // The index is clamped to these, both included.
  int64_t first;
  int64_t last;
};
using SymbolicStarts = absl::InlinedVector<SymbolicStart, 4>;

SymbolicStart ClampedTo(Symbol index, int64_t first, int64_t last,
                        const Terms& terms) {
  const Bounds& bounds = terms[index.value].bounds;
  return {index,
          static_cast<int64_t>(std::clamp<Bound>(bounds.lo, first, last)),
          static_cast<int64_t>(std::clamp<Bound>(bounds.hi, first, last))};
}

absl::Status SpendOnChoices(const SymbolicStarts& starts, int64_t elements,
                            SymbolicEvaluator& evaluator) {
  Ints counts = {elements};
  for (const SymbolicStart& start : starts)
    counts.push_back(start.last - start.first + 1);
  return evaluator.Spend(Product(counts));
}

// What `at` gives for the position that the starts have, by a binary search.
Symbol Chosen(SymbolicStarts& starts, SymbolicEvaluator& evaluator,
              absl::FunctionRef<Symbol(const Ints&)> at) {
  Ints position;
  for (SymbolicStart& start : starts) {
    position.push_back(start.first);
    if (start.first == start.last) continue;
    const SymbolicStart whole = start;
    const int64_t middle = whole.first + (whole.last - whole.first + 1) / 2;
    start.last = middle - 1;
    const Symbol below = Chosen(starts, evaluator, at);
    start = {whole.index, middle, whole.last};
    const Symbol above = Chosen(starts, evaluator, at);
    start = whole;
    Terms& terms = evaluator.terms();
    const TermId index = whole.index.value;
    return evaluator.Select(
        {terms.Less(index, terms.Number(terms[index].type(), middle))}, below,
        above);
  }
  return at(position);
}

// Where the indices matter, they must be defined.
TermId AllDefined(const SymbolicStarts& starts, const Ints& dims,
                  const Ints& sizes, Terms& terms) {
  TermIds conditions;
  for (size_t d = 0; d < starts.size(); ++d) {
    if (dims[d] > sizes[d]) conditions.push_back(starts[d].index.defined);
  }
  return terms.And(conditions);
}

SymbolicStarts KeptInside(const Symbols& indices, const Ints& dims,
                          const Ints& sizes, const Terms& terms) {
  SymbolicStarts starts;
  for (size_t d = 0; d < indices.size(); ++d)
    starts.push_back(ClampedTo(indices[d], 0, dims[d] - sizes[d], terms));
  return starts;
}

// Writes the window of `array` at `indices` to `result`, along `to`.
absl::Status ReadWindow(const Tensor& array, const Symbols& indices,
                        const Ints& sizes, TermId condition, Walk to,
                        SymbolicEvaluator& evaluator, Tensor& result) {
  Terms& terms = evaluator.terms();
  SymbolicStarts starts = KeptInside(indices, array.dims(), sizes, terms);
  MISFOLD_RETURN_IF_ERROR(SpendOnChoices(starts, Product(sizes), evaluator));
  const TermId defined =
      terms.And({condition, AllDefined(starts, array.dims(), sizes, terms)});
  const Ints strides = Strides(array.dims());
  ForEachOffset(sizes, 0, strides, [&](int64_t i, int64_t cell) {
    const Symbol x = Chosen(starts, evaluator, [&](const Ints& position) {
      return evaluator.At(array, Dot(position, strides) + cell);
    });
    SymbolicEvaluator::Set(result, to.base + Dot(Unravel(i, sizes), to.strides),
                           evaluator.OnlyWhere(defined, x));
  });
  return absl::OkStatus();
}

absl::StatusOr<Tensor> SliceSymbols(const Node& node, Operands in,
                                    SymbolicEvaluator& evaluator) {
  Tensor result(node.shape);
  MISFOLD_RETURN_IF_ERROR(
      ReadWindow(*in[0], evaluator.RowAt(in.subspan(1), 0), node.shape.dims,
                 kTrue, {0, Strides(node.shape.dims)}, evaluator, result));
  return result;
}

absl::StatusOr<Tensor> UpdateSliceOfSymbols(const Node& node, Operands in,
                                            SymbolicEvaluator& evaluator) {
  Terms& terms = evaluator.terms();
  const Ints& dims = node.shape.dims;
  const Ints& sizes = in[1]->dims();
  SymbolicStarts starts =
      KeptInside(evaluator.RowAt(in.subspan(2), 0), dims, sizes, terms);
  Tensor result(node.shape);
  MISFOLD_RETURN_IF_ERROR(SpendOnChoices(starts, result.size(), evaluator));
  const TermId defined = AllDefined(starts, dims, sizes, terms);
  const Ints strides = Strides(sizes);
  for (int64_t i = 0; i < result.size(); ++i) {
    const Ints index = Unravel(i, dims);
    const Symbol x = Chosen(starts, evaluator, [&](const Ints& position) {
      for (size_t d = 0; d < dims.size(); ++d) {
        if (index[d] < position[d] || index[d] >= position[d] + sizes[d])
          return evaluator.At(*in[0], i);
      }
      return evaluator.At(*in[1], Dot(index, strides) - Dot(position, strides));
    });
    SymbolicEvaluator::Set(result, i, evaluator.OnlyWhere(defined, x));
  }
  return result;
}

struct SymbolicWindow {
  // One for each axis of the array.
  Symbols indices;
  // As in WindowStart.
  int64_t offset;
};

// The walk over windows is given the offsets of the indices in their place.
std::vector<SymbolicWindow> WindowsOf(const Node& node, int array_rank,
                                      const Tensor& indices,
                                      const Ints& windows_dims,
                                      SymbolicEvaluator& evaluator) {
  std::vector<SymbolicWindow> windows;
  ForEachWindowStart(
      node.attributes, array_rank,
      Tabulate(indices.shape().WithType(DType::kS64), Element::Integer),
      windows_dims, [&](const WindowStart& start) {
        Symbols row;
        for (int d = 0; d < array_rank; ++d)
          row.push_back(Has(node.attributes[kIndexedAxes], d)
                            ? evaluator.At(indices, start.position[d])
                            : Symbol{evaluator.terms().Number(
                                  DType::kS64, start.position[d])});
        windows.push_back({std::move(row), start.offset});
      });
  return windows;
}

// Whether the indices are sorted, if the op says so.
TermId KeepsOrder(const Node& node, const std::vector<SymbolicWindow>& windows,
                  Terms& terms) {
  TermIds pairs;
  for (size_t w = 1; node.attribute(kSortedFlag) != 0 && w < windows.size();
       ++w) {
    TermId is_in_order = kTrue;
    for (size_t d = windows[w].indices.size(); d-- > 0;) {
      const TermId a = windows[w - 1].indices[d].value;
      const TermId b = windows[w].indices[d].value;
      is_in_order =
          terms.Select(terms.Equal(a, b), is_in_order, terms.Less(a, b));
    }
    pairs.push_back(is_in_order);
  }
  return terms.And(pairs);
}

// For each axis of the array, the stride within a window in the windows'
// tensor.
Ints WindowStrides(const Node& node, int array_rank, const Ints& windows_dims) {
  const Ints axes = WindowAxesOfArray(node.attributes, array_rank);
  const Ints own = Take(Strides(windows_dims), node.attributes[kWindowAxes]);
  Ints strides(array_rank, 0);
  for (size_t k = 0; k < axes.size(); ++k) strides[axes[k]] = own[k];
  return strides;
}

absl::StatusOr<Tensor> GatherSymbols(const Node& node, Operands in,
                                     SymbolicEvaluator& evaluator) {
  const Ints& sizes = node.attributes.back();
  if (Product(sizes) == 0)
    return evaluator.Literals(
        Tensor::Filled(node.shape, Element::Integer(0).With(kUnspecified)));
  const std::vector<SymbolicWindow> windows =
      WindowsOf(node, in[0]->rank(), *in[1], node.shape.dims, evaluator);
  const TermId promise = KeepsOrder(node, windows, evaluator.terms());
  const Ints strides = WindowStrides(node, in[0]->rank(), node.shape.dims);
  Tensor result(node.shape);
  for (const SymbolicWindow& window : windows) {
    // Lowerings leave an index open that is out of range, even on an axis of 1.
    TermIds conditions = {promise};
    for (const Symbol& index : window.indices)
      conditions.push_back(index.defined);
    MISFOLD_RETURN_IF_ERROR(ReadWindow(
        *in[0], window.indices, sizes, evaluator.terms().And(conditions),
        {window.offset, strides}, evaluator, result));
  }
  return result;
}

class SymbolicScatter {
 public:
  SymbolicScatter(const Node& node, Operands in, SymbolicEvaluator& evaluator)
      : node_(node),
        evaluator_(evaluator),
        terms_(evaluator.terms()),
        updates_(in.last(in.size() / 2)),
        dims_(in[0]->dims()),
        sizes_(UpdateSizes(node.attributes, dims_, updates_[0]->dims())),
        update_strides_(
            WindowStrides(node, in[0]->rank(), updates_[0]->dims())),
        is_written_(in[0]->size(), kFalse) {
    for (const Tensor* array : in.first(updates_.size()))
      results_.push_back(array->Clone());
  }

  // Tries each position at which a part of the window lies inside.
  absl::Status Apply(const SymbolicWindow& window) {
    SymbolicStarts starts;
    Ints counts;
    for (size_t d = 0; d < dims_.size(); ++d) {
      const SymbolicStart& start = starts.emplace_back(
          ClampedTo(window.indices[d], -sizes_[d], dims_[d], terms_));
      counts.push_back(start.last - start.first + 1);
      conditions_.push_back(start.index.defined);
    }
    MISFOLD_RETURN_IF_ERROR(
        SpendOnChoices(starts, Product(sizes_), evaluator_));
    Ints step(counts.size(), 0);
    do {
      Ints position;
      TermIds matches;
      for (size_t d = 0; d < dims_.size(); ++d) {
        const TermId index = starts[d].index.value;
        position.push_back(starts[d].first + step[d]);
        matches.push_back(terms_.Equal(
            index, terms_.Number(terms_[index].type(), position[d])));
      }
      MISFOLD_RETURN_IF_ERROR(ApplyAt(position, terms_.And(matches), window));
    } while (Advance(step, counts));
    return absl::OkStatus();
  }

  Tensor Finish(TermId promise) && {
    conditions_.push_back(promise);
    const Tensor all = Tensor::Collate(std::move(results_));
    return evaluator_.SelectAll({kTrue, terms_.And(conditions_)}, all, all);
  }

 private:
  absl::Status ApplyAt(const Ints& position, TermId is_there,
                       const SymbolicWindow& window) {
    for (int64_t i = 0; i < Product(sizes_); ++i) {
      const Ints cell = Unravel(i, sizes_);
      int64_t offset = 0;
      bool is_inside = true;
      for (size_t d = 0; d < dims_.size(); ++d) {
        const int64_t index = position[d] + cell[d];
        is_inside = is_inside && index >= 0 && index < dims_[d];
        offset = offset * dims_[d] + index;
      }
      if (is_inside)
        MISFOLD_RETURN_IF_ERROR(Update(
            offset, is_there, window.offset + Dot(cell, update_strides_)));
    }
    return absl::OkStatus();
  }

  absl::Status Update(int64_t offset, TermId is_there, int64_t update) {
    const bool promises_unique = node_.attributes.back()[0] != 0;
    if (promises_unique) {
      TermId& is_written = is_written_[offset];
      conditions_.push_back(terms_.Not(terms_.And({is_written, is_there})));
      is_written = terms_.Or({is_written, is_there});
    }
    Symbols old;
    for (const Tensor& result : results_)
      old.push_back(evaluator_.At(result, offset));
    MISFOLD_ASSIGN_OR_RETURN(
        const Symbols row,
        evaluator_.CallOnScalars(*node_.bodies[0], old,
                                 evaluator_.RowAt(updates_, update)));
    for (size_t k = 0; k < row.size(); ++k)
      SymbolicEvaluator::Set(results_[k], offset,
                             evaluator_.Select({is_there}, row[k], old[k]));
    return absl::OkStatus();
  }

  const Node& node_;
  SymbolicEvaluator& evaluator_;
  Terms& terms_;
  Operands updates_;
  Ints dims_;
  Ints sizes_;
  Ints update_strides_;
  std::vector<TermId> is_written_;
  std::vector<Tensor> results_;
  // Without all of these, no element is defined.
  TermIds conditions_;
};

absl::StatusOr<Tensor> ScatterSymbols(const Node& node, Operands in,
                                      SymbolicEvaluator& evaluator) {
  const std::vector<SymbolicWindow> windows = WindowsOf(
      node, in[0]->rank(), *in[in.size() / 2], in.back()->dims(), evaluator);
  SymbolicScatter scatter(node, in, evaluator);
  for (const SymbolicWindow& window : windows)
    MISFOLD_RETURN_IF_ERROR(scatter.Apply(window));
  return std::move(scatter).Finish(
      KeepsOrder(node, windows, evaluator.terms()));
}

}  // namespace

SymbolicRule IndexingRule(const Op& op) {
  if (op.name == "dynamic-slice") return SliceSymbols;
  if (op.name == "dynamic-update-slice") return UpdateSliceOfSymbols;
  if (op.name == "gather") return GatherSymbols;
  return op.name == "scatter" ? ScatterSymbols : nullptr;
}

}  // namespace misfold::proof
