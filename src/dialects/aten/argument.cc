#include "dialects/aten/argument.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "value/text.h"

namespace misfold::aten {
namespace {

// In the order of DType.
constexpr std::array<absl::string_view, 13> kTorchTypeNames = {
    "bool",   "int8",   "int16",   "int32",    "int64",   "uint8",  "uint16",
    "uint32", "uint64", "float16", "bfloat16", "float32", "float64"};

std::string FloatText(double number) {
  if (std::isnan(number)) return "torch.nan";
  if (std::isinf(number)) return number > 0 ? "torch.inf" : "-torch.inf";
  const std::string text = ElementText(DType::kF64, Element::Real(number));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

Argument Argument::Int(int64_t value) {
  Argument whole = {Kind::kInt, static_cast<double>(value)};
  whole.excess = value - whole.integer();
  return whole;
}

Argument Argument::IntList(const Ints& values) {
  Argument list = List({});
  for (int64_t value : values) list.items.push_back(Int(value));
  return list;
}

bool Argument::operator==(const Argument& other) const {
  return kind == other.kind && number == other.number &&
         excess == other.excess && text == other.text && type == other.type &&
         id == other.id && items == other.items;
}

int64_t Argument::integer() const {
  return Element::Of(DType::kS64, number).bits + excess;
}

std::string PythonText(const Argument& argument,
                       const std::vector<std::string>& names) {
  switch (argument.kind) {
    case Argument::Kind::kNone:
      return "None";
    case Argument::Kind::kBool:
      return argument.number != 0 ? "True" : "False";
    case Argument::Kind::kInt:
      return absl::StrCat(argument.integer());
    case Argument::Kind::kFloat:
      return FloatText(argument.number);
    case Argument::Kind::kText:
      return absl::StrCat("\"", argument.text, "\"");
    case Argument::Kind::kType:
      return absl::StrCat("torch.", TorchTypeName(argument.type));
    case Argument::Kind::kTensor:
      return argument.id < std::ssize(names) ? names[argument.id] : "a tensor";
    case Argument::Kind::kList:
      break;
  }
  const auto append = [&](std::string* out, const Argument& item) {
    *out += PythonText(item, names);
  };
  return absl::StrCat("[", absl::StrJoin(argument.items, ", ", append), "]");
}

absl::string_view TorchTypeName(DType type) {
  return kTorchTypeNames[static_cast<size_t>(type)];
}

std::optional<DType> TorchTypeNamed(absl::string_view name) {
  const auto* found = absl::c_find(kTorchTypeNames, name);
  if (found == kTorchTypeNames.end()) return std::nullopt;
  return static_cast<DType>(found - kTorchTypeNames.begin());
}

}  // namespace misfold::aten
