// A whole dialect. Its files have one op on each line, such as "Minus 0 1".

#include <sstream>

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "embed/pass.h"
#include "ops/families.h"
#include "ops/kit/recipe.h"
#include "testing/testing.h"

namespace misfold {
namespace {

const Dialect& Toy();

const OpTable& ToyOps() {
  static const OpTable* const table = [] {
    std::vector<Op> ops = CoreOps();
    const auto add = [&](const char* name, int operands,
                         decltype(Schema::lower) lower) {
      ops.push_back(
          kit::MakeOp({.name = name,
                       .operands = {operands},
                       .lower = lower,
                       .generate = operands == 1 ? kit::GenerateAlone
                                                 : kit::GenerateBroadcasting,
                       .weight = 10}));
      ops.back().dialect = "toy";
    };
    add("Same", 1,
        [](const kit::Site& in) -> kit::Lowered { return in[0].Core("copy"); });
    add("Minus", 2,
        [](const kit::Site& in) -> kit::Lowered { return in[0] - in[1]; });
    return new OpTable(std::move(ops));
  }();
  return *table;
}

absl::StatusOr<std::string> WriteToy(const Graph& graph) {
  std::string text;
  for (const Node& node : graph.nodes)
    absl::StrAppend(&text, node.op->name, " ",
                    absl::StrJoin(node.operands, " "), "\n");
  return text;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
absl::StatusOr<Model> ReadToy(GraphBytes file) {
  Builder builder(ToyOps(), {.dialect = &Toy()});
  std::istringstream lines(file.bytes);
  NodeId last = kNoNode;
  for (std::string line, op; std::getline(lines, line);) {
    std::istringstream words(line);
    words >> op;
    last = op == "parameter"
               ? builder.Parameter(Shape(DType::kF32))
               : builder.Add(op,
                             NodeIds(std::istream_iterator<NodeId>(words), {}));
  }
  MISFOLD_ASSIGN_OR_RETURN(Graph graph, std::move(builder).Finish(last));
  return Model{.graph = std::move(graph)};
}

const Dialect& Toy() {
  static const Dialect* const toy =
      new Dialect{.name = "toy",
                  .title = "Toy",
                  .extensions = {".toy"},
                  .ops = ToyOps,
                  .search = {.types = Only(DType::kF32), .identity = "Same"},
                  .read = ReadToy,
                  .write = WriteToy};
  return *toy;
}

TEST(ToyDialect, IsGeneratedJudgedAndReduced) {
  const Pass swap = [](Graph graph) {
    for (Node& node : graph.nodes) {
      if (node.op->name == "Minus") absl::c_reverse(node.operands);
    }
    return graph;
  };
  EXPECT_THAT(FuzzPass(swap, {.generator = {.dialect = &Toy()}}).value_or(""),
              HasSubstr("wrong-value  pass  stage optimize  Minus  ("));
}

TEST(ToyDialect, IsReadAndWritten) {
  const std::string text = "parameter \nSame 0\nMinus 1 0\n";
  EXPECT_EQ(DialectText(ReadRewritten(Toy(), {.bytes = text}, {}).value()),
            text);
}

}  // namespace
}  // namespace misfold
