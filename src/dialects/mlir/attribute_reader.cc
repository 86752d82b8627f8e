#include "dialects/mlir/attribute_reader.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "dialects/mlir/writer.h"
#include "support/status.h"
#include "value/limits.h"

namespace misfold::mlir {
namespace {

// Aliases of aliases can double the text with each line.
constexpr size_t kMostExpandedBytes = size_t{1} << 21;

}  // namespace

bool AttributeReader::Descend() {
  deepest_ = std::max(deepest_, ++depth_);
  if (depth_ > kMaxNesting)
    lexer_.FailAt(lexer_.Position(), BeyondLimit("this nests more than ",
                                                 kMaxNesting, " levels deep"));
  return lexer_.ok();
}

template <typename T>
const T& AttributeReader::Expand(const Alias<T>& alias) {
  // The level of the alias itself has been counted.
  depth_ += alias.depth - 2;
  Descend();
  depth_ -= alias.depth - 1;
  expanded_ += alias.size;
  if (expanded_ > kMostExpandedBytes)
    lexer_.FailAt(lexer_.Position(),
                  BeyondLimit("the aliases stand for more than ",
                              kMostExpandedBytes >> 20, " MB of text"));
  return alias.value;
}

void AttributeReader::ReadAlias() {
  const bool is_type = lexer_.Accept('!');
  if (!is_type) lexer_.Expect('#');
  const absl::string_view name = lexer_.Suffix();
  lexer_.Expect('=');
  const size_t start = lexer_.Position();
  const size_t expanded_before = expanded_;
  deepest_ = 0;
  const auto measure = [&](auto value) {
    return Alias<decltype(value)>{
        std::move(value), deepest_,
        lexer_.Position() - start + expanded_ - expanded_before};
  };
  if (is_type) {
    types_.insert_or_assign(name, measure(ReadType()));
  } else {
    attributes_.insert_or_assign(name, measure(ReadAttribute()));
  }
}

void AttributeReader::SkipLocation() {
  if (lexer_.AcceptWord("loc")) lexer_.Bracketed();
}

std::string AttributeReader::ReadSymbol() {
  lexer_.Expect('@');
  return lexer_.Adjacent() == '"' ? lexer_.String()
                                  : std::string(lexer_.Suffix());
}

Type AttributeReader::ReadType() {
  Type type;
  Nested([&] { ReadTypeInto(type); });
  return type;
}

void AttributeReader::ReadTensorType(Type& type) {
  type.kind = Type::Kind::kTensor;
  lexer_.Expect('<');
  if (lexer_.Accept('*')) {
    type.kind = Type::Kind::kUnrankedTensor;
    lexer_.Expect('x');
  }
  while (type.kind == Type::Kind::kTensor &&
         (lexer_.Peek() == '?' || absl::ascii_isdigit(lexer_.Peek()))) {
    type.dims.push_back(lexer_.Accept('?') ? kDynamic : lexer_.Count());
    lexer_.Expect('x');
  }
  const size_t start = lexer_.Position();
  Type element = ReadType();
  if (element.kind != Type::Kind::kNamed)
    lexer_.FailAt(start, Invalid("a tensor cannot hold this type"));
  type.name = std::move(element.name);
  if (lexer_.Accept(',')) type.encoding = AttributeText(ReadAttribute());
  lexer_.Expect('>');
}

void AttributeReader::ReadTypeInto(Type& type) {
  const size_t start = lexer_.Position();
  const auto read_list = [&](char close, std::vector<Type>& list) {
    lexer_.ItemsUntil(close, [&] { list.push_back(ReadType()); });
  };
  if (lexer_.Accept('(')) {
    type.kind = Type::Kind::kFunction;
    read_list(')', type.parts);
    if (!lexer_.Accept("->")) lexer_.FailExpecting("'->'");
    if (lexer_.Accept('(')) return read_list(')', type.results);
    return type.results.push_back(ReadType());
  }
  if (lexer_.Accept('!')) {
    const absl::string_view name = lexer_.Suffix();
    if (const auto alias = types_.find(name); alias != types_.end()) {
      type = Expand(alias->second);
      return;
    }
    if (!absl::StrContains(name, '.') && lexer_.Adjacent() != '<')
      lexer_.FailAt(start, Invalid("!", name, " is not defined"));
  } else if (!absl::ascii_isalpha(lexer_.Peek())) {
    return lexer_.FailExpecting("a type");
  } else if (const absl::string_view word = lexer_.Word(); word == "tensor") {
    return ReadTensorType(type);
  } else if (word == "tuple") {
    type.kind = Type::Kind::kTuple;
    lexer_.Expect('<');
    return read_list('>', type.parts);
  }
  if (lexer_.Adjacent() == '<') lexer_.Bracketed();
  type.name = std::string(lexer_.Since(start));
}

std::vector<Attribute> AttributeReader::ReadDictionary() {
  std::vector<Attribute> entries;
  lexer_.Expect('{');
  lexer_.ItemsUntil('}', [&] {
    std::string name =
        lexer_.Peek() == '"' ? lexer_.String() : std::string(lexer_.Word());
    if (name.empty()) lexer_.FailExpecting("the name of an attribute");
    entries.push_back(lexer_.Accept('=') ? ReadAttribute() : Attribute());
    entries.back().name = std::move(name);
  });
  return entries;
}

Attribute AttributeReader::ReadAttribute() {
  Attribute attribute;
  Nested([&] { ReadAttributeInto(attribute); });
  return attribute;
}

void AttributeReader::ReadAttributeInto(Attribute& attribute) {
  using Kind = Attribute::Kind;
  const size_t start = lexer_.Position();
  const char first = lexer_.Peek();
  if (first == '"') {
    attribute = {.kind = Kind::kString, .text = lexer_.String()};
  } else if (first == '-' || absl::ascii_isdigit(first)) {
    attribute = {.kind = Kind::kNumber, .text = std::string(lexer_.Number())};
  } else if (first == '{') {
    attribute = {.kind = Kind::kDictionary, .items = ReadDictionary()};
    return;
  } else if (lexer_.Accept('[')) {
    attribute.kind = Kind::kList;
    return lexer_.ItemsUntil(
        ']', [&] { attribute.items.push_back(ReadAttribute()); });
  } else if (first == '@') {
    attribute = {.kind = Kind::kSymbol, .text = ReadSymbol()};
    while (lexer_.Accept("::")) {
      ReadSymbol();
      attribute = {.kind = Kind::kOther,
                   .text = std::string(lexer_.Since(start))};
    }
    return;
  } else if (lexer_.Accept('#')) {
    const absl::string_view name = lexer_.Suffix();
    if (const auto alias = attributes_.find(name); alias != attributes_.end()) {
      attribute = Expand(alias->second);
      return;
    }
    if (lexer_.Adjacent() == '<') lexer_.Bracketed();
    attribute = {.kind = Kind::kOther,
                 .text = std::string(lexer_.Since(start))};
  } else {
    return ReadKeywordAttribute(attribute);
  }
  if (lexer_.Accept(':')) attribute.type = ReadType();
}

void AttributeReader::ReadKeywordAttribute(Attribute& attribute) {
  using Kind = Attribute::Kind;
  const size_t start = lexer_.Position();
  const absl::string_view word = lexer_.Word();
  if (word == "unit") return;
  if (word == "true" || word == "false") {
    attribute = {.kind = Kind::kNumber, .text = std::string(word)};
  } else if (word == "dense") {
    if (lexer_.Peek() != '<') lexer_.FailExpecting("'<'");
    attribute = {.kind = Kind::kDense, .text = std::string(lexer_.Bracketed())};
    lexer_.Expect(':');
    attribute.type = ReadType();
  } else if (word == "array") {
    if (lexer_.Peek() != '<') lexer_.FailExpecting("'<'");
    const absl::string_view inside = lexer_.Bracketed();
    const size_t colon = std::min(inside.find(':'), inside.size());
    attribute.kind = Kind::kArray;
    attribute.type.name =
        std::string(absl::StripAsciiWhitespace(inside.substr(0, colon)));
    attribute.text = std::string(absl::StripAsciiWhitespace(
        inside.substr(std::min(colon + 1, inside.size()))));
  } else if (word == "loc" || word == "dense_resource" || word == "sparse" ||
             word == "affine_map" || word == "affine_set" ||
             word == "strided" || word == "distinct") {
    lexer_.Bracketed();
    if (word == "distinct") lexer_.Bracketed();
    attribute = {.kind = Kind::kOther,
                 .text = std::string(lexer_.Since(start))};
    if (lexer_.Accept(':')) attribute.type = ReadType();
  } else if (word.empty() && lexer_.Peek() != '(' && lexer_.Peek() != '!') {
    lexer_.FailExpecting("an attribute");
  } else {
    lexer_.Rewind(start);
    attribute = {.kind = Kind::kType, .type = ReadType()};
  }
}

}  // namespace misfold::mlir
