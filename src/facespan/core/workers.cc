#include "facespan/core/workers.h"

namespace facespan {

void Workers::stream(Index count, const std::function<std::string(Index)>& task,
                     const std::function<void(Index, const Reply&)>& take) {
  // Enough that no thread idles while one slow task, or the taker, holds up the line.
  constexpr Index kTasksForEachThread = 4;
  Index sent = 0;
  for (Index i = 0; i < count; ++i) {
    const Index end = std::min(count, i + kTasksForEachThread * threads());
    while (sent < end) send(task(sent++));
    take(i, receive());
  }
}

}  // namespace facespan
