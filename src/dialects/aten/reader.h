// Reads a program without running it. docs/formats.md describes the form.

#ifndef MISFOLD_DIALECTS_ATEN_READER_H_
#define MISFOLD_DIALECTS_ATEN_READER_H_

#include "ir/dialect.h"
#include "support/source.h"

namespace misfold::aten {

// `original` is the graph that this is a rewrite of, or null. An input with a
// default holds that as its value.
absl::StatusOr<Graph> ReadProgram(const Source& source, const Graph* original);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_READER_H_
