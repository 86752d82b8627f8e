// The options of XLA's AlgebraicSimplifier.

#ifndef MISFOLD_TARGETS_XLA_WORKER_SIMPLIFIER_H_
#define MISFOLD_TARGETS_XLA_WORKER_SIMPLIFIER_H_

#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "xla/hlo/transforms/simplifiers/algebraic_simplifier.h"

namespace misfold::worker {

struct SimplifierOption {
  std::string name;
  bool default_value;
  // False for options that change what a graph means.
  bool varied;
  void (*set)(xla::AlgebraicSimplifierOptions&, bool);
};

// Calls `use` if its signature compiles with this XLA's options.
template <typename Use>
void IfAvailable(xla::AlgebraicSimplifierOptions& options, Use use) {
  if constexpr (std::is_invocable_v<Use, xla::AlgebraicSimplifierOptions&>)
    use(options);
}

#define MISFOLD_OPTION(name, varied)                                           \
  IfAvailable(                                                                 \
      defaults, [&](auto& known) -> decltype(known.set_##name(known.name())) { \
        options.push_back(                                                     \
            {#name, known.name(), varied,                                      \
             [](decltype(known) all, bool value) { all.set_##name(value); }}); \
      })

// With this XLA's defaults.
inline std::vector<SimplifierOption> SimplifierOptions() {
  std::vector<SimplifierOption> options;
  xla::AlgebraicSimplifierOptions defaults;
  MISFOLD_OPTION(enable_dot_strength_reduction, true);
  MISFOLD_OPTION(enable_dot_to_multiply_rewrite, true);
  MISFOLD_OPTION(enable_move_dot_param_to_rhs, true);
  MISFOLD_OPTION(supports_non_canonical_dots, true);
  MISFOLD_OPTION(enable_conv_simplification, true);
  MISFOLD_OPTION(enable_conv_operand_swap, true);
  MISFOLD_OPTION(enable_conv_add_multiply_reorder, true);
  MISFOLD_OPTION(enable_scalar_multiply_reduction, true);
  MISFOLD_OPTION(enable_window_reduce_to_reduce_replacement, true);
  MISFOLD_OPTION(enable_reduce_of_reshape, true);
  MISFOLD_OPTION(enable_negative_padding_replacement, true);
  MISFOLD_OPTION(enable_sink_broadcast, true);
  MISFOLD_OPTION(unconditionally_simplify_reduce_of_transpose_or_reshape, true);
  MISFOLD_OPTION(enable_unconditional_reduce_of_concat_replacement, true);
  MISFOLD_OPTION(executing_on_cpu, true);
  MISFOLD_OPTION(minmax_propagate_nan, true);
  MISFOLD_OPTION(use_associative_reordering, true);
  MISFOLD_OPTION(raise_slice_and_reduce_through_dot, true);
  MISFOLD_OPTION(use_convert_constant_folding, true);
  MISFOLD_OPTION(disable_dynamic_slice_to_slice_conversion, true);
  MISFOLD_OPTION(enable_broadcast_degenerate_dimension, true);
  MISFOLD_OPTION(enable_remove_no_op_reduce_precision, true);
  MISFOLD_OPTION(enable_dynamic_update_slice_to_pad_replacement, true);
  MISFOLD_OPTION(rewrite_reshape_transpose_as_slice_concatenate, true);
  MISFOLD_OPTION(enable_hoist_transpose_of_reshape, true);
  MISFOLD_OPTION(enable_fold_transpose_into_scatter, true);
  MISFOLD_OPTION(enable_folding_pad_into_convolution, true);
  MISFOLD_OPTION(enable_fast_math, false);
  MISFOLD_OPTION(enable_floats_are_real, false);
  return options;
}

#undef MISFOLD_OPTION

// What the back ends set, besides their layout-sensitive runs.
inline constexpr const char* kCpuPreset =
    "cpu enable_dot_strength_reduction=false supports_non_canonical_dots=false "
    "executing_on_cpu=true minmax_propagate_nan=false";
inline constexpr const char* kGpuPreset =
    "gpu supports_non_canonical_dots=false "
    "enable_unconditional_reduce_of_concat_replacement=false "
    "enable_conv_add_multiply_reorder=true";
// The worker's passes in the order of XLA:CPU's dumps. Those that the worker
// makes more eager than a back end does are left out.
inline constexpr const char* kPipeline =
    " passes=gather_scatter_normalizer,result_caster,dot_decomposer,"
    "operand_upcaster,zero_sized_hlo_elimination,dynamic-index-splitter,"
    "conditional-to-select,map-inline,comparison-expander,call-inliner,"
    "batch-dot-simplification,dot_decomposer,logistic-expander,"
    "conditional-canonicalizer,algsimp,simplify-sorts,"
    "while-loop-invariant-code-motion,tuple-simplifier,"
    "while-loop-constant-sinking,simplify-while-loops,reshape-mover,"
    "constant_folding,simplify-conditional,algsimp,select_and_scatter_expander,"
    "scatter_expander,algsimp,constant_folding,bitcast_dtypes_expander,"
    "transpose-folding,cse";

inline xla::AlgebraicSimplifierOptions ChooseOptions(
    const std::vector<SimplifierOption>& known,
    const std::map<std::string, std::string>& chosen) {
  xla::AlgebraicSimplifierOptions options;
  // The worker repeats sweeps itself, to tell which one went wrong.
  IfAvailable(options,
              [](auto& all) -> decltype(all.set_run_to_fixed_point(false)) {
                all.set_run_to_fixed_point(false);
              });
  for (const SimplifierOption& option : known) {
    if (const auto found = chosen.find(option.name); found != chosen.end())
      option.set(options, found->second == "true");
  }
  return options;
}

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_SIMPLIFIER_H_
