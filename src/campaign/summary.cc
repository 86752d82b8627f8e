#include "campaign/summary.h"

#include "absl/strings/str_format.h"
#include "findings/store.h"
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
  JsonMembers json = {{"format", absl::StrCat(kFileFormat)},
                      {"target", JsonString(summary.target)},
                      {"seed", absl::StrCat(summary.seed)},
                      {"graphs", absl::StrCat(summary.graphs)},
                      {"checked", absl::StrCat(summary.checked)}};
  for (const auto& [name, field] : kCountFields) {
    JsonMembers counts;
    for (const auto& [key, count] : summary.*field)
      counts.emplace_back(key, absl::StrCat(count));
    json.emplace_back(name, JsonObject(counts));
  }
  JsonMembers examples;
  for (const auto& [reason, message] : summary.skip_examples)
    examples.emplace_back(reason, JsonString(message));
  json.insert(json.end(),
              {{"skip_examples", JsonObject(examples)},
               {"fixed", JsonStrings(summary.fixed)},
               {"resumed_after", absl::StrCat(summary.resumed_after)},
               {"shard", absl::StrCat(summary.shard)},
               {"shard_count", absl::StrCat(summary.shard_count)},
               {"unfinished", absl::StrCat(summary.unfinished)},
               {"seconds", absl::StrFormat("%.3f", summary.seconds)},
               {"cpu_seconds", absl::StrFormat("%.3f", summary.cpu_seconds)}});
  json.emplace_back("rewrites", JsonStrings({summary.rewrites.begin(),
                                             summary.rewrites.end()}));
  if (summary.untried_pairs)
    json.emplace_back("untried_pairs",
                      JsonStrings({summary.untried_pairs->begin(),
                                   summary.untried_pairs->end()}));
  return WriteFile(out / "summary.json", JsonDocument(json));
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
