// Which failures count as one defect, and the id that they share.

#ifndef MISFOLD_FINDINGS_IDENTITY_H_
#define MISFOLD_FINDINGS_IDENTITY_H_

#include <string>

#include "findings/pattern.h"

namespace misfold {

// What tells one defect from another, beside the symptom. From coarse to fine.
enum class Grain {
  // Nothing. Many graphs lead into one endless loop of a pass, and any op that
  // broadcasts can show a pinned size.
  kPass,
  // The change after which the same fusion is right. One fusion matches several
  // graphs, and has the same defects on all of them.
  kRepair,
  // The graph's last op. That is so if a pass wrongly reports "unchanged", an
  // error names a source line, or a crash can happen anywhere. One such bug
  // shows in many graphs that end in the same op.
  kLastOp,
  kPattern
};

// Without a pattern, it is never kRepair.
Grain GrainOf(const Symptom& symptom, const Pattern& pattern = {});

// The id of a finding, such as "pad_reduce-window_26025d4d". It does not depend
// on the seed, the machine or the target's version. Of `options`, only planted
// faults affect it, so that each fault has ids of its own.
std::string DefectId(const Symptom& symptom, const Pattern& pattern,
                     const Options& options);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_IDENTITY_H_
