// JSON to be written. It keeps the library's large header out of other files.

#ifndef MISFOLD_SUPPORT_JSON_VALUE_H_
#define MISFOLD_SUPPORT_JSON_VALUE_H_

#include <concepts>
#include <cstdint>
#include <memory>
#include <ranges>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"

namespace misfold {

class JsonValue {
 public:
  // NOLINTBEGIN(google-explicit-constructor): values are written as they are.
  JsonValue(absl::string_view text);
  JsonValue(const std::string& text) : JsonValue(absl::string_view(text)) {}
  JsonValue(const char* text) : JsonValue(absl::string_view(text)) {}
  JsonValue(bool value);
  JsonValue(int number) : JsonValue(int64_t{number}) {}
  JsonValue(int64_t number);
  JsonValue(uint64_t number);
  JsonValue(double number);
  // A map becomes an object, and any other container a list.
  template <std::ranges::range Items>
  requires(!std::convertible_to<Items, absl::string_view>)
      JsonValue(const Items& items)
      : JsonValue(List()) {
    if constexpr (requires { typename Items::mapped_type; }) {
      *this = Object();
      for (const auto& [key, value] : items) Set(key, value);
    } else {
      for (const auto& item : items) Append(item);
    }
  }
  // NOLINTEND(google-explicit-constructor)
  JsonValue(JsonValue&& other) noexcept;
  JsonValue& operator=(JsonValue&& other) noexcept;
  ~JsonValue();

  static JsonValue List();
  static JsonValue Object();
  // To the millisecond.
  static JsonValue Seconds(double seconds);

  JsonValue& Append(JsonValue item);
  // Members keep the order in which they were set.
  JsonValue& Set(absl::string_view key, JsonValue value) &;
  JsonValue Set(absl::string_view key, JsonValue value) && {
    return std::move(Set(key, std::move(value)));
  }

  // On one line, with no line break after it.
  std::string Line() const;
  // An object with a line for each member.
  std::string Document() const;

 private:
  struct Tree;
  explicit JsonValue(Tree tree);

  std::unique_ptr<Tree> tree_;
};

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_JSON_VALUE_H_
