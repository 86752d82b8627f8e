// Graphs with which to tell a broken target from a defect.

#ifndef MISFOLD_TARGETS_SIMPLEST_GRAPHS_H_
#define MISFOLD_TARGETS_SIMPLEST_GRAPHS_H_

#include <vector>

#include "ir/dialect.h"

namespace misfold {

// If a target fails on all of these, it is assumed to fail on every graph.
std::vector<Graph> SimplestGraphs(const Dialect& dialect);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_SIMPLEST_GRAPHS_H_
