#include "api/sizes.h"

#include <set>

#include "findings/check_result.h"
#include "interp/interpreter.h"
#include "support/random.h"
#include "support/status.h"

namespace misfold {
namespace {

// A model is large if it has this many weights, or computes this many elements.
constexpr int64_t kLargeModelElements = 1 << 18;
constexpr int64_t kLargestOpenSize = 4096;

// One size for each open dimension.
using Sizes = std::vector<int64_t>;

// An optimizer may rely on the shapes that a model declares, so sizes that
// contradict them are no valid input.
absl::Status CheckDeclarations(const Model& model, const Graph& graph,
                               DimensionSizes sizes) {
  std::map<absl::string_view, const Shape*> shapes;
  for (const Node& node : graph.nodes) shapes[node.name] = &node.shape;
  for (const DeclaredInput& declared : model.declarations) {
    const Shape* shape = shapes[declared.name];
    if (shape == nullptr || shape->is_tuple() ||
        shape->rank() != declared.shape.rank())
      continue;
    for (int d = 0; d < shape->rank(); ++d) {
      int64_t size = declared.shape.dims[d];
      if (size < 0 && declared.symbols[d].empty()) continue;
      if (size < 0)
        size = sizes.emplace(declared.symbols[d], shape->dims[d]).first->second;
      MISFOLD_REQUIRE(size == shape->dims[d], declared.name,
                      ": it has another shape than the model declares");
    }
  }
  return absl::OkStatus();
}

class SizeChooser {
 public:
  SizeChooser(const UnboundCase& unbound, Levels levels)
      : unbound_(unbound),
        levels_(std::move(levels)),
        model_(unbound.model()),
        open_(unbound.OpenDimensions()),
        is_large_(model_.weight_count > kLargeModelElements) {}

  absl::StatusOr<std::vector<Binding>> Choose() && {
    absl::StatusOr<Sizes> base = FindValidSizes();
    if (!base.ok() && broke_declarations_) {
      // They are stale, as they often are after a model was edited.
      obeys_declarations_ = false;
      tried_.clear();
      base = FindValidSizes();
    }
    MISFOLD_RETURN_IF_ERROR(base.status());
    constexpr size_t kMostForSmall = 32;
    const size_t most = is_large_ ? 2 : kMostForSmall;
    for (const Sizes& sizes :
         is_large_ ? FewVariations(*base) : ManyVariations(*base)) {
      if (chosen_.size() < most) Try(sizes).IgnoreError();
    }
    return std::move(chosen_);
  }

 private:
  static bool IsBatch(const OpenDimension& dimension) {
    return dimension.axis == 0 && dimension.shape.rank() > 1;
  }

  static bool IsImageSide(const OpenDimension& dimension) {
    const Shape& shape = dimension.shape;
    return shape.rank() == 4 && dimension.axis >= 2 && shape.dims[2] < 0 &&
           shape.dims[3] < 0;
  }

  Sizes OrdinarySizes() const {
    Sizes sizes;
    int64_t next = is_large_ ? 7 : 3;
    for (const OpenDimension& dimension : open_) {
      const bool is_batch = is_large_ && IsBatch(dimension);
      const bool is_side = is_large_ && IsImageSide(dimension);
      sizes.push_back(is_batch ? 2 : is_side ? 64 : next++);
    }
    return sizes;
  }

  // What a dimension may have to be for the model to be valid.
  Sizes NeededSizes(const Sizes& current) const {
    std::set<int64_t> sizes = {3,  4,   8,   16,  28,  32,
                               64, 128, 224, 256, 299, 384};
    for (int64_t size : model_.notable_sizes) sizes.insert({size, 2 * size});
    // A mask covers the past tokens and the new ones.
    for (int64_t a : current) {
      for (int64_t b : current) sizes.insert({a, a + b});
    }
    Sizes ordered(sizes.lower_bound(3), sizes.upper_bound(kLargestOpenSize));
    // Last, since 1 fits wherever it is broadcast, and leaves little to test.
    ordered.insert(ordered.end(), {2, 1});
    return ordered;
  }

  // Each dimension, each two neighbours, and all of them, set to `size`.
  static std::vector<Sizes> WithSize(const Sizes& base, int64_t size) {
    std::vector<Sizes> changed;
    for (size_t count : {size_t{1}, size_t{2}, base.size()}) {
      for (size_t first = 0; count > 0 && first + count <= base.size(); ++first)
        std::fill_n(&changed.emplace_back(base)[first], count, size);
    }
    return changed;
  }

  // The error of a model names the op that refuses its sizes. So a change that
  // leads to an error at another op is taken for progress, and kept.
  absl::StatusOr<Sizes> FindValidSizes() {
    std::vector<Sizes> starts = {OrdinarySizes()};
    const absl::Status first = Try(starts[0]);
    if (first.ok()) return starts[0];
    if (open_.empty() || absl::IsUnimplemented(first)) return first;
    std::set<std::string> places = {PlaceOf(first)};
    const size_t most_tries = is_large_ ? 1000 : 4000;
    while (!starts.empty() && tried_.size() < most_tries) {
      const std::optional<Sizes> next = Improve(starts.back(), places);
      if (!chosen_.empty()) return *next;
      next ? starts.push_back(*next) : starts.pop_back();
    }
    return absl::Status(
        first.code(),
        absl::StrCat(first.message(), "\nThat is at ",
                     DimsText(Named(OrdinarySizes())),
                     ", and misfold found no sizes at which the model is "
                     "valid; give --dim NAME=N, or --inputs"));
  }

  // Sizes that are valid, or that fail at a place that is not yet in `places`.
  std::optional<Sizes> Improve(const Sizes& start,
                               std::set<std::string>& places) {
    for (int64_t size : NeededSizes(start)) {
      for (const Sizes& sizes : WithSize(start, size)) {
        if (tried_.contains(sizes)) continue;
        const absl::Status status = Try(sizes);
        if (status.ok() || places.insert(PlaceOf(status)).second) return sizes;
      }
    }
    return std::nullopt;
  }

  // Errors read "FILE: OP: cause".
  static std::string PlaceOf(const absl::Status& error) {
    const absl::string_view message = error.message();
    return std::string(
        message.substr(0, message.find(": ", message.find(": ") + 1)));
  }

  // The first of these that is valid is taken.
  std::vector<Sizes> FewVariations(const Sizes& base) const {
    const Sizes ordinary = OrdinarySizes();
    Sizes single = base;
    Sizes longer = base;
    for (size_t i = 0; i < base.size(); ++i) {
      if (IsBatch(open_[i])) {
        single[i] = longer[i] = 1;
      } else if (base[i] == ordinary[i]) {
        longer[i] += IsImageSide(open_[i]) ? 32 : 5;
      }
    }
    return {longer, single};
  }

  std::vector<Sizes> ManyVariations(const Sizes& base) const {
    std::vector<Sizes> all;
    const auto add = [&](int64_t size) {
      all.emplace_back(base.size(), size);
      absl::c_move(WithSize(base, size), std::back_inserter(all));
    };
    all.emplace_back(base.size(), 2);
    add(1);
    for (size_t i = 0; i < base.size(); ++i) {
      for (size_t j = 0; j < i; ++j) all.emplace_back(base)[i] = base[j];
    }
    all.emplace_back(base.rbegin(), base.rend());
    add(0);
    // Beyond every constant, so that a slice's end or a window falls inside.
    constexpr int64_t kLargestTried = 256;
    int64_t beyond = 8;
    for (int64_t size : model_.notable_sizes)
      beyond = size < kLargestTried ? std::max(beyond, size + 1) : beyond;
    add(beyond);
    add(2);
    for (int64_t size : model_.notable_sizes) {
      if (size < kLargestTried) add(size);
    }
    return all;
  }

  DimensionSizes Named(const Sizes& sizes) const {
    DimensionSizes named;
    for (size_t i = 0; i < sizes.size(); ++i) named[open_[i].name] = sizes[i];
    return named;
  }

  // Adds a binding if the model is valid at these sizes.
  absl::Status Try(const Sizes& sizes) {
    MISFOLD_REQUIRE(tried_.insert(sizes).second, "it was tried before");
    Binding binding = {.sizes = Named(sizes), .levels = levels_};
    absl::Status status = Admit(binding);
    // An input may decide a shape, and then it needs a value that fits.
    const int attempts = !absl::IsUnimplemented(status)    ? 0
                         : is_large_ || tried_.size() > 64 ? 2
                                                           : 400;
    Random random(0);
    for (int attempt = 0; attempt < attempts; ++attempt) {
      MISFOLD_ASSIGN_OR_RETURN(binding.values,
                               GuessValues(binding, attempt, random));
      const absl::Status guessed = Admit(binding);
      if (guessed.ok() || absl::IsUnimplemented(guessed)) return guessed;
    }
    return status;
  }

  // At first integers are the last open size, as a length would be, and floats
  // are 1. Later guesses are random.
  absl::StatusOr<Tensors> GuessValues(const Binding& binding, int attempt,
                                      Random& random) const {
    MISFOLD_ASSIGN_OR_RETURN(const std::vector<Node> parameters,
                             unbound_.ParametersAt(binding.sizes));
    Sizes pool = {0, 1, 1, 2, 2, 3, 4};
    absl::c_copy(model_.notable_sizes, std::back_inserter(pool));
    for (const auto& [name, size] : binding.sizes) pool.push_back(size);
    const int64_t length = attempt == 0 && !open_.empty()
                               ? binding.sizes.at(open_.back().name)
                               : 1;
    Tensors values;
    for (const Node& parameter : parameters) {
      const Shape& shape = parameter.shape;
      const bool is_float = IsFloat(shape.type);
      constexpr int64_t kMostGuessed = 8;
      if (attempt < 2 || shape.element_count() > kMostGuessed) {
        values.push_back(Tensor::Filled(
            shape, Element::Of(shape.type,
                               is_float ? 1 : static_cast<double>(length))));
        continue;
      }
      for (Element& x : values.emplace_back(shape).mutable_elements())
        x = Element::Of(shape.type, static_cast<double>(random.Pick(pool)));
    }
    return values;
  }

  absl::Status Admit(const Binding& binding) {
    MISFOLD_ASSIGN_OR_RETURN(const CaseFile read, unbound_.Bind(binding));
    const Graph& graph = read.graph;
    const bool is_made_up =
        binding.values.empty() && HasMadeUpShapeInput(unbound_, graph);
    if (!open_.empty() || !binding.values.empty() || is_made_up) {
      const std::string file = NameOf(unbound_.path());
      MISFOLD_REQUIRE(graph.result_shape().element_count() > 0, file,
                      ": outputs: all are empty");
      MISFOLD_RETURN_IF_ERROR(At(file, CheckMemory(graph)));
      const absl::Status declared =
          obeys_declarations_ ? CheckDeclarations(model_, graph, binding.sizes)
                              : absl::OkStatus();
      broke_declarations_ = broke_declarations_ || !declared.ok();
      // With this code, Try looks for another value.
      if (is_made_up && !declared.ok())
        return At(file, absl::UnimplementedError(declared.message()));
      MISFOLD_RETURN_IF_ERROR(At(file, declared));
    }
    const bool is_large = ElementCount(graph) > kLargeModelElements;
    if (chosen_.empty()) is_large_ = is_large_ || is_large;
    MISFOLD_REQUIRE(is_large_ || !is_large, "it is too large for many sizes");
    chosen_.push_back(binding);
    return absl::OkStatus();
  }

  const UnboundCase& unbound_;
  const Levels levels_;
  const Model& model_;
  const std::vector<OpenDimension> open_;
  bool is_large_;
  bool obeys_declarations_ = true;
  bool broke_declarations_ = false;
  std::set<Sizes> tried_;
  std::vector<Binding> chosen_;
};

}  // namespace

bool HasMadeUpShapeInput(const UnboundCase& unbound, const Graph& graph) {
  return !unbound.is_settled() &&
         absl::c_any_of(graph.nodes, [](const Node& node) {
           return node.op->name == "parameter" && node.literal.has_value();
         });
}

absl::StatusOr<std::vector<Binding>> ChooseBindings(const UnboundCase& unbound,
                                                    Levels levels) {
  return SizeChooser(unbound, std::move(levels)).Choose();
}

}  // namespace misfold
