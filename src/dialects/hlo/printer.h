// Prints graphs as HLO text.

#ifndef MISFOLD_DIALECTS_HLO_PRINTER_H_
#define MISFOLD_DIALECTS_HLO_PRINTER_H_

#include <string>
#include <vector>

#include "ir/graph.h"

namespace misfold {

// A module that XLA reads, if the graph has only core ops. Nodes keep their
// names if all of them have one.
std::string PrintHlo(const Graph& graph);

// What follows "NAME = " for each node, as PrintHlo writes it.
std::vector<std::string> InstructionTexts(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_PRINTER_H_
