// A Python value that is passed to an op.

#ifndef MISFOLD_DIALECTS_ATEN_ARGUMENT_H_
#define MISFOLD_DIALECTS_ATEN_ARGUMENT_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/graph.h"

namespace misfold::aten {

struct Argument {
  // Numbers are in the order in which they promote.
  enum class Kind { kNone, kBool, kInt, kFloat, kText, kType, kTensor, kList };

  static Argument Bool(bool value) { return {Kind::kBool, value ? 1.0 : 0.0}; }
  static Argument Int(int64_t value);
  static Argument Float(double value) { return {Kind::kFloat, value}; }
  static Argument Text(std::string value) {
    return {.kind = Kind::kText, .text = std::move(value)};
  }
  static Argument Type(DType value) {
    return {.kind = Kind::kType, .type = value};
  }
  static Argument Of(NodeId tensor) {
    return {.kind = Kind::kTensor, .id = tensor};
  }
  static Argument List(std::vector<Argument> values) {
    return {.kind = Kind::kList, .items = std::move(values)};
  }
  static Argument IntList(const Ints& values);

  bool operator==(const Argument& other) const;
  bool is_none() const { return kind == Kind::kNone; }
  bool is_number() const { return kind >= Kind::kBool && kind <= Kind::kFloat; }
  bool is_tensor() const { return kind == Kind::kTensor; }
  bool is_list() const { return kind == Kind::kList; }
  // Saturates at the ends of s64.
  int64_t integer() const;

  Kind kind = Kind::kNone;
  double number = 0;
  // What an int beyond 2^53 has more than `number`.
  int64_t excess = 0;
  std::string text;
  DType type = DType::kF32;
  NodeId id = kNoNode;
  std::vector<Argument> items;
};

using Arguments = std::vector<Argument>;
using Keywords = std::map<std::string, Argument, std::less<>>;

// The argument as Python code. `names` has the name of each node.
std::string PythonText(const Argument& argument,
                       const std::vector<std::string>& names = {});

// The types that PyTorch computes with.
inline constexpr TypeSet kTorchTypes =
    kFloatTypes | kSignedTypes | Only(DType::kU8) | Only(DType::kPred);

// As in "torch.float32", without the module.
absl::string_view TorchTypeName(DType type);
std::optional<DType> TorchTypeNamed(absl::string_view name);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_ARGUMENT_H_
