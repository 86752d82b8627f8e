// What a script may ask of a finding, in Python's syntax.
// workers/common/scripts/finding.pyi describes each value.

#ifndef MISFOLD_EXPORT_SCRIPT_VALUES_H_
#define MISFOLD_EXPORT_SCRIPT_VALUES_H_

#include <string>
#include <vector>

#include "export/reproducer.h"

namespace misfold {

struct ScriptValue {
  std::string text;
  std::vector<std::string> imports;
  // For the top of the script.
  std::vector<std::string> comments;
  // If a person has to put the real value here, this says so.
  std::string placeholder_caveat;
  // Whether the text has statements, which take the place of the assignment.
  bool is_definition = false;
};

absl::StatusOr<ScriptValue> ScriptValueOf(const Reproducer& reproducer,
                                          absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_SCRIPT_VALUES_H_
