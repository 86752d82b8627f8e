#include "dialects/hlo/dump.h"

#include <map>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "support/files.h"

namespace misfold {
namespace {

struct DumpedModule {
  // What ran since the file before.
  std::string pass;
  Path path;
};

// Each module's files, by their number.
using ModuleHistory = std::map<int64_t, DumpedModule>;

// The names are
//   module_0001.NAME.before_optimizations.txt
//   module_0001.NAME.0007.PIPELINE.after_PASS.before_NEXT.txt
//   module_0001.NAME.cpu_after_optimizations.txt
void AddDumpedFile(const Path& path,
                   std::map<std::string, ModuleHistory>& modules) {
  const std::string file = path.filename();
  absl::string_view name = file;
  const size_t start = name.find("module_");
  if (start == absl::string_view::npos || !absl::ConsumeSuffix(&name, ".txt"))
    return;
  ModuleHistory& history = modules[file.substr(0, file.find('.', start))];
  if (absl::EndsWith(name, ".before_optimizations")) {
    history[-1] = {"", path};
  } else if (absl::EndsWith(name, "after_optimizations")) {
    history[std::numeric_limits<int64_t>::max()] = {"the last passes", path};
  }
  constexpr absl::string_view kAfter = ".after_";
  const size_t after = name.rfind(kAfter);
  const size_t before = name.rfind(".before_");
  if (before == absl::string_view::npos || after > before) return;
  // A module's name may end in a number too, so the last one counts.
  int64_t step = -1;
  for (absl::string_view part : absl::StrSplit(name.substr(0, after), '.')) {
    if (int64_t number = 0; absl::SimpleAtoi(part, &number)) step = number;
  }
  const size_t pass = after + kAfter.size();
  if (step < 0 || pass > before) return;
  const absl::string_view ran = name.substr(pass, before - pass);
  history[step] = {ran == "pipeline-start" ? "passes that were not dumped"
                                           : std::string(ran),
                   path};
}

}  // namespace

std::vector<DumpedPass> PassesOfXlaDump(const GraphBytes& dump) {
  if (!IsFolder(dump.path)) return {};
  std::map<std::string, ModuleHistory> modules;
  for (const Path& path : ListFolder(dump.path)) AddDumpedFile(path, modules);
  std::vector<DumpedPass> passes;
  for (const auto& [module, history] : modules) {
    const DumpedModule* last = nullptr;
    for (const auto& [step, dumped] : history) {
      if (last != nullptr)
        passes.push_back({dumped.pass, {{last->path}}, {dumped.path}});
      last = &dumped;
    }
  }
  return passes;
}

}  // namespace misfold
