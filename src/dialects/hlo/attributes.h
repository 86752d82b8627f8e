// Parses and prints attributes in each Syntax (ir/op.h). Attributes that name a
// called computation are left to the caller.

#ifndef MISFOLD_DIALECTS_HLO_ATTRIBUTES_H_
#define MISFOLD_DIALECTS_HLO_ATTRIBUTES_H_

#include "dialects/hlo/scanner.h"
#include "ir/op.h"

namespace misfold {

void ReadAttribute(Scanner& scanner, const Spelling& spelling, Node& node);
void AppendAttribute(const Spelling& spelling, const Node& node,
                     std::string& text);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_ATTRIBUTES_H_
