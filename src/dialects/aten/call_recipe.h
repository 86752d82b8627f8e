// Generates calls. Each argument is chosen by its kind, with its boundaries
// favoured: Python numbers, other types, rank 0, negative and empty `dim`.

#ifndef MISFOLD_DIALECTS_ATEN_CALL_RECIPE_H_
#define MISFOLD_DIALECTS_ATEN_CALL_RECIPE_H_

#include "dialects/aten/definition.h"
#include "ops/kit/recipe.h"

namespace misfold::aten {

extern const kit::Habits kHabits;

class CallRecipe : public kit::Recipe {
 public:
  explicit CallRecipe(Recipe recipe) : Recipe(std::move(recipe)) {}

  Argument self() const { return Argument::Of(x()); }
  const AtenSchema& schema() const { return *SchemaOf(op()); }

  // Adds the call. `x` is its first tensor, unless that is given. The other
  // arguments are chosen. Gives one of the results, if there are several.
  NodeId Make(Keywords given = {});

  // A tensor of the type of `x`, or now and then of another.
  Argument Tensor(const Ints& sizes, int other_type_percent = 0);
  // The same, with sizes that broadcast to these.
  Argument Broadcasting(const Ints& sizes, int other_type_percent = 0) {
    return Tensor(Broadcastable(sizes, /*may_grow=*/false), other_type_percent);
  }
  // A tensor to write to: often an input of the graph.
  Argument Destination(const Ints& sizes);
  // Valid indices into an axis of `bound` elements.
  Argument Index(const Ints& sizes, int64_t bound, bool from_end = false) {
    return Argument::Of(
        Indices(Shape(DType::kS64, sizes), {bound}, from_end ? 100 : 0));
  }
  Argument Number();
  // An axis of `x` as an argument, counted from either end.
  Argument Dim(int64_t axis);
  int64_t Extent() { return std::max<int64_t>(draft().Extent(), 1); }

 private:
  Argument ArgumentFor(const Parameter& parameter);
  DType AnyType() { return draft().Type(kTorchTypes).value_or(type()); }
};

// Schema::generate for every op of ATen.
NodeId GenerateCall(kit::Recipe& recipe);

// The Python integers next to those that `type` holds: one beyond each end of
// its range, or for floats the first that is rounded. None if s64 lacks them.
Ints IntegersJustOutside(DType type);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CALL_RECIPE_H_
