#include "report/width.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "report/text.h"

namespace misfold {
namespace {

std::string WrappedLine(absl::string_view line, size_t width) {
  constexpr size_t kHang = 8;
  const size_t own_indent = std::min(line.find_first_not_of(' '), line.size());
  const std::string carried(std::min(own_indent + kHang, width / 3), ' ');
  std::string lines;
  std::string rest(line);
  while (rest.size() > width) {
    const size_t first_blank = rest.find(' ', rest.find_first_not_of(' '));
    if (first_blank == std::string::npos) break;
    const size_t end =
        first_blank > width ? first_blank : rest.rfind(' ', width);
    const absl::string_view whole = rest;
    absl::StrAppend(
        &lines, absl::StripTrailingAsciiWhitespace(whole.substr(0, end)), "\n");
    const std::string tail(absl::StripAsciiWhitespace(whole.substr(end)));
    // A long word gives up its indent before it gives up fitting.
    const size_t word = std::min({tail.find(' '), tail.size(), width});
    rest = carried.substr(0, width - word) + tail;
  }
  return lines + rest;
}

}  // namespace

std::string Wrapped(absl::string_view text, size_t width) {
  if (width == 0) return std::string(text);
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [&](std::string* out, absl::string_view line) {
                         *out += WrappedLine(line, width);
                       });
}

std::string FittedTable(const std::vector<std::vector<std::string>>& rows,
                        size_t width) {
  std::string table = Table(rows);
  if (Wrapped(table, width) == table) return table;
  std::string stacked;
  for (std::vector<std::string> cells : rows) {
    std::erase(cells, "");
    if (cells.empty()) continue;
    absl::StrAppend(&stacked, cells[0], "\n    ",
                    absl::StrJoin(cells.begin() + 1, cells.end(), "  "), "\n");
  }
  return Wrapped(stacked, width);
}

}  // namespace misfold
