#include "facespan/core/workers.h"

#include <vector>

namespace facespan {

void Workers::stream(Index count, const std::function<std::string(Index)>& task,
                     const std::function<void(Index, const Reply&)>& take) {
  // Enough that no thread idles while one slow task, or the taker, holds up the line.
  constexpr Index kTasksForEachThread = 4;
  Index sent = 0;
  for (Index i = 0; i < count;) {
    const Index end = std::min(count, i + kTasksForEachThread * threads());
    while (sent < end) send(task(sent++));
    std::vector<Reply> replies{receive()};
    if (!replies.front()) {
      while (i + std::ssize(replies) < sent) replies.push_back(receive());
    }
    for (Reply& reply : replies) {
      if (!reply && count > 1) {
        send(task(i));
        reply = receive();
      }
      take(i++, reply);
    }
  }
}

}  // namespace facespan
