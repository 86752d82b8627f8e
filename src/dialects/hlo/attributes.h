// Each Syntax of an attribute, read and written. Bodies are the callers' job.

#ifndef MISFOLD_DIALECTS_HLO_ATTRIBUTES_H_
#define MISFOLD_DIALECTS_HLO_ATTRIBUTES_H_

#include "dialects/hlo/scanner.h"
#include "ir/op.h"

namespace misfold {

void ReadAttribute(Scanner& scanner, const Spelling& spelling, Node& node);
void AppendAttribute(const Spelling& spelling, const Node& node,
                     std::string& text);

// Whether an attribute has no bearing on values, as metadata has none.
bool IsAnnotation(absl::string_view key);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_ATTRIBUTES_H_
