#include "dialects/mlir/directives.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "dialects/mlir/writer.h"
#include "dialects/properties.h"
#include "support/status.h"

namespace misfold::mlir {
namespace {

constexpr auto kMlirProperties = std::to_array<PropertyRule>({
    // Names and descriptions.
    {"sym_name"},
    {"sym_visibility"},
    {"iree.abi.name"},
    {"jax.arg_info"},
    {"jax.result_info"},
    {"jax.uses_shape_polymorphism"},
    {"ml_program.identifier"},
    {"onnx.name"},
    {"tf.entry_function"},
    {"tf.versions"},
    {"tf_saved_model.*"},
    {"tfl._legalize_tfl_variables"},
    {"tfl.description"},
    {"tfl.metadata"},
    {"tfl.schema_version"},
    {"torch.assume_strict_symbolic_shapes"},
    {"torch.debug_module_name"},
    {"tosa.description"},
    {"tosa.fbs_version"},
    // What the types of operands and results say too.
    {"function_type"},
    {"broadcast_sizes"},
    {"known_expanding_dimensions"},
    {"known_nonexpanding_dimensions"},
    {"operandSegmentSizes"},
    {"reassociation"},
    {"static_output_shape"},
    // Of a constant that nothing uses.
    {"value"},

    {"composite_attributes", kHint},
    {"local_bound", kHint, "false"},
    {"mhlo.cross_program_prefetches", kHint},
    {"mhlo.dynamic_parameter_bindings", kHint},
    {"mhlo.frontend_attributes", kHint},
    {"mhlo.is_dynamic", kHint, "false"},
    {"mhlo.layout_mode", kHint, "\"default\""},
    {"mhlo.memory_kind", kHint, "\"device\""},
    {"name", kHint},
    {"no_inline", kHint},
    {"precision_config", kHint,
     "[#stablehlo<precisionDEFAULT>,#stablehlo<precisionDEFAULT>]"},
    {"result_accuracy", kHint},
    {"version", kHint},

    {"iree.abi.output", kExecution},
    {"jax.buffer_donor", kExecution, "false"},
    {"mhlo.input_output_alias", kExecution},
    {"mhlo.num_partitions", kExecution, "1"},
    {"mhlo.num_replicas", kExecution, "1"},
    {"mhlo.result_alias", kExecution},
    {"mhlo.sharding", kExecution, "\"{replicated}\""},
    {"mhlo.spmd_*", kExecution},
    {"mhlo.use_auto_spmd_partitioning", kExecution, "false"},
    {"sdy.*", kExecution},
    {"stablehlo.result_alias", kExecution},
    {"tf.aliasing_output", kExecution},
});

// These go first for a reader that puts them into the graph.
constexpr auto kPlacementProperties = std::to_array<PropertyRule>({
    {"mhlo.num_partitions"},
    {"mhlo.sharding"},
    {"misfold.gpu"},
    {"sdy.*"},
    // The graph does not say which output takes an input's place.
    {"jax.buffer_donor", kHint, "false"},
    {"tf.aliasing_output", kHint},
});

std::vector<PropertyRule> RulesFor(bool reads_placement) {
  std::vector<PropertyRule> rules;
  if (reads_placement)
    absl::c_copy(kPlacementProperties, std::back_inserter(rules));
  absl::c_copy(kMlirProperties, std::back_inserter(rules));
  return rules;
}

bool IsShardingOp(const Operation& operation) {
  const Attribute* target = operation.Find("call_target_name");
  return absl::StartsWith(operation.name, "sdy.") ||
         (target != nullptr && target->text == "Sharding");
}

// JAX gives an input that is on one device a sharding over a mesh of no axes.
bool HasOnlyEmptyMeshes(const Module& module) {
  bool has_mesh = false;
  for (const Operation& operation : module.operations) {
    if (operation.name != "sdy.mesh") continue;
    const Attribute* mesh = operation.Find("mesh");
    if (mesh == nullptr || mesh->text != "#sdy.mesh<[]>") return false;
    has_mesh = true;
  }
  return has_mesh;
}

class LeftoverSearch {
 public:
  LeftoverSearch(const Module& module, bool reads_placement)
      : module_(module),
        reads_placement_(reads_placement),
        is_unsharded_(HasOnlyEmptyMeshes(module)),
        rules_(RulesFor(reads_placement)) {}

  absl::StatusOr<Leftovers> Search() && {
    Leftovers leftovers;
    MISFOLD_RETURN_IF_ERROR(
        Visit(module_.attributes, Operation{.name = "the module"}));
    leftovers.has_hint_on_module = !log_.directives().empty();
    MISFOLD_ASSIGN_OR_RETURN(const Operation* entry, module_.EntryFunction());
    Reach(entry);
    while (!waiting_.empty()) {
      const Operation* function = waiting_.back();
      waiting_.pop_back();
      MISFOLD_RETURN_IF_ERROR(Visit(*function));
    }
    leftovers.directives = log_.directives();
    return leftovers;
  }

 private:
  auto PlacerAt(const Operation& operation) const {
    return [this, &operation](const absl::Status& error) {
      return module_.ErrorAt(operation, error);
    };
  }

  void Reach(const Operation* function) {
    if (function != nullptr && reached_.insert(function).second)
      waiting_.push_back(function);
  }

  void VisitTypes(const std::vector<Value>& values, const Operation& owner) {
    for (const Value& value : values) {
      if (!value.type.encoding.empty())
        log_.Add(kHint, "the encoding of a tensor", PlacerAt(owner));
    }
  }

  bool Admits(const Attribute& attribute, const Operation& owner) {
    const std::string& name = attribute.name;
    if (is_unsharded_ && name == "sdy.sharding") return true;
    const std::string value = attribute.kind == Attribute::Kind::kNumber
                                  ? attribute.text
                                  : AttributeText(attribute);
    // It allows another result.
    if (name == "result_accuracy" && absl::StrContains(value, "TOLERANCE"))
      return false;
    if (log_.Admit(name, value, PlacerAt(owner))) return true;
    // By MLIR's rules, a name with a dialect in front is no part of the op.
    if (!absl::StrContains(name, '.')) return false;
    log_.Add(kHint, name, PlacerAt(owner));
    return true;
  }

  absl::Status Visit(const std::vector<Attribute>& attributes,
                     const Operation& owner) {
    for (const Attribute& attribute : attributes) {
      if (attribute.name == "arg_attrs" || attribute.name == "res_attrs") {
        for (const Attribute& dictionary : attribute.items)
          MISFOLD_RETURN_IF_ERROR(Visit(dictionary.items, owner));
      } else if (attribute.was_found) {
        if (attribute.kind == Attribute::Kind::kSymbol)
          Reach(module_.FindFunction(attribute.text));
      } else if (!Admits(attribute, owner)) {
        return module_.ErrorAt(
            owner, Unsupported("misfold has no attribute '", attribute.name,
                               "' of ", owner.name));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Visit(const Operation& operation) {
    MISFOLD_RETURN_IF_ERROR(Visit(operation.properties, operation));
    MISFOLD_RETURN_IF_ERROR(Visit(operation.attributes, operation));
    VisitTypes(operation.results, operation);
    for (const Region& region : operation.regions) {
      VisitTypes(region.arguments, operation);
      for (const Operation& inner : region.operations) {
        if (IsShardingOp(inner) && inner.regions.empty()) {
          if (!reads_placement_)
            log_.Add(kExecution, "a sharding constraint", PlacerAt(inner));
        } else if (inner.results.empty() &&
                   &inner != &region.operations.back()) {
          log_.Add(kHint, inner.name + ", which has only effects",
                   PlacerAt(inner));
        } else {
          MISFOLD_RETURN_IF_ERROR(Visit(inner));
        }
      }
    }
    return absl::OkStatus();
  }

  const Module& module_;
  const bool reads_placement_;
  const bool is_unsharded_;
  const std::vector<PropertyRule> rules_;
  PropertyLog log_{rules_};
  absl::flat_hash_set<const Operation*> reached_;
  std::vector<const Operation*> waiting_;
};

}  // namespace

absl::StatusOr<Leftovers> LeftoversOf(const Module& module,
                                      bool reads_placement) {
  return LeftoverSearch(module, reads_placement).Search();
}

}  // namespace misfold::mlir
