// Ids are hashes of, among other things, the pass at fault. Where reports now
// name a pass better than release 0.1 did, ids keep using what it said.

#ifndef MISFOLD_RETIRED_PASS_NAMES_H_
#define MISFOLD_RETIRED_PASS_NAMES_H_

#include <utility>

#include "absl/strings/string_view.h"

namespace misfold {

// Starts the last line of the message of a crash whose pass was worked out
// afterwards. The id of such a crash has no pass.
inline constexpr absl::string_view kLastPassNote = "\nThe last pass to start: ";

// The public name of each rule of ONNX Script, and its class or function.
inline constexpr std::pair<absl::string_view, absl::string_view>
    kReleasedPassNames[] = {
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
        {"normalize_pad_format_conv_integer_rule",
         "NormalizePadFormatConvInteger"},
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

inline absl::string_view ReleasedPassName(absl::string_view pass) {
  for (const auto& [name, released] : kReleasedPassNames) {
    if (name == pass) return released;
  }
  return pass;
}

}  // namespace misfold

#endif  // MISFOLD_RETIRED_PASS_NAMES_H_
