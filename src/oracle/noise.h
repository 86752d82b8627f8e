// How far rounding moves each element of the outputs of a graph.

#ifndef MISFOLD_ORACLE_NOISE_H_
#define MISFOLD_ORACLE_NOISE_H_

#include <vector>

#include "oracle/compare.h"

namespace misfold {

class Noise {
 public:
  explicit Noise(const Tensors& outputs);

  // Takes in how far a randomly rounded run lies from the run in f64.
  void Measure(const Tensors& precise, const Tensors& rounded);

  // An element is wrong if it differs by far more than the noise seen so far.
  Comparison Compare(const Tensors& expected, const Tensors& actual) const;

 private:
  // For each output, each element's largest deviation. It is infinite if a run
  // overflowed.
  std::vector<std::vector<double>> deviations_;
};

}  // namespace misfold

#endif  // MISFOLD_ORACLE_NOISE_H_
