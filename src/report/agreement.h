// The report for a graph in which no difference was found.

#ifndef MISFOLD_REPORT_AGREEMENT_H_
#define MISFOLD_REPORT_AGREEMENT_H_

#include <string>

#include "findings/finding.h"

namespace misfold {

// `none` or `skipped`, how much was compared, and for each output that was not
// judged the reason and what the user can do.
std::string AgreementText(const Finding& finding);

}  // namespace misfold

#endif  // MISFOLD_REPORT_AGREEMENT_H_
