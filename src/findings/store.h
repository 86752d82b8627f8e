// Findings on disk, each in a folder of its own (docs/reference.md).

#ifndef MISFOLD_FINDINGS_STORE_H_
#define MISFOLD_FINDINGS_STORE_H_

#include "cases/case_file.h"
#include "findings/finding.h"
#include "support/json_value.h"

namespace misfold {

inline constexpr int kFileFormat = 1;

// The fields of case.json.
JsonValue FindingValue(const Finding& finding);

// Reads the fields that only findings have, such as the id. `finding` must
// already have its graph.
absl::Status ReadFindingJson(const JsonFile& file, Finding& finding);

// Reads only the target, and what the id is made from. That needs no graph.
absl::Status ReadIdentityJson(const JsonFile& file, Finding& finding);

// Writes the finding to `folder` atomically, replacing what was there.
absl::Status WriteFinding(const Path& folder, const Finding& finding,
                          bool durable = true);

// Writes only case.json again, as after a change of hits or note.
absl::Status UpdateFinding(const Path& folder, const Finding& finding);

absl::Status RemoveFinding(const Path& folder);

// `path` is a finding's folder or a plain case.
absl::StatusOr<Finding> ReadFinding(const Path& path);

using Warn = std::function<void(const std::string&)>;

struct StoredFinding {
  Path path;
  Finding finding;
};

// Reads the cases that ListCases finds, and sorts them worst first. One that
// cannot be read is an error. With `warn`, it is left out, and `warn` is told
// why.
absl::StatusOr<std::vector<StoredFinding>> ReadFindings(
    const Path& folder, const Warn& warn = nullptr);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_STORE_H_
