#include "dialects/aten/layout.h"

#include "dialects/aten/definition.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

Layout Tidied(Layout layout) {
  const bool is_empty = Has(layout.dims, 0);
  for (size_t d = 0; d < layout.dims.size(); ++d) {
    if (is_empty || layout.dims[d] == 1) layout.strides[d] = 0;
  }
  if (is_empty) layout.offset = 0;
  return layout;
}

Layout Reordered(Layout layout, const Ints& order) {
  layout.dims = Take(layout.dims, order);
  layout.strides = Take(layout.strides, order);
  layout.is_plain = layout.is_plain && absl::c_is_sorted(order);
  return layout;
}

// Axes can be split anywhere, and joined where one continues the other.
std::optional<Layout> ReshapedLayout(const Layout& old, const Ints& dims) {
  Layout layout = {dims, Ints(dims.size(), 0), old.offset, old.is_plain};
  int64_t next = std::ssize(old.dims) - 1;
  // What is left of the run of evenly spaced elements that is being cut up.
  int64_t count = 1;
  int64_t stride = 0;
  for (int64_t d = std::ssize(dims) - 1; d >= 0; --d) {
    for (; count % dims[d] != 0; --next) {
      if (old.dims[next] == 1) continue;
      if (count == 1) stride = old.strides[next];
      if (old.strides[next] != count * stride) return std::nullopt;
      count *= old.dims[next];
    }
    layout.strides[d] = stride;
    stride *= dims[d];
    count /= dims[d];
  }
  return layout;
}

class ViewNode {
 public:
  ViewNode(const Node& node, int part)
      : node_(node), callee_(SchemaOf(*node.op)->callee), part_(part) {}

  const Shape& result() const {
    return part_ < 0 ? node_.shape : node_.shape.parts[part_];
  }

  std::optional<Layout> Apply(Layout x) const {
    if (!SchemaOf(*node_.op)->Is(kAnyLayout))
      return ReshapedLayout(x, result().dims);
    if (callee_ == "expand") return x.BroadcastTo(result().dims);
    if (callee_ == "as_strided")
      return Layout{result().dims, List("stride"), Int("storage_offset"),
                    /*is_plain=*/false};
    if (x.dims.empty()) return x;
    if (callee_ == "permute") return Reordered(x, List("dims"));
    if (callee_ == "transpose") return Swapped(x, Int("dim0"), Int("dim1"));
    if (callee_ == "t") return Swapped(x, 0, std::ssize(x.dims) - 1);
    if (callee_ == "diagonal") return Diagonal(x);
    if (callee_ == "unfold") return Windows(x);
    return Section(std::move(x));
  }

 private:
  Ints List(absl::string_view name) const {
    const int field = FieldNamed(*node_.op, name);
    return field < 0 ? Ints() : node_.attributes[field];
  }
  int64_t Int(absl::string_view name, int64_t otherwise = 0) const {
    const Ints list = List(name);
    return list.empty() ? otherwise : list[0];
  }

  static Layout Swapped(const Layout& x, int64_t a, int64_t b) {
    Ints order = Sequence(std::ssize(x.dims));
    std::swap(order[a], order[b]);
    return Reordered(x, order);
  }

  Layout Diagonal(const Layout& x) const {
    const int64_t down = x.strides[Int("dim1")];
    const int64_t across = x.strides[Int("dim2")];
    const Ints others =
        OtherAxes(static_cast<int>(x.dims.size()), {Int("dim1"), Int("dim2")});
    return {result().dims, Concat(Take(x.strides, others), {down + across}),
            x.offset + Int("offset") * (Int("offset") > 0 ? across : -down),
            /*is_plain=*/false};
  }

  Layout Windows(const Layout& x) const {
    Ints strides = Concat(x.strides, {x.strides[Int("dimension")]});
    strides[Int("dimension")] *= Int("step");
    return {result().dims, strides, x.offset, /*is_plain=*/false};
  }

  // A range or one index of an axis.
  Layout Section(Layout x) const {
    const int64_t dim = Int("dim");
    const bool drops_axis = result().dims.size() < x.dims.size();
    int64_t start = Int(callee_ == "select" ? "index" : "start");
    if (start < 0) start = std::max<int64_t>(start + x.dims[dim], 0);
    for (int k = 0; k < part_; ++k)
      start += drops_axis ? 1 : node_.shape.parts[k].dims[dim];
    x.offset += start * x.strides[dim];
    x.strides[dim] *= Int("step", 1);
    if (drops_axis) x.strides.erase(x.strides.begin() + dim);
    x.dims = result().dims;
    return x;
  }

  const Node& node_;
  absl::string_view callee_;
  int part_;
};

// The result of a pointwise op has its axes in the order of its operands'.
// Where those differ, each op has its own precedence.
std::optional<Layout> PointwiseLayout(
    const Ints& dims, const std::vector<std::optional<Layout>>& operands) {
  const auto is_full = [&](const std::optional<Layout>& x) {
    return x->dims == dims && !x->MayRepeat();
  };
  const auto full = absl::c_find_if(operands, is_full);
  if (full == operands.end()) return std::nullopt;
  const Ints order = (*full)->Order();
  for (const std::optional<Layout>& x : operands) {
    if (x->dims.empty()) continue;
    if (!is_full(x) && Has(dims, 1)) return std::nullopt;
    Ints strides = Take(x->BroadcastTo(dims).strides, order);
    strides.erase(std::remove(strides.begin(), strides.end(), 0),
                  strides.end());
    if (absl::c_adjacent_find(strides, std::less_equal()) != strides.end())
      return std::nullopt;
  }
  Layout layout =
      Reordered(Layout::RowMajor(Take(dims, order)), InversePermutation(order));
  layout.is_plain = false;
  return layout;
}

}  // namespace

Layout Layout::RowMajor(const Ints& dims) {
  return Tidied({dims, Has(dims, 0) ? dims : Strides(dims)});
}

bool Layout::IsContiguous() const { return strides == RowMajor(dims).strides; }

bool Layout::IsDense() const {
  return Reordered(*this, Order()).IsContiguous();
}

bool Layout::MayRepeat() const {
  if (Has(dims, 0)) return false;
  const Ints order = Order();
  int64_t reach = 0;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    if (dims[*axis] > 1 && strides[*axis] <= reach) return true;
    reach += (dims[*axis] - 1) * strides[*axis];
  }
  return false;
}

bool Layout::IsExpanded() const {
  for (size_t d = 0; d < dims.size(); ++d) {
    if (dims[d] > 1 && strides[d] == 0) return true;
  }
  return false;
}

Ints Layout::Order() const {
  Ints order = Sequence(std::ssize(dims));
  absl::c_stable_sort(
      order, [&](int64_t a, int64_t b) { return strides[a] > strides[b]; });
  return order;
}

int64_t Layout::LastPlace() const {
  int64_t place = offset;
  for (size_t d = 0; d < dims.size(); ++d) place += (dims[d] - 1) * strides[d];
  return place;
}

Tensor Layout::Places() const {
  Tensor places = Tensor::ForNumbers(Shape(DType::kS64, dims));
  ForEachOffset(dims, offset, strides, [&](int64_t i, int64_t place) {
    places.Set(i, Element::Integer(place));
  });
  return places;
}

Layout Layout::BroadcastTo(const Ints& sizes) const {
  return Tidied({sizes, Concat(Ints(sizes.size() - dims.size(), 0), strides),
                 offset, is_plain});
}

std::optional<Layout> LayoutOfView(const Graph& graph, const Node& view,
                                   int part, const Layout& operand) {
  const ViewNode node(view, part);
  Layout layout = Layout::RowMajor(node.result().dims);
  if (Has(layout.dims, 0)) return layout;
  const int from = ByteWidth(graph[view.operands[0]].shape.type);
  const int to = ByteWidth(node.result().type);
  if (from != to) {
    layout.offset = operand.offset * from / to;
    layout.is_plain = operand.is_plain;
    return operand.IsContiguous() ? std::optional(layout) : std::nullopt;
  }
  const std::optional<Layout> result = node.Apply(operand);
  return result ? std::optional(Tidied(*result)) : std::nullopt;
}

std::optional<Layout> LayoutOfNew(
    const Node& node, const Ints& dims,
    const std::vector<std::optional<Layout>>& operands) {
  const AtenSchema& schema = *SchemaOf(*node.op);
  const Layout row_major = Layout::RowMajor(dims);
  if (schema.callee == "empty_strided") {
    Layout given = {dims, node.attributes[FieldNamed(*node.op, "stride")]};
    if (given.strides.size() != dims.size()) return std::nullopt;
    given.is_plain = given.strides == Strides(dims);
    given = Tidied(given);
    return given.IsDense() ? std::optional(given) : std::nullopt;
  }
  if (schema.Is(kKeepsStrides))
    return operands[0] && operands[0]->IsDense() && operands[0]->offset == 0
               ? operands[0]
               : std::nullopt;
  if (schema.Is(kRowMajor) || Has(dims, 0) || dims.size() <= 1)
    return row_major;
  if (schema.Is(kAnyLayout) ||
      absl::c_any_of(operands, [](const auto& x) { return !x; }))
    return std::nullopt;
  if (absl::c_all_of(operands, [](const auto& x) { return x->is_plain; }))
    return row_major;
  return schema.Is(kPointwise) ? PointwiseLayout(dims, operands) : std::nullopt;
}

}  // namespace misfold::aten
