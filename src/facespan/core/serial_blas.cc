#include "facespan/core/serial_blas.h"

#include <mutex>

#include "facespan/core/parallel.h"

extern "C" void openblas_set_num_threads(int count);

namespace facespan {
namespace {

void add_holders(int change) {
  static std::mutex mutex;
  static int holders = 0;
  const std::scoped_lock lock(mutex);
  const bool was_held = holders > 0;
  holders += change;
  if (was_held && holders > 0) return;  // As for every loop within a loop.
  openblas_set_num_threads(holders > 0 ? 1 : thread_count());
}

}  // namespace

SerialBlas::SerialBlas(bool holds) : holds_(holds) {
  if (holds_) add_holders(1);
}

SerialBlas::~SerialBlas() {
  if (holds_) add_holders(-1);
}

void SerialBlas::follow_thread_count() { add_holders(0); }

}  // namespace facespan
