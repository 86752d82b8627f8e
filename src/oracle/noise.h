// How far rounding moves each element of the outputs of a graph.

#ifndef MISFOLD_ORACLE_NOISE_H_
#define MISFOLD_ORACLE_NOISE_H_

#include <vector>

#include "oracle/compare.h"

namespace misfold {

class Noise {
 public:
  Noise(const Tensors& outputs, const Tensors& inputs);

  // Takes in how far a randomly rounded run lies from the run in f64.
  void Measure(const Tensors& precise, const Tensors& rounded);

  // An element is wrong if it differs by far more than the noise seen so far.
  Comparison Compare(const Tensors& expected, const Tensors& actual) const;
  // The same with a budget for rounding again, so that only lost precision is
  // wrong.
  Comparison FindLosses(const Tensors& expected, const Tensors& actual) const;

 private:
  Comparison Compare(const Tensors& expected, const Tensors& actual,
                     bool rounds_again) const;

  // The largest typical size of a float input or output.
  double scale_ = 0;
  // For each output, each element's largest deviation. It is infinite if a run
  // overflowed.
  std::vector<std::vector<double>> deviations_;
};

}  // namespace misfold

#endif  // MISFOLD_ORACLE_NOISE_H_
