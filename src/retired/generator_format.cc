#include "dialects/list.h"
#include "dialects/onnx/dialect.h"
#include "gen/generator.h"

namespace misfold {

const Dialect& DialectOf(const GeneratorConfig& config) {
  if (config.dialect != nullptr) return *config.dialect;
  return config.onnx ? OnnxDialect() : CoreDialect();
}

void SetDialect(const Dialect& dialect, GeneratorConfig& config) {
  config.dialect = &dialect;
  config.onnx = &dialect == &OnnxDialect();
}

}  // namespace misfold
