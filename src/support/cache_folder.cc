#include "support/cache_folder.h"

#include <cstdlib>

namespace misfold {

Path CacheFolder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return Path(value != nullptr ? value : "");
  };
  if (!variable("MISFOLD_CACHE").empty())
    return std::filesystem::absolute(variable("MISFOLD_CACHE"));
  return (variable("XDG_CACHE_HOME").empty() ? variable("HOME") / ".cache"
                                             : variable("XDG_CACHE_HOME")) /
         "misfold";
}

}  // namespace misfold
