#include "dialects/mlir/reader.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "dialects/mlir/attribute_reader.h"
#include "dialects/mlir/opt_tool.h"
#include "dialects/mlir/shardy.h"
#include "dialects/mlir/writer.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

constexpr absl::string_view kCustomSyntaxPayload = "misfold/mlir-custom-syntax";
constexpr absl::string_view kBytecodeMagic = "ML\xefR";

class OperationReader {
 public:
  explicit OperationReader(const Source& source)
      : lexer_(source), attributes_(lexer_) {}

  absl::Status ReadFile(Module& module) {
    while (!lexer_.AtEnd()) {
      if (lexer_.Peek() == '#' || lexer_.Peek() == '!') {
        attributes_.ReadAlias();
      } else if (lexer_.Accept("{-#")) {
        ReadResources();
      } else {
        module.operations.push_back(ReadOperation());
      }
    }
    absl::Status status = lexer_.error();
    if (has_custom_syntax_) status.SetPayload(kCustomSyntaxPayload, {});
    MISFOLD_RETURN_IF_ERROR(status);
    while (module.operations.size() == 1 &&
           module.operations[0].name == "builtin.module" &&
           module.operations[0].regions.size() == 1) {
      absl::c_move(module.operations[0].attributes,
                   std::back_inserter(module.attributes));
      Region body = std::move(module.operations[0].regions[0]);
      module.operations = std::move(body.operations);
    }
    if (!resources_.empty()) ResolveResources(module.operations);
    module.value_count = static_cast<int>(types_.size());
    return absl::OkStatus();
  }

 private:
  // The values that one name stands for.
  struct Group {
    int first;
    int count;
  };
  struct Named {
    absl::string_view name;
    size_t offset;
    int64_t count = 1;
  };

  Named ReadValueName() {
    const size_t offset = lexer_.Position();
    lexer_.Expect('%');
    return {lexer_.Suffix(), offset};
  }

  // Gives ids to the values, which follow one another.
  void Define(const Named& named, Value* values) {
    const Group group = {static_cast<int>(types_.size()),
                         static_cast<int>(named.count)};
    if (!groups_.emplace(named.name, group).second)
      return lexer_.FailAt(named.offset,
                           Invalid("%", named.name, " is defined twice"));
    in_scope_.push_back(named.name);
    for (int i = 0; i < group.count; ++i) {
      values[i].id = group.first + i;
      types_.push_back(values[i].type);
    }
  }

  Value ReadUse() {
    const Named named = ReadValueName();
    const int64_t index = lexer_.Accept('#') ? lexer_.Count() : 0;
    const auto found = groups_.find(named.name);
    if (found == groups_.end() || found->second.first < first_visible_) {
      lexer_.FailAt(named.offset, Invalid("%", named.name, " is not defined"));
    } else if (index >= found->second.count) {
      lexer_.FailAt(named.offset,
                    Invalid("%", named.name, " has no result #", index));
    }
    if (!lexer_.ok()) return {};
    return {found->second.first + static_cast<int>(index)};
  }

  void SetOperandTypes(std::vector<Type> types, Operation& operation) {
    if (types.size() != operation.operands.size())
      lexer_.FailAt(operation.offset,
                    Invalid(operation.name, " has ", operation.operands.size(),
                            " operands, but types for ", types.size()));
    for (size_t i = 0; i < types.size() && lexer_.ok(); ++i) {
      Value& operand = operation.operands[i];
      operand.type = std::move(types[i]);
      if (operand.type != types_[operand.id])
        lexer_.FailAt(operation.offset,
                      Invalid("operand ", i, " of ", operation.name, " is a ",
                              TypeText(types_[operand.id]), ", not a ",
                              TypeText(operand.type)));
    }
  }

  // What may follow an argument or a result of a function.
  Attribute ReadOptionalDictionary() {
    Attribute dictionary = {.kind = Attribute::Kind::kDictionary};
    if (lexer_.Peek() == '{') dictionary.items = attributes_.ReadDictionary();
    return dictionary;
  }

  // After the '('. Gives the attributes of each.
  std::vector<Attribute> ReadArguments(Region& region) {
    std::vector<Attribute> dictionaries;
    lexer_.ItemsUntil(')', [&] {
      const Named named = ReadValueName();
      lexer_.Expect(':');
      region.arguments.push_back({.type = attributes_.ReadType()});
      dictionaries.push_back(ReadOptionalDictionary());
      attributes_.SkipLocation();
      Define(named, &region.arguments.back());
    });
    return dictionaries;
  }

  void ReadBody(Region& region) {
    lexer_.Expect('{');
    if (lexer_.Accept('^')) {
      lexer_.Suffix();
      if (lexer_.Accept('(')) ReadArguments(region);
      lexer_.Expect(':');
    }
    while (lexer_.ok() && !lexer_.Accept('}')) {
      if (lexer_.Peek() == '^') return RefuseBlocks();
      region.operations.push_back(ReadOperation());
    }
  }

  void RefuseBlocks() {
    lexer_.FailAt(lexer_.Position(),
                  Unsupported("a region of several blocks is not supported"));
  }

  // Forgets afterwards the names that `read` defines.
  template <typename Function>
  void InScope(const Operation& parent, Function read) {
    const size_t outer_names = in_scope_.size();
    const int outer_first = first_visible_;
    if (parent.name == "func.func")
      first_visible_ = static_cast<int>(types_.size());
    attributes_.Nested(read);
    for (; in_scope_.size() > outer_names; in_scope_.pop_back())
      groups_.erase(in_scope_.back());
    first_visible_ = outer_first;
  }

  Operation ReadOperation() {
    Operation operation = {.offset = lexer_.Position()};
    absl::InlinedVector<Named, 1> names;
    if (lexer_.Peek() == '%') {
      lexer_.ItemsUntil('=', [&] {
        names.push_back(ReadValueName());
        if (lexer_.Accept(':')) names.back().count = lexer_.Count();
      });
    }
    if (lexer_.Peek() == '"') {
      ReadGeneric(operation);
    } else {
      ReadCustom(operation);
    }
    attributes_.SkipLocation();
    NameResults(names, operation);
    return operation;
  }

  void NameResults(absl::Span<const Named> names, Operation& operation) {
    const auto count = std::ssize(operation.results);
    int64_t next = 0;
    for (const Named& named : names) {
      if (named.count < 1 || named.count > count - next) next = -1;
      if (next < 0) break;
      Define(named, &operation.results[next]);
      next += named.count;
    }
    if (!names.empty() && next != count)
      lexer_.FailAt(operation.offset,
                    Invalid(operation.name, " has ", count,
                            " results, but another number of names"));
    for (; names.empty() && next < count; ++next) {
      operation.results[next].id = static_cast<int>(types_.size());
      types_.push_back(operation.results[next].type);
    }
  }

  void ReadGeneric(Operation& operation) {
    operation.name = lexer_.String();
    lexer_.Expect('(');
    lexer_.ItemsUntil(')', [&] { operation.operands.push_back(ReadUse()); });
    if (lexer_.Peek() == '[') return RefuseBlocks();
    if (lexer_.Accept('<')) {
      operation.properties = attributes_.ReadDictionary();
      lexer_.Expect('>');
    }
    if (lexer_.Accept('(')) {
      lexer_.ItemsUntil(')', [&] {
        InScope(operation, [&] { ReadBody(operation.regions.emplace_back()); });
      });
    }
    if (lexer_.Peek() == '{')
      operation.attributes = attributes_.ReadDictionary();
    lexer_.Expect(':');
    if (lexer_.Peek() != '(')
      lexer_.FailExpecting("the types of the operands, in parentheses");
    Type signature = attributes_.ReadType();
    SetOperandTypes(std::move(signature.parts), operation);
    for (Type& type : signature.results)
      operation.results.push_back({.type = std::move(type)});
  }

  void ReadCustom(Operation& operation) {
    const size_t start = lexer_.Position();
    if (!absl::ascii_isalpha(lexer_.Peek()))
      return lexer_.FailExpecting("an operation");
    const absl::string_view word = lexer_.Word();
    if (word == "module" || word == "builtin.module") {
      ReadCustomModule(operation);
    } else if (word == "func.func") {
      ReadCustomFunction(operation);
    } else if (word == "return" || word == "func.return") {
      ReadCustomReturn(operation);
    } else if (word == "call" || absl::StrContains(word, '.')) {
      has_custom_syntax_ = true;
      lexer_.FailAt(start,
                    Unsupported(word.substr(0, 80), " is in custom syntax"));
    } else {
      lexer_.Rewind(start);
      lexer_.FailExpecting("an operation");
    }
  }

  void ReadCustomModule(Operation& operation) {
    operation.name = "builtin.module";
    if (lexer_.Peek() == '@') attributes_.ReadSymbol();
    if (lexer_.AcceptWord("attributes"))
      operation.attributes = attributes_.ReadDictionary();
    InScope(operation, [&] { ReadBody(operation.regions.emplace_back()); });
  }

  void ReadCustomFunction(Operation& operation) {
    using Kind = Attribute::Kind;
    operation.name = "func.func";
    const absl::string_view visibility = lexer_.Word();
    std::string symbol = attributes_.ReadSymbol();
    Type type = {.kind = Type::Kind::kFunction};
    Region& body = operation.regions.emplace_back();
    Attribute of_arguments = {.kind = Kind::kList, .name = "arg_attrs"};
    Attribute of_results = {.kind = Kind::kList, .name = "res_attrs"};
    const auto read_types = [&](std::vector<Type>& types, Attribute& list) {
      lexer_.ItemsUntil(')', [&] {
        types.push_back(attributes_.ReadType());
        list.items.push_back(ReadOptionalDictionary());
      });
    };
    InScope(operation, [&] {
      lexer_.Expect('(');
      // A declaration's arguments have no names.
      if (lexer_.Peek() == '%') {
        of_arguments.items = ReadArguments(body);
      } else {
        read_types(type.parts, of_arguments);
      }
      for (const Value& argument : body.arguments)
        type.parts.push_back(argument.type);
      if (lexer_.Accept("->"))
        lexer_.Accept('(') ? read_types(type.results, of_results)
                           : type.results.push_back(attributes_.ReadType());
      if (lexer_.AcceptWord("attributes"))
        operation.attributes = attributes_.ReadDictionary();
      if (lexer_.Peek() == '{') ReadBody(body);
    });
    operation.properties =
        FunctionProperties(std::move(symbol), std::move(type));
    // In MLIR's own order, which is by name.
    for (const auto& [list, position] :
         {std::pair(&of_results, 1), std::pair(&of_arguments, 0)}) {
      if (absl::c_any_of(list->items, [](const Attribute& dictionary) {
            return !dictionary.items.empty();
          }))
        operation.properties.insert(operation.properties.begin() + position,
                                    std::move(*list));
    }
    if (!visibility.empty())
      operation.properties.push_back({.kind = Kind::kString,
                                      .name = "sym_visibility",
                                      .text = std::string(visibility)});
  }

  void ReadCustomReturn(Operation& operation) {
    operation.name = "func.return";
    if (lexer_.Peek() != '%') return;
    lexer_.ItemsUntil(':', [&] { operation.operands.push_back(ReadUse()); });
    std::vector<Type> types;
    do {
      types.push_back(attributes_.ReadType());
    } while (lexer_.Accept(','));
    SetOperandTypes(std::move(types), operation);
  }

  // After "{-#": dialect_resources: { builtin: { NAME: "0x...", ... } } #-}
  void ReadResources() {
    do {
      if (lexer_.Peek() != '#') ReadResource();
    } while (lexer_.Accept(','));
    if (!lexer_.Accept("#-}")) lexer_.FailExpecting("'#-}'");
  }

  void ReadResource() {
    std::string key =
        lexer_.Peek() == '"' ? lexer_.String() : std::string(lexer_.Word());
    lexer_.Expect(':');
    if (lexer_.Accept('{')) {
      attributes_.Nested(
          [&] { lexer_.ItemsUntil('}', [&] { ReadResource(); }); });
    } else {
      resources_[key] = attributes_.ReadAttribute().text;
    }
  }

  void ResolveResources(std::vector<Operation>& operations) {
    for (Operation& operation : operations) {
      for (auto* list : {&operation.properties, &operation.attributes}) {
        for (Attribute& attribute : *list) ResolveResource(attribute);
      }
      for (Region& region : operation.regions)
        ResolveResources(region.operations);
    }
  }

  void ResolveResource(Attribute& attribute) {
    // "0x", and four bytes that give the data's alignment.
    constexpr size_t kHeader = 10;
    absl::string_view key = attribute.text;
    if (attribute.kind != Attribute::Kind::kOther ||
        attribute.type.kind != Type::Kind::kTensor ||
        !absl::ConsumePrefix(&key, "dense_resource<"))
      return;
    key = absl::StripSuffix(absl::StripSuffix(key, ">"), "\"");
    const auto blob = resources_.find(absl::StripPrefix(key, "\""));
    if (blob == resources_.end() || blob->second.size() < kHeader) return;
    const auto digits = absl::string_view(blob->second).substr(kHeader);
    if (!std::all_of(digits.begin(), digits.end(), absl::ascii_isxdigit))
      return;
    attribute.kind = Attribute::Kind::kDense;
    attribute.text = absl::StrCat("\"0x", digits, "\"");
  }

  Lexer lexer_;
  AttributeReader attributes_;
  bool has_custom_syntax_ = false;
  // By the id of a value.
  std::vector<Type> types_;
  absl::flat_hash_map<absl::string_view, Group> groups_;
  std::vector<absl::string_view> in_scope_;
  // A function cannot use a value that was defined before it began.
  int first_visible_ = 0;
  absl::flat_hash_map<std::string, std::string> resources_;
};

}  // namespace

absl::StatusOr<Module> ParseGenericForm(std::string text, std::string name) {
  Module module = {.name = std::move(name), .text = std::move(text)};
  const Source source(module.name, module.text);
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  MISFOLD_RETURN_IF_ERROR(OperationReader(source).ReadFile(module));
  return module;
}

bool IsCustomSyntax(const absl::Status& status) {
  return status.GetPayload(kCustomSyntaxPayload).has_value();
}

absl::StatusOr<Module> ReadModule(std::string text, std::string name) {
  std::string obstacle = absl::StrCat(name, ": it is MLIR bytecode");
  if (!IsBytecode(text)) {
    text = WithShardyOpsInGenericForm(std::move(text));
    absl::StatusOr<Module> module = ParseGenericForm(text, name);
    if (!IsCustomSyntax(module.status())) return module;
    obstacle = std::string(module.status().message());
  }
  absl::StatusOr<std::string> generic =
      PrintGenericForm(Source(name, text).text(), name);
  if (absl::IsUnimplemented(generic.status()))
    return Unsupported(obstacle, ", and ", generic.status().message());
  MISFOLD_ASSIGN_OR_RETURN(text, std::move(generic));
  return ParseGenericForm(std::move(text),
                          std::move(name) + " (in generic form)");
}

bool IsBytecode(absl::string_view bytes) {
  return absl::StartsWith(bytes, kBytecodeMagic);
}

bool HasOpsOf(absl::string_view dialect, absl::string_view text) {
  // Its table of strings has the name of each dialect.
  if (IsBytecode(text))
    return absl::StrContains(text, std::string(dialect) + '\0');
  const std::string prefix = absl::StrCat(dialect, ".");
  size_t line_start = 0;
  size_t searched = 0;
  for (size_t at = text.find(prefix); at != absl::string_view::npos;
       at = text.find(prefix, at + 1)) {
    const size_t newline =
        text.substr(searched, at - searched).find_last_of("\r\n");
    if (newline != absl::string_view::npos) line_start = searched + newline + 1;
    searched = at;
    const absl::string_view line = text.substr(line_start, at - line_start);
    // An op's name follows its results, as in `%0 = "tosa.add"`.
    if (absl::EndsWith(
            absl::StripTrailingAsciiWhitespace(absl::StripSuffix(line, "\"")),
            "=") &&
        !absl::StrContains(line, "//"))
      return true;
  }
  return false;
}

}  // namespace misfold::mlir
