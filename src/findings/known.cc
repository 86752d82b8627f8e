#include "findings/known.h"

#include "findings/store.h"
#include "support/status.h"
#include "targets/install.h"

namespace misfold {
namespace {

struct Catalog {
  // A defect may be there under several ids, and targets may share one.
  std::map<std::string, std::vector<KnownDefect>> by_id;
  std::vector<std::pair<KnownCase, KnownDefect>> cases;
};
using FilesByName = std::map<std::string, JsonFile>;

absl::Status AddToCatalog(const std::string& folder,
                          std::map<std::string, FilesByName>& folders,
                          Catalog& catalog) {
  FilesByName& files = folders[folder];
  KnownDefect defect = {.id = folder};
  const JsonFile* about = &files["about.json"];
  MISFOLD_RETURN_IF_ERROR(about->Get("same_as", defect.id));
  if (folders.contains(defect.id)) about = &folders[defect.id]["about.json"];
  MISFOLD_RETURN_IF_ERROR(about->Get("defect", defect.description));
  MISFOLD_RETURN_IF_ERROR(about->Get("report", defect.report));
  Finding stored;
  MISFOLD_RETURN_IF_ERROR(ReadIdentityJson(files["case.json"], stored));
  defect.targets.insert(TargetSpec::Parse(stored.target).name);
  const JsonFile& replays = files["replays.json"];
  for (const Json& replay : replays.root().items) {
    std::string kind;
    MISFOLD_RETURN_IF_ERROR(replays.Get(replay, "kind", kind));
    if (kind == KindName(Kind::kNone)) defect.passes_on.push_back(replay.key);
    if (kind == KindName(stored.verdict.kind))
      defect.targets.insert(TargetSpec::Parse(replay.key).name);
  }
  // As for a baseline, the stored pattern tells the id that it would get today.
  catalog.cases.push_back(
      {{folder, stored.symptom(), stored.pattern, stored.options}, defect});
  catalog.by_id[DefectId(stored.symptom(), stored.pattern, stored.options)]
      .push_back(defect);
  catalog.by_id[folder].insert(catalog.by_id[folder].begin(),
                               std::move(defect));
  return absl::OkStatus();
}

// A test checks that every reproducer can be read.
Catalog ReadCatalog() {
  std::map<std::string, FilesByName> folders;
  for (const EmbeddedFile& file : EmbeddedReproducers()) {
    const Path path = std::string(file.path);
    if (path.extension() != ".json") continue;
    folders[path.parent_path()][path.filename()] =
        JsonFile::Parse(path, std::string(file.text)).value_or(JsonFile());
  }
  Catalog catalog;
  for (const auto& entry : folders)
    AddToCatalog(entry.first, folders, catalog).IgnoreError();
  return catalog;
}

const Catalog& TheCatalog() {
  static const Catalog& catalog = *new Catalog(ReadCatalog());
  return catalog;
}

}  // namespace

std::vector<KnownCase> KnownCasesOf(const std::string& target_label) {
  const std::string target = TargetSpec::Parse(target_label).name;
  std::vector<KnownCase> cases;
  if (FindProduct(target) == nullptr) return cases;
  for (const auto& [known, defect] : TheCatalog().cases) {
    if (defect.targets.contains(target) &&
        !absl::c_linear_search(defect.passes_on, target_label))
      cases.push_back(known);
  }
  return cases;
}

absl::StatusOr<Finding> ReadKnownCase(const KnownCase& known) {
  MISFOLD_ASSIGN_OR_RETURN(const TemporaryFolder folder,
                           TemporaryFolder::Create());
  for (const EmbeddedFile& file : EmbeddedReproducers()) {
    const Path path = std::string(file.path);
    if (path.parent_path() == known.folder)
      MISFOLD_RETURN_IF_ERROR(WriteFile(folder.path() / path.filename(),
                                        file.text, /*durable=*/false));
  }
  MISFOLD_ASSIGN_OR_RETURN(Finding finding, ReadFinding(folder.path()));
  // As in a campaign, the target gets the graph and not its file.
  finding.graph.original = nullptr;
  return finding;
}

const KnownDefect* FindKnownDefect(const Finding& finding) {
  const std::string target = TargetSpec::Parse(finding.target).name;
  if (finding.id.empty() || FindProduct(target) == nullptr) return nullptr;
  const auto& catalog = TheCatalog().by_id;
  const auto found = catalog.find(finding.id);
  if (found == catalog.end()) return nullptr;
  for (const KnownDefect& defect : found->second) {
    if (defect.targets.contains(target)) return &defect;
  }
  return nullptr;
}

}  // namespace misfold
