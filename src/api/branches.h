// A graph holds only one of two branches that differ in size. This finds the
// inputs that take the others.

#ifndef MISFOLD_API_BRANCHES_H_
#define MISFOLD_API_BRANCHES_H_

#include <string>
#include <vector>

#include "cases/case_file.h"

namespace misfold {

// Adds bindings until each side of each such branch is taken. Returns the sides
// that it found no inputs for, in words. A side that makes the model invalid at
// all sizes gets no binding, and is not returned either.
std::vector<std::string> AddOtherBranches(const UnboundCase& unbound,
                                          std::vector<Binding>& bindings);

}  // namespace misfold

#endif  // MISFOLD_API_BRANCHES_H_
