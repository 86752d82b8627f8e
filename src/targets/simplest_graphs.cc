#include "targets/simplest_graphs.h"

#include "ir/builder.h"

namespace misfold {

std::vector<Graph> SimplestGraphs(const Dialect& dialect) {
  std::vector<Graph> graphs;
  for (DType type : {DType::kF32, DType::kS32}) {
    for (absl::string_view op :
         {dialect.search.identity, dialect.search.placeholder,
          absl::string_view()}) {
      Builder builder(dialect.ops(), {.opset = dialect.search.first_version,
                                      .dialect = &dialect});
      const NodeId x = builder.Parameter(Shape(type, {2}));
      const NodeId root = op.empty() ? x : builder.Add(op, {x});
      absl::StatusOr<Graph> graph = std::move(builder).Finish(root);
      if (graph.ok()) graphs.push_back(*std::move(graph));
    }
  }
  return graphs;
}

}  // namespace misfold
