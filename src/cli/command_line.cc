#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <ostream>

#include "cli/commands.h"
#include "cli/completion.h"
#include "dialects/properties.h"
#include "export/export.h"
#include "report/width.h"
#include "support/memory.h"

namespace misfold {
namespace {

using Command = std::function<absl::StatusOr<Exit>(const Flags&, Console&)>;

// A flag with one value. If `value` is a list, the flag may be repeated.
template <typename T>
CLI::Option* AddValue(CLI::App* command, const char* flag,
                      const char* placeholder, T& value,
                      const char* description) {
  return command->add_option(flag, value, description)
      ->type_name(placeholder)
      ->allow_extra_args(false);
}

CLI::Option* AddFolder(CLI::App* command, const char* flag, std::string& value,
                       const char* description) {
  const auto refuse_stream = [](const std::string& given) -> std::string {
    return given == "-" ? "this takes a folder, and - is a stream; write ./- "
                          "for a folder of that name"
                        : "";
  };
  return AddValue(command, flag, "DIR", value, description)
      ->check(CLI::Validator(refuse_stream, ""));
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "misfold " MISFOLD_VERSION);
    app_.require_subcommand(1);
    app_.footer(
        "Exit status: 0 nothing new that fails; 1 a new failing finding; 2 bad "
        "usage or input;\n"
        "3 the target cannot start; 4 the graph, or nearly all of a campaign, "
        "could not be judged.");
    AddFuzz();
    AddCaseCommands();
    AddFindingCommands();
    CLI::App* setup =
        Add("setup", "Install a target into the cache folder", SetupCommand);
    setup->add_option("TARGET", flags_.targets, "NAME[@VERSION]")
        ->required()
        ->expected(1);
    AddSettings(setup);
    CLI::App* targets = Add(
        "targets", "List the targets, or the options of one", TargetsCommand);
    targets->add_option("TARGET", flags_.targets, "NAME[@VERSION]")
        ->expected(1);
    AddSettings(targets);
    Add("completion", "Print the script that completes commands in bash",
        [this](const Flags& /*flags*/, Console& console) {
          console.out << CompletionScript(app_);
          return Exit::kNothingNew;
        });
  }

  int Run(std::vector<std::string> arguments, Console& console) {
    std::reverse(arguments.begin(), arguments.end());
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      std::ostringstream help;
      const int status = app_.exit(error, help, console.err);
      console.out << Wrapped(help.str(), console.width);
      return status == 0 ? 0 : static_cast<int>(Exit::kBadInput);
    }
    const absl::StatusOr<Exit> exit =
        WithinMemory("`" + app_.get_subcommands()[0]->get_name() + "`",
                     [&] { return chosen_(flags_, console); });
    if (exit.ok() && console.out.flush()) return static_cast<int>(*exit);
    console.err << "misfold: "
                << (exit.ok() ? "cannot write to standard output"
                              : exit.status().message())
                << "\n";
    if (absl::IsCancelled(exit.status()) || IsNotJudged(exit.status()))
      return static_cast<int>(Exit::kNotJudged);
    return static_cast<int>(absl::IsUnavailable(exit.status())
                                ? Exit::kTargetCannotStart
                                : Exit::kBadInput);
  }

 private:
  CLI::App* Add(const char* name, const char* description,
                const Command& command) {
    return app_.add_subcommand(name, description)->callback([this, command] {
      chosen_ = command;
    });
  }

  void AddSettings(CLI::App* command) {
    AddValue(command, "--set", "KEY=VALUE", flags_.settings,
             "An option of the target; may be repeated");
  }

  void AddTarget(CLI::App* command, const char* description) {
    AddValue(command, "--target", "NAME[@VERSION]", flags_.targets,
             description);
    AddSettings(command);
    AddStrict(command);
  }

  void AddStrict(CLI::App* command) {
    command->add_flag("--strict", flags_.strict,
                      "Also fail on overflow and float-special");
  }
  void AddJson(CLI::App* command) {
    command->add_flag("--json", flags_.json, "Print one JSON object");
  }
  void AddLayers(CLI::App* command) {
    command->add_flag("--layers", flags_.layers,
                      "Also list the error of each tensor on the way");
  }

  void AddProve(CLI::App* command) {
    command->add_flag("--prove", flags_.prove,
                      "Try harder to prove it, and exit with 4 if that fails");
  }

  void AddPath(CLI::App* command, const char* name, const char* description) {
    command->add_option(name, flags_.paths, description)
        ->required()
        ->expected(1);
  }

  void AddGraphs(CLI::App* command, const char* name, int count) {
    command
        ->add_option(
            name, flags_.paths,
            "HLO, ONNX, MLIR, a PyTorch program, a finding's folder, or - for "
            "standard input")
        ->required()
        ->expected(1, count);
    AddValue(command, "--inputs", "FILE", flags_.inputs,
             "JSON, .npy, .npz, a test_data_set folder or -; by default "
             "the JSON beside the graph, or else made up");
    AddValue(command, "--dim", "NAME=N", flags_.dims,
             "The size of an open dimension; by default check, diff and "
             "reduce try several");
    AddValue(command, "--range", "NAME=LOW:HIGH", flags_.ranges,
             "Where the made-up values of an input lie, both ends "
             "included; by default that follows from its use");
  }

  static void AddCount(CLI::App* command, const char* name,
                       std::optional<int64_t>& value, int64_t least,
                       const char* description) {
    command
        ->add_option_function<int64_t>(
            name, [&value](int64_t given) { value = given; }, description)
        ->check(CLI::Range(least, std::numeric_limits<int64_t>::max())
                    .description(""))
        ->type_name("N");
  }

  void AddFuzz() {
    CLI::App* fuzz =
        Add("fuzz",
            "Generate graphs, and report what the target does wrong to them",
            FuzzCommand);
    AddTarget(fuzz, "The optimizer (default: sample)");
    fuzz->add_option("--time", flags_.time,
                     "How long to run, such as 90s or 2h (default: 60s, or no "
                     "limit with --runs)");
    AddCount(fuzz, "--runs", flags_.campaign.runs, 1,
             "Stop after this many graphs");
    AddCount(fuzz, "--max-findings", flags_.campaign.max_findings, 1,
             "Stop after this many new findings");
    AddCount(fuzz, "--seed", flags_.seed, 0, "By default a random one");
    fuzz->add_option("--jobs", flags_.campaign.jobs,
                     "Threads, each with its own worker")
        ->check(CLI::Range(1, 256));
    AddFolder(fuzz, "--out", flags_.out,
              "Where findings go (default: misfold-out)");
    AddValue(fuzz, "--ops", "a,b", flags_.ops, "Generate only these ops");
    AddValue(fuzz, "--dtypes", "s32,f32", flags_.dtypes,
             "Generate only these types");
    AddValue(fuzz, "--with", "a,b", flags_.with,
             "Run only programs with these circumstances, such as gradients");
    fuzz->add_option("--min-ops", flags_.campaign.generator.min_ops,
                     "Run only graphs of at least this many ops")
        ->check(CLI::Range(1, 12));
    AddFolder(
        fuzz, "--corpus", flags_.corpus,
        "Graphs to start from; new seeds are added (default: OUT/corpus)");
    fuzz->add_option("--like", flags_.like,
                     "Models to cut motifs from, and to search around")
        ->type_name("FILE...");
    fuzz->add_option("--motifs", flags_.motifs,
                     "The built-in motifs to start from (default: all)")
        ->check(CLI::IsMember({"all", "models", "none"}));
    AddFolder(fuzz, "--baseline", flags_.baseline,
              "Findings that do not fail the run");
    AddValue(fuzz, "--shard", "I/N", flags_.shard,
             "This machine's share, with I from 0 to N-1");
    fuzz->add_flag(
        "--rediscover", flags_.campaign.rediscovers,
        "Reduce the defects that misfold has reproducers of, like any other");
    fuzz->add_flag(
        "--prove", flags_.campaign.proves,
        "Try to prove each rewrite, or to find inputs that break it");
    fuzz->add_flag("--no-feedback", flags_.no_feedback,
                   "Do not mutate graphs that showed a new rewrite");
    fuzz->add_flag("--uniform", flags_.campaign.generator.uniform,
                   "Pick all ops alike, as a baseline for benchmarks");

    CLI::App* minimize = Add(
        "minimize-corpus", "Keep one grown seed for each rewrite of the target",
        MinimizeCorpusCommand);
    minimize->add_option("DIR", flags_.corpus, "The corpus")->required();
    AddTarget(minimize, "The optimizer; required");
  }

  void AddCaseCommands() {
    constexpr const char* kCaseTarget =
        "The optimizer; required unless the case names one";
    CLI::App* check =
        Add("check", "Judge what the target does to one graph", CheckCommand);
    AddGraphs(check, "GRAPH", 1);
    AddTarget(check, kCaseTarget);
    AddJson(check);
    AddLayers(check);
    AddProve(check);
    CLI::App* eval = Add(
        "eval", "Evaluate a graph with the reference interpreter", EvalCommand);
    AddGraphs(eval, "GRAPH", 1);
    AddJson(eval);
    CLI::App* diff =
        Add("diff",
            "Judge whether two graphs compute the same, or each pass of a dump",
            DiffCommand);
    AddGraphs(diff, "BEFORE_AFTER", 2);
    AddTarget(diff, "What runs BEFORE, if that is a program (default: torch)");
    AddJson(diff);
    AddLayers(diff);
    AddProve(diff);
    CLI::App* reduce = Add(
        "reduce", "Minimize a graph that the target gets wrong", ReduceCommand);
    AddGraphs(reduce, "GRAPH", 1);
    AddTarget(reduce, kCaseTarget);
    AddFolder(reduce, "--out", flags_.out, "Where findings go")->required();
  }

  void AddFindingCommands() {
    CLI::App* replay =
        Add("replay", "Say which findings still fail", ReplayCommand);
    AddPath(replay, "DIR", "Findings or cases");
    AddTarget(replay, "May be repeated (default: each finding's own)");
    AddJson(replay);
    CLI::App* triage =
        Add("triage", "List findings, worst first, and show one whole",
            TriageCommand);
    AddPath(triage, "DIR", "Findings");
    AddValue(triage, "--show", "ID", flags_.show,
             "The finding to show (default: the worst)");
    AddValue(triage, "--html", "FILE", flags_.html,
             "Write all of them to one page");
    CLI::App* exporter =
        Add("export", "Write a finding in a form that needs no misfold",
            ExportCommand);
    AddPath(exporter, "FINDING", "A finding's folder");
    exporter->add_option("--format", flags_.format, std::string(kExportFormats))
        ->required();
    AddValue(exporter, "--out", "FILE", flags_.out,
             "By default, standard output");
    AddValue(exporter, "--target", "NAME[@VERSION]", flags_.targets,
             "For an issue: the install that runs its script");
    exporter->add_flag("--with-weights", flags_.with_weights,
                       "Export even a case that holds a model's own weights");
    AddJson(exporter);
    CLI::App* merge =
        Add("merge", "Combine campaigns into one finding for each defect",
            MergeCommand);
    merge->add_option("DIR", flags_.paths, "The --out folders of campaigns")
        ->required();
    AddFolder(merge, "--out", flags_.out, "Where the result goes")->required();
    CLI::App* accept =
        Add("accept", "Put findings into a baseline", AcceptCommand);
    accept
        ->add_option("FINDING", flags_.paths,
                     "A finding's folder, or a folder of findings")
        ->required();
    AddFolder(accept, "--baseline", flags_.baseline, "The baseline's folder")
        ->required();
    accept->add_option("--note", flags_.note, "Why, or a link to the report");
  }

  CLI::App app_{
      "misfold finds graph rewrites that change what a tensor program "
      "computes.",
      "misfold"};
  Flags flags_;
  Command chosen_ = nullptr;
};

}  // namespace

int RunCommandLine(std::vector<std::string> arguments, Console& console) {
  return CommandLine().Run(std::move(arguments), console);
}

}  // namespace misfold
