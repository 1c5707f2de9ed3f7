#pragma once

#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

#include "facespan/core/matrix.h"

namespace facespan {

// How many threads the library may use; zero, the default, means every core.
void set_thread_count(int count);
int thread_count();

// Calls `work(i)` for each i in [0, count) on all threads, and rethrows what a call throws. Loops
// may nest. While one runs, matrix products keep to the calling thread, so the two do not compete.
void parallel_for(Index count, const std::function<void(Index)>& work);

// As parallel_for, then `finish(i)` one at a time and in order. No more than `window` items are
// started and unfinished.
void parallel_for_in_order(Index count, Index window, const std::function<void(Index)>& work,
                           const std::function<void(Index)>& finish);

// Runs `make(i)` on all threads and hands each result to `take(i, result)`, one at a time and in
// order. Only a few results per thread are held at once, however long the job.
template <class Make, class Take>
void parallel_stream(Index count, Make make, Take take) {
  const Index window = 4 * Index{thread_count()};
  std::vector<std::optional<std::invoke_result_t<Make, Index>>> slots(window);
  parallel_for_in_order(
      count, window, [&](Index i) { slots[i % window].emplace(make(i)); },
      [&](Index i) {
        take(i, std::move(*slots[i % window]));
        slots[i % window].reset();
      });
}

}  // namespace facespan
