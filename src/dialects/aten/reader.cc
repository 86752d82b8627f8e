#include "dialects/aten/reader.h"

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/aten/dialect.h"
#include "dialects/aten/machine.h"
#include "dialects/aten/tokens.h"
#include "dialects/aten/writer.h"
#include "ops/open_sizes.h"
#include "value/text.h"

namespace misfold::aten {
namespace {

using Parsed = absl::StatusOr<Argument>;

struct Operator {
  absl::string_view sign;
  absl::string_view callee;
  int precedence;
};

constexpr int kUnaryPrecedence = 7;
constexpr auto kOperators = std::to_array<Operator>({{"==", "eq", 1},
                                                     {"!=", "ne", 1},
                                                     {"<", "lt", 1},
                                                     {"<=", "le", 1},
                                                     {">", "gt", 1},
                                                     {">=", "ge", 1},
                                                     {"|", "bitwise_or", 2},
                                                     {"^", "bitwise_xor", 3},
                                                     {"&", "bitwise_and", 4},
                                                     {"+", "add", 5},
                                                     {"-", "sub", 5},
                                                     {"*", "mul", 6},
                                                     {"/", "div", 6},
                                                     {"//", "floor_divide", 6},
                                                     {"%", "remainder", 6},
                                                     {"@", "matmul", 6},
                                                     {"**", "pow", 8}});

// As in "f32[n=2,3]", where the first size has a name.
absl::StatusOr<Shape> ShapeOfText(absl::string_view text, Ints& named_axes) {
  const size_t bracket = text.find('[');
  const std::optional<DType> type = TypeNamed(text.substr(0, bracket));
  MISFOLD_REQUIRE(
      type && type != DType::kTuple && absl::ConsumeSuffix(&text, "]"),
      "expected a shape such as \"f32[2,3]\"");
  Shape shape(*type);
  for (absl::string_view size :
       absl::StrSplit(text.substr(bracket + 1), ',', absl::SkipEmpty())) {
    if (absl::StrContains(size, '=')) named_axes.push_back(shape.rank());
    MISFOLD_REQUIRE(absl::SimpleAtoi(size.substr(size.find('=') + 1),
                                     &shape.dims.emplace_back()),
                    "expected sizes in the shape");
  }
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  return shape;
}

class ProgramReader {
 public:
  ProgramReader(const Source& source, const Graph* original)
      : source_(source),
        original_(original),
        tokens_(TokensOf(source.text())),
        machine_(AtenDialect()) {}

  absl::StatusOr<Graph> Read() && {
    while (!Peek().empty()) {
      const size_t offset = Peek().data() - source_.text().data();
      if (const absl::Status status = ReadStatement(); !status.ok())
        return source_.ErrorAt(offset, status);
    }
    const absl::StatusOr<Arguments> results = Results();
    if (!results.ok())
      return source_.ErrorAt(source_.text().size(), results.status());
    return std::move(machine_).Finish(*results);
  }

 private:
  absl::string_view Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  absl::string_view Take() {
    const absl::string_view token = Peek();
    ++next_;
    return token;
  }
  bool Accept(absl::string_view token) {
    return Peek() == token && !Take().empty();
  }
  absl::Status Expect(absl::string_view token) {
    MISFOLD_REQUIRE(Accept(token), "expected '", token, "', found '",
                    Peek().substr(0, 40), "'");
    return absl::OkStatus();
  }
  // Reads items with commas between them, and then `close`.
  absl::Status ReadUntil(absl::string_view close,
                         absl::FunctionRef<absl::Status()> read_item) {
    while (Peek() != close) {
      MISFOLD_RETURN_IF_ERROR(read_item());
      if (!Accept(",")) break;
    }
    return Expect(close);
  }
  absl::StatusOr<absl::string_view> ReadText() {
    absl::string_view text = Take();
    MISFOLD_REQUIRE(
        absl::ConsumePrefix(&text, "\"") && absl::ConsumeSuffix(&text, "\""),
        "expected a string in double quotes");
    return text;
  }

  absl::Status ReadStatement() {
    if (Accept("\n") || Accept("\r")) return absl::OkStatus();
    if (Accept("import")) return Expect("torch");
    if (Accept("def")) return ReadSignature();
    if (Accept("return")) {
      MISFOLD_ASSIGN_OR_RETURN(const Argument value, ReadSequence());
      returned_ = value.is_list() ? value.items : Arguments{value};
    } else {
      MISFOLD_RETURN_IF_ERROR(ReadAssignment());
    }
    return Peek().empty() || IsLineBreak(Peek()) ? absl::OkStatus()
                                                 : Expect("\n");
  }

  absl::Status ReadAssignment() {
    MISFOLD_REQUIRE(Peek() != "INPUTS", "a program with INPUTS has to be run");
    size_t count = 1;
    while (Peek(2 * count - 1) == ",") ++count;
    if (Peek(2 * count - 1) != "=") return ReadExpression().status();
    std::vector<absl::string_view> names;
    for (; names.size() < count; ++next_) names.push_back(Take());
    MISFOLD_ASSIGN_OR_RETURN(const Argument value, ReadSequence());
    MISFOLD_REQUIRE(count == 1 || value.items.size() == count, "expected ",
                    count, " values");
    for (size_t k = 0; k < count; ++k)
      scope_[names[k]] = count == 1 ? value : value.items[k];
    return absl::OkStatus();
  }

  absl::Status ReadSignature() {
    MISFOLD_REQUIRE(
        Accept("f") && Accept("(") && !std::exchange(has_function_, true),
        "expected one function, named f");
    MISFOLD_RETURN_IF_ERROR(ReadUntil(")", [&] { return ReadInput(); }));
    return Expect(":");
  }

  absl::Status ReadInput() {
    Node input = {.op = AtenDialect().ops().Find("parameter"),
                  .attributes = {{std::ssize(inputs_)}}};
    const absl::string_view name = Take();
    input.name = std::string(absl::StripPrefix(name, "_"));
    MISFOLD_REQUIRE(Accept(":"), "the input ", name,
                    " needs a shape, as in x: \"f32[2,3]\"");
    MISFOLD_ASSIGN_OR_RETURN(const absl::string_view annotation, ReadText());
    Ints named_axes;
    MISFOLD_ASSIGN_OR_RETURN(input.shape, ShapeOfText(annotation, named_axes));
    if (!named_axes.empty())
      LeaveOpen(named_axes, Naming::kBySize, ShapeSpelling::kConstant, input);
    if (Accept("=")) {
      MISFOLD_RETURN_IF_ERROR(Expect("from_bytes"));
      MISFOLD_ASSIGN_OR_RETURN(input.literal, ReadBytes());
      MISFOLD_REQUIRE(input.literal.shape() == input.shape, "the value of ",
                      name, " has another shape");
    }
    inputs_.emplace_back(name,
                         scope_[name] = machine_.AddLeaf(std::move(input)));
    return absl::OkStatus();
  }

  Parsed ReadSequence() {
    MISFOLD_ASSIGN_OR_RETURN(Argument first, ReadExpression());
    if (Peek() != ",") return first;
    Argument list = Argument::List({std::move(first)});
    while (Accept(",") && !IsLineBreak(Peek()) && Peek() != ")") {
      MISFOLD_ASSIGN_OR_RETURN(list.items.emplace_back(), ReadExpression());
    }
    return list;
  }

  Parsed ReadExpression(int least = 1) {
    MISFOLD_LIMIT(++depth_ <= kMaxNesting,
                  "an expression is nested beyond the limit of ", kMaxNesting);
    MISFOLD_ASSIGN_OR_RETURN(Argument left, ReadUnary());
    while (true) {
      const auto* found = absl::c_find_if(
          kOperators, [&](const Operator& one) { return one.sign == Peek(); });
      if (found == kOperators.end() || found->precedence < least) break;
      ++next_;
      MISFOLD_ASSIGN_OR_RETURN(
          const Argument right,
          ReadExpression(std::min(found->precedence + 1, kUnaryPrecedence)));
      MISFOLD_ASSIGN_OR_RETURN(left,
                               machine_.Call(found->callee, {left, right}));
    }
    --depth_;
    return left;
  }

  Parsed ReadUnary() {
    if (Peek() == "-" || Peek() == "~") {
      const bool negates = Take() == "-";
      MISFOLD_ASSIGN_OR_RETURN(Argument operand,
                               ReadExpression(kUnaryPrecedence));
      if (!negates || !operand.is_number())
        return machine_.Call(negates ? "neg" : "bitwise_not", {operand});
      operand.number = -operand.number;
      return operand;
    }
    MISFOLD_ASSIGN_OR_RETURN(Argument value, ReadAtom());
    while (Peek() == "." || Peek() == "[") {
      MISFOLD_ASSIGN_OR_RETURN(value, Take() == "." ? ReadCall(Take(), {value})
                                                    : ReadSubscript(value));
    }
    return value;
  }

  Parsed ReadAtom() {
    if (absl::StartsWith(Peek(), "\"")) {
      MISFOLD_ASSIGN_OR_RETURN(const absl::string_view text, ReadText());
      return Argument::Text(std::string(text));
    }
    const absl::string_view token = Take();
    if (token == "(" || token == "[") {
      Argument list = Argument::List({});
      MISFOLD_RETURN_IF_ERROR(ReadUntil(token == "(" ? ")" : "]",
                                        [&] { return ReadItem(list.items); }));
      return token == "(" && list.items.size() == 1 && tokens_[next_ - 2] != ","
                 ? list.items[0]
                 : list;
    }
    if (double number = 0; !token.empty() && absl::ascii_isdigit(token[0]) &&
                           absl::SimpleAtod(token, &number))
      return Argument{absl::c_all_of(token, absl::ascii_isdigit)
                          ? Argument::Kind::kInt
                          : Argument::Kind::kFloat,
                      number};
    if (token == "True" || token == "False")
      return Argument::Bool(token == "True");
    if (token == "None") return Argument();
    if (token == "from_bytes" || token == "same_as")
      return AddConstant(token == "same_as" ? ReadWeightOfOriginal()
                                            : ReadBytes());
    if (token == "torch" || token == "misfold") return ReadMember();
    const auto found = scope_.find(token);
    MISFOLD_REQUIRE(found != scope_.end(), "'", token.substr(0, 40),
                    "' is not defined");
    return found->second;
  }

  absl::Status ReadItem(Arguments& items) {
    MISFOLD_ASSIGN_OR_RETURN(Argument item, ReadExpression());
    items.push_back(std::move(item));
    return absl::OkStatus();
  }

  // What follows `torch`. In torch.ops.aten.add.Tensor, the callee is add.
  Parsed ReadMember() {
    std::vector<absl::string_view> path;
    while (Accept(".")) path.push_back(Take());
    MISFOLD_REQUIRE(!path.empty(), "expected a member of torch");
    const absl::string_view name =
        path.size() > 2 && path[0] == "ops" ? path[2] : path.back();
    if (name == "tensor") return AddConstant(ReadLiteral());
    if (Peek() == "(") return ReadCall(name, {});
    if (name == "inf" || name == "nan")
      return Argument::Float(name == "inf" ? HUGE_VAL : std::nan(""));
    const std::optional<DType> type = TorchTypeNamed(name);
    return type ? Argument::Type(*type) : Argument::Text(std::string(name));
  }

  Parsed ReadCall(absl::string_view callee, Arguments positional) {
    Keywords keywords;
    MISFOLD_RETURN_IF_ERROR(Expect("("));
    MISFOLD_RETURN_IF_ERROR(ReadUntil(")", [&]() -> absl::Status {
      if (Peek(1) != "=") return ReadItem(positional);
      Argument& named = keywords[std::string(Take())];
      ++next_;
      MISFOLD_ASSIGN_OR_RETURN(named, ReadExpression());
      return absl::OkStatus();
    }));
    keywords.erase("memory_format");
    return machine_.Call(callee, positional, keywords);
  }

  // One entry of x[...], along `axis`, which it advances.
  Parsed ReadIndex(const Argument& x, int64_t& axis) {
    if (Accept("None"))
      return machine_.Call("unsqueeze", {x, Argument::Int(axis++)});
    Arguments bounds;
    do {
      MISFOLD_ASSIGN_OR_RETURN(bounds.emplace_back(),
                               Peek() == ":" || Peek() == "," || Peek() == "]"
                                   ? Argument()
                                   : ReadExpression());
    } while (Accept(":"));
    if (bounds.size() == 1)
      return machine_.Call("select", {x, Argument::Int(axis), bounds[0]});
    bounds.insert(bounds.begin(), {x, Argument::Int(axis++)});
    const bool is_whole =
        bounds.size() == 4 && bounds[2].is_none() && bounds[3].is_none();
    return is_whole && Peek() == "," ? x : machine_.Call("slice", bounds);
  }

  Parsed ReadSubscript(Argument x) {
    if (x.is_list()) {
      size_t index = 0;
      MISFOLD_REQUIRE(absl::SimpleAtoi(Take(), &index) &&
                          index < x.items.size() && Accept("]"),
                      "expected the number of a result");
      return x.items[index];
    }
    int64_t axis = 0;
    MISFOLD_RETURN_IF_ERROR(ReadUntil("]", [&]() -> absl::Status {
      MISFOLD_ASSIGN_OR_RETURN(x, ReadIndex(x, axis));
      return absl::OkStatus();
    }));
    if (!Accept("=")) return x;
    MISFOLD_ASSIGN_OR_RETURN(const Argument value, ReadExpression());
    return machine_.Call(value.is_tensor() ? "copy_" : "fill_", {x, value});
  }

  Parsed AddConstant(const absl::StatusOr<Tensor>& value) {
    MISFOLD_RETURN_IF_ERROR(value.status());
    return machine_.AddLeaf({.op = AtenDialect().ops().Find("constant"),
                             .shape = value->shape(),
                             .literal = *value});
  }

  // The numbers stay text until the type is known, since an int64 is no double.
  absl::Status ReadNested(size_t axis, Ints& dims,
                          std::vector<std::string>& numbers) {
    if (!Accept("[")) {
      const char* sign = Accept("-") ? "-" : "";
      if (Accept("torch")) ++next_;
      numbers.push_back(sign + absl::AsciiStrToLower(Take()));
      return absl::OkStatus();
    }
    MISFOLD_LIMIT(axis < kMaxRank, "a tensor is beyond the limit of ", kMaxRank,
                  " axes");
    dims.resize(std::max(dims.size(), axis + 1));
    dims[axis] = 0;
    return ReadUntil("]", [&] {
      ++dims[axis];
      return ReadNested(axis + 1, dims, numbers);
    });
  }

  absl::StatusOr<Tensor> ReadLiteral() {
    Shape shape(DType::kS64);
    std::vector<std::string> numbers;
    MISFOLD_RETURN_IF_ERROR(Expect("("));
    MISFOLD_RETURN_IF_ERROR(ReadNested(0, shape.dims, numbers));
    MISFOLD_REQUIRE(shape.element_count() == std::ssize(numbers),
                    "the rows of a tensor must have one length");
    if (absl::c_any_of(numbers, [](const std::string& text) {
          return text.find_first_of(".n") != std::string::npos;
        }))
      shape.type = DType::kF32;
    if (Accept(",")) {
      MISFOLD_REQUIRE(Accept("dtype") && Accept("="), "expected dtype=");
      MISFOLD_ASSIGN_OR_RETURN(const Argument type, ReadExpression());
      MISFOLD_REQUIRE(type.kind == Argument::Kind::kType, "expected a dtype");
      shape.type = type.type;
    }
    MISFOLD_RETURN_IF_ERROR(Expect(")"));
    Tensor tensor(shape);
    for (int64_t i = 0; i < tensor.size(); ++i) {
      MISFOLD_ASSIGN_OR_RETURN(tensor[i], ParseElement(shape.type, numbers[i]));
    }
    return tensor;
  }

  absl::StatusOr<std::vector<absl::string_view>> ReadTexts(size_t least) {
    std::vector<absl::string_view> texts;
    MISFOLD_RETURN_IF_ERROR(Expect("("));
    MISFOLD_RETURN_IF_ERROR(ReadUntil(")", [&]() -> absl::Status {
      MISFOLD_ASSIGN_OR_RETURN(texts.emplace_back(), ReadText());
      return absl::OkStatus();
    }));
    MISFOLD_REQUIRE(texts.size() >= least, "expected ", least, " strings");
    return texts;
  }

  absl::StatusOr<Tensor> ReadBytes() {
    MISFOLD_ASSIGN_OR_RETURN(const std::vector<absl::string_view> texts,
                             ReadTexts(2));
    Ints named_axes;
    MISFOLD_ASSIGN_OR_RETURN(Shape shape, ShapeOfText(texts[0], named_axes));
    std::string bytes;
    MISFOLD_REQUIRE(absl::Base64Unescape(texts[1], &bytes), "expected Base64");
    return Tensor::FromBytes(std::move(shape), bytes);
  }

  // A target sends back only the fingerprint of a weight that it was sent.
  absl::StatusOr<Tensor> ReadWeightOfOriginal() {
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
            : ConstantBehind(*original_, static_cast<NodeId>(
                                             found - fingerprints_.begin()));
    MISFOLD_REQUIRE(weight != nullptr, "the original has no such weight");
    return *weight;
  }

  // For each result, the number of an input, or -1 for the next returned value.
  absl::StatusOr<Ints> ResultSources() {
    Ints sources;
    if (const auto listed = scope_.find("RESULTS"); listed != scope_.end()) {
      for (absl::string_view name : absl::StrSplit(listed->second.text, ", ")) {
        const auto input = absl::c_find_if(
            inputs_, [&](const auto& one) { return one.first == name; });
        MISFOLD_REQUIRE(name == kReturned || input != inputs_.end(),
                        "RESULTS names no input '", name, "'");
        sources.push_back(name == kReturned ? -1 : input - inputs_.begin());
      }
      return sources;
    }
    if (original_ != nullptr && &AtenDialect() == original_->dialect)
      return ResultSourcesOf(*original_);
    sources.resize(returned_.size(), -1);
    for (int64_t k = 0; k < std::ssize(inputs_); ++k) {
      if (machine_.WasWritten(inputs_[k].second)) sources.push_back(k);
    }
    return sources;
  }

  absl::StatusOr<Arguments> Results() {
    MISFOLD_REQUIRE(has_function_, "expected a function named f");
    MISFOLD_ASSIGN_OR_RETURN(const Ints sources, ResultSources());
    Arguments results;
    auto next = returned_.begin();
    for (int64_t source : sources) {
      if (source >= 0 && source < std::ssize(inputs_))
        results.push_back(inputs_[source].second);
      if (source < 0 && next != returned_.end()) results.push_back(*next++);
    }
    results.insert(results.end(), next, returned_.end());
    MISFOLD_REQUIRE(
        !results.empty() &&
            absl::c_all_of(results, std::mem_fn(&Argument::is_tensor)),
        "f must return tensors, or write to an input");
    return results;
  }

  const Source& source_;
  const Graph* original_;
  std::vector<absl::string_view> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
  bool has_function_ = false;
  Machine machine_;
  absl::flat_hash_map<absl::string_view, Argument> scope_;
  std::vector<std::pair<absl::string_view, Argument>> inputs_;
  Arguments returned_;
  std::vector<uint64_t> fingerprints_;
};

}  // namespace

absl::StatusOr<Graph> ReadProgram(const Source& source, const Graph* original) {
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  return ProgramReader(source, original).Read();
}

}  // namespace misfold::aten
