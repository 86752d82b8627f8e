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

#ifndef MISFOLD_LACKS_ConvOperandSwapper
#include "xla/hlo/transforms/simplifiers/conv_operand_swapper.h"
#endif
#ifndef MISFOLD_LACKS_GatherSimplifier
#include "xla/hlo/transforms/simplifiers/gather_simplifier.h"
#endif
#ifndef MISFOLD_LACKS_PermutationSortExpander
#include "xla/hlo/transforms/expanders/permutation_sort_expander.h"
#endif
#ifndef MISFOLD_LACKS_RecognizeReduceWindow
#include "xla/hlo/transforms/simplifiers/recognize_reduce_window.h"
#endif
#ifndef MISFOLD_LACKS_ReduceWindowResizer
#include "xla/hlo/transforms/simplifiers/reduce_window_resizer.h"
#endif
#ifndef MISFOLD_LACKS_ScatterSimplifier
#include "xla/service/scatter_simplifier.h"
#endif
#ifndef MISFOLD_LACKS_WhileLoopTripCountAnnotator
#include "xla/hlo/transforms/while_loop_trip_count_annotator.h"
#endif

namespace misfold::worker {

using PassPointer = std::unique_ptr<xla::HloPassInterface>;

struct Pass {
  std::string name;
  // The passes that XLA's pipelines run earlier, and that this one relies on.
  std::string after;
  std::function<PassPointer(const xla::AlgebraicSimplifierOptions&)> make;
  // Whether pipelines repeat it until it changes nothing.
  bool repeats = false;
};

inline std::vector<Pass> Passes() {
  using namespace xla;  // NOLINT(google-build-using-namespace): as in
                        // passes.inc.
  return {
      {"algsimp", "",
       [](const AlgebraicSimplifierOptions& options) {
         return std::make_unique<AlgebraicSimplifier>(options);
       },
       true},
#define MISFOLD_PASS(name, header, after, ...)          \
  {name, after, [](const AlgebraicSimplifierOptions&) { \
     return PassPointer(new __VA_ARGS__);               \
   }},
#include "passes.inc"
#undef MISFOLD_PASS
  };
}

}  // namespace misfold::worker

#endif  // MISFOLD_TARGETS_XLA_WORKER_PASSES_H_
