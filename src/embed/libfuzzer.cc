#include "embed/libfuzzer.h"

#include <cstdlib>
#include <iostream>

#include "cases/case_file.h"
#include "dialects/list.h"
#include "gen/mutator.h"
#include "inputs/own_inputs.h"
#include "report/text.h"
#include "search/feedback.h"
#include "targets/options.h"
#include "triage/replay.h"

namespace misfold {

GraphFuzzer::GraphFuzzer(OpenedTarget opened, absl::Span<uint8_t> counters)
    : opened_(std::move(opened)),
      counters_(counters),
      generator_(ConfigFor(opened_.target->info())) {}

std::optional<Graph> GraphFuzzer::Read(absl::string_view input) const {
  absl::StatusOr<Graph> graph = ParseOwnText(input);
  if (!graph.ok() || !generator_.Admits(*graph)) return std::nullopt;
  return *std::move(graph);
}

size_t GraphFuzzer::Write(const Graph& graph, const Options& options,
                          absl::Span<uint8_t> out) const {
  const std::string text = OptionsComment(OptionsFor(opened_.target->info(),
                                                     options, opened_.options)
                                              .value_or(opened_.options)) +
                           OwnText(graph);
  if (text.size() > out.size()) return 0;
  absl::c_copy(text, out.begin());
  return text.size();
}

void GraphFuzzer::Run(absl::string_view input) {
  const std::optional<Graph> read = Read(input);
  const TargetInfo& info = opened_.target->info();
  const absl::StatusOr<Graph> graph =
      read ? GraphFor(info, *read) : absl::CancelledError();
  if (!graph.ok()) return;
  Options stored = OptionsInComment(input);
  stored.erase(kFaultsOption);
  const Options options = OptionsFor(info, std::move(stored), opened_.options)
                              .value_or(opened_.options);
  // The first of the inputs that `misfold reduce` makes, so that it sees the
  // same.
  constexpr size_t kInputSets = 3;
  absl::StatusOr<std::vector<Tensors>> inputs = OwnInputs(*graph);
  if (!inputs.ok()) return;
  inputs->resize(std::min(inputs->size(), kInputSets));
  const absl::StatusOr<Outcome> outcome =
      Check(*opened_.target, *graph, options, *inputs);
  if (!outcome.ok() || Fails(outcome->verdict.kind, /*strict=*/false)) {
    std::cerr << "\n"
              << (outcome.ok() ? FindingText(PlainFinding(info, *graph, options,
                                                          *outcome))
                               : outcome.status().ToString())
              << "\n";
    std::abort();
  }
  for (const Stage& stage : outcome->answer.stages) {
    if (!stage.graph || counters_.empty()) continue;
    if (const std::optional<Feature> feature =
            RewriteFeature(*graph, *stage.graph))
      counters_[feature->rewrite % counters_.size()] = 1;
  }
}

size_t GraphFuzzer::Mutate(absl::string_view input, absl::Span<uint8_t> out,
                           unsigned seed) {
  Random random(seed);
  const Options options = random.Percent(70)
                              ? OptionsInComment(input)
                              : VaryOptions(opened_.target->info(), {}, random);
  std::optional<Graph> graph = random.Percent(60) ? Read(input) : std::nullopt;
  if (graph) graph = misfold::Mutate(generator_, *graph, random);
  if (!graph) generator_.ShuffleWeights(random);
  return Write(graph ? *graph : generator_.Generate(random), options, out);
}

size_t GraphFuzzer::CrossOver(absl::string_view first, absl::string_view second,
                              absl::Span<uint8_t> out, unsigned seed) {
  Random random(seed);
  const std::optional<Graph> producer = Read(first);
  const std::optional<Graph> consumer = Read(second);
  const std::optional<Graph> child =
      producer && consumer ? Cross(generator_, *producer, *consumer, random)
                           : std::nullopt;
  return child ? Write(*child, OptionsInComment(first), out) : 0;
}

}  // namespace misfold
