// The built-in dialects. Outside a dialect's own folder, only this list refers
// to it by name.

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
// The dialect that has the file's extension, ignoring case. Null if none has.
const Dialect* DialectOfPath(const std::filesystem::path& path);
// The dialect that recognizes the file, or else the one that has its extension,
// or else the core dialect.
const Dialect& DialectOfFile(const GraphBytes& file);

// The core ops, and those of every dialect that is built in.
const OpTable& Ops();

// The identity op of the graph's dialect, such as `copy` or `Identity`.
const Op* IdentityOp(const Graph& graph);

// Reads a graph that is a rewrite of relatives[0]; see Dialect::read_rewritten.
absl::StatusOr<Graph> ReadRewritten(const Dialect& dialect, GraphBytes file,
                                    const std::vector<const Graph*>& relatives);
// The dialect in which a worker gets the graph. HLO cannot ask for Shardy.
const Dialect& DialectToSend(const Graph& graph);
// The graph in its dialect's text form.
std::string DialectText(const Graph& graph);

// misfold's own text form is HLO syntax, and holds a graph of any built-in
// dialect. Reports and the files of a corpus use it.
inline constexpr absl::string_view kOwnTextExtension = ".hlo";
std::string OwnText(const Graph& graph);
absl::StatusOr<Graph> ParseOwnText(absl::string_view text);
// What follows "NAME = " for each node.
std::vector<std::string> OwnTextOfNodes(const Graph& graph);
// Parses a shape as Shape::ToString writes it, such as "f32[2,3]".
absl::StatusOr<Shape> ParseOwnShape(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_LIST_H_
