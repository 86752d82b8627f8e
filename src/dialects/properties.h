// A reader keeps a property of a file, or refuses the file. It lists here what
// its graph does not hold, so that anything new is refused.

#ifndef MISFOLD_DIALECTS_PROPERTIES_H_
#define MISFOLD_DIALECTS_PROPERTIES_H_

#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "ir/dialect.h"

namespace misfold {

struct PropertyRule {
  // With a final *, it stands for all names that start like it.
  absl::string_view name;
  // Absent for what cannot change a result, such as a source location.
  std::optional<Directive::Kind> kind;
  // The value at which it says nothing, without blanks. An empty list or
  // dictionary says nothing either.
  absl::string_view neutral;
};

inline constexpr auto kHint = Directive::Kind::kHint;
inline constexpr auto kExecution = Directive::Kind::kExecution;

// Collects the directives of one graph: the first of each name.
class PropertyLog {
 public:
  // Gives the error with its place in front.
  using Placer = absl::FunctionRef<absl::Status(const absl::Status&)>;

  // The first rule that fits applies. `rules` must outlive the log.
  explicit PropertyLog(absl::Span<const PropertyRule> rules) : rules_(rules) {}

  // False if no rule allows the property, so that the file must be refused.
  bool Admit(absl::string_view name, absl::string_view value, Placer placed);
  void Add(Directive::Kind kind, absl::string_view name, Placer placed);

  const std::vector<Directive>& directives() const { return directives_; }

 private:
  absl::Span<const PropertyRule> rules_;
  std::set<std::pair<Directive::Kind, std::string>> seen_;
  std::vector<Directive> directives_;
};

// The error for a valid case that misfold cannot judge as it was given.
inline absl::Status NotJudgedError(absl::string_view message) {
  return absl::AbortedError(message);
}
inline bool IsNotJudged(const absl::Status& status) {
  return absl::IsAborted(status);
}

// Attaches the text and the directives of its file to a graph whose inputs are
// fed by position. See Graph::Original.
void KeepFileText(std::string text, std::vector<Directive> directives,
                  Graph& graph);
// That text, or null if there is none or the graph has been edited.
const std::string* FileText(const Graph& graph);

// Whether the graph is unedited, and has a directive of this kind.
bool HasDirective(const Graph& graph, Directive::Kind kind);
// A NotJudgedError that names each of them, or ok if there is none.
absl::Status RefuseDirectives(const Graph& graph, Directive::Kind kind);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_PROPERTIES_H_
