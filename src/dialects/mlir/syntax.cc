#include "dialects/mlir/syntax.h"

#include "absl/algorithm/container.h"
#include "support/source.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

bool HasBody(const Operation& function) {
  return function.regions.size() == 1 &&
         !function.regions[0].operations.empty();
}

bool IsPublic(const Operation& function) {
  const Attribute* visibility = function.Find("sym_visibility");
  return visibility == nullptr || visibility->text == "public";
}

}  // namespace

bool Type::operator==(const Type& other) const {
  return kind == other.kind && name == other.name && dims == other.dims &&
         parts == other.parts && results == other.results &&
         encoding == other.encoding;
}

const Attribute* Operation::Find(absl::string_view key) const {
  for (const auto* list : {&properties, &attributes}) {
    for (const Attribute& attribute : *list) {
      if (attribute.name != key) continue;
      attribute.was_found = true;
      return &attribute;
    }
  }
  return nullptr;
}

absl::Status Module::ErrorAt(const Operation& operation,
                             const absl::Status& error) const {
  // A binary file has no lines.
  if (text.empty()) return At(name, error);
  return Source(name, text).ErrorAt(operation.offset, error);
}

const Operation* Module::FindFunction(absl::string_view symbol) const {
  for (const Operation& operation : operations) {
    if (operation.name == "func.func" && SymbolOf(operation) == symbol)
      return &operation;
  }
  return nullptr;
}

std::vector<const Operation*> Module::PublicFunctions() const {
  std::vector<const Operation*> all;
  std::vector<const Operation*> exposed;
  for (const Operation& operation : operations) {
    if (operation.name != "func.func" || !HasBody(operation)) continue;
    all.push_back(&operation);
    if (IsPublic(operation) || SymbolOf(operation) == "main")
      exposed.push_back(&operation);
  }
  absl::c_stable_partition(exposed, [](const Operation* function) {
    return SymbolOf(*function) == "main";
  });
  return exposed.empty() ? all : exposed;
}

absl::StatusOr<const Operation*> Module::EntryFunction() const {
  const Operation* function = FindFunction(entry);
  if (function == nullptr) {
    const std::vector<const Operation*> exposed = PublicFunctions();
    MISFOLD_REQUIRE(!exposed.empty(), name, ": there is no public func.func");
    function = exposed[0];
    if (exposed.size() > 1)
      return ErrorAt(
          *exposed[1],
          Invalid("@", SymbolOf(*function), " and @", SymbolOf(*exposed[1]),
                  " are both public, and neither is @", entry));
  }
  if (!HasBody(*function) ||
      function->regions[0].operations.back().name != "func.return")
    return ErrorAt(*function,
                   Invalid("@", SymbolOf(*function),
                           " needs a body that ends with func.return"));
  return function;
}

absl::string_view SymbolOf(const Operation& operation) {
  const Attribute* symbol = operation.Find("sym_name");
  return symbol != nullptr ? absl::string_view(symbol->text) : "";
}

void ForEachSymbol(Operation& operation,
                   absl::FunctionRef<void(std::string&)> visit) {
  for (auto* list : {&operation.properties, &operation.attributes}) {
    for (Attribute& attribute : *list) {
      if (attribute.kind == Attribute::Kind::kSymbol ||
          attribute.name == "sym_name")
        visit(attribute.text);
    }
  }
  for (Region& region : operation.regions) {
    for (Operation& inner : region.operations) ForEachSymbol(inner, visit);
  }
}

absl::StatusOr<std::vector<Operation>> FunctionsAround(
    const Module& module, const std::string& entry) {
  std::vector<Operation> functions;
  std::vector<std::string> wanted = {entry};
  for (size_t i = 0; i < wanted.size(); ++i) {
    const Operation* function = module.FindFunction(wanted[i]);
    MISFOLD_REQUIRE(function != nullptr, "@", wanted[i], " is gone");
    ForEachSymbol(functions.emplace_back(*function), [&](std::string& symbol) {
      if (!absl::c_linear_search(wanted, symbol)) wanted.push_back(symbol);
      // The two swap names, since the entry may call `main`.
      if (symbol == entry || symbol == "main")
        symbol = symbol == entry ? "main" : entry;
    });
  }
  return functions;
}

std::vector<Attribute> FunctionProperties(std::string symbol, Type type) {
  using Kind = Attribute::Kind;
  return {
      {.kind = Kind::kType, .name = "function_type", .type = std::move(type)},
      {.kind = Kind::kString, .name = "sym_name", .text = std::move(symbol)}};
}

Operation MakeFunction(std::string symbol, Region body) {
  Type type = {.kind = Type::Kind::kFunction};
  for (const Value& argument : body.arguments)
    type.parts.push_back(argument.type);
  for (const Value& result : body.operations.back().operands)
    type.results.push_back(result.type);
  Operation function = {
      .name = "func.func",
      .properties = FunctionProperties(std::move(symbol), std::move(type))};

  function.regions.push_back(std::move(body));
  return function;
}

}  // namespace misfold::mlir
