#include "dialects/mlir/syntax.h"

#include "support/source.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

bool IsPublicFunction(const Operation& operation) {
  const Attribute* visibility = operation.Find("sym_visibility");
  return operation.name == "func.func" &&
         (visibility == nullptr || visibility->text == "public");
}

}  // namespace

bool Type::operator==(const Type& other) const {
  return kind == other.kind && name == other.name && dims == other.dims &&
         parts == other.parts && results == other.results;
}

const Attribute* Operation::Find(absl::string_view key) const {
  for (const auto* list : {&properties, &attributes}) {
    for (const Attribute& attribute : *list) {
      if (attribute.name == key) return &attribute;
    }
  }
  return nullptr;
}

absl::Status Module::ErrorAt(const Operation& operation,
                             const absl::Status& error) const {
  return Source(name, text).ErrorAt(operation.offset, error);
}

const Operation* Module::FindFunction(absl::string_view symbol) const {
  for (const Operation& operation : operations) {
    if (operation.name == "func.func" && SymbolOf(operation) == symbol)
      return &operation;
  }
  return nullptr;
}

absl::StatusOr<const Operation*> Module::EntryFunction() const {
  const Operation* entry = FindFunction("main");
  if (entry == nullptr) {
    for (const Operation& operation : operations) {
      if (operations.size() > 1 ? !IsPublicFunction(operation)
                                : operation.name != "func.func")
        continue;
      if (entry != nullptr)
        return ErrorAt(
            operation,
            Invalid("@", SymbolOf(*entry), " and @", SymbolOf(operation),
                    " are both public; name one of them @main, or "
                    "keep one to a file"));
      entry = &operation;
    }
  }
  MISFOLD_REQUIRE(entry != nullptr, name, ": there is no public func.func");
  if (entry->regions.size() != 1 || entry->regions[0].operations.empty() ||
      entry->regions[0].operations.back().name != "func.return")
    return ErrorAt(*entry, Invalid("@", SymbolOf(*entry),
                                   " needs a body that ends with func.return"));
  return entry;
}

absl::string_view SymbolOf(const Operation& operation) {
  const Attribute* symbol = operation.Find("sym_name");
  return symbol != nullptr ? absl::string_view(symbol->text) : "";
}

Operation MakeFunction(std::string symbol, Region body, bool is_public) {
  Type type = {.kind = Type::Kind::kFunction};
  for (const Value& argument : body.arguments)
    type.parts.push_back(argument.type);
  for (const Value& result : body.operations.back().operands)
    type.results.push_back(result.type);
  Operation function = {.name = "func.func"};
  function.properties.push_back({.kind = Attribute::Kind::kType,
                                 .name = "function_type",
                                 .type = std::move(type)});
  function.properties.push_back({.kind = Attribute::Kind::kString,
                                 .name = "sym_name",
                                 .text = std::move(symbol)});
  if (!is_public)
    function.properties.push_back({.kind = Attribute::Kind::kString,
                                   .name = "sym_visibility",
                                   .text = "private"});
  function.regions.push_back(std::move(body));
  return function;
}

}  // namespace misfold::mlir
