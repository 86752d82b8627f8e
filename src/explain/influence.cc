#include "explain/influence.h"

#include "interp/interpreter.h"

namespace misfold {
namespace {

// Marks are inherited by whatever depends on an element, so marking one input
// shows which outputs read it.
bool Reads(const Graph& graph, const Tensors& marked_inputs,
           ElementPlace element) {
  const absl::StatusOr<Tensors> outputs = Evaluate(graph, marked_inputs);
  return outputs.ok() &&
         ((*outputs)[element.output][element.offset].marks & kUnspecified) != 0;
}

}  // namespace

Influence CompareInfluence(const Graph& original, const Graph& rewritten,
                           const Tensors& inputs, ElementPlace element) {
  constexpr int64_t kMostElements = 256;
  Influence influence;
  if (Shape::Tuple(InputShapes(original)).element_count() > kMostElements)
    return influence;
  for (int k = 0; k < std::ssize(inputs); ++k) {
    for (int64_t i = 0; i < inputs[k].size(); ++i) {
      Tensors marked = inputs;
      marked[k] = inputs[k].Clone();
      marked[k][i].marks |= kUnspecified;
      const bool should_read = Reads(original, marked, element);
      if (should_read != Reads(rewritten, marked, element))
        (should_read ? influence.wrongly_ignored : influence.wrongly_read)
            .push_back({k, i});
    }
  }
  return influence;
}

}  // namespace misfold
