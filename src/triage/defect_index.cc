#include "triage/defect_index.h"

#include "findings/rank.h"
#include "support/status.h"

namespace misfold {
namespace {

DefectIndex::Signature SignatureOfFinding(const std::string& id,
                                          const Finding& finding) {
  return {id,
          finding.symptom(),
          finding.pattern,
          finding.options,
          /*is_erratic=*/false,
          /*hurts_few=*/!IsPlanted(finding) && !HurtsEveryone(finding)};
}

}  // namespace

void DefectIndex::Remember(Signature signature) {
  auto signatures = std::make_shared<std::vector<Signature>>(*signatures_);
  signatures->push_back(std::move(signature));
  signatures_ = std::move(signatures);
}

void DefectIndex::Load(std::vector<StoredFinding> findings, Origin origin) {
  const std::lock_guard lock(mutex_);
  for (StoredFinding& stored : findings) {
    Finding& finding = stored.finding;
    // A user may rename a finding's folder; its pattern still tells its id.
    const std::string id =
        finding.pattern.empty()
            ? finding.id
            : DefectId(finding.symptom(), finding.pattern, finding.options);
    if (entries_.contains(id)) continue;
    Remember(SignatureOfFinding(id, finding));
    const int64_t hits = finding.hits;
    entries_.emplace(id, Entry{.finding = std::move(finding),
                               .origin = origin,
                               .hits_on_disk = hits});
  }
}

DefectIndex::Signatures DefectIndex::signatures() const {
  const std::lock_guard lock(mutex_);
  return signatures_;
}

bool DefectIndex::Knows(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(id);
}

std::optional<std::string> DefectIndex::AcceptedFault(
    const Options& options) const {
  const std::lock_guard lock(mutex_);
  return FindAcceptedFault(options);
}

std::optional<std::string> DefectIndex::FindAcceptedFault(
    const Options& options) const {
  for (const auto& [id, entry] : entries_) {
    if (entry.origin == Origin::kBaseline && IsPlanted(entry.finding) &&
        entry.finding.options == options)
      return id;
  }
  return std::nullopt;
}

void DefectIndex::CountHit(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(id); found != entries_.end()) {
    ++found->second.finding.hits;
    ++found->second.hits_this_run;
  }
}

void DefectIndex::AddAlias(Signature signature) {
  constexpr int64_t kMostAliases = 64;
  const std::lock_guard lock(mutex_);
  const auto same_id = [&](const Signature& known) {
    return known.id == signature.id;
  };
  signature.is_alias =
      absl::c_any_of(*signatures_, [&](const Signature& known) {
        return same_id(known) && known.symptom == signature.symptom;
      });
  const auto same = [&](const Signature& known) {
    return same_id(known) && known.pattern == signature.pattern &&
           known.symptom == signature.symptom &&
           known.is_erratic == signature.is_erratic;
  };
  if (absl::c_none_of(*signatures_, same) &&
      absl::c_count_if(*signatures_, same_id) < kMostAliases)
    Remember(std::move(signature));
}

absl::Status DefectIndex::Add(Finding finding) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(finding.id); found != entries_.end()) {
    ++found->second.finding.hits;
    ++found->second.hits_this_run;
    return absl::OkStatus();
  }
  MISFOLD_RETURN_IF_ERROR(WriteFinding(findings_folder_ / finding.id, finding));
  Remember(SignatureOfFinding(finding.id, finding));
  on_new_(finding);
  const std::string id = finding.id;
  constexpr int kPlainerCaseTries = 3;
  entries_.emplace(
      id, Entry{std::move(finding), Origin::kThisRun, 1, 1, kPlainerCaseTries});
  return absl::OkStatus();
}

absl::Status DefectIndex::Fold(const std::string& id, const std::string& into) {
  const std::lock_guard lock(mutex_);
  const auto folded = entries_.find(id);
  const auto kept = entries_.find(into);
  if (folded == entries_.end() || kept == entries_.end() || folded == kept)
    return absl::OkStatus();
  Finding& finding = kept->second.finding;
  finding.hits += folded->second.finding.hits;
  finding.first_seen_s =
      std::min(finding.first_seen_s, folded->second.finding.first_seen_s);
  kept->second.hits_this_run += folded->second.hits_this_run;
  entries_.erase(folded);
  auto signatures = std::make_shared<std::vector<Signature>>(*signatures_);
  for (Signature& signature : *signatures) {
    if (signature.id == id) signature.id = into;
  }
  signatures_ = std::move(signatures);
  return RemoveFinding(findings_folder_ / id);
}

bool DefectIndex::ClaimPlainerCase(const std::string& id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  return found != entries_.end() && !found->second.finding.options.empty() &&
         found->second.plainer_case_tries-- > 0;
}

bool DefectIndex::HasMilderCase(const std::string& id, Kind kind) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.origin == Origin::kThisRun &&
         found->second.finding.verdict.kind < kind;
}

absl::Status DefectIndex::ReplaceCase(Finding finding) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(finding.id);
  if (found == entries_.end()) return absl::OkStatus();
  Finding& old = found->second.finding;
  finding.hits = old.hits;
  finding.first_seen_s = old.first_seen_s;
  finding.seed = old.seed;
  old = std::move(finding);
  return WriteFinding(findings_folder_ / old.id, old);
}

absl::Status DefectIndex::Flush() {
  const std::lock_guard lock(mutex_);
  for (auto& [id, entry] : entries_) {
    if (entry.origin == Origin::kBaseline ||
        entry.hits_on_disk == entry.finding.hits)
      continue;
    MISFOLD_RETURN_IF_ERROR(
        UpdateFinding(findings_folder_ / entry.finding.id, entry.finding));
    entry.hits_on_disk = entry.finding.hits;
  }
  return absl::OkStatus();
}

std::vector<DefectIndex::Entry> DefectIndex::Ranked(
    absl::FunctionRef<bool(const Entry&)> is_wanted) const {
  const std::lock_guard lock(mutex_);
  std::vector<Entry> wanted;
  for (const auto& [id, entry] : entries_) {
    if (is_wanted(entry)) wanted.push_back(entry);
  }
  absl::c_stable_sort(wanted, [](const Entry& a, const Entry& b) {
    return RankOf(a.finding) > RankOf(b.finding);
  });
  return wanted;
}

std::vector<DefectIndex::Entry> DefectIndex::Hit() const {
  return Ranked([](const Entry& entry) { return entry.hits_this_run > 0; });
}

std::vector<DefectIndex::Entry> DefectIndex::ToReport() const {
  return Ranked([&](const Entry& entry) {
    return entry.hits_this_run > 0 ||
           (entry.origin == Origin::kEarlierRun &&
            !FindAcceptedFault(entry.finding.options));
  });
}

int64_t DefectIndex::CountNew() const {
  const std::lock_guard lock(mutex_);
  return absl::c_count_if(entries_, [](const auto& entry) {
    return entry.second.hits_this_run > 0 &&
           entry.second.origin != Origin::kBaseline;
  });
}

}  // namespace misfold
