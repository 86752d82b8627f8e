#include "dialects/mlir/writer.h"

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace misfold::mlir {
namespace {

class Writer {
 public:
  std::string Take() && { return std::move(text_); }

  void Write(const Type& type) {
    switch (type.kind) {
      case Type::Kind::kNamed:
        text_ += type.name;
        return;
      case Type::Kind::kTensor:
      case Type::Kind::kUnrankedTensor:
        text_ += type.kind == Type::Kind::kTensor ? "tensor<" : "tensor<*x";
        for (int64_t size : type.dims)
          size == kDynamic ? absl::StrAppend(&text_, "?x")
                           : absl::StrAppend(&text_, size, "x");
        return absl::StrAppend(&text_, type.name,
                               type.encoding.empty() ? "" : ", ", type.encoding,
                               ">");
      case Type::Kind::kTuple:
        return List("tuple<", type.parts, ">");
      case Type::Kind::kFunction:
        return Signature(type.parts, type.results,
                         [](const Type& part) -> const Type& { return part; });
    }
  }

  void Write(const Attribute& attribute) {
    switch (attribute.kind) {
      case Attribute::Kind::kUnit:
        return absl::StrAppend(&text_, "unit");
      case Attribute::Kind::kSymbol:
        text_ += '@';
        return Name(attribute.text);
      case Attribute::Kind::kType:
        return Write(attribute.type);
      case Attribute::Kind::kList:
        return List("[", attribute.items, "]");
      case Attribute::Kind::kDictionary:
        return Dictionary(attribute.items);
      case Attribute::Kind::kArray:
        return absl::StrAppend(&text_, "array<", attribute.type.name,
                               attribute.text.empty() ? "" : ": ",
                               attribute.text, ">");
      case Attribute::Kind::kString:
        Quoted(attribute.text);
        break;
      case Attribute::Kind::kDense:
        absl::StrAppend(&text_, "dense<", attribute.text, ">");
        break;
      case Attribute::Kind::kNumber:
      case Attribute::Kind::kOther:
        text_ += attribute.text;
    }
    if (attribute.type == Type()) return;
    text_ += " : ";
    Write(attribute.type);
  }

  void WriteModule(absl::Span<const Operation> operations,
                   const std::vector<Attribute>& attributes) {
    text_ += "\"builtin.module\"() ({\n";
    if (operations.empty()) text_ += "^bb0:\n";
    for (const Operation& operation : operations) Line(operation, 2);
    text_ += "}) ";
    if (!attributes.empty()) Dictionary(attributes);
    text_ += attributes.empty() ? ": () -> ()\n" : " : () -> ()\n";
  }

 private:
  template <typename Items, typename Function>
  void List(absl::string_view open, const Items& items, absl::string_view close,
            Function write) {
    absl::StrAppend(&text_, open);
    for (const auto& item : items) {
      if (&item != items.data()) text_ += ", ";
      write(item);
    }
    absl::StrAppend(&text_, close);
  }
  template <typename Items>
  void List(absl::string_view open, const Items& items,
            absl::string_view close) {
    List(open, items, close, [&](const auto& item) { Write(item); });
  }

  template <typename Items, typename Function>
  void Signature(const Items& inputs, const Items& results, Function type_of) {
    const auto write = [&](const auto& item) { Write(type_of(item)); };
    List("(", inputs, ") -> ", write);
    const bool is_bare = results.size() == 1 &&
                         type_of(results[0]).kind != Type::Kind::kFunction;
    List(is_bare ? "" : "(", results, is_bare ? "" : ")", write);
  }

  void Quoted(absl::string_view text) {
    text_ += '"';
    for (char c : text) {
      if (absl::ascii_isprint(c) && c != '"' && c != '\\') {
        text_ += c;
      } else {
        absl::StrAppendFormat(&text_, "\\%02X", static_cast<uint8_t>(c));
      }
    }
    text_ += '"';
  }

  void Name(const std::string& name) {
    const bool is_bare =
        absl::ascii_isalpha(name[0]) && absl::c_all_of(name, [](char c) {
          return absl::ascii_isalnum(c) || c == '_' || c == '.';
        });
    is_bare ? absl::StrAppend(&text_, name) : Quoted(name);
  }

  void Dictionary(const std::vector<Attribute>& entries) {
    List("{", entries, "}", [&](const Attribute& entry) {
      Name(entry.name);
      if (entry.kind == Attribute::Kind::kUnit) return;
      text_ += " = ";
      Write(entry);
    });
  }

  void Body(const Region& region, int indent) {
    text_ += "{\n";
    if (!region.arguments.empty()) {
      text_.append(indent, ' ');
      List("^bb0(", region.arguments, "):\n", [&](const Value& argument) {
        text_ += names_[argument.id] = absl::StrCat("%arg", arguments_++);
        text_ += ": ";
        Write(argument.type);
      });
    }
    for (const Operation& operation : region.operations)
      Line(operation, indent + 2);
    text_.append(indent, ' ');
    text_ += '}';
  }

  void Results(const std::vector<Value>& results) {
    const std::string name = absl::StrCat("%", results_++);
    text_ += name;
    if (results.size() > 1) absl::StrAppend(&text_, ":", results.size());
    text_ += " = ";
    for (size_t i = 0; i < results.size(); ++i)
      names_[results[i].id] =
          results.size() > 1 ? absl::StrCat(name, "#", i) : name;
  }

  void Line(const Operation& operation, int indent) {
    text_.append(indent, ' ');
    if (!operation.results.empty()) Results(operation.results);
    Quoted(operation.name);
    List("(", operation.operands, ")",
         [&](const Value& operand) { text_ += names_[operand.id]; });
    if (!operation.properties.empty()) {
      text_ += " <";
      Dictionary(operation.properties);
      text_ += '>';
    }
    // Each function counts from 0, unless a name is in use around it.
    const bool counts_anew = operation.name == "func.func" && indent == 2 &&
                             arguments_ + results_ == 0;
    if (!operation.regions.empty())
      List(" (", operation.regions, ")",
           [&](const Region& region) { Body(region, indent); });
    if (counts_anew) arguments_ = results_ = 0;
    if (!operation.attributes.empty()) {
      text_ += ' ';
      Dictionary(operation.attributes);
    }
    text_ += " : ";
    Signature(operation.operands, operation.results,
              [](const Value& value) -> const Type& { return value.type; });
    text_ += '\n';
  }

  std::string text_;
  absl::flat_hash_map<int, std::string> names_;
  int arguments_ = 0;
  int results_ = 0;
};

}  // namespace

std::string TypeText(const Type& type) {
  Writer writer;
  writer.Write(type);
  return std::move(writer).Take();
}

std::string AttributeText(const Attribute& attribute) {
  Writer writer;
  writer.Write(attribute);
  return std::move(writer).Take();
}

std::string ModuleText(absl::Span<const Operation> operations,
                       const std::vector<Attribute>& attributes) {
  Writer writer;
  writer.WriteModule(operations, attributes);
  return std::move(writer).Take();
}

}  // namespace misfold::mlir
