#include "report/markup.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "support/json.h"

namespace misfold {

std::string EscapeMarkup(absl::string_view text) {
  std::string escaped;
  for (char c :
       absl::StrReplaceAll(ValidUtf8(text), {{"&", "&amp;"},
                                             {"<", "&lt;"},
                                             {">", "&gt;"},
                                             {"\"", "&quot;"},
                                             {"'", "&#39;"},
                                             {"\xEF\xBF\xBE", "\uFFFD"},
                                             {"\xEF\xBF\xBF", "\uFFFD"}})) {
    const bool is_control =
        static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    escaped += is_control ? std::string("\uFFFD") : std::string(1, c);
  }
  return escaped;
}

std::string Tag(
    absl::string_view name, absl::string_view content,
    std::initializer_list<std::pair<absl::string_view, absl::string_view>>
        attributes) {
  std::string start(name);
  for (const auto& [key, value] : attributes)
    absl::StrAppend(&start, " ", key, "=\"", EscapeMarkup(value), "\"");
  return absl::StrCat("<", start, ">", content, "</", name, ">");
}

std::string EscapeMarkdown(absl::string_view text) {
  std::string escaped;
  for (char c : text) {
    if (absl::StrContains("\\`*_[]<>|#~&$!", c)) escaped += '\\';
    escaped += c == '\n' || c == '\r' ? ' ' : c;
  }
  return escaped;
}

std::string CodeBlock(absl::string_view text, absl::string_view language) {
  std::string fence = "```";
  while (absl::StrContains(text, fence)) fence += '`';
  return absl::StrCat(fence, language, "\n", text,
                      absl::EndsWith(text, "\n") ? "" : "\n", fence, "\n");
}

}  // namespace misfold
