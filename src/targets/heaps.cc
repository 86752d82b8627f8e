#include "targets/heaps.h"

#include <dlfcn.h>

namespace misfold {
namespace {

class TwoCopies final : public Target {
 public:
  TwoCopies(std::unique_ptr<Target> confirming, TargetStarter start,
            StopCheck stop)
      : confirming_(std::move(confirming)),
        start_(std::move(start)),
        stop_(std::move(stop)) {}

  const TargetInfo& info() const override { return confirming_->info(); }

  void ObeyStops(const StopCheck& check) override {
    stop_ = check;
    confirming_->ObeyStops(check);
  }

  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    if (requests.size() <= 1) return confirming_->Run(requests);
    if (searching_ == nullptr) {
      MISFOLD_ASSIGN_OR_RETURN(searching_, start_([this] { return stop_(); }));
    }
    return searching_->Run(requests);
  }

 private:
  std::unique_ptr<Target> confirming_;
  TargetStarter start_;
  StopCheck stop_;
  std::unique_ptr<Target> searching_;
};

}  // namespace

Arguments FastHeap() {
  const void* allocate = dlsym(RTLD_DEFAULT, "mi_malloc");
  Dl_info library = {};
  if (std::getenv("LD_PRELOAD") != nullptr || allocate == nullptr ||
      dladdr(allocate, &library) == 0)
    return {};
  return {absl::StrCat("LD_PRELOAD=", library.dli_fname)};
}

std::unique_ptr<Target> WithCopyForBatches(std::unique_ptr<Target> confirming,
                                           TargetStarter start,
                                           StopCheck stop) {
  return std::make_unique<TwoCopies>(std::move(confirming), std::move(start),
                                     std::move(stop));
}

}  // namespace misfold
