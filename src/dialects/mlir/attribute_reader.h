// Reads types and attributes, and the aliases that a file gives them.

#ifndef MISFOLD_DIALECTS_MLIR_ATTRIBUTE_READER_H_
#define MISFOLD_DIALECTS_MLIR_ATTRIBUTE_READER_H_

#include "absl/container/flat_hash_map.h"
#include "dialects/mlir/lexer.h"
#include "dialects/mlir/syntax.h"

namespace misfold::mlir {

class AttributeReader {
 public:
  explicit AttributeReader(Lexer& lexer) : lexer_(lexer) {}

  Type ReadType();
  Attribute ReadAttribute();
  // {a = 1, b}
  std::vector<Attribute> ReadDictionary();
  // The name after '@'.
  std::string ReadSymbol();
  // #name = ATTRIBUTE, or !name = TYPE.
  void ReadAlias();
  void SkipLocation();

  // Calls `read`, unless that would go beyond the limit on nesting.
  template <typename Function>
  void Nested(Function read) {
    if (Descend()) read();
    --depth_;
  }

 private:
  template <typename T>
  struct Alias {
    T value;
    // How deep it nests, and how much text it stands for.
    int depth = 0;
    size_t size = 0;
  };

  bool Descend();
  template <typename T>
  const T& Expand(const Alias<T>& alias);
  void ReadTensorType(Type& type);
  void ReadTypeInto(Type& type);
  void ReadAttributeInto(Attribute& attribute);
  void ReadKeywordAttribute(Attribute& attribute);

  Lexer& lexer_;
  int depth_ = 0;
  int deepest_ = 0;
  size_t expanded_ = 0;
  absl::flat_hash_map<absl::string_view, Alias<Type>> types_;
  absl::flat_hash_map<absl::string_view, Alias<Attribute>> attributes_;
};

}  // namespace misfold::mlir

#endif  // MISFOLD_DIALECTS_MLIR_ATTRIBUTE_READER_H_
