// Tables of graphs, with what the specification says of each.

#ifndef MISFOLD_TESTING_OP_CASES_H_
#define MISFOLD_TESTING_OP_CASES_H_

#include "testing/testing.h"

namespace misfold {

struct OpCase {
  const char* name;
  // As Module takes it.
  const char* graph;
  // As Eval writes them: ? is an unspecified element, and ~ follows an inexact
  // one.
  const char* outputs;
  const char* inputs = "[]";
};

inline void ExpectValues(std::initializer_list<OpCase> cases) {
  for (const OpCase& row : cases)
    EXPECT_EQ(Eval(row.graph, row.inputs), row.outputs) << row.name;
}

struct BadNode {
  const char* line;
  // A part of the message.
  const char* error;
};

// Each node follows `operands` in a graph of its own.
inline void ExpectRefusals(const std::string& operands,
                           std::initializer_list<BadNode> nodes) {
  for (const BadNode& node : nodes) {
    const std::string text = Module(operands + "\ny = " + node.line);
    EXPECT_THAT(ParseOwnText(text).status().ToString(), HasSubstr(node.error))
        << node.line;
  }
}

}  // namespace misfold

#endif  // MISFOLD_TESTING_OP_CASES_H_
