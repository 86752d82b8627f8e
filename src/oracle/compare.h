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

// How many elements were compared, and how many could not be.
struct Tally {
  Tally& operator+=(const Tally& other) {
    compared += other.compared;
    undecided += other.undecided;
    unspecified += other.unspecified;
    return *this;
  }

  int64_t compared = 0;
  // Their enclosures are so wide that agreement proves nothing.
  int64_t undecided = 0;
  int64_t unspecified = 0;
};

// Whether one element could be compared, from worst to best.
enum class ElementFate : uint8_t { kUnspecified, kUndecided, kCompared };

struct Comparison {
  // Counts one element, whose difference is of kind `difference`.
  void Add(ElementPlace place, ElementFate how, Kind difference = Kind::kNone);

  Kind kind = Kind::kNone;
  // The elements whose difference is of kind `kind`.
  std::vector<ElementPlace> wrong;
  Tally tally;
  // Whether an element has printed values that are many roundings apart, or
  // that differ where it could not be compared. Other inputs may then show a
  // real difference.
  bool suspicious = false;
  // The elements that are wrong if the rewritten graph's plain IEEE result is
  // taken, and that only its own wide enclosure, overflow or NaN excuses.
  // oracle/losses.h decides on them.
  std::vector<ElementPlace> strays;
  // Whether the `wrong` elements would be right if the rewritten graph were
  // computed in f64.
  bool is_loss = false;
  // For each element of each output in turn.
  absl::InlinedVector<ElementFate, 64> judged;
};

bool SameShapes(const Tensors& a, const Tensors& b);

// Whether the enclosure of `x` is so wide that agreement with it says nothing.
bool TooWideToTell(DType type, const Element& x);

// `expected` must come from the original graph. A difference is an `overflow`
// only if a signed integer wrapped there.
Comparison CompareResults(const Tensors& expected, const Tensors& actual);

// The printed value of `x`, with no enclosure and no marks.
inline Element PlainNumber(DType type, const Element& x) {
  return IsFloat(type) ? Element::Real(x.real()) : Element::Integer(x.bits);
}

// What a target may output when it executes its last graph: the enclosures of
// that graph, with the marks (value/element.h) of the original's outputs.
Tensors AllowedForExecution(const Tensors& original, const Tensors& last_stage);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_COMPARE_H_
