// A target may translate a user's StableHLO to HLO for misfold. That is a
// rewrite too, so it is judged.

#ifndef MISFOLD_API_TRANSLATION_H_
#define MISFOLD_API_TRANSLATION_H_

#include <optional>

#include "api/sized_case.h"

namespace misfold {

struct Translation {
  // misfold's own reading of the text, unless that has an op which it lacks.
  std::optional<Graph> given;
  Graph translated;
};

// Unimplemented if the target translates nothing.
absl::StatusOr<Translation> Translate(Target& target, const Path& path,
                                      const std::string& text);

// `sized` is of the translated graph. If the translation is wrong, this makes
// it a sized case of the given graph, which fails at the stage `import`.
void JudgeTranslation(const Translation& translation, SizedCase& sized);

}  // namespace misfold

#endif  // MISFOLD_API_TRANSLATION_H_
