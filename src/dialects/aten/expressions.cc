#include "dialects/aten/expressions.h"

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "dialects/aten/literals.h"
#include "dialects/aten/spellings.h"

namespace misfold::aten {
namespace {

using Parsed = ExpressionReader::Parsed;

struct Operator {
  absl::string_view sign;
  absl::string_view callee;
  int precedence;
};

constexpr int kComparisonPrecedence = 1;
constexpr int kUnaryPrecedence = 8;
constexpr auto kOperators = std::to_array<Operator>({{"==", "eq", 1},
                                                     {"!=", "ne", 1},
                                                     {"<", "lt", 1},
                                                     {"<=", "le", 1},
                                                     {">", "gt", 1},
                                                     {">=", "ge", 1},
                                                     {"|", "bitwise_or", 2},
                                                     {"^", "bitwise_xor", 3},
                                                     {"&", "bitwise_and", 4},
                                                     {"<<", "__lshift__", 5},
                                                     {">>", "__rshift__", 5},
                                                     {"+", "add", 6},
                                                     {"-", "sub", 6},
                                                     {"*", "mul", 7},
                                                     {"/", "div", 7},
                                                     {"//", "floor_divide", 7},
                                                     {"%", "remainder", 7},
                                                     {"@", "matmul", 7},
                                                     {"**", "pow", 9}});

Parsed NegatedNumber(const Argument& number) {
  if (number.kind == Argument::Kind::kFloat)
    return Argument::Float(-number.number);
  if (number.integer() == std::numeric_limits<int64_t>::min())
    return Unsupported("a number does not fit an int64");
  return Argument::Int(-number.integer());
}

}  // namespace

absl::Status ExpressionReader::Assign(absl::string_view name, Argument value) {
  if (modules_.contains(name) || name == "from_bytes" || name == "same_as" ||
      name == "True" || name == "False" || name == "None")
    return Unsupported("it gives ", name, " another meaning");
  scope_[name] = std::move(value);
  return absl::OkStatus();
}

absl::Status ExpressionReader::Import(absl::string_view name,
                                      std::string path) {
  if (const auto known = modules_.find(name);
      known == modules_.end() || known->second != path)
    MISFOLD_RETURN_IF_ERROR(Assign(name, {}));
  modules_[name] = std::move(path);
  return absl::OkStatus();
}

Parsed ExpressionReader::ReadSequence() {
  MISFOLD_ASSIGN_OR_RETURN(Argument first, ReadExpression());
  if (tokens_.Peek() != ",") return first;
  Argument list = Argument::List({std::move(first)});
  while (tokens_.Accept(",") && !tokens_.EndsLine()) {
    MISFOLD_ASSIGN_OR_RETURN(list.items.emplace_back(), ReadExpression());
  }
  return list;
}

Parsed ExpressionReader::ReadExpression(int least_precedence) {
  MISFOLD_LIMIT(++depth_ <= kMaxNesting,
                "an expression is nested beyond the limit of ", kMaxNesting);
  MISFOLD_ASSIGN_OR_RETURN(Argument left, ReadUnary());
  for (bool has_compared = false;;) {
    const auto* found = absl::c_find_if(kOperators, [&](const Operator& one) {
      return one.sign == tokens_.Peek();
    });
    if (found == kOperators.end() || found->precedence < least_precedence)
      break;
    if (found->precedence == kComparisonPrecedence &&
        std::exchange(has_compared, true))
      return Unsupported("a chain of comparisons is control flow");
    tokens_.Take();
    MISFOLD_ASSIGN_OR_RETURN(
        const Argument right,
        ReadExpression(std::min(found->precedence + 1, kUnaryPrecedence)));
    if (!left.is_tensor() && !right.is_tensor())
      return Unsupported("misfold has ", found->sign, " only for tensors");
    MISFOLD_ASSIGN_OR_RETURN(
        left, functionalizer_.Call(found->callee, {left, right}));
  }
  --depth_;
  return left;
}

Parsed ExpressionReader::ReadUnary() {
  if (tokens_.Peek() != "-" && tokens_.Peek() != "~") {
    bool is_part_of_tensor = false;
    return ReadPrimary(is_part_of_tensor);
  }
  const bool negates = tokens_.Take() == "-";
  if (negates && IsNumberToken(tokens_.Peek()) && tokens_.Peek(1) != "**")
    return NumberOfToken(tokens_.Take(), /*is_negative=*/true);
  MISFOLD_ASSIGN_OR_RETURN(const Argument operand,
                           ReadExpression(kUnaryPrecedence));
  return negates && operand.is_number()
             ? NegatedNumber(operand)
             : functionalizer_.Call(negates ? "neg" : "bitwise_not", {operand});
}

Parsed ExpressionReader::ReadTarget() {
  bool is_part_of_tensor = false;
  MISFOLD_ASSIGN_OR_RETURN(Argument target, ReadPrimary(is_part_of_tensor));
  if (!is_part_of_tensor)
    return Unsupported("it assigns to neither names nor a part of a tensor");
  return target;
}

Parsed ExpressionReader::ReadPrimary(bool& is_part_of_tensor) {
  MISFOLD_ASSIGN_OR_RETURN(Argument value, ReadAtom());
  while (tokens_.Peek() == "." || tokens_.Peek() == "[") {
    const bool is_subscript = tokens_.Take() == "[";
    is_part_of_tensor = is_subscript && value.is_tensor();
    if (is_subscript && value.is_list()) {
      MISFOLD_ASSIGN_OR_RETURN(const Argument* entry, ReadEntry(value));
      value = Argument(*entry);
      continue;
    }
    if (!value.is_tensor() || (!is_subscript && tokens_.Peek(1) != "("))
      return Unsupported(
          "misfold has subscripts and methods of tensors, and no attributes");
    MISFOLD_ASSIGN_OR_RETURN(
        value, is_subscript
                   ? ReadSubscript(value)
                   : ReadCall(absl::StrCat(kTensorClass, ".", tokens_.Take()),
                              {value}));
  }
  return value;
}

Parsed ExpressionReader::ReadAtom() {
  const absl::string_view token = tokens_.Take();
  if (IsTextToken(token)) {
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view text, TextOfToken(token));
    return Argument::Text(std::string(text));
  }
  if (IsNumberToken(token)) return NumberOfToken(token);
  if (token == "(" || token == "[") return ReadList(token == "(" ? ")" : "]");
  if (token == "True" || token == "False")
    return Argument::Bool(token == "True");
  if (token == "None") return Argument();
  if (token == "from_bytes" || token == "same_as") {
    MISFOLD_ASSIGN_OR_RETURN(Tensor value, token == "same_as"
                                               ? ReadWeightOfOriginal()
                                               : ReadBytes());
    return functionalizer_.AddConstant(std::move(value));
  }
  const auto module = modules_.find(token);
  return module != modules_.end() ? ReadMember(module->second)
                                  : ReadVariable(token);
}

Parsed ExpressionReader::ReadList(absl::string_view close) {
  Argument list = Argument::List({});
  bool has_comma = false;
  MISFOLD_RETURN_IF_ERROR(tokens_.ReadUntil(close, [&]() -> absl::Status {
    MISFOLD_ASSIGN_OR_RETURN(list.items.emplace_back(), ReadExpression());
    has_comma = tokens_.Peek() == ",";
    return absl::OkStatus();
  }));
  if (close == ")" && list.items.size() == 1 && !has_comma)
    return std::move(list.items[0]);
  return list;
}

absl::Status ExpressionReader::CountCopy(const Argument& value, int depth) {
  copied_ += std::ssize(value.items) + std::ssize(value.text);
  MISFOLD_LIMIT(copied_ <= kMostCopiedEntries,
                "the lists that names stand for are beyond the limit of ",
                kMostCopiedEntries, " entries in all");
  MISFOLD_LIMIT(depth <= kMaxNesting, "a list is nested beyond the limit of ",
                kMaxNesting);
  for (const Argument& item : value.items)
    MISFOLD_RETURN_IF_ERROR(CountCopy(item, depth + 1));
  return absl::OkStatus();
}

Parsed ExpressionReader::ReadVariable(absl::string_view name) {
  const auto found = scope_.find(name);
  MISFOLD_REQUIRE(found != scope_.end(), "'", name.substr(0, 40),
                  "' is not defined");
  // One result of many is taken without a copy of the others.
  const Argument* value = &found->second;
  while (value->is_list() && tokens_.Accept("[")) {
    MISFOLD_ASSIGN_OR_RETURN(value, ReadEntry(*value));
  }
  MISFOLD_RETURN_IF_ERROR(CountCopy(*value, 0));
  return *value;
}

Parsed ExpressionReader::ReadMember(std::string path) {
  while (tokens_.Accept(".")) {
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view name, tokens_.TakeName());
    absl::StrAppend(&path, ".", name);
  }
  return tokens_.Peek() == "(" ? ReadCall(path, {}) : ValueByPath(path);
}

Parsed ExpressionReader::ReadCall(absl::string_view path,
                                  Arguments positional) {
  Keywords keywords;
  MISFOLD_RETURN_IF_ERROR(tokens_.Expect("("));
  MISFOLD_RETURN_IF_ERROR(tokens_.ReadUntil(")", [&]() -> absl::Status {
    if (tokens_.Peek(1) != "=") {
      MISFOLD_REQUIRE(keywords.empty(), "an argument needs its keyword");
      MISFOLD_ASSIGN_OR_RETURN(positional.emplace_back(), ReadExpression());
      return absl::OkStatus();
    }
    const auto [entry, is_new] =
        keywords.try_emplace(std::string(tokens_.Take()));
    MISFOLD_REQUIRE(is_new, "the keyword ", entry->first, " is repeated");
    tokens_.Take();
    MISFOLD_ASSIGN_OR_RETURN(entry->second, ReadExpression());
    return absl::OkStatus();
  }));
  return CallByPath(functionalizer_, path, std::move(positional),
                    std::move(keywords));
}

absl::StatusOr<const Argument*> ExpressionReader::ReadEntry(
    const Argument& list) {
  MISFOLD_ASSIGN_OR_RETURN(const Argument index, ReadExpression());
  const int64_t size = std::ssize(list.items);
  const int64_t place = index.integer() + (index.number < 0 ? size : 0);
  MISFOLD_REQUIRE(index.kind == Argument::Kind::kInt && place >= 0 &&
                      place < size && tokens_.Accept("]"),
                  "expected the number of a result");
  return &list.items[place];
}

Parsed ExpressionReader::ReadSubscript(Argument x) {
  MISFOLD_REQUIRE(tokens_.Peek() != "]", "expected an index");
  int64_t axis = 0;
  MISFOLD_RETURN_IF_ERROR(tokens_.ReadUntil("]", [&]() -> absl::Status {
    MISFOLD_ASSIGN_OR_RETURN(x, ReadIndex(x, axis));
    return absl::OkStatus();
  }));
  return x;
}

// One entry of x[...], along `axis`, which it advances.
Parsed ExpressionReader::ReadIndex(const Argument& x, int64_t& axis) {
  if (tokens_.Peek() == "...")
    return Unsupported("misfold has no ... in a subscript");
  Arguments bounds;
  do {
    const absl::string_view next = tokens_.Peek();
    MISFOLD_ASSIGN_OR_RETURN(bounds.emplace_back(),
                             next == ":" || next == "," || next == "]"
                                 ? Argument()
                                 : ReadExpression());
  } while (tokens_.Accept(":"));
  if (bounds.size() == 1)
    return bounds[0].is_none()
               ? functionalizer_.Call("unsqueeze", {x, Argument::Int(axis++)})
               : functionalizer_.Call("select",
                                      {x, Argument::Int(axis), bounds[0]});
  if (bounds.size() == 3 && bounds[2].is_none()) bounds.pop_back();
  const bool is_whole = bounds == Arguments(2);
  bounds.insert(bounds.begin(), {x, Argument::Int(axis++)});
  return is_whole && tokens_.Peek() == "," && tokens_.Peek(1) != "]"
             ? x
             : functionalizer_.Call("slice", bounds);
}

absl::StatusOr<std::vector<absl::string_view>> ExpressionReader::ReadTexts(
    size_t least) {
  std::vector<absl::string_view> texts;
  MISFOLD_RETURN_IF_ERROR(tokens_.Expect("("));
  MISFOLD_RETURN_IF_ERROR(tokens_.ReadUntil(")", [&]() -> absl::Status {
    MISFOLD_ASSIGN_OR_RETURN(texts.emplace_back(), tokens_.TakeText());
    return absl::OkStatus();
  }));
  MISFOLD_REQUIRE(texts.size() >= least, "expected ", least, " strings");
  return texts;
}

absl::StatusOr<Tensor> ExpressionReader::ReadBytes() {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<absl::string_view> texts,
                           ReadTexts(2));
  Ints named_axes;
  MISFOLD_ASSIGN_OR_RETURN(Shape shape, ShapeOfText(texts[0], named_axes));
  std::string bytes;
  MISFOLD_REQUIRE(absl::Base64Unescape(texts[1], &bytes), "expected Base64");
  return Tensor::FromBytes(std::move(shape), bytes);
}

// A target sends back only the fingerprint of a weight that it was sent.
absl::StatusOr<Tensor> ExpressionReader::ReadWeightOfOriginal() {
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<absl::string_view> texts,
                           ReadTexts(1));
  if (fingerprints_.empty() && original_ != nullptr)
    fingerprints_ = NodeFingerprints(*original_);
  uint64_t key = 0;
  const auto found = absl::SimpleAtoi(texts[0], &key)
                         ? absl::c_find(fingerprints_, key)
                         : fingerprints_.end();
  const Tensor* weight =
      found == fingerprints_.end()
          ? nullptr
          : ConstantBehind(*original_,
                           static_cast<NodeId>(found - fingerprints_.begin()));
  MISFOLD_REQUIRE(weight != nullptr, "the original has no such weight");
  return *weight;
}

}  // namespace misfold::aten
