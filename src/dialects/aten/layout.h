// Where PyTorch puts a tensor's elements. That decides whether `reshape` and
// `contiguous` copy, and so whether a later write shows elsewhere.

#ifndef MISFOLD_DIALECTS_ATEN_LAYOUT_H_
#define MISFOLD_DIALECTS_ATEN_LAYOUT_H_

#include <optional>
#include <vector>

#include "ir/graph.h"

namespace misfold::aten {

struct Layout {
  static Layout RowMajor(const Ints& dims);

  bool HasPlacesOf(const Layout& other) const {
    return dims == other.dims && strides == other.strides &&
           offset == other.offset;
  }
  bool IsContiguous() const;
  // Whether it is contiguous in some order of its axes.
  bool IsDense() const;
  // False if each element is sure to have a place of its own.
  bool MayRepeat() const;
  // Whether an axis repeats one element, as after `expand`.
  bool IsExpanded() const;
  // The axes, from the one with the longest stride to the shortest.
  Ints Order() const;
  int64_t LastPlace() const;
  // The place of each element.
  Tensor Places() const;
  Layout BroadcastTo(const Ints& sizes) const;

  Ints dims;
  // Zero for an axis of size 1, and for all axes of an empty tensor.
  Ints strides;
  int64_t offset = 0;
  // No axes were ever reordered. Otherwise PyTorch may go by the strides of
  // axes of size 1, which are not kept here.
  bool is_plain = true;
};

// The layout of a view's result, or of one part of it, given its operand's.
// Empty if no strides give that result.
std::optional<Layout> LayoutOfView(const Graph& graph, const Node& view,
                                   int part, const Layout& operand);

// The layout of a result with a storage of its own. Empty if it is not known.
// So is an entry of `operands`.
std::optional<Layout> LayoutOfNew(
    const Node& node, const Ints& dims,
    const std::vector<std::optional<Layout>>& operands);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_LAYOUT_H_
