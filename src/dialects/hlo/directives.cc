#include "dialects/hlo/directives.h"

#include "absl/strings/match.h"

namespace misfold {
namespace {

constexpr auto kHloProperties = std::to_array<PropertyRule>({
    {"metadata"},
    {"statistics"},
    {"origin"},
    {"origin_recovery_table"},
    {"debug_attributes"},
    {"is_scheduled"},
    // These matter only beside a sharding.
    {"allow_spmd_sharding_propagation_to_*"},

    {"backend_config", kHint, "\"\""},
    {"constrain_layout", kHint, "false"},
    {"control-predecessors", kHint},
    {"execution_thread", kHint, "\"main\""},
    {"frontend_attributes", kHint},
    {"is_composite", kHint, "false"},
    {"operand_precision", kHint, "{default,default}"},
    {"output_to_operand_aliasing", kHint},
    {"parameter_replication", kHint},
    {"result_accuracy", kHint, "{mode=default}"},
    {"sharding", kHint},

    {"alias_passthrough_params", kExecution, "false"},
    {"replica_count", kExecution, "1"},
});

// In a scheduled module these record what a back end chose, as layouts do, and
// the next compile chooses again.
constexpr std::array<absl::string_view, 4> kBackEndChoices = {
    "backend_config", "control-predecessors", "frontend_attributes",
    "output_to_operand_aliasing"};

// The first packs two numbers into one, and the second allows another result.
bool ChangesMeaning(absl::string_view key, absl::string_view value) {
  return (key == "operand_precision" && absl::StrContains(value, "packed")) ||
         (key == "result_accuracy" && absl::StrContains(value, "tolerance"));
}

auto PlacerAt(const Source& source, size_t offset) {
  return [&source, offset](const absl::Status& error) {
    return source.ErrorAt(offset, error);
  };
}

}  // namespace

HloDirectives::HloDirectives(const Source& source)
    : source_(source), log_(kHloProperties) {}

bool HloDirectives::Skip(absl::string_view key, size_t start,
                         Scanner& scanner) {
  if (key == "entry_computation_layout") {
    NoteEntryLayout(start, scanner);
    return true;
  }
  const size_t value_start = scanner.Position();
  scanner.SkipValue();
  if (!scanner.ok()) return true;
  const absl::string_view value = scanner.Since(value_start);
  if (key == "is_scheduled") is_scheduled_ = value == "true";
  if (is_scheduled_ && absl::c_linear_search(kBackEndChoices, key)) return true;
  return !ChangesMeaning(key, value) &&
         log_.Admit(key, value, PlacerAt(source_, start));
}

void HloDirectives::NoteEntryLayout(size_t start, Scanner& scanner) {
  Layout layout;
  scanner.Expect('{');
  ReadShape(scanner, &layout);
  if (!scanner.Accept("->")) scanner.FailExpecting("'->'");
  ReadShape(scanner, &layout);
  scanner.Expect('}');
  if (!layout.is_default)
    log_.Add(kHint, "entry_computation_layout", PlacerAt(source_, start));
}

void HloDirectives::NoteLayout(const Layout& layout, size_t start) {
  if (!layout.is_default && !is_scheduled_)
    log_.Add(kHint, "a layout", PlacerAt(source_, start));
}

void HloDirectives::NoteOtherSharding(bool is_of_tuple_input, size_t start) {
  // A target is sent each part of such an input as a parameter of its own.
  log_.Add(is_of_tuple_input ? kExecution : kHint,
           is_of_tuple_input ? "the sharding of a tuple" : "sharding",
           PlacerAt(source_, start));
}

void HloDirectives::AttachTo(Graph& graph) const {
  if (log_.directives().empty() &&
      (graph.circumstances & (kDonated | kWithGspmd)) == 0)
    return;
  // Targets run passes that keep neither a schedule nor the layouts that a
  // bitcast depends on, so they must not be sent those.
  KeepFileText(is_scheduled_ || has_bitcast_ ? "" : std::string(source_.text()),
               log_.directives(), graph);
}

}  // namespace misfold
