// Generates calls. Each argument is drawn by its kind, with its boundaries
// favoured: Python numbers, other types, rank 0, negative and empty `dim`.

#ifndef MISFOLD_DIALECTS_ATEN_DRAWING_H_
#define MISFOLD_DIALECTS_ATEN_DRAWING_H_

#include "dialects/aten/definition.h"
#include "ir/draft.h"

namespace misfold::aten {

class Drawing {
 public:
  Drawing(const Op& op, Draft& draft, NodeId x)
      : op_(op), draft_(draft), x_(x), shape_(draft.shape(x)) {}

  // The tensor that the call is to use.
  Argument x() const { return Argument::Of(x_); }
  const Shape& shape() const { return shape_; }
  const Ints& dims() const { return shape_.dims; }
  int rank() const { return shape_.rank(); }
  const AtenSchema& schema() const { return *SchemaOf(op_); }
  Draft& draft() { return draft_; }
  Random& random() { return draft_.random(); }
  bool Percent(int percent) { return draft_.Percent(percent); }

  // Adds the call. `x` is its first tensor, unless that is given. The other
  // arguments are drawn. Gives one of the results, if there are several.
  NodeId Make(Keywords given = {});

  // A tensor of the type of `x`, or now and then of another.
  Argument Tensor(const Ints& sizes, int other_type_percent = 0);
  // The same, with sizes that broadcast to these.
  Argument Broadcasting(const Ints& sizes, int other_type_percent = 0);
  // A tensor to write to: often an input of the graph.
  Argument Destination(const Ints& sizes);
  // Valid indices into an axis of `bound` elements.
  Argument Indices(const Ints& sizes, int64_t bound, bool from_end = false);
  Argument Number();
  int64_t Axis();
  // An axis of `x` as an argument, counted from either end.
  Argument Dim(int64_t axis);
  int64_t Extent() { return std::max<int64_t>(draft_.Extent(), 1); }

 private:
  Argument Draw(const Parameter& parameter);
  DType AnyType();

  const Op& op_;
  Draft& draft_;
  NodeId x_;
  Shape shape_;
};

// Op::generate for every op of ATen.
NodeId DrawCall(const Op& op, Draft& draft, NodeId x);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_DRAWING_H_
