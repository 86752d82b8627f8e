#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "cli/common.h"
#include "report/text.h"
#include "targets/options.h"

namespace misfold {
namespace {

absl::StatusOr<absl::Duration> ChosenTime(const Flags& flags) {
  if (flags.time.empty())
    return flags.campaign.runs ? absl::InfiniteDuration() : absl::Seconds(60);
  absl::Duration time;
  const bool valid = absl::ParseDuration(flags.time, &time) ||
                     absl::ParseDuration(flags.time + "s", &time);
  MISFOLD_REQUIRE(valid && time > absl::ZeroDuration(),
                  "--time takes a time such as 90s, 10m or 2h, not '",
                  flags.time, "'");
  return time;
}

// Shards may be counted from 0 or from 1; each number is a stream of its own.
absl::Status ReadShard(const std::string& shard, CampaignConfig& config) {
  if (shard.empty()) return absl::OkStatus();
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(shard, absl::MaxSplits('/', 1));
  int& number = config.shard;
  int& count = config.shard_count;
  const bool valid = absl::SimpleAtoi(parts.first, &number) &&
                     absl::SimpleAtoi(parts.second, &count);
  MISFOLD_REQUIRE(valid && count >= 1 && number >= 0 && number <= count,
                  "--shard takes I/N, such as 0/4, not '", shard, "'");
  return absl::OkStatus();
}

absl::StatusOr<TypeSet> ChosenTypes(const std::string& list) {
  TypeSet types = 0;
  for (const std::string& name : SplitList(list)) {
    const std::optional<DType> type = TypeNamed(name);
    MISFOLD_REQUIRE(type, "--dtypes: there is no type '", name, "'");
    types |= Only(*type);
  }
  return types == 0 ? kArrayTypes : types;
}

}  // namespace

absl::StatusOr<Exit> MinimizeCorpusCommand(const Flags& flags,
                                           Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetChoice target, ParseTarget(flags));
  MISFOLD_ASSIGN_OR_RETURN(
      const Minimized minimized,
      ConsoleSession(console)->MinimizeCorpus(flags.corpus, target));
  console.out << "kept " << minimized.after << " of "
              << Plural(minimized.before, "seed") << "\n";
  return Exit::kNothingNew;
}

absl::StatusOr<Exit> FuzzCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetChoice target, ParseTarget(flags));
  CampaignConfig config = flags.campaign;
  config.seed = flags.seed ? *flags.seed : std::random_device()() >> 1;
  config.out = flags.out.empty() ? "misfold-out" : flags.out;
  config.corpus = flags.corpus;
  config.baseline = flags.baseline;
  config.generator.ops = SplitList(flags.ops);
  config.generator.circumstances = SplitList(flags.with);
  config.strict = flags.strict;
  config.feedback = !flags.no_feedback;
  config.like = {flags.like.begin(), flags.like.end()};
  if (flags.motifs == "models") config.motifs = MotifSet::kModels;
  if (flags.motifs == "none") config.motifs = MotifSet::kNone;
  MISFOLD_ASSIGN_OR_RETURN(config.time, ChosenTime(flags));
  MISFOLD_RETURN_IF_ERROR(ReadShard(flags.shard, config));
  MISFOLD_ASSIGN_OR_RETURN(config.generator.types, ChosenTypes(flags.dtypes));
  MISFOLD_ASSIGN_OR_RETURN(const CampaignResult result,
                           ConsoleSession(console)->Fuzz({target, config}));
  return ReportCampaign(config.out, result, console);
}

}  // namespace misfold
