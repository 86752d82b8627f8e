#include "explain/required_setup.h"

#include "oracle/oracle.h"
#include "support/enum_names.h"
#include "support/status.h"
#include "targets/options.h"
#include "targets/sampled_execution.h"

namespace misfold {
namespace {

constexpr std::array<absl::string_view, 3> kRequiredSetupNames = {
    "default", "option", "pass alone"};

// Planted faults are part of the product, and no setting of it.
Options FaultsAmong(Options options) {
  std::erase_if(options,
                [](const auto& entry) { return entry.first != kFaultsOption; });
  return options;
}

// A later pass may undo the damage, so only the last result is judged.
absl::StatusOr<bool> FailsAtTheEnd(Target& target, const Graph& graph,
                                   Options options, const Verdict& failure) {
  Request request = {
      .graph = &graph,
      .options = WithoutDefaults(target.info(), std::move(options)),
      .trace = true};
  if (NeedsInputs(target.info(), request.options))
    request.inputs = {failure.inputs};
  MISFOLD_ASSIGN_OR_RETURN(Answer answer, target.RunOne(request));
  std::vector<Stage>& stages = answer.stages;
  std::erase_if(stages, [](const Stage& stage) {
    return !stage.graph && stage.outputs.empty();
  });
  const Graph reference = ReferenceOf(graph, answer);
  // Devices that disagree have a stage each.
  if (!stages.empty())
    stages.erase(stages.begin(),
                 std::find_if(stages.begin(), stages.end() - 1,
                              [](const Stage& stage) { return !stage.graph; }));
  const Kind kind =
      Judge(reference, answer, {failure.inputs}, Effort::kEstimate).kind;
  return Fails(kind, /*strict=*/kind == failure.kind);
}

}  // namespace

absl::Status FindRequiredSetup(Target& target, const Graph& graph,
                               const Options& options, const Verdict& verdict,
                               Conditions& conditions) {
  if (IsSlowToRepeat(verdict)) return absl::OkStatus();
  if (SamplesExecution(target.info()) &&
      ListedIn(options, target.info().executes_with) == SplitList("false")) {
    conditions.required_setup = RequiredSetup::kPassAlone;
    return absl::OkStatus();
  }
  const Options faults = FaultsAmong(options);
  Options settings = options;
  // A target that samples execution lists the passes that its users opt in to,
  // and leaves it to the preset whether to execute.
  settings.erase(SamplesExecution(target.info()) ? target.info().executes_with
                                                 : kPassesOption);
  // Without presets, the target's defaults are its one pipeline.
  std::map<std::string, Options> pipelines = target.info().presets;
  if (pipelines.empty()) pipelines[""];
  RequiredSetup required_setup = RequiredSetup::kPassAlone;
  for (const auto& [name, preset] : pipelines) {
    const auto fails_with = [&, &preset = preset](Options own) {
      own.insert(preset.begin(), preset.end());
      return FailsAtTheEnd(target, graph, std::move(own), verdict);
    };
    // The reducer has found that such a target needs the settings, so a failure
    // without them would be another defect.
    if (!SamplesExecution(target.info()) || settings == faults) {
      MISFOLD_ASSIGN_OR_RETURN(const bool shows, fails_with(faults));
      if (!name.empty()) conditions.presets[name] = shows;
      if (shows) required_setup = RequiredSetup::kDefault;
    }
    if (required_setup != RequiredSetup::kPassAlone || settings == faults)
      continue;
    MISFOLD_ASSIGN_OR_RETURN(const bool shows_if_set, fails_with(settings));
    if (shows_if_set) required_setup = RequiredSetup::kOption;
  }
  // A crash from damaged memory may not repeat, but it was met with the
  // defaults.
  if (verdict.kind == Kind::kCrash && target.info().presets.empty() &&
      options == faults)
    required_setup = RequiredSetup::kDefault;
  conditions.required_setup = required_setup;
  return absl::OkStatus();
}

RequiredSetup RequiredSetupOf(const Conditions& conditions,
                              const Options& options) {
  if (conditions.required_setup) return *conditions.required_setup;
  if (options.contains(kPassesOption)) return RequiredSetup::kPassAlone;
  const bool needs_option = options != FaultsAmong(options);
  const bool shows_by_default =
      conditions.presets.empty()
          ? !needs_option
          : absl::c_any_of(conditions.presets,
                           [](const auto& preset) { return preset.second; });
  if (shows_by_default) return RequiredSetup::kDefault;
  return needs_option ? RequiredSetup::kOption : RequiredSetup::kPassAlone;
}

absl::string_view RequiredSetupName(RequiredSetup required_setup) {
  return kRequiredSetupNames[static_cast<int>(required_setup)];
}

std::optional<RequiredSetup> RequiredSetupNamed(absl::string_view name) {
  return EnumNamed<RequiredSetup>(kRequiredSetupNames, name);
}

}  // namespace misfold
