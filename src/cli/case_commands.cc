// The commands that take one case: eval, check, diff and reduce.

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "cases/tensor_json.h"
#include "cli/common.h"
#include "report/check_report.h"
#include "report/text.h"
#include "value/text.h"

namespace misfold {
namespace {

absl::StatusOr<Subject> ParseSubject(const Flags& flags) {
  MISFOLD_REQUIRE(
      absl::c_count(flags.paths, "-") + (flags.inputs == "-" ? 1 : 0) <= 1,
      "only one file can come from standard input");
  Subject subject = {.graph = {flags.paths[0]},
                     .inputs = flags.inputs,
                     .needs_proof = flags.prove};
  for (const std::string& dim : flags.dims) {
    const size_t equals = dim.rfind('=');
    int64_t& size = subject.dims[dim.substr(0, equals)];
    MISFOLD_REQUIRE(equals != std::string::npos &&
                        absl::SimpleAtoi(dim.substr(equals + 1), &size) &&
                        size >= 0,
                    "--dim takes NAME=N, not '", dim, "'");
  }
  for (const std::string& text : flags.ranges) {
    const size_t equals = text.rfind('=');
    const std::pair<std::string, std::string> ends =
        absl::StrSplit(text.substr(equals + 1), absl::MaxSplits(':', 1));
    NumberRange& range = subject.ranges[text.substr(0, equals)];
    MISFOLD_REQUIRE(equals != std::string::npos &&
                        absl::SimpleAtod(ends.first, &range.low) &&
                        absl::SimpleAtod(ends.second, &range.high),
                    "--range takes NAME=LOW:HIGH, not '", text, "'");
  }
  return subject;
}

Exit Announce(const CheckResult& result, const Flags& flags, Console& console) {
  const std::string text = CheckText(result);
  console.out << (flags.json
                      ? CheckResultValue(result).Set("report", text).Document()
                      : Wrapped(text, console.width));
  const Verdict& verdict = result.finding.verdict;
  if (Fails(verdict.kind, flags.strict)) return Exit::kFinding;
  if (flags.prove && result.proof.status != Proof::Status::kProved)
    return Exit::kNotJudged;
  return verdict.skipped.empty() ? Exit::kNothingNew : Exit::kNotJudged;
}

std::string FirstElementsText(const Tensor& tensor) {
  constexpr int kShown = 8;
  std::string text = "starts with ";
  for (int i = 0; i < kShown; ++i)
    absl::StrAppend(&text, ElementText(tensor.type(), tensor.At(i)), ", ");
  return text + "...; --json prints all";
}

void PrintTensor(const std::string& name, const Tensor& tensor,
                 Console& console) {
  // Nobody reads more than this. --json prints them all.
  constexpr int64_t kMostPrinted = 1 << 14;
  int64_t open = 0;
  for (int64_t i = 0; i < tensor.size(); ++i)
    open += (tensor.At(i).marks & kAnyValue) != 0 ? 1 : 0;
  console.out << name << " = " << tensor.shape().ToString() << " "
              << (tensor.size() <= kMostPrinted ? TensorText(tensor)
                                                : FirstElementsText(tensor))
              << (open > 0 ? absl::StrCat("  (", Plural(open, "element"),
                                          " unspecified)")
                           : "")
              << "\n";
}

}  // namespace

absl::StatusOr<Exit> EvalCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const Subject subject, ParseSubject(flags));
  MISFOLD_ASSIGN_OR_RETURN(const EvalResult result,
                           ConsoleSession(console)->Eval(subject));
  if (flags.json) {
    JsonValue json = JsonValue::Object();
    json.Set("outputs", TensorsValue(result.outputs))
        .Set("shapes", ShapesValue(result.outputs));
    if (result.inputs_are_made_up)
      json.Set("inputs", TensorsValue(result.inputs));
    console.out << json.Line() << "\n";
    return Exit::kNothingNew;
  }
  for (int i = 0; result.inputs_are_made_up && i < std::ssize(result.inputs);
       ++i)
    PrintTensor("input " + InputName(result.graph, i), result.inputs[i],
                console);
  for (int i = 0; i < std::ssize(result.outputs); ++i) {
    const std::string name = OutputName(result.graph, i);
    PrintTensor(name.empty() ? absl::StrCat("output ", i) : name,
                result.outputs[i], console);
  }
  return Exit::kNothingNew;
}

absl::StatusOr<Exit> CheckCommand(const Flags& flags, Console& console) {
  CheckRequest request = {.layers = flags.layers};
  MISFOLD_ASSIGN_OR_RETURN(request.subject, ParseSubject(flags));
  MISFOLD_ASSIGN_OR_RETURN(request.target, ParseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(const CheckResult result,
                           ConsoleSession(console)->Check(request));
  return Announce(result, flags, console);
}

absl::StatusOr<Exit> DiffCommand(const Flags& flags, Console& console) {
  DiffRequest request = {.layers = flags.layers};
  // A dump has no second file.
  if (flags.paths.size() > 1) request.after = {flags.paths[1]};
  MISFOLD_ASSIGN_OR_RETURN(request.before, ParseSubject(flags));
  MISFOLD_ASSIGN_OR_RETURN(request.loader, ParseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(const CheckResult result,
                           ConsoleSession(console)->Diff(request));
  return Announce(result, flags, console);
}

absl::StatusOr<Exit> ReduceCommand(const Flags& flags, Console& console) {
  ReduceRequest request = {.out = flags.out, .strict = flags.strict};
  MISFOLD_ASSIGN_OR_RETURN(request.subject, ParseSubject(flags));
  MISFOLD_ASSIGN_OR_RETURN(request.target, ParseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(const ReduceResult result,
                           ConsoleSession(console)->Reduce(request));
  const Kind kind = result.check.finding.verdict.kind;
  switch (result.end) {
    case ReduceResult::End::kNothingToReduce:
      console.err << "misfold: there is nothing to reduce\n";
      return Announce(result.check, flags, console);
    case ReduceResult::End::kNotRepeatable:
      if (result.check.needs_program) {
        console.err << "misfold: only a graph can be reduced, and this "
                       "program's graph does not fail by itself\n";
        return Announce(result.check, flags, console);
      }
      console.err << "misfold: the case is not repeatable: it gave "
                  << KindName(kind) << ", and then "
                  << KindName(result.second_kind) << "\n";
      return Exit::kNotJudged;
    case ReduceResult::End::kStopped:
      console.err
          << "misfold: stopped before the case had an id; to go on, reduce "
          << result.unfinished.string() << "\n";
      break;
    case ReduceResult::End::kReduced:
      break;
  }
  for (const auto& [path, finding] : result.findings)
    console.out << Wrapped(FindingText(finding), console.width)
                << "    saved   " << path.string() << "\n\n";
  return Fails(kind, flags.strict) ? Exit::kFinding : Exit::kNothingNew;
}

}  // namespace misfold
