// The search of generated code and of gradients. Its graphs are longer than
// those for the passes, and are called as real programs are. One that makes the
// target generate a new kind of code is kept, and mutated later.

#ifndef MISFOLD_SEARCH_CODE_SEARCH_H_
#define MISFOLD_SEARCH_CODE_SEARCH_H_

#include "absl/container/flat_hash_set.h"
#include "gen/generator.h"
#include "oracle/verdict.h"

namespace misfold {

class CodeSearch {
 public:
  struct Program {
    Graph graph;
    // False if only the graphs of its gradients are to be judged.
    bool is_executed = true;
    // What it was made of, to be given back to Learn.
    Graph plain;
  };

  // `motifs` must outlive the search.
  CodeSearch(const GeneratorConfig& config, absl::Span<const Graph> motifs,
             Random& random);

  // Which programs are to be executed.
  enum Execution { kNone, kSome, kAll };
  Program Next(Execution execution);
  void Learn(const Graph& plain, const Answer& answer);

  // Refuses circumstances that no program of this configuration gets.
  static absl::Status CheckCircumstances(const GeneratorConfig& config);

 private:
  std::optional<Graph> PlainGraph(bool is_executed);

  uint32_t wanted_ = 0;
  Generator any_;
  Generator fusing_;
  absl::Span<const Graph> motifs_;
  Random& random_;
  int64_t made_ = 0;
  std::vector<Graph> kept_;
  absl::flat_hash_set<std::string> kinds_of_code_;
};

}  // namespace misfold

#endif  // MISFOLD_SEARCH_CODE_SEARCH_H_
