// The syntax tree of MLIR's generic form. It knows no dialect: reader.h makes
// it from text, writer.h prints it, and values.h gives it a meaning in shapes
// and tensors.

#ifndef MISFOLD_DIALECTS_MLIR_SYNTAX_H_
#define MISFOLD_DIALECTS_MLIR_SYNTAX_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "value/shape.h"

namespace misfold::mlir {

// The size of a dimension that is written `?`.
inline constexpr int64_t kDynamic = -1;

struct Type {
  enum class Kind : uint8_t {
    kNamed,           // f32, index, !tosa.shape<4>, complex<f32>
    kTensor,          // tensor<2x?xf32>
    kUnrankedTensor,  // tensor<*xf32>
    kTuple,           // tuple<tensor<f32>, tensor<i1>>
    kFunction,        // (tensor<f32>) -> tensor<i1>
  };

  static Type Named(std::string name) { return {.name = std::move(name)}; }
  bool operator==(const Type& other) const;

  Kind kind = Kind::kNamed;
  // A named type as it is written, or the element type of a tensor.
  std::string name;
  Ints dims;
  // The parts of a tuple, or the inputs of a function.
  std::vector<Type> parts;
  std::vector<Type> results;
  // Of a tensor, as it is written: its sparsity or its bounds.
  std::string encoding;
};

struct Attribute {
  enum class Kind : uint8_t {
    kUnit,
    kNumber,      // 3 : i32, 0x7FC00000 : f32, true. `text`, and any `type`.
    kString,      // `text`, with its escapes resolved.
    kSymbol,      // @main. `text` is the name.
    kType,        // `type`
    kList,        // [a, b]. `items`
    kDictionary,  // {a = 1}. `items`, which have names.
    kArray,       // array<i64: 1, 2>. `text` is "1, 2", and `type` is i64.
    kDense,       // dense<[1, 2]> : tensor<2xi8>. `text` is "[1, 2]".
    kOther,       // #stablehlo.dot<...>. `text` is all of it.
  };

  Kind kind = Kind::kUnit;
  // Its key, on an operation or in a dictionary.
  std::string name;
  std::string text;
  Type type;
  std::vector<Attribute> items;
  // Set by Operation::Find. What no reader has looked at is not in its graph.
  mutable bool was_found = false;
};

// A result or a block argument, where it is defined or used. In a module that
// was read, ids count up from 0, and no two definitions share one.
struct Value {
  int id = 0;
  Type type;
};

struct Operation;

// A region of one block. The reader refuses any with more.
struct Region {
  std::vector<Value> arguments;
  std::vector<Operation> operations;
};

struct Operation {
  // The property or attribute of that name, or null.
  const Attribute* Find(absl::string_view key) const;

  // With its dialect, as in "tosa.add".
  std::string name;
  std::vector<Value> operands;
  std::vector<Value> results;
  // Written <{...}>, and {...}. Older files have only the latter.
  std::vector<Attribute> properties;
  std::vector<Attribute> attributes;
  std::vector<Region> regions;
  // Where it starts in the text that was read.
  size_t offset = 0;
};

// A file that was read.
struct Module {
  // The error with NAME:LINE:COLUMN of the operation in front.
  absl::Status ErrorAt(const Operation& operation,
                       const absl::Status& error) const;
  // The func.func of that name, or null.
  const Operation* FindFunction(absl::string_view symbol) const;
  // The functions with a body that callers can run, with `main` first. If none
  // is public, all count.
  std::vector<const Operation*> PublicFunctions() const;
  // The function that the file is about: `entry`, or else its only public one.
  // It has one region, which ends with func.return.
  absl::StatusOr<const Operation*> EntryFunction() const;

  std::string name;
  std::string text;
  // What the outermost builtin.module holds.
  std::vector<Operation> operations;
  // Those of that module, and of any around it.
  std::vector<Attribute> attributes;
  std::string entry = "main";
  // One more than the largest id of a value.
  int value_count = 0;
};

// The name that an operation such as func.func defines. Empty if it has none.
absl::string_view SymbolOf(const Operation& operation);

// Visits each symbol that the operation defines or uses.
void ForEachSymbol(Operation& operation,
                   absl::FunctionRef<void(std::string&)> visit);

// Copies of the function `entry`, renamed to `main`, and of all that it calls.
absl::StatusOr<std::vector<Operation>> FunctionsAround(
    const Module& module, const std::string& entry);

// Those that every func.func has.
std::vector<Attribute> FunctionProperties(std::string symbol, Type type);
// A func.func. Its type is taken from the arguments of `body`, and from the
// func.return that ends it.
Operation MakeFunction(std::string symbol, Region body);

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_SYNTAX_H_
