// HLO as people paste it: in an issue, or as a log printed it.

#ifndef MISFOLD_DIALECTS_HLO_PASTED_H_
#define MISFOLD_DIALECTS_HLO_PASTED_H_

#include <string>

#include "absl/status/statusor.h"
#include "support/source.h"

namespace misfold {

// The text with blanks in place of what surrounds the module: prose, a Markdown
// fence, other log lines, and the prefix of each line. So an error in the
// module keeps its line and column. Plain HLO stays as it is. Text with two
// modules is refused.
absl::StatusOr<std::string> WithoutWrapping(const Source& source);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_PASTED_H_
