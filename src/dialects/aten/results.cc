#include "dialects/aten/results.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "dialects/aten/dialect.h"
#include "dialects/aten/storage.h"
#include "dialects/aten/writer.h"
#include "support/status.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

// A list of sources has for each result the number of an input, or this.
constexpr int64_t kNextReturned = -1;

absl::StatusOr<Ints> ListedSources(const Ending& ending,
                                   absl::string_view list) {
  absl::flat_hash_map<absl::string_view, int64_t> numbers;
  for (int64_t k = 0; k < std::ssize(ending.inputs); ++k)
    numbers[ending.inputs[k].name] = k;
  numbers[kReturned] = kNextReturned;
  Ints sources;
  for (absl::string_view name : absl::StrSplit(list, ", ")) {
    const auto found = numbers.find(name);
    MISFOLD_REQUIRE(found != numbers.end(), "RESULTS names no input '", name,
                    "'");
    sources.push_back(found->second);
  }
  return sources;
}

// The changed inputs that are not among `sources`.
Ints OtherChangedInputs(const Ending& ending, const Ints& sources) {
  std::vector<bool> is_listed(ending.inputs.size());
  for (int64_t source : sources) {
    if (source >= 0 && source < std::ssize(is_listed)) is_listed[source] = true;
  }
  Ints others;
  for (int64_t k = 0; k < std::ssize(is_listed); ++k) {
    if (ending.inputs[k].is_changed && !is_listed[k]) others.push_back(k);
  }
  return others;
}

// A graph does not always say whether a result was returned, or is an input, or
// both. A program without RESULTS has its returned values first.
absl::StatusOr<Ints> SourcesAsIn(const Graph& original, const Ending& ending) {
  Ints sources = ResultSourcesOf(original);
  const int64_t returned = std::ssize(ending.returned);
  int64_t spare = returned - absl::c_count(sources, kNextReturned);
  for (int64_t k = 0; k < std::min(std::ssize(sources), returned); ++k) {
    if (sources[k] != kNextReturned && spare-- > 0) sources[k] = kNextReturned;
  }
  Ints others = OtherChangedInputs(ending, sources);
  int64_t seen = 0;
  for (int64_t& source : sources) {
    if (source != kNextReturned || ++seen <= returned || others.empty())
      continue;
    source = others.front();
    others.erase(others.begin());
  }
  if (others.empty()) return sources;
  const NodeIds parameters = Parameters(original);
  const NodeIds outputs = Outputs(original);
  const NodeIds ending_as = ScheduleOf(original).input_ending_as;
  for (int64_t k : others) {
    if (k >= std::ssize(parameters) || ending_as[parameters[k]] == kNoNode)
      continue;
    const size_t place =
        absl::c_find(ending.returned, ending.inputs[k].tensor) -
        ending.returned.begin();
    if (place >= std::min(ending.returned.size(), outputs.size()) ||
        outputs[place] != parameters[k])
      return absl::FailedPreconditionError(
          absl::StrCat("it changes the input ", ending.inputs[k].name,
                       ", and the original does not"));
  }
  return sources;
}

absl::StatusOr<Ints> SourcesOf(const Ending& ending, const Graph* original) {
  if (ending.listed_results)
    return ListedSources(ending, *ending.listed_results);
  if (original != nullptr && original->dialect == &AtenDialect())
    return SourcesAsIn(*original, ending);
  return Concat(Ints(ending.returned.size(), kNextReturned),
                OtherChangedInputs(ending, {}));
}

}  // namespace

absl::StatusOr<Arguments> ResultsOf(const Ending& ending,
                                    const Graph* original) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints sources, SourcesOf(ending, original));
  Arguments results;
  auto next = ending.returned.begin();
  for (int64_t source : sources) {
    if (source >= 0 && source < std::ssize(ending.inputs))
      results.push_back(ending.inputs[source].tensor);
    if (source == kNextReturned && next != ending.returned.end())
      results.push_back(*next++);
  }
  results.insert(results.end(), next, ending.returned.end());
  MISFOLD_REQUIRE(
      !results.empty() &&
          absl::c_all_of(results, std::mem_fn(&Argument::is_tensor)),
      "f must return tensors, or write to an input");
  return results;
}

}  // namespace misfold::aten
