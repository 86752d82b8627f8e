#include "search/corpus_folder.h"

#include <filesystem>
#include <map>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cases/case_file.h"
#include "check/check.h"
#include "dialects/list.h"
#include "reduce/cost.h"
#include "reduce/pieces.h"
#include "search/feedback.h"
#include "support/memory.h"
#include "support/status.h"
#include "targets/options.h"
#include "triage/replay.h"

namespace misfold {
namespace {

constexpr absl::string_view kGrownPrefix = "misfold-seed-";

bool IsGrown(const Path& path) {
  return absl::StartsWith(path.filename().string(), kGrownPrefix);
}

std::vector<Path> GrownFiles(const Path& folder) {
  std::vector<Path> files = ListFolder(folder);
  std::erase_if(files, std::not_fn(IsGrown));
  return files;
}

// Files beside a graph may be its notes, inputs or weights.
bool MayHoldGraph(const Path& path) {
  if (IsModelNamedPb(path)) return Exists(path);
  return Exists(path) && !IsArrayFile(path) && Extension(path) != ".json" &&
         Extension(path) != ".md" && Extension(path) != ".data";
}

// A subfolder of a corpus is either one case, or a folder of graphs.
std::vector<Path> GraphFiles(const Path& folder) {
  std::vector<Path> files;
  for (const Path& entry : ListFolder(folder)) {
    if (!IsFolder(entry)) {
      if (MayHoldGraph(entry)) files.push_back(entry);
    } else if (Exists(GraphPath(entry))) {
      files.push_back(GraphPath(entry));
    } else {
      absl::c_copy_if(
          ListFolder(entry), std::back_inserter(files),
          [](const Path& path) { return DialectOfPath(path) != nullptr; });
    }
  }
  return files;
}

absl::StatusOr<std::vector<Seed>> ReadPieces(const Path& path) {
  MISFOLD_ASSIGN_OR_RETURN(const CaseFile read,
                           ReadCase(path, {.open_size = 1}));
  std::vector<Seed> pieces;
  for (Graph& piece : SmallPieces(read.graph))
    pieces.push_back({std::move(piece), read.options});
  MISFOLD_REQUIRE(!pieces.empty(), path.string(),
                  ": no part of it could be made small enough");
  return pieces;
}

absl::Status RemoveFile(const Path& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  MISFOLD_REQUIRE(!error, "cannot remove ", path.string(), ": ",
                  error.message());
  return absl::OkStatus();
}

absl::Status RemoveOldestSeeds(const Path& folder) {
  const std::vector<Path> files = GrownFiles(folder);
  if (files.size() <= kMostGrownSeeds) return absl::OkStatus();
  std::vector<std::pair<std::filesystem::file_time_type, Path>> dated;
  std::error_code ignored;
  dated.reserve(files.size());
  for (const Path& file : files)
    dated.emplace_back(std::filesystem::last_write_time(file, ignored), file);
  absl::c_sort(dated);
  dated.resize(dated.size() - kMostGrownSeeds);
  for (const auto& [time, file] : dated)
    MISFOLD_RETURN_IF_ERROR(RemoveFile(file));
  return absl::OkStatus();
}

}  // namespace

std::vector<StoredSeed> ReadCorpus(const Path& folder, const Warn& warn) {
  std::vector<StoredSeed> seeds;
  absl::flat_hash_set<uint64_t> seen;
  size_t from_user = 0;
  size_t beyond_limit = 0;
  for (const Path& path : GraphFiles(folder)) {
    if (from_user >= kMostUserSeeds && !IsGrown(path)) {
      ++beyond_limit;
      continue;
    }
    absl::StatusOr<std::vector<Seed>> pieces = WithinMemory(
        "reading " + path.string(), [&] { return ReadPieces(path); });
    if (!pieces.ok()) {
      warn(absl::StrCat(pieces.status().message(),
                        "; this corpus file is left out"));
      continue;
    }
    for (Seed& piece : *pieces) {
      if (!seen.insert(Fingerprint(piece.graph)).second) continue;
      from_user += IsGrown(path) ? 0 : 1;
      seeds.push_back({path, std::move(piece)});
    }
  }
  if (beyond_limit > 0)
    warn(absl::StrCat("a corpus gives at most ", kMostUserSeeds,
                      " pieces, so this many of the last files in ",
                      folder.string(), " are left out: ", beyond_limit));
  return seeds;
}

std::vector<Path> UsersFiles(const std::vector<StoredSeed>& seeds) {
  constexpr size_t kMostFiles = 256;
  std::vector<Path> files;
  for (const auto& [path, seed] : seeds) {
    if (!IsGrown(path) && files.size() < kMostFiles &&
        (files.empty() || files.back() != path))
      files.push_back(path);
  }
  return files;
}

void DropUndeclaredOptions(const TargetInfo& target, const Options& given,
                           const Warn& warn, std::vector<StoredSeed>& seeds) {
  absl::flat_hash_set<std::string> said;
  for (auto& [path, seed] : seeds) {
    // A campaign puts the given options over those of a seed.
    const absl::Status status = CheckStoredOptions(target, seed.options, given);
    if (status.ok()) continue;
    seed.options.clear();
    if (said.emplace(status.message()).second)
      warn(absl::StrCat(path.string(), " runs without its options, since ",
                        status.message()));
  }
}

void WarnOfUnsuitedFiles(const std::vector<StoredSeed>& seeds,
                         const Generator& generator, const Warn& warn) {
  constexpr size_t kMostNamed = 8;
  std::map<std::string, bool> suits;
  for (const auto& [path, seed] : seeds) {
    if (!IsGrown(path)) suits[path] |= generator.Admits(seed.graph);
  }
  std::vector<std::string> names;
  for (const auto& [name, is_suited] : suits) {
    if (!is_suited) names.push_back(name);
  }
  if (names.empty()) return;
  if (names.size() > kMostNamed) {
    names[kMostNamed] =
        absl::StrCat("and ", names.size() - kMostNamed, " more");
    names.resize(kMostNamed + 1);
  }
  warn(
      "these corpus files are not run, since their format, ops or types do not "
      "suit this target and these flags: " +
      absl::StrJoin(names, ", "));
}

absl::Status AddToCorpus(const Path& folder,
                         const std::vector<GrownSeed>& seeds) {
  if (seeds.empty()) return absl::OkStatus();
  for (const auto& [rewrite, seed] : seeds) {
    const Path path =
        folder / absl::StrCat(kGrownPrefix,
                              absl::Hex(rewrite, absl::kZeroPad16),
                              kOwnTextExtension);
    if (Exists(path)) continue;
    Options options = seed->options;
    options.erase(kFaultsOption);
    MISFOLD_RETURN_IF_ERROR(
        WriteFile(path, OptionsComment(options) + OwnText(seed->graph),
                  /*durable=*/false));
  }
  return RemoveOldestSeeds(folder);
}

absl::StatusOr<Minimized> MinimizeCorpus(const Path& folder, Target& target,
                                         const Options& overrides,
                                         const Warn& warn) {
  MISFOLD_REQUIRE(IsFolder(folder), "there is no corpus folder ",
                  folder.string());
  const std::vector<Path> files = GrownFiles(folder);
  std::vector<StoredSeed> seeds = ReadCorpus(folder, warn);
  std::erase_if(seeds,
                [](const StoredSeed& stored) { return !IsGrown(stored.path); });
  absl::c_stable_sort(seeds, [](const StoredSeed& a, const StoredSeed& b) {
    return CostOf(a.seed.graph) < CostOf(b.seed.graph);
  });

  absl::flat_hash_set<uint64_t> rewrites;
  absl::flat_hash_set<std::string> kept;
  for (const auto& [path, seed] : seeds) {
    const absl::StatusOr<Options> options =
        OptionsFor(target.info(), seed.options, overrides);
    if (!options.ok())
      warn(absl::StrCat(path.string(),
                        " is kept and not run: ", options.status().message()));
    if (!options.ok() ||
        DialectWithOpsOf(DialectOf(seed.graph), target.info()) == nullptr) {
      kept.insert(path);
      continue;
    }
    MISFOLD_ASSIGN_OR_RETURN(const Graph graph,
                             GraphFor(target.info(), seed.graph));
    MISFOLD_ASSIGN_OR_RETURN(
        const Answer answer,
        target.RunOne({.graph = &graph, .options = *options}));
    const Graph* rewritten = LastGraph(answer);
    const std::optional<Feature> feature =
        rewritten != nullptr ? RewriteFeature(graph, *rewritten) : std::nullopt;
    if (feature && rewrites.insert(feature->rewrite).second) kept.insert(path);
  }
  for (const Path& file : files) {
    if (!kept.contains(file.string()))
      MISFOLD_RETURN_IF_ERROR(RemoveFile(file));
  }
  return Minimized{std::ssize(files), std::ssize(kept)};
}

}  // namespace misfold
