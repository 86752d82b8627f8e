// The result of `check` or `diff`, for a terminal or a log.

#ifndef MISFOLD_REPORT_CHECK_REPORT_H_
#define MISFOLD_REPORT_CHECK_REPORT_H_

#include <string>

#include "findings/check_result.h"

namespace misfold {

// The verdict, each output's error, the sizes that were tried, and the table by
// layer if there is one.
std::string CheckText(const CheckResult& result);

}  // namespace misfold

#endif  // MISFOLD_REPORT_CHECK_REPORT_H_
