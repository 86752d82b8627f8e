// Brings what earlier releases stored up to date, as it is loaded.

#ifndef MISFOLD_CASES_MIGRATIONS_H_
#define MISFOLD_CASES_MIGRATIONS_H_

#include <optional>
#include <string>

#include "targets/target.h"

namespace misfold {

// Replaces the names that ONNX Script's rules had in release 0.1.
void MigrateOptions(absl::string_view target, Options& options);

// For a case.json without `cause`. Works that out from the message, and the
// canonical pass from the pass's name.
void MigrateVerdict(absl::string_view target, Verdict& verdict);

// Such a file has its pattern's repair among the traits. This takes it out.
std::optional<ChangeKey> TakeRepair(std::vector<std::string>& traits);

// What stands for the cause in the hash of an id. It is how the messages of
// those releases began, so that their ids stay.
absl::string_view IdTextOf(Cause cause);

// The reducer takes two defects to a plainer graph than release 0.1 did. They
// keep the id that they had there.
std::string ReleasedId(std::string id);

}  // namespace misfold

#endif  // MISFOLD_CASES_MIGRATIONS_H_
