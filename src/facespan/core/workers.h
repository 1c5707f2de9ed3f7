#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "facespan/core/matrix.h"

namespace facespan {

// What a worker makes of a job's setup: a pure function from a task to its reply. Any thread may
// call it.
using TaskRunner = std::function<std::string(std::string_view task)>;

// Threads on other machines, for one job at a time. The Python package provides them, from Dask.
class Workers {
 public:
  // Nothing if each worker that tried the task died.
  using Reply = std::optional<std::string>;

  virtual ~Workers() = default;

  // Has each worker open the job, and throws InputError if one refuses it. `setup` must be small,
  // as it travels with every task for the sake of workers that join later.
  virtual void start(const std::string& kind, const std::string& setup) = 0;

  // How many there are now. Waits until there is one.
  virtual int threads() = 0;

  // Sends `task(i)` for each i in [0, count), and hands the replies to `take` in order. Only a few
  // tasks for each thread are under way at once, however long the job. A worker that dies takes all
  // its tasks with it, so one that is lost among others is sent again alone. When `take` gets no
  // reply, no task is under way, and it may call stream() itself.
  void stream(Index count, const std::function<std::string(Index)>& task,
              const std::function<void(Index, const Reply&)>& take);

 protected:
  virtual void send(const std::string& task) = 0;
  virtual Reply receive() = 0;  // For the oldest task that is under way.
};

}  // namespace facespan
