#include "dialects/list.h"
#include "dialects/onnx/dialect.h"
#include "targets/target.h"

namespace misfold {

const Dialect& DialectOf(const TargetInfo& target) {
  if (target.dialect != nullptr) return *target.dialect;
  return target.reads_onnx ? OnnxDialect() : CoreDialect();
}

void SetDialect(const Dialect& dialect, TargetInfo& target) {
  target.dialect = &dialect;
  target.reads_onnx = &dialect == &OnnxDialect();
}

}  // namespace misfold
