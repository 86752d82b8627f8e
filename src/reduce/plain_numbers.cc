#include "reduce/plain_numbers.h"

#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/file_editor.h"
#include "reduce/weights.h"

namespace misfold {
namespace {

// Replaces the weights from number `first` to `last`. Nothing if there are
// none, and otherwise whether the failure survived.
std::optional<bool> TryMadeUp(BestCase& best, int first, int last) {
  // No other move has shrunk the small arrays of a file.
  const bool is_file = FileEditorOf(best.graph()) != nullptr;
  for (const MadeUpStyle style : kMadeUpStyles) {
    int count = 0;
    const absl::StatusOr<Graph> graph =
        ReplaceArrays(best.graph(), [&](const Tensor& array, bool is_input) {
          if (!(is_input ? IsTrainedWeight : IsWeight)(array) &&
              !(is_file && HasTellingNumber(array)))
            return Tensor();
          const int number = count++;
          return number >= first && number <= last
                     ? MadeUpNumbers(array.shape(), style, number)
                     : Tensor();
        });
    if (count <= first) return std::nullopt;
    if (graph.ok() && BoundInputs(*graph) && best.TryAsItIs(*graph))
      return true;
  }
  return false;
}

void ShrinkInput(BestCase& best, size_t k, int64_t i) {
  Tensors inputs = best.verdict().inputs;
  const DType type = inputs[k].type();
  const int64_t cost = ValueCost(inputs[k][i].number(type));
  for (double number : {0.0, 1.0, -1.0, 2.0, -2.0, 3.0, 4.0, 5.0, 8.0}) {
    inputs[k] = inputs[k].Clone();
    inputs[k][i] = Element::Of(type, number);
    if (ValueCost(number) >= cost || best.TryInputs(inputs)) return;
  }
}

}  // namespace

void ShrinkInputs(BestCase& best) {
  constexpr int64_t kMostElements = 64;
  Tensors counting;
  double next = 0;
  for (const Tensor& input : best.verdict().inputs) {
    for (Element& x : counting.emplace_back(input.shape()).mutable_elements())
      x = Element::Of(input.type(), ++next);
  }
  if (best.TryInputs(counting) || next > kMostElements) return;
  for (size_t k = 0; k < counting.size(); ++k) {
    for (int64_t i = 0; i < counting[k].size(); ++i) ShrinkInput(best, k, i);
  }
}

void MakeUpWeights(BestCase& best) {
  if (TryMadeUp(best, 0, std::numeric_limits<int>::max()).value_or(true))
    return;
  for (int needed = 0; !best.Stopped();) {
    const std::optional<bool> survives = TryMadeUp(best, needed, needed);
    if (!survives) return;
    needed += *survives ? 0 : 1;
  }
}

}  // namespace misfold
