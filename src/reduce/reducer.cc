#include "reduce/reducer.h"

#include "absl/container/flat_hash_set.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "reduce/best_case.h"
#include "reduce/edit_key.h"
#include "reduce/executions.h"
#include "reduce/fewer_options.h"
#include "reduce/moves.h"
#include "reduce/plain_numbers.h"
#include "targets/lookahead.h"

namespace misfold {
namespace {

// From coarse to fine.
constexpr auto kMoves = std::to_array<Move>(
    {KeepFewerOperations, KeepFewerOutputs, DropCircumstances, InlineBodies,
     KeepOnlyABody,       BypassNodes,      PassShardingsOn,   UseFewerDevices,
     ShrinkBodies,        DropRanks,        NeutralizeFields,  ShrinkShardings,
     ShrinkDimensions,    ReplaceByLeaves,  ShrinkAttributes,  UsePlainerOps,
     UsePlainerTypes,     ShrinkConstants,  ShrinkTwoNumbers,  UseOtherScales});
constexpr size_t kCoarseMoves = 8;

bool HasOp(const Graph& graph, const Op& op) {
  return absl::c_any_of(graph.nodes,
                        [&](const Node& node) { return node.op == &op; });
}

class Reducer {
 public:
  Reducer(Target& target, CheckedCase checked, const ReduceHooks& hooks)
      : best_(target, std::move(checked), hooks), hooks_(hooks) {}

  absl::StatusOr<CheckedCase> Run(Depth depth) && {
    best_.Consider(best_.graph(), /*must_be_smaller=*/false);
    constexpr int kLargestMotif = 64;
    if (depth == Depth::kFile || IsModelSized(best_.graph()) ||
        OperationCount(best_.graph()) > kLargestMotif)
      ShrinkFile();
    ShrinkOptions(best_);
    Isolate(best_);
    const auto moves = absl::MakeConstSpan(kMoves).first(
        depth == Depth::kCoarse ? kCoarseMoves : kMoves.size());
    const auto shrink = [&] {
      do {
        while (ApplyAny(moves) || ShrinkOptions(best_) || Isolate(best_) ||
               (depth == Depth::kEssence && ShrinkWithOtherOptions(best_)) ||
               RetryEdits()) {
        }
      } while (best_.Blame());
    };
    shrink();
    if (depth != Depth::kCoarse && best_.verdict().place.sweep > 1 &&
        StartAtLastSweep())
      shrink();
    if (depth != Depth::kCoarse && StartAtFaultyPass()) shrink();
    constexpr int kMostDetours = 3;
    for (int detour = 0; depth != Depth::kCoarse && detour < kMostDetours;
         ++detour) {
      CheckedCase before = best_.checked();
      if (!RewriteProducer(depth == Depth::kEssence)) break;
      shrink();
      if (OperationCount(best_.graph()) <= OperationCount(before.graph))
        continue;
      best_.Adopt(std::move(before));
      break;
    }
    if (depth == Depth::kFull || depth == Depth::kFile) {
      ShrinkInputs(best_);
      MakeUpWeights(best_);
    }
    return std::move(best_).Finish();
  }

 private:
  // A move starts anew after each success, and on a long graph an edit that
  // failed would fail each time again. So it waits for RetryEdits.
  bool ConsiderEdit(Graph graph) {
    constexpr int kFewOps = 5;
    if (OperationCount(best_.graph()) <= kFewOps)
      return best_.Consider(std::move(graph));
    graph = Canonical(std::move(graph));
    if (Outputs(graph).empty() || CostOf(graph) >= best_.cost()) return false;
    const uint64_t edit =
        SumOfNeighbourhoods(graph) - SumOfNeighbourhoods(best_.graph());
    if (failed_edits_.contains(edit) && !retries_edits_) {
      has_waiting_edits_ = true;
      return false;
    }
    if (!best_.TryOnce(graph, best_.options())) {
      failed_edits_.insert(edit);
      return false;
    }
    retries_edits_ = false;
    return true;
  }

  // Whether the edits that wait are now to be tried, until one succeeds. That
  // seldom gains much, but the id may depend on the smallest graph.
  bool RetryEdits() {
    retries_edits_ =
        std::exchange(has_waiting_edits_, false) && !hooks_.keeps_defect;
    return retries_edits_;
  }

  // If the case is still as it was read, the failure needs something that only
  // its file says. So the file itself is edited.
  void ShrinkFile() {
    const FileEditor* editor = FileEditorOf(best_.graph());
    if (editor == nullptr || !BoundInputs(best_.graph())) return;
    absl::flat_hash_set<uint64_t> seen;
    const auto is_new = [&](const Graph& graph) {
      return seen
          .insert(Mix(Fingerprint(graph), StableHash(graph.original->Bytes())))
          .second;
    };
    is_new(best_.graph());
    // A move that is told that its candidate was taken ends at once.
    const auto offer = [&](const Graph& graph) {
      return best_.Stopped() || (is_new(graph) && best_.TryAsItIs(graph));
    };
    for (bool improved = true; std::exchange(improved, false);) {
      for (const Move move : editor->moves) {
        while (!best_.Stopped() && move(Graph(best_.graph()), offer))
          improved = true;
      }
    }
    best_.Consider(best_.graph(), /*must_be_smaller=*/false);
  }

  // Earlier sweeps only make the ops that the faulty rewrite matches, and many
  // graphs lead there. So start from those ops, even if that graph is larger.
  bool StartAtLastSweep() {
    const std::optional<Graph> before = best_.BoundGraphBeforeFault();
    best_.ForgetWhatWasTried();
    return before && best_.Consider(*before, /*must_be_smaller=*/false);
  }

  // Earlier passes may turn several composite ops into the one that the faulty
  // pass matches. So start from that op, even if it has more attributes.
  bool StartAtFaultyPass() {
    const std::optional<Graph> before = best_.BoundGraphBeforeFault();
    return before && HasNoMoreOps(CostOf(*before), best_.cost()) &&
           absl::c_any_of(before->nodes,
                          [&](const Node& node) {
                            return node.op->lower != nullptr &&
                                   !HasOp(best_.graph(), *node.op);
                          }) &&
           best_.Consider(*before, /*must_be_smaller=*/false);
  }

  bool ApplyAny(absl::Span<const Move> moves) {
    bool improved = false;
    for (Move move : moves) {
      // The move reads a copy, since taking a candidate replaces the best
      // graph.
      const int operations = OperationCount(best_.graph());
      while (!best_.Stopped() &&
             move(Graph(best_.graph()), [&](Graph candidate) {
               return ConsiderEdit(std::move(candidate));
             }))
        improved = true;
      // The coarse moves take many runs on a long pattern, and seldom shrink it
      // again. So they wait until all others had a turn.
      constexpr int kFewOps = 3;
      const bool goes_on =
          hooks_.keeps_defect ||
          (operations > kFewOps && OperationCount(best_.graph()) == operations);
      if ((improved && !goes_on) || (move == kMoves[0] && best_.StartLater()))
        return true;
    }
    return improved;
  }

  // Within one sweep, an op may first turn into the one that the faulty rewrite
  // matches. This puts in what the target makes of that op alone.
  bool RewriteProducer(bool with_other_options) {
    const Graph graph = best_.graph();
    constexpr int kSmallGraph = 24;
    if (graph.size() > kSmallGraph || graph.devices > 1 ||
        GainsFromLookahead(best_.target().info(), best_.symptom().stage))
      return false;
    for (NodeId id = 0; id < graph.root && !best_.Stopped(); ++id) {
      if (!IsOperation(graph, id)) continue;
      Graph producer = graph;
      producer.root = id;
      RemoveDeadNodes(producer);
      const absl::StatusOr<Outcome> outcome =
          Check(best_.target(), producer, best_.options(),
                {best_.verdict().inputs}, best_.symptom().stage);
      best_.Note(outcome.status());
      if (!outcome.ok() || Fails(outcome->verdict.kind, /*strict=*/false))
        continue;
      const auto first =
          absl::c_find_if(outcome->answer.stages, [&](const Stage& stage) {
            return stage.graph && stage.place.pass == best_.symptom().pass &&
                   Fingerprint(*stage.graph) != Fingerprint(producer);
          });
      Graph spliced = graph;
      if (first == outcome->answer.stages.end() ||
          !Inline(spliced, id, *first->graph, Parameters(graph)))
        continue;
      spliced = Canonical(std::move(spliced));
      if (best_.TryOnce(spliced, best_.options()) ||
          (with_other_options && TryWithOtherOptions(best_, spliced)))
        return true;
    }
    return false;
  }

  BestCase best_;
  const ReduceHooks& hooks_;
  absl::flat_hash_set<uint64_t> failed_edits_;
  bool has_waiting_edits_ = false;
  bool retries_edits_ = false;
};

}  // namespace

absl::StatusOr<CheckedCase> Reduce(Target& target, CheckedCase checked,
                                   Depth depth, const ReduceHooks& hooks) {
  const auto one_by_one = [&](Target& asked, CheckedCase start,
                              const ReduceHooks& own) {
    return Reducer(asked, std::move(start), own).Run(depth);
  };
  if (GainsFromLookahead(target.info(), checked.symptom().stage) &&
      !IsSlowToRepeat(checked.outcome.verdict) && !IsModelSized(checked.graph))
    return ReduceExecution(target, std::move(checked), hooks, one_by_one);
  return one_by_one(target, std::move(checked), hooks);
}

}  // namespace misfold
