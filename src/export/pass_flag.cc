#include "export/pass_flag.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace misfold {

std::optional<std::string> PassFlagOf(const Finding& finding) {
  const std::string& stage = finding.verdict.place.stage;
  // A pipeline has name{options}, and a flag has name=options.
  if (stage == "tosa-layerwise-constant-fold{aggressive-reduce-constant}")
    return "--tosa-layerwise-constant-fold=aggressive-reduce-constant";
  const bool is_plain = absl::c_all_of(stage, [](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-';
  });
  const char* family =
      absl::StartsWith(finding.target, "iree") ? "iree-stablehlo-" : "tosa-";
  if (stage == "canonicalize" || stage == "cse" ||
      (is_plain && absl::StartsWith(stage, family)))
    return "--" + stage;
  return std::nullopt;
}

}  // namespace misfold
