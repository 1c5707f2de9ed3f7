#pragma once

namespace facespan {

// Holds OpenBLAS to one thread while it lives. Once woken, its threads spin for many milliseconds,
// so they would take the cores from our own loops.
class SerialBlas {
 public:
  explicit SerialBlas(bool holds = true);
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;

  // Passes thread_count() on to OpenBLAS, unless it is held.
  static void follow_thread_count();

 private:
  bool holds_;
};

}  // namespace facespan
