// The framing of the worker protocol (docs/your-optimizer.md): "KEY LENGTH\n",
// that many bytes, and "\n". Workers include this too, so it needs only the
// standard library.

#ifndef MISFOLD_TARGETS_WIRE_H_
#define MISFOLD_TARGETS_WIRE_H_

#include <charconv>
#include <string>
#include <string_view>

namespace misfold::wire {

inline constexpr int kRequestDescriptor = 3;
inline constexpr int kAnswerDescriptor = 4;
inline constexpr std::string_view kVersion = "1";

struct Field {
  std::string_view key;
  std::string_view value;
};

inline void Append(std::string& bytes, std::string_view key,
                   std::string_view value = {}) {
  bytes.append(key)
      .append(" ")
      .append(std::to_string(value.size()))
      .append("\n")
      .append(value)
      .append("\n");
}

enum class Progress { kField, kIncomplete, kMalformed };

// Takes one field off the front of `bytes`, if all of it is there.
inline Progress Take(std::string_view& bytes, Field& field) {
  constexpr size_t kLongestHeader = 64;
  constexpr size_t kLongestValue = size_t{1} << 30;
  const std::string_view start = bytes.substr(0, kLongestHeader);
  const size_t header_end = start.find('\n');
  if (header_end == std::string_view::npos)
    return start.size() < kLongestHeader ? Progress::kIncomplete
                                         : Progress::kMalformed;
  const size_t space = start.find(' ');
  if (space >= header_end) return Progress::kMalformed;
  size_t length = 0;
  const auto [end, error] = std::from_chars(start.data() + space + 1,
                                            start.data() + header_end, length);
  if (error != std::errc() || end != start.data() + header_end ||
      length > kLongestValue)
    return Progress::kMalformed;
  const size_t field_end = header_end + 1 + length;
  if (bytes.size() <= field_end) return Progress::kIncomplete;
  if (bytes[field_end] != '\n') return Progress::kMalformed;
  field = {start.substr(0, space), bytes.substr(header_end + 1, length)};
  bytes.remove_prefix(field_end + 1);
  return Progress::kField;
}

}  // namespace misfold::wire

#endif  // MISFOLD_TARGETS_WIRE_H_
