#include "support/json_tokens.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "nlohmann/json.hpp"
#include "support/status.h"

namespace misfold {
namespace {

constexpr int kMaxJsonDepth = 128;

struct NonFiniteWord {
  absl::string_view python;
  absl::string_view ours;
};

const NonFiniteWord* NonFiniteAt(absl::string_view text) {
  static constexpr std::array<NonFiniteWord, 3> kWords = {
      {{"NaN", "nan"}, {"Infinity", "inf"}, {"-Infinity", "-inf"}}};
  for (const NonFiniteWord& word : kWords) {
    if (absl::StartsWith(text, word.python)) return &word;
  }
  return nullptr;
}

// The text as the library reads it. The library refuses Python's words, so it
// sees a blank string of the same length in the place of each.
class JsonCursor {
 public:
  JsonCursor(absl::string_view text, size_t offset)
      : text_(text), offset_(offset) {}

  size_t offset() const { return offset_; }
  bool AtEnd() const { return offset_ >= text_.size(); }

  char Peek() {
    const char c = text_[offset_];
    if (offset_ < word_end_)
      return offset_ == word_start_ || offset_ + 1 == word_end_ ? '"' : ' ';
    if (in_string_ || (c != 'N' && c != 'I' && c != '-')) return c;
    const NonFiniteWord* word = NonFiniteAt(text_.substr(offset_));
    if (word == nullptr) return c;
    word_start_ = offset_;
    word_end_ = offset_ + word->python.size();
    return '"';
  }

  void Advance() {
    const char c = text_[offset_++];
    if (c == '"' && !escaped_) in_string_ = !in_string_;
    escaped_ = c == '\\' && !escaped_;
  }

 private:
  absl::string_view text_;
  size_t offset_;
  size_t word_start_ = 0;
  size_t word_end_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

// The library compares it only with the end.
struct CursorIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return cursor->Peek(); }
  CursorIterator& operator++() {
    cursor->Advance();
    return *this;
  }
  bool operator==(const CursorIterator& /*end*/) const {
    return cursor->AtEnd();
  }

  JsonCursor* cursor;
};

class Tokenizer : public nlohmann::json_sax<nlohmann::json> {
 public:
  Tokenizer(const Source& source, size_t start, JsonVisitor visit)
      : source_(source),
        visit_(visit),
        start_(start),
        previous_end_(start),
        cursor_(source.text(), start) {}

  absl::Status Run(bool to_the_end) && {
    nlohmann::json::sax_parse(CursorIterator{&cursor_},
                              CursorIterator{&cursor_}, this,
                              nlohmann::json::input_format_t::json, to_the_end);
    return error_;
  }

  bool null() override { return Value(Json::Type::kNull, "null"); }
  bool boolean(bool value) override {
    return Value(Json::Type::kBoolean, value ? "true" : "false");
  }
  // Only numbers with a minus sign come here.
  bool number_integer(int64_t value) override {
    return Value(Json::Type::kNumber, value == 0 ? "-0" : absl::StrCat(value));
  }
  bool number_unsigned(uint64_t value) override {
    return Value(Json::Type::kNumber, absl::StrCat(value));
  }
  bool number_float(double /*value*/, const std::string& text) override {
    return Value(Json::Type::kNumber, text);
  }
  bool string(std::string& text) override {
    const NonFiniteWord* word = WordAtToken();
    return word != nullptr ? Value(Json::Type::kNumber, word->ours)
                           : Value(Json::Type::kString, text);
  }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override {
    return Open(Json::Type::kObject);
  }
  bool start_array(size_t /*size*/) override {
    return Open(Json::Type::kArray);
  }
  bool end_object() override { return Close(Json::Type::kObject); }
  bool end_array() override { return Close(Json::Type::kArray); }

  bool key(std::string& name) override {
    return WordAtToken() != nullptr
               ? Fail(TokenStart(), "not JSON: a key needs quotes")
               : Emit(JsonToken::Role::kKey, Json::Type::kString, name);
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const size_t offset = start_ + std::max<size_t>(position, 1) - 1;
    return Fail(offset,
                absl::StrCat("not JSON: ", CauseAt(offset, error.what())));
  }

 private:
  // The library's own words, unless the text shows a common slip.
  absl::string_view CauseAt(size_t offset, absl::string_view message) const {
    const absl::string_view text = source_.text();
    const absl::string_view before =
        absl::StripTrailingAsciiWhitespace(text.substr(0, offset));
    const char c = offset < text.size() ? text[offset] : '\0';
    if (before.empty() && c == '\0') return "the file is empty";
    if ((c == ']' || c == '}') && absl::EndsWith(before, ","))
      return "no comma may follow the last item";
    if (const size_t start = message.find(" - ");
        start != absl::string_view::npos)
      message.remove_prefix(start + 3);
    if (!absl::StartsWith(message, "invalid literal"))
      return message.substr(0, 200);
    if (c == '/' || c == '#') return "it cannot have comments";
    if (c == '`') return "remove the Markdown fence";
    return "expected a number, NaN, Infinity, true, false, a string in double "
           "quotes, or punctuation";
  }

  // Where the token that was just read began.
  size_t TokenStart() const {
    return std::min(
        source_.text().find_first_not_of(" \t\r\n,:", previous_end_),
        source_.text().size());
  }

  const NonFiniteWord* WordAtToken() const {
    return NonFiniteAt(source_.text().substr(TokenStart()));
  }

  bool Fail(size_t offset, absl::string_view cause) {
    error_ = source_.ErrorAt(offset, Invalid(cause));
    return false;
  }

  bool Emit(JsonToken::Role role, Json::Type type, absl::string_view text) {
    error_ = visit_({role, type, TokenStart(), text});
    previous_end_ = cursor_.offset();
    return error_.ok();
  }

  bool Value(Json::Type type, absl::string_view text) {
    return Emit(JsonToken::Role::kValue, type, text);
  }

  bool Open(Json::Type type) {
    return ++depth_ < kMaxJsonDepth
               ? Value(type, "")
               : Fail(TokenStart(),
                      absl::StrCat("nesting is beyond the limit of ",
                                   kMaxJsonDepth));
  }

  bool Close(Json::Type type) {
    --depth_;
    return Emit(JsonToken::Role::kEnd, type, "");
  }

  const Source& source_;
  JsonVisitor visit_;
  const size_t start_;
  size_t previous_end_;
  JsonCursor cursor_;
  int depth_ = 0;
  absl::Status error_;
};

}  // namespace

absl::Status VisitJson(const Source& source, JsonVisitor visit) {
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  return Tokenizer(source, 0, visit).Run(/*to_the_end=*/true);
}

absl::Status VisitJsonValue(const Source& source, size_t offset,
                            JsonVisitor visit) {
  return Tokenizer(source, offset, visit).Run(/*to_the_end=*/false);
}

}  // namespace misfold
