#include "cli/completion.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "export/export.h"
#include "targets/install.h"

namespace misfold {
namespace {

constexpr absl::string_view kCompletionScript = R"bash(# shellcheck shell=bash
_misfold() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --target | setup | targets) choices="$TARGETS" ;;
    --format) choices="$FORMATS" ;;
  esac
  if ((COMP_CWORD == 1)); then
    choices="$COMMANDS --help --version"
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
$FLAGS    esac
  fi
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _misfold misfold
)bash";

}  // namespace

std::string CompletionScript(const CLI::App& app) {
  std::string targets = "sample cmd worker";
  for (const ProductInfo& target : Products())
    absl::StrAppend(&targets, " ", target.name);
  std::vector<std::string> names;
  std::string flags;
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    names.push_back(command->get_name());
    std::vector<std::string> own;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames())
        own.push_back("--" + name);
    }
    absl::StrAppend(&flags, "      ", names.back(), ") choices=\"",
                    absl::StrJoin(own, " "), "\" ;;\n");
  }
  return absl::StrReplaceAll(
      kCompletionScript,
      {{"$TARGETS", targets},
       {"$FORMATS",
        absl::StrReplaceAll(kExportFormats, {{",", ""}, {" or", ""}})},
       {"$COMMANDS", absl::StrJoin(names, " ")},
       {"$FLAGS", flags}});
}

}  // namespace misfold
