// The baseline of `scripts/bench speed`: the plain way to test XLA's
// simplifier. For every eighth graph in a file of recorded requests it parses,
// verifies, simplifies, verifies and prints, and compares what HloEvaluator
// gives before and after, on one input.
//
// Prints the graphs and the CPU seconds of all that. A graph that XLA crashes
// on costs the baseline nothing.

#include <sys/mman.h>
#include <sys/wait.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <iterator>

#include "server.h"
#include "simplifier.h"
#include "xla/hlo/evaluator/hlo_evaluator.h"
#include "xla/hlo/parser/hlo_parser.h"
#include "xla/hlo/transforms/simplifiers/hlo_dce.h"
#include "xla/service/hlo_verifier.h"

namespace {

namespace worker = misfold::worker;

// Shared with the children.
struct Progress {
  size_t next;
  size_t done;
  size_t differing;
  double seconds;
};

double Now() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) +
         1e-9 * static_cast<double>(time.tv_nsec);
}

bool IsValid(xla::HloModule& module) {
  return xla::HloVerifier(false, false).Run(&module).ok();
}

void Test(const worker::Request& request,
          const xla::AlgebraicSimplifierOptions& options, Progress& progress) {
  const worker::Watchdog watchdog(100'000);
  const double start = Now();
  const auto parsed = xla::ParseAndReturnUnverifiedModule(request.graph);
  if (!parsed.ok() || !IsValid(**parsed)) return;
  xla::HloModule& module = **parsed;
  std::vector<xla::Literal> arguments;
  for (const xla::HloInstruction* parameter :
       module.entry_computation()->parameter_instructions())
    arguments.push_back(xla::Literal::CreateFromShape(parameter->shape()));
  const auto before = xla::HloEvaluator().Evaluate(module, arguments);

  while (xla::AlgebraicSimplifier(options).Run(&module).value_or(false))
    xla::HloDCE().Run(&module).IgnoreError();
  if (!IsValid(module) ||
      module.ToString(xla::HloPrintOptions::ShortParsable()).empty())
    return;
  const auto after = xla::HloEvaluator().Evaluate(module, arguments);
  progress.differing += before.ok() && after.ok() && *before != *after ? 1 : 0;
  ++progress.done;
  progress.seconds += Now() - start;
}

std::vector<worker::Request> ReadSample(const char* path) {
  constexpr size_t kStride = 8;
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  std::vector<worker::Request> all;
  std::string_view unread = bytes;
  for (misfold::wire::Field field;
       misfold::wire::Take(unread, field) == misfold::wire::Progress::kField;)
    worker::AddToBatch(field, all);
  std::vector<worker::Request> sample;
  for (size_t i = 0; i < all.size(); i += kStride) sample.push_back(all[i]);
  return sample;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::vector<worker::Request> requests = ReadSample(argv[1]);
  const std::vector<worker::SimplifierOption> known =
      worker::SimplifierOptions();
  auto& progress = *static_cast<Progress*>(
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  while (progress.next < requests.size()) {
    if (fork() != 0) {
      wait(nullptr);
      continue;
    }
    while (progress.next < requests.size()) {
      const worker::Request& request = requests[progress.next++];
      if (!request.trace)
        Test(request, worker::ChooseOptions(known, request.options), progress);
    }
    _exit(0);
  }
  std::printf("%zu %f\n", progress.done, progress.seconds);
}
