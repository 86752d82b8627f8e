#include "targets/options.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "support/process.h"
#include "support/spelling.h"
#include "support/status.h"

namespace misfold {
namespace {

absl::Status CheckOneOf(const OptionInfo& option, const std::string& word,
                        const std::vector<std::string>& valid) {
  MISFOLD_REQUIRE(valid.empty() || absl::c_linear_search(valid, word), "--set ",
                  option.name, ": '", word, "' is not one of ",
                  absl::StrJoin(valid, ", "), NearestWordHint(word, valid));
  return absl::OkStatus();
}

bool IsFlag(const OptionInfo& option) {
  return option.default_value == "true" || option.default_value == "false";
}

absl::Status CheckValue(const OptionInfo& option, std::string& value) {
  if (option.is_list) {
    if (value == "all") value = absl::StrJoin(option.members, ",");
    for (const std::string& member : SplitList(value))
      MISFOLD_RETURN_IF_ERROR(CheckOneOf(option, member, option.members));
  } else if (!option.values.empty()) {
    return CheckOneOf(option, value, option.values);
  } else if (IsFlag(option)) {
    MISFOLD_REQUIRE(value == "true" || value == "false", "--set ", option.name,
                    " takes true or false, not '", value, "'");
  }
  return absl::OkStatus();
}

bool IsNumber(absl::string_view text) {
  double number = 0;
  return absl::SimpleAtod(text, &number);
}

bool IsPlainName(absl::string_view word) {
  return absl::ascii_isalpha(word[0]) && absl::c_all_of(word, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_';
         });
}

// Whether the target itself names each word of the value.
bool IsDeclared(const OptionInfo& option, absl::string_view value) {
  if (IsNumber(option.default_value) && IsNumber(value)) return true;
  const std::vector<std::string> declared = SplitList(
      absl::StrCat(option.default_value, IsFlag(option) ? ",true,false," : ",",
                   absl::StrJoin(option.alternatives, ","), ",",
                   absl::StrJoin(option.members, ","), ",",
                   absl::StrJoin(option.values, ",")));
  // The worker looks up the members of such a list when it gets them.
  const bool takes_any_name = option.is_list && option.members.empty();
  return absl::c_all_of(SplitList(value), [&](const std::string& word) {
    return absl::c_linear_search(declared, word) ||
           (takes_any_name && IsPlainName(word));
  });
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
  std::vector<std::string> names;
  names.reserve(target.options.size());
  for (const OptionInfo& option : target.options) names.push_back(option.name);
  for (auto& [name, value] : options) {
    const OptionInfo* option = FindOption(target, name);
    MISFOLD_REQUIRE(option != nullptr, target.label, " has no option '", name,
                    "'", NearestWordHint(name, names),
                    "; `misfold targets` lists its options");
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

absl::Status CheckStoredOptions(const TargetInfo& target, const Options& stored,
                                const Options& given) {
  for (const auto& [name, value] : stored) {
    const OptionInfo* option = FindOption(target, name);
    MISFOLD_REQUIRE(
        option == nullptr || given.contains(name) || IsDeclared(*option, value),
        "a stored option is not one that ", target.label,
        " declares: ", "if you trust it, give --set ",
        ShellQuote(absl::StrCat(name, "=", value)));
  }
  return absl::OkStatus();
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

Options OptionsOfText(absl::string_view text) {
  Options options;
  for (absl::string_view setting : absl::StrSplit(text, ' ', absl::SkipEmpty()))
    options.insert(std::pair<std::string, std::string>(
        absl::StrSplit(setting, absl::MaxSplits('=', 1))));
  return options;
}

}  // namespace misfold
