#include "campaign/summary.h"

#include "findings/store.h"
#include "support/json_value.h"
#include "support/status.h"

namespace misfold {
namespace {

constexpr std::array<std::pair<const char*, Counts Summary::*>, 9>
    kCountFields = {{{"skipped", &Summary::skipped},
                     {"changed", &Summary::changed},
                     {"tolerated", &Summary::tolerated},
                     {"allowances", &Summary::allowances},
                     {"findings", &Summary::findings},
                     {"known", &Summary::known},
                     {"proofs", &Summary::proofs},
                     {"proved", &Summary::proved},
                     {"microseconds", &Summary::microseconds}}};

// The fields that summary.json has at its top level, in its order.
template <typename MaybeConstSummary, typename Visit>
void ForEachField(MaybeConstSummary& summary, Visit visit) {
  visit("target", summary.target);
  visit("seed", summary.seed);
  visit("graphs", summary.graphs);
  visit("checked", summary.checked);
  for (const auto& [name, field] : kCountFields) visit(name, summary.*field);
  visit("skip_examples", summary.skip_examples);
  visit("fixed", summary.fixed);
  visit("resumed_after", summary.resumed_after);
  visit("shard", summary.shard);
  visit("shard_count", summary.shard_count);
  visit("unfinished", summary.unfinished);
  visit("reducing_runs", summary.reducing_runs);
  visit("seconds", summary.seconds);
  visit("cpu_seconds", summary.cpu_seconds);
  visit("rewrites", summary.rewrites);
  visit("rewrote", summary.rewrote);
  visit("expects_rewrite", summary.expects_rewrite);
}

}  // namespace

void Summary::Add(const Summary& other) {
  graphs += other.graphs;
  checked += other.checked;
  unfinished += other.unfinished;
  reducing_runs += other.reducing_runs;
  rewrote = rewrote || other.rewrote;
  expects_rewrite = expects_rewrite || other.expects_rewrite;
  rules.insert(other.rules.begin(), other.rules.end());
  for (const auto& [rule, count] : other.fired) fired[rule] += count;
  skip_examples.insert(other.skip_examples.begin(), other.skip_examples.end());
  for (const auto& [name, field] : kCountFields) {
    for (const auto& [key, count] : other.*field) (this->*field)[key] += count;
  }
  for (const std::string& id : other.fixed) {
    if (!absl::c_linear_search(fixed, id)) fixed.push_back(id);
  }
  rewrites.insert(other.rewrites.begin(), other.rewrites.end());
  if (!untried_pairs) {
    untried_pairs = other.untried_pairs;
  } else if (other.untried_pairs) {
    std::erase_if(*untried_pairs, [&](const std::string& pair) {
      return !other.untried_pairs->contains(pair);
    });
  }
  seconds = std::max(seconds, other.seconds);
  cpu_seconds += other.cpu_seconds;
}

std::vector<std::string> NeverFired(const Summary& summary) {
  std::vector<std::string> never;
  absl::c_copy_if(
      summary.rules, std::back_inserter(never),
      [&](const std::string& rule) { return !summary.fired.contains(rule); });
  return never;
}

bool CheckedTooLittle(const Summary& summary) {
  return summary.checked * 10 <= summary.graphs;
}

absl::Status WriteSummary(const Path& out, const Summary& summary) {
  JsonValue json = JsonValue::Object();
  json.Set("format", kFileFormat);
  ForEachField(summary, [&](const char* name, const auto& value) {
    json.Set(name, value);
  });
  // The times are set again, rounded.
  json.Set("seconds", JsonValue::Seconds(summary.seconds))
      .Set("cpu_seconds", JsonValue::Seconds(summary.cpu_seconds))
      .Set("reach", JsonValue::Object()
                        .Set("fired", summary.fired)
                        .Set("never", NeverFired(summary)));
  if (summary.untried_pairs) json.Set("untried_pairs", *summary.untried_pairs);
  return WriteFile(out / "summary.json", json.Document());
}

absl::StatusOr<Summary> ReadSummary(const Path& out) {
  MISFOLD_ASSIGN_OR_RETURN(const JsonFile file,
                           JsonFile::Read(out / "summary.json"));
  Summary summary;
  absl::Status status;
  ForEachField(summary, [&](const char* name, auto& value) {
    status.Update(file.Get(name, value));
  });
  if (file.root().Find("untried_pairs") != nullptr)
    status.Update(file.Get("untried_pairs", summary.untried_pairs.emplace()));
  // Release 0.1 wrote neither of these.
  if (file.root().Find("rewrote") == nullptr)
    summary.rewrote = !summary.changed.empty();
  if (const Json* reach = file.root().Find("reach")) {
    status.Update(file.Get(*reach, "never", summary.rules));
    status.Update(file.Get(*reach, "fired", summary.fired));
  }
  MISFOLD_RETURN_IF_ERROR(status);
  for (const auto& [rule, count] : summary.fired) summary.rules.insert(rule);
  return summary;
}

}  // namespace misfold
