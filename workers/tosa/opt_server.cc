// Runs pass pipelines on modules through MLIR's C API, for opt_server.py.
// mlir-opt makes a new context for each pipeline and input, which takes as long
// as optimizing 40 small graphs. This keeps one. The arguments name the
// dialects to load.
//
// Standard input is a socket. A request is its size and then jobs, each of
// three texts that end in a zero byte: the pipeline, "1" to verify after each
// pass, and the module. For each job, standard output gets "+" and the module
// or "-" and the first error, and a zero byte. Then the socket gets an int:
// zero, or the wait status of a crash. A crash costs only a fork.

#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <string>

#include "mlir-c/Diagnostics.h"
#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"
#include "mlir-c/RegisterEverything.h"

namespace {

constexpr int kCpuSecondsPerJob = 3;
constexpr size_t kBytesPerSecond = 500'000;
// A context keeps every type and constant that it has seen.
constexpr size_t kBytesPerChild = 64 << 20;
constexpr int kRetired = 99;

void Append(MlirStringRef piece, void* text) {
  static_cast<std::string*>(text)->append(piece.data, piece.length);
}

MlirLogicalResult KeepFirstError(MlirDiagnostic diagnostic, void* error) {
  if (mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError &&
      static_cast<std::string*>(error)->empty())
    mlirDiagnosticPrint(diagnostic, Append, error);
  return mlirLogicalResultSuccess();
}

class Optimizer {
 public:
  explicit Optimizer(char** dialects) {
    const MlirDialectRegistry registry = mlirDialectRegistryCreate();
    mlirRegisterAllDialects(registry);
    mlirRegisterAllPasses();
    context_ = mlirContextCreateWithRegistry(registry, false);
    mlirContextSetAllowUnregisteredDialects(context_, true);
    mlirContextAttachDiagnosticHandler(context_, KeepFirstError, &error_,
                                       nullptr);
    // A pass collects its patterns once, from the dialects loaded by then.
    for (; *dialects != nullptr; ++dialects)
      mlirContextGetOrLoadDialect(context_,
                                  mlirStringRefCreateFromCString(*dialects));
    mlirOpPrintingFlagsPrintGenericOpForm(flags_);
    mlirOpPrintingFlagsUseLocalScope(flags_);
  }

  std::string Run(const char* pipeline, bool verifies, const char* text) {
    error_.clear();
    const MlirPassManager passes = PassesFor(pipeline);
    if (mlirPassManagerIsNull(passes)) return "-" + error_;
    const MlirModule module =
        mlirModuleCreateParse(context_, mlirStringRefCreateFromCString(text));
    if (mlirModuleIsNull(module)) return "-" + error_;
    const MlirOperation top = mlirModuleGetOperation(module);
    mlirPassManagerEnableVerifier(passes, verifies);
    std::string answer = "+";
    if (mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, top))) {
      mlirOperationPrintWithFlags(top, flags_, Append, &answer);
    } else {
      answer = "-" + error_;
    }
    mlirModuleDestroy(module);
    return answer;
  }

 private:
  // Null if the pipeline is malformed.
  MlirPassManager PassesFor(const char* pipeline) {
    if (const auto known = managers_.find(pipeline); known != managers_.end())
      return known->second;
    const MlirPassManager passes = mlirPassManagerCreate(context_);
    if (mlirLogicalResultIsSuccess(mlirParsePassPipeline(
            mlirPassManagerGetAsOpPassManager(passes),
            mlirStringRefCreateFromCString(pipeline), Append, &error_)))
      return managers_[pipeline] = passes;
    mlirPassManagerDestroy(passes);
    return {};
  }

  MlirContext context_;
  MlirOpPrintingFlags flags_ = mlirOpPrintingFlagsCreate();
  std::map<std::string, MlirPassManager> managers_;
  std::string error_;
};

bool Receive(void* data, size_t size) {
  return recv(STDIN_FILENO, data, size, MSG_WAITALL) ==
         static_cast<ssize_t>(size);
}

// SIGPROF ends the process.
void LimitCpuTime(size_t bytes) {
  itimerval limit = {};
  limit.it_value.tv_sec =
      kCpuSecondsPerJob + static_cast<time_t>(bytes / kBytesPerSecond);
  setitimer(ITIMER_PROF, &limit, nullptr);
}

const char* After(const char* text) { return text + std::strlen(text) + 1; }

bool SendStatus(int status) {
  return write(STDIN_FILENO, &status, sizeof status) == sizeof status;
}

// Returns the child's exit status.
int Serve(Optimizer& optimizer) {
  for (uint64_t total = 0, size = 0; total < kBytesPerChild; total += size) {
    if (!Receive(&size, sizeof size)) return 0;
    std::string jobs(size, '\0');
    if (!Receive(jobs.data(), size)) return 0;
    for (const char* job = jobs.data(); job < jobs.data() + size;) {
      const char* verifies = After(job);
      const char* module = After(verifies);
      LimitCpuTime(std::strlen(module));
      const std::string answer = optimizer.Run(job, *verifies == '1', module);
      if (write(STDOUT_FILENO, answer.c_str(), answer.size() + 1) < 0) return 0;
      job = After(module);
    }
    if (!SendStatus(0)) return 0;
  }
  return kRetired;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  Optimizer optimizer(argv + 1);
  while (true) {
    const pid_t child = fork();
    if (child == 0) _exit(Serve(optimizer));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
    if (status == 0) _exit(0);
    const bool has_retired =
        WIFEXITED(status) && WEXITSTATUS(status) == kRetired;
    if (!has_retired && !SendStatus(status)) _exit(1);
  }
}
