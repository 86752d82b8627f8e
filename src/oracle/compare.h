// Compares two results element by element.

#ifndef MISFOLD_ORACLE_COMPARE_H_
#define MISFOLD_ORACLE_COMPARE_H_

#include "oracle/kind.h"
#include "value/tensor.h"

namespace misfold {

struct ElementPlace {
  int output;
  int64_t offset;
};

// What became of the elements that were to be compared.
struct Tally {
  Tally& operator+=(const Tally& other) {
    compared += other.compared;
    undecided += other.undecided;
    unspecified += other.unspecified;
    return *this;
  }

  int64_t compared = 0;
  // Rounding allows so much that agreement says nothing.
  int64_t undecided = 0;
  int64_t unspecified = 0;
};

// What became of one element, from worst to best.
enum class ElementFate : uint8_t { kUnspecified, kUndecided, kCompared };

struct Comparison {
  // Counts one element, whose difference is of kind `difference`.
  void Add(ElementPlace place, ElementFate how, Kind difference = Kind::kNone);

  Kind kind = Kind::kNone;
  // The elements that differ in the way of `kind`.
  std::vector<ElementPlace> wrong;
  Tally tally;
  // Whether an element that was not compared prints differently: better
  // inputs may tell.
  bool suspicious = false;
  // For each element of each output in turn.
  absl::InlinedVector<ElementFate, 64> judged;
};

bool SameShapes(const Tensors& a, const Tensors& b);

// Whether the enclosure of `x` is so wide that agreement with it says nothing.
bool TooWideToTell(DType type, const Element& x);

// `expected` is of the original graph, whose signed wraps make an `overflow`.
Comparison CompareResults(const Tensors& expected, const Tensors& actual);

// What an execution of the last graph stage may give: that graph's enclosures,
// with the marks of the original's.
Tensors AllowedForExecution(const Tensors& original, const Tensors& last_stage);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_COMPARE_H_
