#include "api/diff.h"

#include <set>

#include "absl/strings/str_join.h"
#include "api/parts.h"
#include "api/program_loader.h"
#include "api/reference_check.h"
#include "dialects/list.h"
#include "dialects/properties.h"
#include "interp/interpreter.h"
#include "ops/defaults.h"
#include "support/status.h"
#include "targets/protocol.h"

namespace misfold {
namespace {

// The file after a rewrite, as a source of what a target would have answered.
class RewrittenFile {
 public:
  // `has_functions` tells whether the original has several.
  RewrittenFile(const GraphSource& source, const Path& before_path,
                bool has_functions)
      : source_(source),
        before_path_(before_path),
        has_functions_(has_functions) {}

  absl::StatusOr<Answer> AnswerTo(SizedCase& sized, bool is_last) {
    absl::StatusOr<Graph> read = RewriteOf(sized.graph, is_last);
    if (IsMalformedRewrite(read.status()))
      return Answer{.failure = InvalidOutput(read.status())};
    MISFOLD_ASSIGN_OR_RETURN(Graph after, std::move(read));
    MISFOLD_REQUIRE(
        InputShapes(after) == InputShapes(sized.graph), before_path_.string(),
        " takes ", Shape::Tuple(InputShapes(sized.graph)).ToString(), ", but ",
        path_, " takes ", Shape::Tuple(InputShapes(after)).ToString());
    if (std::optional<Graph> fed =
            sized.has_own_inputs && &DialectOf(after) == &DialectOf(sized.graph)
                ? WithUnusedDefaultFed(Ops(), sized.graph, after)
                : std::nullopt) {
      sized.graph = *std::move(fed);
      after.Append(sized.graph[Parameters(sized.graph).back()]);
      MISFOLD_RETURN_IF_ERROR(MakeUpInputs(sized));
    }
    MISFOLD_RETURN_IF_ERROR(At(path_, CheckMemory(after)));
    Answer answer;
    AddGraphStages({}, std::move(after), answer);
    return answer;
  }

 private:
  absl::StatusOr<Graph> RewriteOf(const Graph& original, bool is_last) {
    // It is read once, since it may be a pipe.
    if (!file_) {
      MISFOLD_ASSIGN_OR_RETURN(file_, ReadGraphBytes(source_));
      path_ = file_->path;
    }
    const Dialect& dialect = DialectOfFile(*file_);
    MISFOLD_REQUIRE(
        !has_functions_ || dialect.extensions == DialectOf(original).extensions,
        before_path_.string(), " has several functions, and ", path_,
        " is in a format that has one");
    if (!has_functions_ && (dialect.read_rewritten != nullptr ||
                            !HaveSameOps(dialect, DialectOf(original))))
      return ReadRewritten(dialect, is_last ? *std::move(file_) : *file_,
                           {&original});
    if (!model_) model_ = dialect.read(*file_);
    MISFOLD_RETURN_IF_ERROR(model_->status());
    return FunctionNamed(original.name, **model_);
  }

  absl::StatusOr<Graph> FunctionNamed(const std::string& name,
                                      const Model& model) const {
    MISFOLD_REQUIRE(model.graph, "its inputs have open sizes");
    for (const PublicFunction& function : model.functions) {
      if (function.name == name) return function.graph;
    }
    // It may be in a part that could not be read.
    for (const PublicFunction& function : model.functions)
      MISFOLD_RETURN_IF_ERROR(function.graph.status());
    if (!has_functions_ || model.graph->name == name) return *model.graph;
    return MalformedRewriteError(
        absl::StrCat(path_, " has no public function ", name));
  }

  const GraphSource& source_;
  const Path& before_path_;
  const bool has_functions_;
  std::string path_;
  std::optional<GraphBytes> file_;
  std::optional<absl::StatusOr<Model>> model_;
};

absl::StatusOr<std::vector<DumpedPass>> PassesIn(const GraphSource& source) {
  GraphBytes dump = {.path = source.path, .name = NameOf(source.path)};
  if (source.bytes || !IsFolder(source.path)) {
    MISFOLD_ASSIGN_OR_RETURN(dump, ReadGraphBytes(source));
  }
  for (const Dialect* dialect : Dialects()) {
    if (dialect->read_dump == nullptr) continue;
    std::vector<DumpedPass> passes = dialect->read_dump(dump);
    if (absl::c_any_of(passes, [](const DumpedPass& pass) {
          return pass.before.has_value();
        }))
      return passes;
  }
  return Invalid(
      dump.name,
      ": it does not show a graph before and after a pass. Give two graphs, "
      "what an MLIR tool prints under --mlir-print-ir-before-all "
      "--mlir-print-ir-after-all, or a folder of XLA's --xla_dump_hlo_pass_re");
}

bool ChangesNothing(const DumpedPass& pass) {
  const auto text_of = [](const DumpedPass::Snapshot& snapshot) {
    return snapshot.bytes ? *snapshot.bytes : ReadFile(snapshot.path);
  };
  const absl::StatusOr<std::string> before = text_of(*pass.before);
  return before.ok() && before == text_of(pass.after);
}

absl::StatusOr<JudgedCase> JudgePass(const DumpedPass& pass, Subject subject,
                                     SessionObserver& observer) {
  subject.graph = {pass.before->path, pass.before->bytes};
  MISFOLD_ASSIGN_OR_RETURN(
      JudgedCase judged,
      JudgeRewrite(subject, {pass.after.path, pass.after.bytes}, {}, observer));
  if (judged.sized.outcome.verdict.kind == Kind::kNone) {
    judged.notes.clear();
  } else {
    judged.sized.outcome.verdict.place.pass = pass.name;
    judged.notes.push_back("Its result is " + pass.after.path.string());
  }
  return judged;
}

}  // namespace

absl::StatusOr<JudgedCase> JudgeRewrite(const Subject& before,
                                        const GraphSource& after,
                                        const TargetChoice& choice,
                                        SessionObserver& observer) {
  Loader loader;
  const auto load = [&] {
    return LoadWithTarget(WithInstalledLoader(choice, before.graph.path),
                          before.graph.path, loader);
  };
  // A converter takes the default of an input as a constant.
  const Dialect* first = DialectOfPath(before.graph.path);
  const Dialect* second = DialectOfPath(after.path);
  const bool is_converted =
      first != nullptr && second != nullptr && first != second;
  absl::StatusOr<UnboundCase> read = ReadSubject(
      before, {.feeds_defaults = !is_converted, .load_program = load},
      observer);
  if (loader.opened.target != nullptr && IsNotJudged(read.status()))
    return Unjudged(read.status());
  MISFOLD_ASSIGN_OR_RETURN(UnboundCase unbound, std::move(read));
  RewrittenFile rewritten(after, before.graph.path,
                          !unbound.model().functions.empty());
  const auto judge = [&](SizedCase& sized, bool is_last) -> absl::Status {
    MISFOLD_ASSIGN_OR_RETURN(Answer answer, rewritten.AnswerTo(sized, is_last));
    const auto test = [&]() -> absl::StatusOr<Outcome> {
      if (loader.opened.target != nullptr) {
        MISFOLD_ASSIGN_OR_RETURN(
            std::optional<Outcome> doubted,
            DoubtsOfReference(*loader.opened.target, sized));
        if (doubted) return *std::move(doubted);
      }
      Verdict verdict = Judge(sized.graph, answer, sized.inputs);
      return Outcome{std::move(answer), std::move(verdict)};
    };
    MISFOLD_RETURN_IF_ERROR(JudgeWithinMemory(sized, test));
    ProveSizedCase(before, sized);
    return absl::OkStatus();
  };
  MISFOLD_ASSIGN_OR_RETURN(JudgedCase judged,
                           JudgeAtEachSize(std::move(unbound), before.ranges,
                                           "comparing", judge, observer));
  absl::c_move(loader.notes, std::back_inserter(judged.notes));
  return judged;
}

absl::StatusOr<JudgedCase> JudgeDump(const Subject& dump,
                                     SessionObserver& observer) {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<DumpedPass> passes,
                           PassesIn(dump.graph));
  std::vector<const DumpedPass*> changing;
  const DumpedPass* idle = nullptr;
  std::set<std::string> unseen;
  int64_t idle_count = 0;
  for (const DumpedPass& pass : passes) {
    if (!pass.before) {
      unseen.insert(pass.name);
    } else if (ChangesNothing(pass)) {
      idle = &pass;
      ++idle_count;
    } else {
      changing.push_back(&pass);
    }
  }
  // A report needs a graph.
  if (changing.empty()) changing.push_back(idle);
  PartVerdicts verdicts;
  for (const DumpedPass* pass : changing) {
    if (verdicts.has_failure()) break;
    MISFOLD_RETURN_IF_ERROR(
        verdicts.Add(pass->name, JudgePass(*pass, dump, observer)));
  }
  MISFOLD_ASSIGN_OR_RETURN(JudgedCase judged,
                           std::move(verdicts).Finish("pass"));
  if (idle_count > 0)
    judged.notes.push_back(
        absl::StrCat("Runs of a pass that changed nothing: ", idle_count));
  if (!unseen.empty())
    judged.notes.push_back(absl::StrCat(
        "The dump starts after ", absl::StrJoin(unseen, " and "),
        ". To have that judged too, dump the graph before each pass as well."));
  return judged;
}

}  // namespace misfold
