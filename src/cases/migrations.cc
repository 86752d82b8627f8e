#include "cases/migrations.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "targets/install.h"
#include "targets/options.h"

namespace misfold {
namespace {

// The public name of each rule of ONNX Script, and its class or function.
constexpr std::pair<absl::string_view, absl::string_view> kOnnxScriptRules[] = {
    {"mul_by_1_rule", "identity"},
    {"add_0_rule", "identity"},
    {"sub_0_rule", "identity"},
    {"div_by_1_rule", "identity"},
    {"dropout_zero_rule", "identity"},
    {"dropout_inference_rule", "identity"},
    {"two_reshapes_matmul_reshape_rule", "_matmul"},
    {"one_reshape_matmul_reshape_rule", "_matmul"},
    {"cast_constant_of_shape_rule", "fused_cast_constant_of_shape"},
    {"cast_constant_of_shape_without_value_rule",
     "fused_cast_constant_of_shape_without_value"},
    {"collapse_slice_rule", "_identity_to_itself"},
    {"collapse_slice2_rule", "_identity_to_itself"},
    {"materialize_reshape_shape_rule", "MaterializeReshapeShape"},
    {"min_min_rule", "FuseSuccessiveMin"},
    {"max_max_rule", "FuseSuccessiveMax"},
    {"min_max_rule", "FuseMinMaxToClip"},
    {"max_min_rule", "FuseMaxMinToClip"},
    {"successive_clip_relu_rule", "FuseSuccessiveClipRelu"},
    {"successive_relu_clip_rule", "FuseSuccessiveReluClip"},
    {"successive_relu_rule", "FuseSuccessiveRelu"},
    {"successive_clip_rule", "FuseSuccessiveClip"},
    {"cast_cast_rule", "CastCast"},
    {"no_op_cast_rule", "CastIdentity"},
    {"no_op_expand_rule", "ExpandIdentity"},
    {"flatten_to_reshape_rule", "Flatten2Reshape"},
    {"reshape_reshape_rule", "ReshapeReshape"},
    {"slice_split_rule", "SlicesSplit"},
    {"no_op_transpose_rule", "TransposeIdentity"},
    {"transpose_transpose_rule", "TransposeTranspose"},
    {"unsqueeze_unsqueeze_rule", "UnsqueezeUnsqueeze"},
    {"squeeze_reshape_1d_rule", "SqueezeReshape1d"},
    {"no_op_dynamic_scatter_nd_rule", "ScatterAllDynamic"},
    {"no_op_static_scatter_nd_rule", "ScatterAllStatic"},
    {"normalize_pad_format_conv_rule", "NormalizePadFormatConv"},
    {"normalize_pad_format_conv_integer_rule", "NormalizePadFormatConvInteger"},
    {"fuse_pad_into_conv_rule", "FuseConvPad"},
    {"fuse_pad_into_conv_integer_rule", "FuseConvIntegerPad"},
    {"fuse_batchnorm_into_conv_rule", "FuseBatchNormIntoConv"},
    {"fuse_batchnorm_into_conv_transpose_rule",
     "FuseBatchNormIntoConvTranspose"},
    {"fuse_batchnorm_into_gemm_rule", "FuseBatchNormIntoGemm"},
    {"remove_optional_bias_from_conv_rule", "RemoveOptionalBiasFromConv"},
    {"remove_optional_bias_from_conv_transpose_rule",
     "RemoveOptionalBiasFromConvTranspose"},
    {"remove_optional_bias_from_qlinear_conv_rule",
     "RemoveOptionalBiasFromQLinearConv"},
    {"remove_optional_bias_from_gemm_rule", "RemoveOptionalBiasFromGemm"},
};

std::optional<CanonicalPass> CanonicalPassOf(absl::string_view target,
                                             absl::string_view pass) {
  absl::string_view stem =
      pass.substr(0, pass.find_last_not_of("0123456789") + 1);
  if (target == "onnxruntime" && stem != pass &&
      absl::ConsumeSuffix(&stem, "L"))
    return CanonicalPass{std::string(stem), /*spans_stages=*/true};
  if (target == "torch" && absl::StrContains(stem, '/') &&
      absl::EndsWith(stem, "_pattern_"))
    return CanonicalPass{std::string(stem)};
  for (const auto& [name, old_name] : kOnnxScriptRules) {
    if (target == "onnxscript" && name == pass)
      return CanonicalPass{std::string(old_name)};
  }
  return std::nullopt;
}

}  // namespace

void MigrateOptions(absl::string_view target, Options& options) {
  if (TargetSpec::Parse(target).name != "onnxscript" ||
      !options.contains("disable"))
    return;
  std::vector<std::string> names;
  for (const std::string& given : ListedIn(options, "disable")) {
    const size_t before = names.size();
    for (const auto& [name, old_name] : kOnnxScriptRules) {
      if (old_name == given) names.emplace_back(name);
    }
    if (names.size() == before) names.push_back(given);
  }
  options["disable"] = absl::StrJoin(names, ",");
}

void MigrateVerdict(absl::string_view target, Verdict& verdict) {
  const std::string& message = verdict.message;
  if (verdict.kind == Kind::kHang) {
    if (absl::StartsWith(message, "no answer in "))
      verdict.cause = Cause::kOutOfTime;
    if (absl::StartsWith(message, "it used more than "))
      verdict.cause = Cause::kOutOfMemory;
  } else if (absl::StartsWith(message, "died of a fatal error")) {
    verdict.cause = Cause::kCrashAnywhere;
  } else if (verdict.kind == Kind::kInvalidOutput &&
             absl::StrContains(message, " must now have size ")) {
    verdict.cause = Cause::kPinnedSize;
  }
  verdict.place.canonical =
      absl::StrContains(message, "\nThe last pass to start: ")
          ? CanonicalPass()
          : CanonicalPassOf(TargetSpec::Parse(target).name, verdict.place.pass);
}

std::optional<ChangeKey> TakeRepair(std::vector<std::string>& traits) {
  for (auto trait = traits.begin(); trait != traits.end(); ++trait) {
    absl::string_view text = *trait;
    if (!absl::ConsumePrefix(&text, "repaired by ")) continue;
    const auto [subject, part] = std::pair<std::string, std::string>(
        absl::StrSplit(text, absl::MaxSplits(": ", 1)));
    traits.erase(trait);
    const bool is_of_operand = absl::StartsWith(part, "operand ") ||
                               absl::StrContains(part, " operand") ||
                               part == "wiring";
    const ChangeKind otherwise =
        part == "users" ? ChangeKind::kUsers : ChangeKind::kOther;
    return ChangeKey{subject, part,
                     is_of_operand ? ChangeKind::kOperand : otherwise};
  }
  return std::nullopt;
}

absl::string_view IdTextOf(Cause cause) {
  constexpr absl::string_view kTexts[] = {"",
                                          "no answer in",
                                          "it used more than MB",
                                          "died of a fatal error",
                                          "must now have size",
                                          "raised in"};
  return kTexts[static_cast<int>(cause)];
}

std::string ReleasedId(std::string id) {
  if (id == "DequantizeLinear_Reshape_b83ca0d9")
    return "DequantizeLinear_Transpose_4b4a076f";
  if (id == "DequantizeLinear_Transpose_ca8334e0")
    return "DequantizeLinear_Transpose_b4ac7040";
  return id;
}

}  // namespace misfold
