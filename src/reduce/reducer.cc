#include "reduce/reducer.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ops/shard_map.h"
#include "reduce/cost.h"
#include "reduce/edit_key.h"
#include "reduce/executions.h"
#include "reduce/moves.h"
#include "reduce/weights.h"
#include "targets/lookahead.h"
#include "targets/options.h"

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

Graph Canonical(Graph graph) {
  SortCanonically(graph);
  ForgetNames(graph);
  return graph;
}

// A rewrite is also wrong if it makes a defined element unspecified. But then
// a machine may still give the right number, and a reader sees no fault.
bool GivesWrongNumber(const Verdict& verdict) {
  return absl::c_any_of(verdict.wrong, [&](const ElementPlace& place) {
    return (verdict.actual[place.output].At(place.offset).marks &
            kUnspecified) == 0;
  });
}

// As halfway through a converter. Such a graph cannot be given to the target.
bool MixesDialects(const Graph& graph) {
  const Dialect& dialect = DialectOf(graph);
  return !dialect.has_core_ops &&
         absl::c_any_of(graph.nodes, [&](const Node& node) {
           return node.op->role == Role::kOperation && !dialect.Has(*node.op);
         });
}

bool HasOp(const Graph& graph, const Op& op) {
  return absl::c_any_of(graph.nodes,
                        [&](const Node& node) { return node.op == &op; });
}

class Reducer {
 public:
  Reducer(Target& target, CheckedCase checked, const ReduceHooks& hooks)
      : target_(target),
        hooks_(hooks),
        best_(std::move(checked)),
        symptom_(best_.symptom()),
        cost_(CostOf(best_.graph)) {
    if (IsSlowToRepeat(best_.outcome.verdict))
      deadline_ = absl::Now() + absl::Minutes(1);
  }

  absl::StatusOr<CheckedCase> Run(Depth depth) && {
    // A later pass may hide the failure, or it may need execution.
    const TargetInfo& info = target_.info();
    screens_ = (info.costs.traces_slowly || !info.blame_option.empty()) &&
               !IsSlowToRepeat(best_.outcome.verdict) &&
               !IsModelSized(best_.graph) &&
               symptom_.stage != kExecutionStage &&
               Screened(best_.graph, best_.options);
    const OptionInfo* switches = FindOption(info, info.blame_option);
    defers_blame_ =
        screens_ && (switches == nullptr ||
                     absl::c_linear_search(switches->members,
                                           best_.outcome.verdict.place.pass));
    Consider(best_.graph, /*must_be_smaller=*/false);
    constexpr int kLargestMotif = 64;
    if (depth == Depth::kFile || IsModelSized(best_.graph) ||
        OperationCount(best_.graph) > kLargestMotif)
      ShrinkFile();
    ShrinkOptions();
    Isolate();
    const auto moves = absl::MakeConstSpan(kMoves).first(
        depth == Depth::kCoarse ? kCoarseMoves : kMoves.size());
    const auto shrink = [&] {
      do {
        while (ApplyAny(moves) || ShrinkOptions() || Isolate() ||
               (depth == Depth::kEssence && ShrinkWithOtherOptions()) ||
               RetryEdits()) {
        }
      } while (Blame());
    };
    shrink();
    if (depth != Depth::kCoarse && best_.outcome.verdict.place.sweep > 1 &&
        StartAtLastSweep())
      shrink();
    if (depth != Depth::kCoarse && StartAtFaultyPass()) shrink();
    constexpr int kMostDetours = 3;
    for (int detour = 0; depth != Depth::kCoarse && detour < kMostDetours;
         ++detour) {
      CheckedCase before = best_;
      if (!RewriteProducer(depth == Depth::kEssence)) break;
      shrink();
      if (OperationCount(best_.graph) <= OperationCount(before.graph)) continue;
      Adopt(std::move(before));
      break;
    }
    if (depth == Depth::kFull || depth == Depth::kFile) {
      ShrinkInputs();
      MakeUpWeights();
    }
    MISFOLD_RETURN_IF_ERROR(status_);
    return std::move(best_);
  }

 private:
  bool Stopped() const {
    return !status_.ok() || absl::Now() > deadline_ ||
           (hooks_.should_stop && hooks_.should_stop());
  }

  bool Adopt(absl::StatusOr<CheckedCase> candidate, bool is_blamed = true) {
    status_.Update(candidate.status());
    if (!candidate.ok()) return false;
    // Do not replace a case that enclosures prove by one that is only an
    // estimate.
    if (candidate->outcome.verdict.basis > best_.outcome.verdict.basis)
      return false;
    const Symptom symptom = candidate->symptom();
    if (symptom != symptom_) {
      // The default passes may be none of those that the user asked for.
      const bool keeps_passes = candidate->options.contains(kPassesOption) ==
                                best_.options.contains(kPassesOption);
      if (hooks_.met_other && keeps_passes &&
          Fails(symptom.kind, /*strict=*/false) &&
          !absl::c_linear_search(others_, symptom)) {
        others_.push_back(symptom);
        hooks_.met_other(*candidate);
      }
      return false;
    }
    if (GivesWrongNumber(best_.outcome.verdict) &&
        !GivesWrongNumber(candidate->outcome.verdict))
      return false;
    if (BecomesUndefined(target_.info(), best_, *candidate)) return false;
    if (hooks_.keeps_defect) {
      const absl::StatusOr<bool> keeps = hooks_.keeps_defect(*candidate);
      status_.Update(keeps.status());
      if (!keeps.value_or(false)) return false;
    }
    if (is_blamed) {
      last_blamed_.reset();
    } else if (!last_blamed_) {
      last_blamed_ = std::move(best_);
    }
    best_ = *std::move(candidate);
    cost_ = CostOf(best_.graph);
    if (hooks_.improved) status_.Update(hooks_.improved(best_));
    return true;
  }

  std::optional<CheckedCase> Screened(const Graph& graph,
                                      const Options& options) {
    absl::StatusOr<std::optional<CheckedCase>> screened =
        Screen(target_, graph, options, symptom_.stage);
    status_.Update(screened.status());
    return std::move(screened).value_or(std::nullopt);
  }

  // Whether it fails as the best case does, and passes with that one's pass
  // switched off, where that can be done. If so, it is given that pass.
  bool NeedsSamePass(CheckedCase& screened) {
    Verdict& verdict = screened.outcome.verdict;
    verdict.place = best_.outcome.verdict.place;
    if (screened.symptom() != symptom_) return false;
    if (target_.info().blame_option.empty()) return true;
    Options without = screened.options;
    std::string& off = without[target_.info().blame_option];
    absl::StrAppend(&off, off.empty() ? "" : ",", verdict.place.pass);
    return !Screened(screened.graph, without);
  }

  // Traces and blames the best case, if that was deferred. Should it turn out
  // to be another defect, reduction goes back, and blames at each step. Returns
  // whether there may be more to reduce.
  bool Blame() {
    if (!last_blamed_) return false;
    absl::StatusOr<CheckedCase> blamed =
        CheckCaseFor(symptom_, target_, best_.graph, best_.options,
                     {best_.outcome.verdict.inputs});
    best_ = *std::exchange(last_blamed_, std::nullopt);
    cost_ = CostOf(best_.graph);
    if (Adopt(std::move(blamed))) return StartLater();
    defers_blame_ = false;
    tried_.clear();
    return !Stopped();
  }

  bool TryOnce(const Graph& graph, const Options& options) {
    if (Stopped() || (graph.devices > 1 && LooseCollective(graph) != nullptr) ||
        !tried_
             .insert(Mix(Fingerprint(graph), StableHash(OptionsText(options))))
             .second)
      return false;
    if (screens_) {
      std::optional<CheckedCase> screened = Screened(graph, options);
      if (!screened) return false;
      if (defers_blame_ && NeedsSamePass(*screened))
        return Adopt(*std::move(screened), /*is_blamed=*/false);
    }
    return Adopt(CheckCaseFor(symptom_, target_, graph, options));
  }

  bool Consider(Graph graph, bool must_be_smaller = true) {
    graph = Canonical(std::move(graph));
    return !Outputs(graph).empty() &&
           (!must_be_smaller || CostOf(graph) < cost_) &&
           TryOnce(graph, best_.options);
  }

  // A move starts anew after each success, and on a long graph an edit that
  // failed would fail each time again. So it waits for RetryEdits.
  bool ConsiderEdit(Graph graph) {
    constexpr int kFewOps = 5;
    if (OperationCount(best_.graph) <= kFewOps)
      return Consider(std::move(graph));
    graph = Canonical(std::move(graph));
    if (Outputs(graph).empty() || CostOf(graph) >= cost_) return false;
    const uint64_t edit =
        SumOfNeighbourhoods(graph) - SumOfNeighbourhoods(best_.graph);
    if (failed_edits_.contains(edit) && !retries_edits_) {
      has_waiting_edits_ = true;
      return false;
    }
    if (!TryOnce(graph, best_.options)) {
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

  // A candidate that fails in another way is no finding, since only the target
  // can tell whether the edited file is valid.
  bool TryAsItIs(const Graph& graph) {
    if (Stopped()) return false;
    absl::StatusOr<CheckedCase> candidate = CheckCaseFor(
        symptom_, target_, graph, best_.options, {*BoundInputs(graph)});
    return (!candidate.ok() || candidate->symptom() == symptom_) &&
           Adopt(std::move(candidate));
  }

  // If the case is still as it was read, the failure needs something that only
  // its file says. So the file itself is edited.
  void ShrinkFile() {
    const FileEditor* editor = FileEditorOf(best_.graph);
    if (editor == nullptr || !BoundInputs(best_.graph)) return;
    absl::flat_hash_set<uint64_t> seen;
    const auto is_new = [&](const Graph& graph) {
      return seen
          .insert(Mix(Fingerprint(graph), StableHash(graph.original->Bytes())))
          .second;
    };
    is_new(best_.graph);
    // A move that is told that its candidate was taken ends at once.
    const auto offer = [&](const Graph& graph) {
      return Stopped() || (is_new(graph) && TryAsItIs(graph));
    };
    for (bool improved = true; std::exchange(improved, false);) {
      for (const Move move : editor->moves) {
        while (!Stopped() && move(Graph(best_.graph), offer)) improved = true;
      }
    }
    Consider(best_.graph, /*must_be_smaller=*/false);
  }

  // Replaces the weights from number `first` to `last`. Nothing if there are
  // none, and otherwise whether the failure survived.
  std::optional<bool> TryMadeUp(int first, int last) {
    // No other move has shrunk the small arrays of a file.
    const bool is_file = FileEditorOf(best_.graph) != nullptr;
    for (const MadeUpStyle style : kMadeUpStyles) {
      int count = 0;
      const absl::StatusOr<Graph> graph =
          ReplaceArrays(best_.graph, [&](const Tensor& array, bool is_input) {
            if (!(is_input ? IsTrainedWeight : IsWeight)(array) &&
                !(is_file && HasTellingNumber(array)))
              return Tensor();
            const int number = count++;
            return number >= first && number <= last
                       ? MadeUpNumbers(array.shape(), style, number)
                       : Tensor();
          });
      if (count <= first) return std::nullopt;
      if (graph.ok() && BoundInputs(*graph) && TryAsItIs(*graph)) return true;
    }
    return false;
  }

  // A finding is meant to be shown to others.
  void MakeUpWeights() {
    if (TryMadeUp(0, std::numeric_limits<int>::max()).value_or(true)) return;
    for (int needed = 0; !Stopped();) {
      const std::optional<bool> survives = TryMadeUp(needed, needed);
      if (!survives) return;
      needed += *survives ? 0 : 1;
    }
  }

  // What earlier passes made of the graph may show the fault with fewer ops.
  bool StartLater() {
    const std::optional<Graph> before = BoundGraphBeforeFault();
    return before && Consider(*before);
  }

  // Earlier sweeps only make the ops that the faulty rewrite matches, and many
  // graphs lead there. So start from those ops, even if that graph is larger.
  bool StartAtLastSweep() {
    const std::optional<Graph> before = BoundGraphBeforeFault();
    tried_.clear();
    return before && Consider(*before, /*must_be_smaller=*/false);
  }

  // Earlier passes may turn several composite ops into the one that the faulty
  // pass matches. So start from that op, even if it has more attributes.
  bool StartAtFaultyPass() {
    const std::optional<Graph> before = BoundGraphBeforeFault();
    return before && HasNoMoreOps(CostOf(*before), cost_) &&
           absl::c_any_of(before->nodes,
                          [&](const Node& node) {
                            return node.op->lower != nullptr &&
                                   !HasOp(best_.graph, *node.op);
                          }) &&
           Consider(*before, /*must_be_smaller=*/false);
  }

  std::optional<Graph> BoundGraphBeforeFault() const {
    const Graph* before = GraphBeforeFault(best_.outcome);
    // What a target made of a graph has none of its circumstances.
    if (before == nullptr || MixesDialects(*before) ||
        best_.graph.circumstances != 0 || best_.graph.devices > 1)
      return std::nullopt;
    return BindInputs(Ops(), *before, best_.outcome.verdict.inputs);
  }

  // Where several members of a list are needed, most only prepare the graph for
  // the one at fault. So prefer a case that needs just one member, even if its
  // graph is larger.
  bool Isolate() {
    for (const auto& [name, value] : Options(best_.options)) {
      const OptionInfo* option = FindOption(target_.info(), name);
      if (option == nullptr || !option->is_list || SplitList(value).size() < 2)
        continue;
      const auto offer = [&](Graph graph) {
        return TryEachAlone(Canonical(std::move(graph)), option->name);
      };
      const std::optional<Graph> before = BoundGraphBeforeFault();
      constexpr int kSmallGraph = 12;
      const auto with_other_leaves = [&](const Graph& graph) {
        const auto offer_and_vary = [&](const Graph& varied) {
          return offer(varied) || (graph.size() <= kSmallGraph / 2 &&
                                   ReplaceByLeaves(varied, offer));
        };
        return graph.size() <= kSmallGraph &&
               ReplaceByLeaves(Graph(graph), offer_and_vary);
      };
      if ((before && (offer(*before) || with_other_leaves(*before))) ||
          with_other_leaves(best_.graph))
        return true;
      // The last step may need two members, and still not those before it.
      if (before && ShrinkList(Canonical(*before), name)) return true;
    }
    return false;
  }

  bool ApplyAny(absl::Span<const Move> moves) {
    bool improved = false;
    for (Move move : moves) {
      // The move reads a copy, since taking a candidate replaces the best
      // graph.
      const int operations = OperationCount(best_.graph);
      while (!Stopped() && move(Graph(best_.graph), [&](Graph candidate) {
        return ConsiderEdit(std::move(candidate));
      }))
        improved = true;
      // The coarse moves take many runs on a long pattern, and seldom shrink it
      // again. So they wait until all others had a turn.
      constexpr int kFewOps = 3;
      const bool goes_on =
          hooks_.keeps_defect ||
          (operations > kFewOps && OperationCount(best_.graph) == operations);
      if ((improved && !goes_on) || (move == kMoves[0] && StartLater()))
        return true;
    }
    return improved;
  }

  bool TryOption(const Graph& graph, const std::string& name,
                 const std::string& value) {
    Options options = best_.options;
    options[name] = value;
    return TryOnce(graph, WithoutDefaults(target_.info(), std::move(options)));
  }

  bool TryEachAlone(const Graph& graph, const std::string& name) {
    return absl::c_any_of(ListedIn(best_.options, name),
                          [&](const std::string& member) {
                            return TryOption(graph, name, member);
                          });
  }

  bool ShrinkList(const Graph& graph, const std::string& name) {
    const std::vector<std::string> members = ListedIn(best_.options, name);
    if (members.size() < 2) return false;
    if (constexpr size_t kLongList = 16; members.size() > kLongList) {
      const auto middle = members.begin() + std::ssize(members) / 2;
      if (TryOption(graph, name, absl::StrJoin(members.begin(), middle, ",")) ||
          TryOption(graph, name, absl::StrJoin(middle, members.end(), ",")))
        return true;
    }
    if (TryEachAlone(graph, name)) return true;
    for (size_t i = 0; i < members.size(); ++i) {
      std::vector<std::string> others = members;
      others.erase(others.begin() + static_cast<int64_t>(i));
      if (TryOption(graph, name, absl::StrJoin(others, ","))) return true;
    }
    return false;
  }

  bool ShrinkOptions() {
    if (best_.options.empty()) return false;
    if (TryOnce(best_.graph, {})) return true;
    bool improved = false;
    for (const auto& [name, value] : Options(best_.options)) {
      const OptionInfo* option = FindOption(target_.info(), name);
      if (option == nullptr) continue;
      improved =
          TryOption(best_.graph, name, option->default_value) || improved;
      while (option->is_list && ShrinkList(best_.graph, name)) improved = true;
    }
    return improved;
  }

  bool TryWithOtherOptions(const Graph& graph) {
    for (const OptionInfo& option : target_.info().options) {
      for (const std::string& value : option.alternatives) {
        Options options = best_.options;
        if (options.emplace(option.name, value).second &&
            TryOnce(graph, options))
          return true;
      }
    }
    return false;
  }

  // Within one sweep, an op may first turn into the one that the faulty rewrite
  // matches. This puts in what the target makes of that op alone.
  bool RewriteProducer(bool with_other_options) {
    const Graph graph = best_.graph;
    constexpr int kSmallGraph = 24;
    if (graph.size() > kSmallGraph || graph.devices > 1 ||
        GainsFromLookahead(target_.info(), symptom_.stage))
      return false;
    for (NodeId id = 0; id < graph.root && !Stopped(); ++id) {
      if (!IsOperation(graph, id)) continue;
      Graph producer = graph;
      producer.root = id;
      RemoveDeadNodes(producer);
      const absl::StatusOr<Outcome> outcome =
          Check(target_, producer, best_.options,
                {best_.outcome.verdict.inputs}, symptom_.stage);
      status_.Update(outcome.status());
      if (!outcome.ok() || Fails(outcome->verdict.kind, /*strict=*/false))
        continue;
      const auto first =
          absl::c_find_if(outcome->answer.stages, [&](const Stage& stage) {
            return stage.graph && stage.place.pass == symptom_.pass &&
                   Fingerprint(*stage.graph) != Fingerprint(producer);
          });
      Graph spliced = graph;
      if (first == outcome->answer.stages.end() ||
          !Inline(spliced, id, *first->graph, Parameters(graph)))
        continue;
      spliced = Canonical(std::move(spliced));
      if (TryOnce(spliced, best_.options) ||
          (with_other_options && TryWithOtherOptions(spliced)))
        return true;
    }
    return false;
  }

  bool ShrinkWithOtherOptions() {
    const auto offer = [&](Graph graph) {
      SortCanonically(graph);
      // Add options only if that shrinks something that the id depends on.
      const Cost cost = CostOf(graph);
      if (!std::lexicographical_compare(
              cost.begin(), cost.begin() + kIdentityCostParts, cost_.begin(),
              cost_.begin() + kIdentityCostParts))
        return false;
      return TryWithOtherOptions(graph);
    };
    const Graph graph = best_.graph;
    return KeepFewerOperations(graph, offer) || BypassNodes(graph, offer) ||
           NeutralizeFields(graph, offer);
  }

  bool TryInputs(const Tensors& inputs) {
    return !Stopped() && Adopt(CheckCaseFor(symptom_, target_, best_.graph,
                                            best_.options, {inputs}));
  }

  // Uses the inputs 1, 2, 3, ... if they show the failure. Otherwise makes each
  // element as small as it can be.
  void ShrinkInputs() {
    constexpr int64_t kMostElements = 64;
    Tensors counting;
    double next = 0;
    for (const Tensor& input : best_.outcome.verdict.inputs) {
      for (Element& x : counting.emplace_back(input.shape()).mutable_elements())
        x = Element::Of(input.type(), ++next);
    }
    if (TryInputs(counting) || next > kMostElements) return;
    for (size_t k = 0; k < counting.size(); ++k) {
      for (int64_t i = 0; i < counting[k].size(); ++i) ShrinkInput(k, i);
    }
  }

  void ShrinkInput(size_t k, int64_t i) {
    Tensors inputs = best_.outcome.verdict.inputs;
    const DType type = inputs[k].type();
    const int64_t cost = ValueCost(inputs[k][i].number(type));
    for (double number : {0.0, 1.0, -1.0, 2.0, -2.0, 3.0, 4.0, 5.0, 8.0}) {
      inputs[k] = inputs[k].Clone();
      inputs[k][i] = Element::Of(type, number);
      if (ValueCost(number) >= cost || TryInputs(inputs)) return;
    }
  }

  Target& target_;
  const ReduceHooks& hooks_;
  CheckedCase best_;
  Symptom symptom_;
  Cost cost_;
  // Whether a candidate gets a trace only if it is not right without one.
  bool screens_ = false;
  // Whether a candidate is taken without a trace, if it needs the same pass.
  bool defers_blame_ = false;
  // Set while `best_` has been taken in that way.
  std::optional<CheckedCase> last_blamed_;
  absl::Time deadline_ = absl::InfiniteFuture();
  absl::flat_hash_set<uint64_t> tried_;
  absl::flat_hash_set<uint64_t> failed_edits_;
  bool has_waiting_edits_ = false;
  bool retries_edits_ = false;
  std::vector<Symptom> others_;
  absl::Status status_;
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
