// Describes a finding to someone who has never used misfold.

#ifndef MISFOLD_EXPORT_PLAIN_WORDS_H_
#define MISFOLD_EXPORT_PLAIN_WORDS_H_

#include "findings/finding.h"

namespace misfold {

// "XLA: algsimp gives wrong values for pad and reduce-window".
std::string PlainTitle(const Finding& finding);

// A sentence on the settings with which it shows.
std::string PlainRequiredSetup(const Finding& finding);

// An entry of Conditions::needs or does_not_need, as a clause such as "pad has
// negative low padding".
std::string PlainCondition(absl::string_view condition);

// "int32" for "s32". Any other word stays.
std::string PlainTypeName(absl::string_view word);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PLAIN_WORDS_H_
