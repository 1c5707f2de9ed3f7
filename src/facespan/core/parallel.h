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

// Takes the items 0, 1, ... through three steps, until `start` returns false. `work` runs on all
// threads; the other two run one at a time and in order. No more than `window` items are started
// and unfinished. Of the items that throw, the first's exception is rethrown.
void parallel_in_order(Index window, const std::function<bool(Index)>& start,
                       const std::function<void(Index)>& work,
                       const std::function<void(Index)>& finish);

// Runs `make(i)` on all threads and hands each result to `take(i, result)`, one at a time and in
// order. Only a few results per thread are held at once, however long the job.
template <class Make, class Take>
void parallel_stream(Index count, Make make, Take take) {
  const Index window = 4 * Index{thread_count()};
  std::vector<std::optional<std::invoke_result_t<Make, Index>>> slots(window);
  parallel_in_order(
      window, [&](Index i) { return i < count; },
      [&](Index i) { slots[i % window].emplace(make(i)); },
      [&](Index i) {
        take(i, std::move(*slots[i % window]));
        slots[i % window].reset();
      });
}

// The same for items that can only be read in turn: `next()` gives each as an optional, until it
// gives none. `work(item)` may change it before `take(item)`.
template <class Next, class Work, class Take>
void parallel_flow(Next next, Work work, Take take) {
  const Index window = 4 * Index{thread_count()};
  std::vector<std::invoke_result_t<Next>> slots(window);
  parallel_in_order(
      window, [&](Index i) { return (slots[i % window] = next()).has_value(); },
      [&](Index i) { work(*slots[i % window]); },
      [&](Index i) {
        take(*slots[i % window]);
        slots[i % window].reset();
      });
}

}  // namespace facespan
