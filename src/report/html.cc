#include "report/html.h"

namespace misfold {

std::string TriagePage(const std::vector<StoredFinding>&) { return ""; }

}  // namespace misfold
