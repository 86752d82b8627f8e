// The attributes of HLO that a graph does not hold.

#ifndef MISFOLD_DIALECTS_HLO_DIRECTIVES_H_
#define MISFOLD_DIALECTS_HLO_DIRECTIVES_H_

#include "dialects/hlo/values.h"
#include "dialects/properties.h"

namespace misfold {

class HloDirectives {
 public:
  explicit HloDirectives(const Source& source);

  // Skips the value of an attribute of a module, computation or instruction.
  // Its key is at `start`. False if misfold cannot do without the attribute.
  bool Skip(absl::string_view key, size_t start, Scanner& scanner);
  void NoteLayout(const Layout& layout, size_t start);
  // For one that a graph cannot hold.
  void NoteOtherSharding(bool is_of_tuple_input, size_t start);
  void NoteBitcast() { has_bitcast_ = true; }

  // Attaches the directives to the graph, and the text if the graph may not say
  // all of it.
  void AttachTo(Graph& graph) const;

 private:
  void NoteEntryLayout(size_t start, Scanner& scanner);

  const Source& source_;
  PropertyLog log_;
  bool is_scheduled_ = false;
  bool has_bitcast_ = false;
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_DIRECTIVES_H_
