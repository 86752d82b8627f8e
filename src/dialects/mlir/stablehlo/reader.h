// Makes a graph of core ops from a StableHLO module.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_READER_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_READER_H_

#include "dialects/mlir/syntax.h"
#include "ir/builder.h"

namespace misfold::stablehlo {

// The op of a scatter whose windows can be partly out of bounds.
inline constexpr absl::string_view kScatterByElement = "stablehlo.scatter";

// Another dialect, whose ops may stand among StableHLO's.
class Guest {
 public:
  virtual ~Guest() = default;
  // The op of StableHLO or of MLIR's own dialects that the operation is read
  // as. Empty if the guest reads it.
  virtual absl::string_view HostName(
      const mlir::Operation& operation) const = 0;
  virtual absl::StatusOr<Shape> ShapeOf(mlir::Type type) const = 0;
  // `given` has the operation's shape and its operands, but for those of the
  // type `none`.
  virtual absl::StatusOr<NodeId> Add(const mlir::Operation& operation,
                                     const Node& given, Builder& builder) = 0;
};

// The graph of the module's entry function. Several results become a tuple.
absl::StatusOr<Graph> GraphOf(const mlir::Module& module,
                              Guest* guest = nullptr);

}  // namespace misfold::stablehlo

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_READER_H_
