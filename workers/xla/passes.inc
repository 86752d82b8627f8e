// XLA's target-independent passes besides algsimp, for the worker and for
// exported tests:
//
//   MISFOLD_PASS(name, header, the passes that it relies on, construction)
//
// Passes that rely on layouts, such as reshape-decomposer, are left out: graphs
// have none.
//
// Tiles of 4 are smaller than the back ends', so that small graphs reach the
// rewrites. setup.sh defines MISFOLD_LACKS_* for what a release does not export.

MISFOLD_PASS("batch-dot-simplification", "xla/hlo/transforms/simplifiers/batch_dot_simplification.h", "zero_sized_hlo_elimination",
             BatchDotSimplification())
MISFOLD_PASS("bitcast_dtypes_expander", "xla/hlo/transforms/expanders/bitcast_dtypes_expander.h", "zero_sized_hlo_elimination",
             BitcastDtypesExpander())
MISFOLD_PASS("broadcast_canonicalizer", "xla/hlo/transforms/simplifiers/broadcast_canonicalizer.h", "",
             BroadcastCanonicalizer())
MISFOLD_PASS("call-inliner", "xla/service/call_inliner.h", "",
             CallInliner())
MISFOLD_PASS("comparison-expander", "xla/hlo/transforms/expanders/comparison_expander.h", "",
             ComparisonExpander())
MISFOLD_PASS("conditional-canonicalizer", "xla/hlo/transforms/simplifiers/conditional_canonicalizer.h", "flatten-call-graph",
             ConditionalCanonicalizer())
MISFOLD_PASS("conditional-to-select", "xla/service/conditional_to_select.h", "flatten-call-graph",
             ConditionalToSelect())
MISFOLD_PASS("constant_folding", "xla/hlo/transforms/simplifiers/hlo_constant_folding.h", "",
             HloConstantFolding())
MISFOLD_PASS("convolution-group-converter", "xla/hlo/transforms/simplifiers/convolution_group_converter.h", "convolution-group-converter-batch",
             ConvolutionGroupConverter([](HloInstruction*) { return true; }, [](HloInstruction*) { return true; }, false))
MISFOLD_PASS("convolution-group-converter-batch", "xla/hlo/transforms/simplifiers/convolution_group_converter.h", "zero_sized_hlo_elimination,operand_upcaster,result_caster",
             ConvolutionGroupConverter([](HloInstruction*) { return true; }, [](HloInstruction*) { return true; }, true))
MISFOLD_PASS("cse", "xla/service/hlo_cse.h", "",
             HloCSE(false))
MISFOLD_PASS("cse_barrier_expander", "xla/hlo/transforms/expanders/optimization_barrier_expander.h", "",
             OptimizationBarrierExpander())
MISFOLD_PASS("dce", "xla/hlo/transforms/simplifiers/hlo_dce.h", "",
             HloDCE())
MISFOLD_PASS("dot_decomposer", "xla/hlo/transforms/expanders/dot_decomposer.h", "zero_sized_hlo_elimination",
             DotDecomposer())
MISFOLD_PASS("dynamic-dimension-simplifier", "xla/hlo/transforms/simplifiers/dynamic_dimension_simplifier.h", "",
             DynamicDimensionSimplifier())
MISFOLD_PASS("dynamic-index-splitter", "xla/hlo/transforms/expanders/dynamic_index_splitter.h", "",
             DynamicIndexSplitter())
MISFOLD_PASS("flatten-call-graph", "xla/hlo/transforms/simplifiers/flatten_call_graph.h", "",
             FlattenCallGraph())
MISFOLD_PASS("float-normalization-bf16", "xla/hlo/transforms/simplifiers/float_normalization.h", "",
             FloatNormalization([] { static const FloatSupport kBf16(BF16); return &kBf16; }()))
MISFOLD_PASS("gather_expander", "xla/service/gather_expander.h", "zero_sized_hlo_elimination,gather_scatter_normalizer",
             GatherExpander(GatherExpander::kEliminateAllGathers))
MISFOLD_PASS("gather_scatter_normalizer", "xla/service/batched_gather_scatter_normalizer.h", "zero_sized_hlo_elimination",
             BatchedGatherScatterNormalizer())
MISFOLD_PASS("logistic-expander", "xla/hlo/transforms/expanders/logistic_expander.h", "",
             LogisticExpander())
MISFOLD_PASS("map-inline", "xla/service/map_inliner.h", "",
             MapInliner())
MISFOLD_PASS("operand_upcaster", "xla/hlo/transforms/operand_upcaster.h", "",
             OperandUpcaster())
MISFOLD_PASS("reduce-decomposer", "xla/hlo/transforms/expanders/reduce_decomposer.h", "zero_sized_hlo_elimination",
             ReduceDecomposer())
MISFOLD_PASS("reduce-window-rewriter", "xla/hlo/transforms/simplifiers/reduce_window_rewriter.h", "zero_sized_hlo_elimination",
             ReduceWindowRewriter(4))
MISFOLD_PASS("reshape-mover", "xla/hlo/transforms/simplifiers/reshape_mover.h", "zero_sized_hlo_elimination",
             ReshapeMover())
MISFOLD_PASS("result_caster", "xla/hlo/transforms/simplifiers/result_caster.h", "",
             ResultCaster())
MISFOLD_PASS("scatter_expander", "xla/service/scatter_expander.h", "zero_sized_hlo_elimination,gather_scatter_normalizer",
             ScatterExpander(ScatterExpander::kEliminateAllScatters))
MISFOLD_PASS("select_and_scatter_expander", "xla/service/select_and_scatter_expander.h", "zero_sized_hlo_elimination",
             SelectAndScatterExpander())
MISFOLD_PASS("simplify-conditional", "xla/service/conditional_simplifier.h", "flatten-call-graph",
             ConditionalSimplifier())
MISFOLD_PASS("simplify-fp-conversions", "xla/hlo/transforms/simplifiers/simplify_fp_conversions.h", "",
             SimplifyFPConversions())
MISFOLD_PASS("simplify-sorts", "xla/hlo/transforms/simplifiers/sort_simplifier.h", "",
             SortSimplifier())
MISFOLD_PASS("simplify-while-loops", "xla/service/while_loop_simplifier.h", "flatten-call-graph",
             WhileLoopSimplifier())
MISFOLD_PASS("simplify-while-loops-compares", "xla/service/while_loop_simplifier.h", "flatten-call-graph",
             WhileLoopSimplifier(true))
MISFOLD_PASS("slice-sinker", "xla/hlo/transforms/simplifiers/slice_sinker.h", "zero_sized_hlo_elimination",
             SliceSinker())
MISFOLD_PASS("transpose-folding", "xla/service/transpose_folding.h", "zero_sized_hlo_elimination",
             TransposeFolding())
MISFOLD_PASS("tree_reduction_rewriter", "xla/hlo/transforms/simplifiers/tree_reduction_rewriter.h", "zero_sized_hlo_elimination,algsimp",
             TreeReductionRewriter(4))
MISFOLD_PASS("tuple-simplifier", "xla/hlo/transforms/simplifiers/tuple_simplifier.h", "",
             TupleSimplifier())
MISFOLD_PASS("while-loop-constant-sinking", "xla/service/while_loop_constant_sinking.h", "flatten-call-graph",
             WhileLoopConstantSinking())
MISFOLD_PASS("while-loop-constant-sinking-broadcasts", "xla/service/while_loop_constant_sinking.h", "flatten-call-graph",
             WhileLoopConstantSinking(true))
MISFOLD_PASS("while-loop-invariant-code-motion-all", "xla/service/while_loop_invariant_code_motion.h", "flatten-call-graph",
             WhileLoopInvariantCodeMotion(true, true))
MISFOLD_PASS("while-loop-invariant-code-motion", "xla/service/while_loop_invariant_code_motion.h", "flatten-call-graph",
             WhileLoopInvariantCodeMotion())
MISFOLD_PASS("zero_sized_hlo_elimination", "xla/hlo/transforms/simplifiers/zero_sized_hlo_elimination.h", "",
             ZeroSizedHloElimination())
#ifndef MISFOLD_LACKS_ConvOperandSwapper
MISFOLD_PASS("conv-operand-swapper", "xla/hlo/transforms/simplifiers/conv_operand_swapper.h", "zero_sized_hlo_elimination",
             ConvOperandSwapper())
#endif
#ifndef MISFOLD_LACKS_GatherSimplifier
MISFOLD_PASS("gather_simplifier", "xla/hlo/transforms/simplifiers/gather_simplifier.h", "zero_sized_hlo_elimination,gather_scatter_normalizer",
             GatherSimplifier())
#endif
#ifndef MISFOLD_LACKS_PermutationSortExpander
MISFOLD_PASS("permutation_sort_simplifier", "xla/hlo/transforms/expanders/permutation_sort_expander.h", "zero_sized_hlo_elimination",
             PermutationSortExpander())
#endif
#ifndef MISFOLD_LACKS_RecognizeReduceWindow
MISFOLD_PASS("recognize-reduce-window", "xla/hlo/transforms/simplifiers/recognize_reduce_window.h", "zero_sized_hlo_elimination",
             RecognizeReduceWindow())
#endif
#ifndef MISFOLD_LACKS_ReduceWindowResizer
MISFOLD_PASS("reduce-window-resizer", "xla/hlo/transforms/simplifiers/reduce_window_resizer.h", "zero_sized_hlo_elimination",
             ReduceWindowResizer())
#endif
#ifndef MISFOLD_LACKS_ScatterSimplifier
MISFOLD_PASS("scatter_simplifier", "xla/service/scatter_simplifier.h", "zero_sized_hlo_elimination,gather_scatter_normalizer",
             ScatterSimplifier())
#endif
#ifndef MISFOLD_LACKS_WhileLoopTripCountAnnotator
MISFOLD_PASS("while-loop-trip-count-annotator", "xla/hlo/transforms/while_loop_trip_count_annotator.h", "flatten-call-graph",
             WhileLoopTripCountAnnotator())
#endif
