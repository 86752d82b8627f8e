// How far rounding moves each element of the outputs of a graph.

#ifndef MISFOLD_ORACLE_NOISE_H_
#define MISFOLD_ORACLE_NOISE_H_

#include <vector>

#include "oracle/compare.h"

namespace misfold {

class Noise {
 public:
  Noise(const Tensors& outputs, const Tensors& inputs);

  enum class Source { kOriginal, kRewritten };
  // Takes in how far a randomly rounded run lies from the run in f64.
  void Measure(Source source, const Tensors& precise, const Tensors& rounded);

  enum class Slack {
    // The noise of both graphs.
    kAllNoise,
    // That of the original, and a budget for rounding again. Only lost
    // precision is then wrong.
    kRoundingAgain
  };
  // An element is wrong if it differs by far more than the slack.
  Comparison Compare(const Tensors& expected, const Tensors& actual,
                     Slack slack = Slack::kAllNoise) const;

 private:
  // The largest typical size of a float input or output.
  double scale_ = 0;
  // For each output, each element's largest deviation. It is infinite if a run
  // overflowed.
  std::vector<std::vector<double>> deviations_;
  std::vector<std::vector<double>> deviations_of_original_;
};

}  // namespace misfold

#endif  // MISFOLD_ORACLE_NOISE_H_
