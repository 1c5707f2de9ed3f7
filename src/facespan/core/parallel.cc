#include "facespan/core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <exception>
#include <opencv2/core/utility.hpp>
#include <utility>

#include "facespan/core/error.h"
#include "facespan/core/serial_blas.h"
#include "facespan/core/stop.h"

namespace facespan {
namespace {

// OpenCV's own threads would ignore the thread count, and spin on the cores that our loops need.
[[gnu::constructor]] void keep_opencv_to_the_calling_thread() { cv::setNumThreads(0); }

thread_local int items_under_way = 0;

// While a thread works on an item of a loop.
class Item {
 public:
  explicit Item(const std::stop_token& token) : scope_(token) {
    throw_if_stopped();
    ++items_under_way;
  }
  ~Item() { --items_under_way; }
  Item(const Item&) = delete;
  Item& operator=(const Item&) = delete;

 private:
  StopScope scope_;
};

// Isolation keeps a thread that waits for an inner loop from starting another item of an outer one,
// which would hold that item's memory too, or ask for a lock that this thread already has. In the
// outermost loop it would only keep the thread from helping with the inner ones.
void run_loop(const std::function<void()>& loop) {
  items_under_way > 0 ? tbb::this_task_arena::isolate(loop) : loop();
}

}  // namespace

void set_thread_count(int count) {
  if (count < 0) throw InputError("cannot run on {} threads; give 0 for every core", count);
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (count > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, count);
  SerialBlas::follow_thread_count();
}

int thread_count() {
  const auto allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(static_cast<int>(allowed), tbb::this_task_arena::max_concurrency());
}

void parallel_for(Index count, const std::function<void(Index)>& work) {
  if (count == 1) {  // Leaves the cores to the item's own loops and products.
    work(0);
    return;
  }
  const SerialBlas serial;
  const std::stop_token token = StopScope::current();
  run_loop([&] {
    tbb::parallel_for(Index{0}, count, [&](Index i) {
      const Item item(token);
      work(i);
    });
  });
}

void parallel_in_order(Index window, const std::function<bool(Index)>& start,
                       const std::function<void(Index)>& work,
                       const std::function<void(Index)>& finish) {
  const SerialBlas serial;
  std::vector<std::exception_ptr> failures(window);  // Each waits for its item's turn.
  const std::stop_token token = StopScope::current();
  const auto attempt = [&](Index i, const auto& step) {
    try {
      const Item item(token);
      step();
    } catch (...) {
      failures[i % window] = std::current_exception();
    }
  };

  Index next = 0;
  bool more = true;
  const auto begin = [&](tbb::flow_control& flow) {
    if (std::exchange(more, false)) attempt(next, [&] { more = start(next); });
    if (!more && !failures[next % window]) flow.stop();
    return next++;
  };
  const auto run = [&](Index i) {
    if (!failures[i % window]) attempt(i, [&] { work(i); });
    return i;
  };
  const auto end = [&](Index i) {
    if (!failures[i % window]) attempt(i, [&] { finish(i); });
    if (failures[i % window]) std::rethrow_exception(failures[i % window]);
  };
  run_loop([&] {
    tbb::parallel_pipeline(
        window, tbb::make_filter<void, Index>(tbb::filter_mode::serial_in_order, begin) &
                    tbb::make_filter<Index, Index>(tbb::filter_mode::parallel, run) &
                    tbb::make_filter<Index, void>(tbb::filter_mode::serial_in_order, end));
  });
}

}  // namespace facespan
