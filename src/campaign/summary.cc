#include "campaign/summary.h"

#include "findings/store.h"
#include "support/json_value.h"
#include "support/status.h"

namespace misfold {
namespace {

constexpr std::array<std::pair<const char*, Counts Summary::*>, 7>
    kCountFields = {{{"skipped", &Summary::skipped},
                     {"changed", &Summary::changed},
                     {"tolerated", &Summary::tolerated},
                     {"allowances", &Summary::allowances},
                     {"findings", &Summary::findings},
                     {"known", &Summary::known},
                     {"microseconds", &Summary::microseconds}}};

absl::Status ReadCounts(const JsonFile& file, const Json* json,
                        Counts& counts) {
  for (size_t i = 0; json != nullptr && i < json->items.size(); ++i) {
    const std::string& key = json->items[i].key;
    MISFOLD_RETURN_IF_ERROR(file.Get(*json, key, counts[key]));
  }
  return absl::OkStatus();
}

absl::Status ReadReach(const JsonFile& file, Summary& summary) {
  const Json& root = file.root();
  // Release 0.1 wrote none of these.
  summary.rewrote = !summary.changed.empty();
  MISFOLD_RETURN_IF_ERROR(file.Get(root, "rewrote", summary.rewrote));
  MISFOLD_RETURN_IF_ERROR(
      file.Get(root, "expects_rewrite", summary.expects_rewrite));
  const Json* reach = root.Find("reach");
  if (reach == nullptr) return absl::OkStatus();
  std::vector<std::string> never;
  MISFOLD_RETURN_IF_ERROR(file.Get(*reach, "never", never));
  MISFOLD_RETURN_IF_ERROR(
      ReadCounts(file, reach->Find("fired"), summary.fired));
  summary.rules.insert(never.begin(), never.end());
  for (const auto& [rule, count] : summary.fired) summary.rules.insert(rule);
  return absl::OkStatus();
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
  json.Set("format", kFileFormat)
      .Set("target", summary.target)
      .Set("seed", summary.seed)
      .Set("graphs", summary.graphs)
      .Set("checked", summary.checked);
  for (const auto& [name, field] : kCountFields) json.Set(name, summary.*field);
  json.Set("skip_examples", summary.skip_examples)
      .Set("fixed", summary.fixed)
      .Set("resumed_after", summary.resumed_after)
      .Set("shard", summary.shard)
      .Set("shard_count", summary.shard_count)
      .Set("unfinished", summary.unfinished)
      .Set("reducing_runs", summary.reducing_runs)
      .Set("seconds", JsonValue::Seconds(summary.seconds))
      .Set("cpu_seconds", JsonValue::Seconds(summary.cpu_seconds))
      .Set("rewrites", summary.rewrites)
      .Set("rewrote", summary.rewrote)
      .Set("expects_rewrite", summary.expects_rewrite)
      .Set("reach", std::move(JsonValue::Object()
                                  .Set("fired", summary.fired)
                                  .Set("never", NeverFired(summary))));
  if (summary.untried_pairs) json.Set("untried_pairs", *summary.untried_pairs);
  return WriteFile(out / "summary.json", json.Document());
}

absl::StatusOr<Summary> ReadSummary(const Path& out) {
  MISFOLD_ASSIGN_OR_RETURN(const JsonFile file,
                           JsonFile::Read(out / "summary.json"));
  const Json& root = file.root();
  Summary summary;
  std::vector<std::string> rewrites;
  std::vector<std::string> untried_pairs;
  for (const absl::Status& status :
       {file.Get(root, "rewrites", rewrites),
        file.Get(root, "untried_pairs", untried_pairs),
        file.Get(root, "resumed_after", summary.resumed_after),
        file.Get(root, "target", summary.target),
        file.Get(root, "seed", summary.seed),
        file.Get(root, "shard", summary.shard),
        file.Get(root, "shard_count", summary.shard_count),
        file.Get(root, "unfinished", summary.unfinished),
        file.Get(root, "reducing_runs", summary.reducing_runs),
        file.Get(root, "graphs", summary.graphs),
        file.Get(root, "checked", summary.checked),
        file.Get(root, "fixed", summary.fixed),
        file.Get(root, "skip_examples", summary.skip_examples),
        file.Get(root, "seconds", summary.seconds),
        file.Get(root, "cpu_seconds", summary.cpu_seconds)}) {
    MISFOLD_RETURN_IF_ERROR(status);
  }
  summary.rewrites = {rewrites.begin(), rewrites.end()};
  if (root.Find("untried_pairs") != nullptr)
    summary.untried_pairs.emplace(untried_pairs.begin(), untried_pairs.end());
  for (const auto& [name, field] : kCountFields)
    MISFOLD_RETURN_IF_ERROR(ReadCounts(file, root.Find(name), summary.*field));
  MISFOLD_RETURN_IF_ERROR(ReadReach(file, summary));
  return summary;
}

}  // namespace misfold
