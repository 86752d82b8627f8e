// Escapes text for HTML, XML and Markdown.

#ifndef MISFOLD_REPORT_MARKUP_H_
#define MISFOLD_REPORT_MARKUP_H_

#include <initializer_list>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"

namespace misfold {

// For element content and quoted attributes. What XML forbids (control
// characters, U+FFFE and U+FFFF) and bytes that are not UTF-8 become U+FFFD.
std::string EscapeMarkup(absl::string_view text);

// An element around `content`, which is markup. The attributes are escaped.
std::string Tag(
    absl::string_view name, absl::string_view content,
    std::initializer_list<std::pair<absl::string_view, absl::string_view>>
        attributes = {});

// For running text and table cells, on one line.
std::string EscapeMarkdown(absl::string_view text);

// A fenced block that nothing in `text` can close.
std::string CodeBlock(absl::string_view text, absl::string_view language = "");

}  // namespace misfold

#endif  // MISFOLD_REPORT_MARKUP_H_
