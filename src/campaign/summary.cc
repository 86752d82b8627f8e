#include "campaign/summary.h"

#include "findings/store.h"
#include "support/json_value.h"
#include "support/status.h"

namespace misfold {
namespace {

constexpr std::array<std::pair<const char*, Counts Summary::*>, 6>
    kCountFields = {{{"skipped", &Summary::skipped},
                     {"changed", &Summary::changed},
                     {"tolerated", &Summary::tolerated},
                     {"allowances", &Summary::allowances},
                     {"findings", &Summary::findings},
                     {"known", &Summary::known}}};

}  // namespace

void Summary::Add(const Summary& other) {
  graphs += other.graphs;
  checked += other.checked;
  unfinished += other.unfinished;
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
      .Set("seconds", JsonValue::Seconds(summary.seconds))
      .Set("cpu_seconds", JsonValue::Seconds(summary.cpu_seconds))
      .Set("rewrites", summary.rewrites);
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
  for (const auto& [name, field] : kCountFields) {
    const Json* counts = root.Find(name);
    for (size_t i = 0; counts != nullptr && i < counts->items.size(); ++i) {
      const std::string& key = counts->items[i].key;
      MISFOLD_RETURN_IF_ERROR(file.Get(*counts, key, (summary.*field)[key]));
    }
  }
  return summary;
}

}  // namespace misfold
