// A libFuzzer harness whose inputs are graphs. They are stored as HLO text, so
// `misfold reduce` takes the file that libFuzzer leaves behind.
//
//   MISFOLD_FUZZ_PASS(MyPass)

#ifndef MISFOLD_EMBED_LIBFUZZER_H_
#define MISFOLD_EMBED_LIBFUZZER_H_

#include <cstddef>
#include <cstdint>

#include "embed/pass.h"
#include "targets/registry.h"

namespace misfold {

class GraphFuzzer {
 public:
  // Each kind of rewrite that the target shows bumps one of `counters`, which
  // gives libFuzzer feedback from a target that it cannot instrument.
  explicit GraphFuzzer(OpenedTarget opened, absl::Span<uint8_t> counters = {});

  // Prints a report and aborts if the target fails on the graph.
  void Run(absl::string_view input);
  // Each writes an input to `out`, and returns its size.
  size_t Mutate(absl::string_view input, absl::Span<uint8_t> out,
                unsigned seed);
  size_t CrossOver(absl::string_view first, absl::string_view second,
                   absl::Span<uint8_t> out, unsigned seed);

 private:
  std::optional<Graph> Read(absl::string_view input) const;
  size_t Write(const Graph& graph, const Options& options,
               absl::Span<uint8_t> out) const;

  OpenedTarget opened_;
  absl::Span<uint8_t> counters_;
  Generator generator_;
};

inline absl::string_view AsText(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace misfold

// Defines libFuzzer's entry points. The arguments are GraphFuzzer's.
#define MISFOLD_FUZZ_TARGET(...)                                              \
  static misfold::GraphFuzzer& MisfoldFuzzer() {                              \
    static auto* const fuzzer = new misfold::GraphFuzzer(__VA_ARGS__);        \
    return *fuzzer;                                                           \
  }                                                                           \
  extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {   \
    MisfoldFuzzer().Run(misfold::AsText(data, size));                         \
    return 0;                                                                 \
  }                                                                           \
  extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,       \
                                            size_t max_size, unsigned seed) { \
    return MisfoldFuzzer().Mutate(misfold::AsText(data, size),                \
                                  {data, max_size}, seed);                    \
  }                                                                           \
  extern "C" size_t LLVMFuzzerCustomCrossOver(                                \
      const uint8_t* first, size_t first_size, const uint8_t* second,         \
      size_t second_size, uint8_t* out, size_t max_size, unsigned seed) {     \
    return MisfoldFuzzer().CrossOver(misfold::AsText(first, first_size),      \
                                     misfold::AsText(second, second_size),    \
                                     {out, max_size}, seed);                  \
  }

#define MISFOLD_FUZZ_PASS(pass) \
  MISFOLD_FUZZ_TARGET({misfold::MakePassTarget(pass)})

#endif  // MISFOLD_EMBED_LIBFUZZER_H_
