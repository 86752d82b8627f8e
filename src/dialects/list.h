// The dialects that are built in. No other code outside their folders names
// one.

#ifndef MISFOLD_DIALECTS_LIST_H_
#define MISFOLD_DIALECTS_LIST_H_

#include "ir/dialect.h"

namespace misfold {

absl::Span<const Dialect* const> Dialects();
// Null if there is none of that name.
const Dialect* FindDialect(absl::string_view name);
// As FindDialect, with an error that lists them.
absl::StatusOr<const Dialect*> DialectNamed(absl::string_view name);

// The dialect whose ops are the core ops.
const Dialect& CoreDialect();
const Dialect& DialectOf(const Graph& graph);
// By the file's extension, in any case of letters. Null if that does not tell.
const Dialect* DialectOfPath(const std::filesystem::path& path);
// By the extension, or else by the content. The core dialect if neither tells.
const Dialect& DialectOfFile(const GraphBytes& file);

// The core ops, and those of every dialect that is built in.
const OpTable& Ops();

// The op that gives its operand, in the graph's dialect.
const Op* IdentityOp(const Graph& graph);

// A graph that was made of relatives[0]; see Dialect::read_rewritten.
absl::StatusOr<Graph> ReadRewritten(const Dialect& dialect, GraphBytes file,
                                    const std::vector<const Graph*>& relatives);
// The graph in its dialect's text form.
std::string DialectText(const Graph& graph);

// misfold's own text form holds a graph of any built-in dialect. Reports and
// the files of a corpus use it.
inline constexpr absl::string_view kOwnTextExtension = ".hlo";
std::string OwnText(const Graph& graph);
absl::StatusOr<Graph> ParseOwnText(absl::string_view text);
// What follows "NAME = " for each node.
std::vector<std::string> OwnTextOfNodes(const Graph& graph);
// As Shape::ToString writes it.
absl::StatusOr<Shape> ParseOwnShape(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_LIST_H_
