// Makes small valid graphs: chains, with some values used twice.

#ifndef MISFOLD_GEN_GENERATOR_H_
#define MISFOLD_GEN_GENERATOR_H_

#include <optional>
#include <string>
#include <vector>

#include "ir/dialect.h"
#include "ir/draft.h"

namespace misfold {

struct GeneratorConfig {
  // Empty for all. Parameters, constants and the broadcasts and tuples that
  // hold a graph together are always used.
  std::vector<std::string> ops;
  TypeSet types = kArrayTypes;
  std::vector<std::string> favoured_ops;
  TypeSet favoured_types = 0;
  int min_ops = 0;
  // The names of the circumstances that every graph is to have.
  std::vector<std::string> circumstances;
  // The benchmark's baseline: every op has one weight, and pairs of ops are not
  // enumerated.
  bool uniform = false;
  // Null for the core dialect.
  const Dialect* dialect = nullptr;
};

const Dialect& DialectOf(const GeneratorConfig& config);

// Refuses ops that do not exist or cannot be generated.
absl::Status CheckGeneratorConfig(const GeneratorConfig& config);

class Generator {
 public:
  explicit Generator(GeneratorConfig config);

  Graph Generate(Random& random);
  // A graph of these ops, each using the result of the one before. Nothing if
  // none could be made.
  std::optional<Graph> GenerateChain(absl::Span<const Op* const> ops,
                                     Random& random);

  // A few ops that share nothing. All ops are equally likely, even one that
  // suits few operands.
  std::optional<Graph> GenerateSideBySide(Random& random);

  // Gives each op a new random weight, and some a weight of zero, as in swarm
  // testing. The remaining ops then occur together more often.
  void ShuffleWeights(Random& random);

  // Starts a draft from an existing graph, in order to mutate it.
  Draft Continue(Graph graph, Random& random) {
    graph.dialect = dialect_;
    return {bodies_, random, config_.types, std::move(graph)};
  }
  // Adds one op that uses `x`, with what else it needs; kNoNode if none was
  // found.
  NodeId Extend(Draft& draft, NodeId x) const;
  // Whether the graph is small, and has only the ops and types asked for.
  bool Admits(const Graph& graph) const;
  const Dialect& dialect() const { return *dialect_; }
  TypeSet types() const { return config_.types; }
  const std::vector<const Op*>& ops() const { return ops_; }

 private:
  bool Allows(const Op& op) const;
  const Op* PickOp(Draft& draft) const;
  Draft Start(Random& random);
  std::optional<Graph> GenerateRoundTrip(Random& random);
  NodeId AddSource(Draft& draft, TypeSet types) const;
  std::optional<Graph> Finish(Draft draft, const NodeIds& outputs) const;

  GeneratorConfig config_;
  const Dialect* dialect_;
  BodyCache bodies_;
  std::vector<const Op*> ops_;
  std::vector<const Op*> reversible_ops_;
  std::vector<int64_t> cumulative_weights_;
};

}  // namespace misfold

#endif  // MISFOLD_GEN_GENERATOR_H_
