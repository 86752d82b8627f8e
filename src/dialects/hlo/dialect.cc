#include "dialects/hlo/dialect.h"

#include "dialects/hlo/dump.h"
#include "dialects/hlo/pasted.h"
#include "dialects/hlo/printer.h"
#include "dialects/hlo/reader.h"
#include "dialects/list.h"
#include "dialects/properties.h"

namespace misfold {
namespace {

absl::StatusOr<Model> ReadHlo(GraphBytes file) {
  if (!file.path.empty()) {
    MISFOLD_ASSIGN_OR_RETURN(file.bytes,
                             WithoutWrapping(Source(file.name, file.bytes)));
    // What was pasted may turn out to be in another format.
    if (IsStableHlo(file.bytes)) {
      const Dialect& other = DialectOfFile({.bytes = file.bytes});
      if (&other != &HloDialect()) return other.read(std::move(file));
    }
  }
  Model model;
  MISFOLD_ASSIGN_OR_RETURN(model.graph,
                           ParseHlo(file.bytes, file.name, file.original));
  return model;
}

absl::StatusOr<std::string> WriteHlo(const Graph& graph) {
  const std::string* text =
      &DialectOf(graph) == &HloDialect() ? FileText(graph) : nullptr;
  return text != nullptr ? *text : PrintHlo(graph);
}

}  // namespace

const Dialect& HloDialect() {
  static const Dialect* const dialect =
      new Dialect{.name = "hlo",
                  .title = "HLO",
                  .one_graph = "HLO",
                  .extensions = {".hlo"},
                  .field = "graph",
                  .ops = Ops,
                  .has_core_ops = true,
                  .search = kCoreProfile,
                  .read = ReadHlo,
                  .write = WriteHlo,
                  .read_dump = PassesOfXlaDump,
                  .circumstances = kCoreCircumstances};
  return *dialect;
}

}  // namespace misfold
