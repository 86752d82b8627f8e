#include "dialects/onnx/outputs.h"

#include "absl/algorithm/container.h"

namespace misfold {

std::vector<std::string> OutputNamesOf(const onnx::ModelProto& model) {
  std::vector<std::string> names;
  for (const onnx::ValueInfoProto& output : model.graph().output())
    names.push_back(output.name());
  return names;
}

std::vector<std::string> InOrderOf(const std::vector<std::string>& wanted,
                                   std::vector<std::string> names) {
  if (names.size() != wanted.size() || names == wanted) return names;
  std::vector<std::string> ordered(wanted.size());
  std::vector<size_t> gaps;
  for (size_t k = 0; k < wanted.size(); ++k) {
    const auto same = absl::c_find(names, wanted[k]);
    if (same == names.end()) {
      gaps.push_back(k);
      continue;
    }
    ordered[k] = wanted[k];
    names.erase(same);
  }
  for (size_t i = 0; i < gaps.size(); ++i) ordered[gaps[i]] = names[i];
  return ordered;
}

}  // namespace misfold
