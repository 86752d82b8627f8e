// XLA's target-independent passes, under the names that XLA gives them.

#ifndef MISFOLD_TARGETS_XLA_WORKER_PASSES_H_
#define MISFOLD_TARGETS_XLA_WORKER_PASSES_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "xla/hlo/transforms/expanders/bitcast_dtypes_expander.h"
#include "xla/hlo/transforms/expanders/comparison_expander.h"
#include "xla/hlo/transforms/expanders/dot_decomposer.h"
#include "xla/hlo/transforms/expanders/dynamic_index_splitter.h"
#include "xla/hlo/transforms/expanders/logistic_expander.h"
#include "xla/hlo/transforms/expanders/optimization_barrier_expander.h"
#include "xla/hlo/transforms/expanders/reduce_decomposer.h"
#include "xla/hlo/transforms/expanders/reshape_decomposer.h"
#include "xla/hlo/transforms/operand_upcaster.h"
#include "xla/hlo/transforms/simplifiers/algebraic_simplifier.h"
#include "xla/hlo/transforms/simplifiers/batch_dot_simplification.h"
#include "xla/hlo/transforms/simplifiers/broadcast_canonicalizer.h"
#include "xla/hlo/transforms/simplifiers/conditional_canonicalizer.h"
#include "xla/hlo/transforms/simplifiers/convolution_group_converter.h"
#include "xla/hlo/transforms/simplifiers/dynamic_dimension_simplifier.h"
#include "xla/hlo/transforms/simplifiers/flatten_call_graph.h"
#include "xla/hlo/transforms/simplifiers/float_normalization.h"
#include "xla/hlo/transforms/simplifiers/hlo_constant_folding.h"
#include "xla/hlo/transforms/simplifiers/hlo_dce.h"
#include "xla/hlo/transforms/simplifiers/reduce_window_rewriter.h"
#include "xla/hlo/transforms/simplifiers/reshape_mover.h"
#include "xla/hlo/transforms/simplifiers/result_caster.h"
#include "xla/hlo/transforms/simplifiers/simplify_fp_conversions.h"
#include "xla/hlo/transforms/simplifiers/slice_sinker.h"
#include "xla/hlo/transforms/simplifiers/sort_simplifier.h"
#include "xla/hlo/transforms/simplifiers/tree_reduction_rewriter.h"
#include "xla/hlo/transforms/simplifiers/tuple_simplifier.h"
#include "xla/hlo/transforms/simplifiers/zero_sized_hlo_elimination.h"
#include "xla/service/batched_gather_scatter_normalizer.h"
#include "xla/service/call_inliner.h"
#include "xla/service/conditional_simplifier.h"
#include "xla/service/conditional_to_select.h"
#include "xla/service/float_support.h"
#include "xla/service/gather_expander.h"
#include "xla/service/hlo_cse.h"
#include "xla/service/map_inliner.h"
#include "xla/service/scatter_expander.h"
#include "xla/service/select_and_scatter_expander.h"
#include "xla/service/transpose_folding.h"
#include "xla/service/while_loop_constant_sinking.h"
#include "xla/service/while_loop_invariant_code_motion.h"
#include "xla/service/while_loop_simplifier.h"

#ifdef MISFOLD_HAVE_ConvOperandSwapper
#include "xla/hlo/transforms/simplifiers/conv_operand_swapper.h"
#endif
#ifdef MISFOLD_HAVE_GatherSimplifier
#include "xla/hlo/transforms/simplifiers/gather_simplifier.h"
#endif
#ifdef MISFOLD_HAVE_GemvRewriter
#include "xla/hlo/transforms/simplifiers/gemv_rewriter.h"
#endif
#ifdef MISFOLD_HAVE_PermutationSortExpander
#include "xla/hlo/transforms/expanders/permutation_sort_expander.h"
#endif
#ifdef MISFOLD_HAVE_RecognizeReduceWindow
#include "xla/hlo/transforms/simplifiers/recognize_reduce_window.h"
#endif
#ifdef MISFOLD_HAVE_ReduceWindowResizer
#include "xla/hlo/transforms/simplifiers/reduce_window_resizer.h"
#endif
#ifdef MISFOLD_HAVE_ScatterSimplifier
#include "xla/service/scatter_simplifier.h"
#endif

namespace misfold::worker {

using PassPointer = std::unique_ptr<xla::HloPassInterface>;

struct Pass {
  std::string name;
  std::function<PassPointer(const xla::AlgebraicSimplifierOptions&)> make;
  // The passes that XLA's pipelines run earlier, and that this one relies on.
  std::vector<std::string> after;
  // Whether pipelines repeat it until it changes nothing.
  bool repeats = false;
};

template <typename T, typename... Arguments>
Pass PassOf(std::vector<std::string> after, Arguments... arguments) {
  const auto make =
      [=](const xla::AlgebraicSimplifierOptions& /*options*/) -> PassPointer {
    return std::make_unique<T>(arguments...);
  };
  return {std::string(make(xla::AlgebraicSimplifierOptions())->name()), make,
          std::move(after)};
}

inline Pass Renamed(Pass pass, const std::string& suffix) {
  pass.name += suffix;
  return pass;
}

// `bf16_support` must outlive the passes.
inline std::vector<Pass> Passes(const xla::FloatSupport* bf16_support) {
  const std::string no_empty = "zero_sized_hlo_elimination";
  const std::string no_batching = "gather_scatter_normalizer";
  const std::string flat = "flatten-call-graph";
  const std::function<bool(xla::HloInstruction*)> always =
      [](xla::HloInstruction* /*instruction*/) { return true; };
  // Smaller than the back ends' tiles, so that small graphs reach the rewrites.
  constexpr int64_t kTile = 4;
  return {
      {.name = "algsimp",
       .make =
           [](const xla::AlgebraicSimplifierOptions& options) {
             return std::make_unique<xla::AlgebraicSimplifier>(options);
           },
       .repeats = true},
      PassOf<xla::BatchDotSimplification>({no_empty}),
      PassOf<xla::BatchedGatherScatterNormalizer>({no_empty}),
      PassOf<xla::BitcastDtypesExpander>({no_empty}),
      PassOf<xla::BroadcastCanonicalizer>({}),
      PassOf<xla::CallInliner>({}),
      PassOf<xla::ComparisonExpander>({}),
      PassOf<xla::ConditionalCanonicalizer>({flat}),
      PassOf<xla::ConditionalSimplifier>({flat}),
      PassOf<xla::ConditionalToSelect>({flat}),
      PassOf<xla::ConvolutionGroupConverter>(
          {no_empty, "convolution-group-converter-batch"}, always, always,
          false),
      Renamed(PassOf<xla::ConvolutionGroupConverter>({no_empty}, always, always,
                                                     true),
              "-batch"),
      PassOf<xla::DotDecomposer>({no_empty}),
      PassOf<xla::DynamicDimensionSimplifier>({}),
      PassOf<xla::DynamicIndexSplitter>({}),
      PassOf<xla::FlattenCallGraph>({}),
      PassOf<xla::FloatNormalization>({}, bf16_support),
      PassOf<xla::GatherExpander>({no_empty, no_batching},
                                  xla::GatherExpander::kEliminateAllGathers),
      PassOf<xla::HloCSE>({}, false),
      PassOf<xla::HloConstantFolding>({}),
      PassOf<xla::HloDCE>({}),
      PassOf<xla::LogisticExpander>({}),
      PassOf<xla::MapInliner>({}),
      PassOf<xla::OperandUpcaster>({}),
      PassOf<xla::OptimizationBarrierExpander>({}),
      PassOf<xla::ReduceDecomposer>({no_empty}),
      PassOf<xla::ReduceWindowRewriter>({no_empty}, kTile),
      PassOf<xla::ReshapeDecomposer>({no_empty}),
      PassOf<xla::ReshapeMover>({no_empty}),
      PassOf<xla::ResultCaster>({}),
      PassOf<xla::ScatterExpander>({no_empty, no_batching},
                                   xla::ScatterExpander::kEliminateAllScatters),
      PassOf<xla::SelectAndScatterExpander>({no_empty}),
      PassOf<xla::SimplifyFPConversions>({}),
      PassOf<xla::SliceSinker>({no_empty}),
      PassOf<xla::SortSimplifier>({}),
      PassOf<xla::TransposeFolding>({no_empty}),
      PassOf<xla::TreeReductionRewriter>({no_empty}, kTile),
      PassOf<xla::TupleSimplifier>({}),
      PassOf<xla::WhileLoopConstantSinking>({flat}),
      PassOf<xla::WhileLoopInvariantCodeMotion>({flat}),
      PassOf<xla::WhileLoopSimplifier>({flat}),
      PassOf<xla::ZeroSizedHloElimination>({}),
#ifdef MISFOLD_HAVE_ConvOperandSwapper
      PassOf<xla::ConvOperandSwapper>({no_empty}),
#endif
#ifdef MISFOLD_HAVE_GatherSimplifier
      PassOf<xla::GatherSimplifier>({no_empty, no_batching}),
#endif
#ifdef MISFOLD_HAVE_GemvRewriter
      PassOf<xla::GemvRewriter>({no_empty}),
#endif
#ifdef MISFOLD_HAVE_PermutationSortExpander
      PassOf<xla::PermutationSortExpander>({no_empty}),
#endif
#ifdef MISFOLD_HAVE_RecognizeReduceWindow
      PassOf<xla::RecognizeReduceWindow>({no_empty}),
#endif
#ifdef MISFOLD_HAVE_ReduceWindowResizer
      PassOf<xla::ReduceWindowResizer>({no_empty}),
#endif
#ifdef MISFOLD_HAVE_ScatterSimplifier
      PassOf<xla::ScatterSimplifier>({no_empty, no_batching}),
#endif
  };
}

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_PASSES_H_
