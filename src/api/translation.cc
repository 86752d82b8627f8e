#include "api/translation.h"

#include "dialects/list.h"
#include "ir/builder.h"
#include "reduce/naming.h"
#include "support/status.h"

namespace misfold {

absl::StatusOr<Translation> Translate(Target& target, const Path& path,
                                      const std::string& text) {
  if (!target.info().reads_stablehlo)
    return absl::UnimplementedError("the target reads no other text");
  MISFOLD_ASSIGN_OR_RETURN(
      Answer answer,
      target.RunOne({.stablehlo = std::string(Source("", text).text())}));
  std::vector<Graph> graphs;
  for (Stage& stage : answer.stages) {
    if (stage.graph) graphs.push_back(*std::move(stage.graph));
  }
  MISFOLD_REQUIRE(!graphs.empty(), path.string(), ": ", answer.skipped.text(),
                  answer.failure.message);
  Translation translation = {.translated = std::move(graphs[0])};
  if (graphs.size() < 2) return translation;
  // Its ops get the meaning that they have for a target that takes HLO.
  graphs[1].original = nullptr;
  absl::StatusOr<Graph> given = LowerToCoreOps(Ops(), graphs[1]);
  if (given.ok()) translation.given = *std::move(given);
  return translation;
}

void JudgeTranslation(const Translation& translation, SizedCase& sized) {
  Verdict& verdict = sized.outcome.verdict;
  // A sharded program is only put into generic form.
  if (&DialectOf(translation.translated) != &CoreDialect()) return;
  if (!translation.given) {
    if (verdict.kind == Kind::kNone && verdict.skipped.empty())
      verdict.message =
          "misfold lacks an op of this program, so this verdict is on its "
          "translation to HLO.";
    return;
  }
  Answer answer = {.stages = {{{"import"}, translation.translated}}};
  Verdict imported = Judge(*translation.given, answer, sized.inputs);
  if (!Fails(imported.kind, /*strict=*/false)) return;
  sized.graph = *translation.given;
  NameNodes(sized.graph);
  sized.outcome = {std::move(answer), std::move(imported)};
}

}  // namespace misfold
