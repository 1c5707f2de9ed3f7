// core/parallel.h for ThreadSanitizer, which cannot see how TBB orders its tasks and would report
// each of them. It runs the same work side by side, on threads that it does understand.

#include <atomic>
#include <future>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/core/serial_blas.h"
#include "facespan/core/stop.h"

namespace facespan {
namespace {

constexpr int kUsualThreads = 3;
std::atomic<int> threads = kUsualThreads;
const SerialBlas kSerialBlas;  // Nor can it see how OpenBLAS orders its own.

template <class Work>
std::future<void> launch(Work work) {
  return std::async(std::launch::async, [work, token = StopScope::current()]() mutable {
    const StopScope scope(token);
    work();
  });
}

}  // namespace

void set_thread_count(int count) {
  if (count < 0) throw InputError("cannot run on {} threads; give 0 for every core", count);
  threads = count > 0 ? count : kUsualThreads;
}

int thread_count() { return threads; }

void parallel_for(Index count, const std::function<void(Index)>& work) {
  const Index shares = std::min<Index>(count, thread_count());
  const auto take_share = [&](Index share) {
    for (Index i = share; i < count; i += shares) {
      throw_if_stopped();
      work(i);
    }
  };
  std::vector<std::future<void>> others;
  for (Index share = 1; share < shares; ++share)
    others.push_back(launch([&, share] { take_share(share); }));
  take_share(0);
  for (std::future<void>& other : others) other.get();
}

// Each item has a thread, and waits for the item before it only to finish.
void parallel_in_order(Index window, const std::function<bool(Index)>& start,
                       const std::function<void(Index)>& work,
                       const std::function<void(Index)>& finish) {
  std::vector<std::shared_future<void>> items(std::min<Index>(window, thread_count()));
  std::shared_future<void> last;
  for (Index i = 0;; ++i) {
    std::shared_future<void>& slot = items[i % items.size()];
    if (slot.valid()) slot.get();
    throw_if_stopped();
    if (!start(i)) break;
    last = slot = launch([&, i, before = last]() mutable {
      work(i);
      if (before.valid()) std::exchange(before, {}).get();
      finish(i);
    });
  }
  if (last.valid()) last.get();
}

}  // namespace facespan
