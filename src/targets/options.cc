#include "targets/options.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "support/status.h"

namespace misfold {
namespace {

absl::Status CheckValue(const OptionInfo& option, std::string& value) {
  if (option.is_list) {
    if (value == "all") value = absl::StrJoin(option.members, ",");
    for (const std::string& member : SplitList(value)) {
      MISFOLD_REQUIRE(option.members.empty() ||
                          absl::c_linear_search(option.members, member),
                      "--set ", option.name, ": '", member, "' is not one of ",
                      absl::StrJoin(option.members, ", "));
    }
  } else if (!option.values.empty()) {
    MISFOLD_REQUIRE(absl::c_linear_search(option.values, value), "--set ",
                    option.name, ": '", value, "' is not one of ",
                    absl::StrJoin(option.values, ", "));
  } else if (option.default_value == "true" ||
             option.default_value == "false") {
    MISFOLD_REQUIRE(value == "true" || value == "false", "--set ", option.name,
                    " takes true or false, not '", value, "'");
  }
  return absl::OkStatus();
}

// Usually the default. Otherwise a few random passes, with or without the
// default ones.
std::string VaryPasses(const OptionInfo& option, Random& random) {
  if (option.members.empty() || random.Percent(65)) return option.default_value;
  std::vector<std::string> passes(random.Pick({1, 1, 2, 3, 5}));
  for (std::string& pass : passes) pass = random.Pick(option.members);
  if (random.Percent(50)) passes.push_back(option.default_value);
  if (random.Percent(30)) random.Shuffle(passes);
  return absl::StrJoin(passes, ",");
}

}  // namespace

const OptionInfo* FindOption(const TargetInfo& target, absl::string_view name) {
  const auto found = absl::c_find_if(
      target.options,
      [&](const OptionInfo& option) { return option.name == name; });
  return found == target.options.end() ? nullptr : &*found;
}

std::vector<std::string> SplitList(absl::string_view list) {
  return absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty());
}

std::vector<std::string> ListedIn(const Options& options,
                                  absl::string_view name) {
  const auto found = options.find(std::string(name));
  return found == options.end() ? std::vector<std::string>()
                                : SplitList(found->second);
}

absl::StatusOr<Options> CheckOptions(const TargetInfo& target,
                                     Options options) {
  for (auto& [name, value] : options) {
    const OptionInfo* option = FindOption(target, name);
    MISFOLD_REQUIRE(option != nullptr, target.label, " has no option '", name,
                    "'; `misfold targets` lists its options");
    MISFOLD_RETURN_IF_ERROR(CheckValue(*option, value));
    if (option->is_list) value = absl::StrJoin(SplitList(value), ",");
  }
  return options;
}

Options WithoutDefaults(const TargetInfo& target, Options options) {
  std::erase_if(options, [&](const auto& entry) {
    const OptionInfo* option = FindOption(target, entry.first);
    return option == nullptr || option->default_value == entry.second;
  });
  return options;
}

Options VaryOptions(const TargetInfo& target, const Options& fixed,
                    Random& random) {
  Options options = fixed;
  const int percent = random.Pick({0, 20, 50, 50});
  for (const OptionInfo& option : target.options) {
    if (option.name == kPassesOption) {
      options.emplace(option.name, VaryPasses(option, random));
    } else if (!option.alternatives.empty() && random.Percent(percent)) {
      options.emplace(option.name, random.Pick(option.alternatives));
    }
  }
  return WithoutDefaults(target, std::move(options));
}

std::string OptionsText(const Options& options) {
  return absl::StrJoin(options, " ", absl::PairFormatter("="));
}

}  // namespace misfold
