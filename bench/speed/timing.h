#pragma once

// How facespan's side times its work and reports to race.py, as timing.py does for the peers.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <numeric>

#include "facespan/core/files.h"
#include "facespan/core/json.h"
#include "facespan/core/parallel.h"

namespace facespan {

inline void use_given_threads() { set_thread_count(std::stoi(std::getenv("THREADS"))); }

inline double megabytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

template <class Work, class AnswerOf>
void report(Work work, AnswerOf answer_of) {
  std::ofstream("/proc/self/clear_refs") << 5;  // The peak starts afresh.
  const double resting = megabytes("VmRSS:");
  std::vector<double> times;
  std::optional<std::invoke_result_t<Work>> result;
  while (std::reduce(times.begin(), times.end()) < 1) {
    result.reset();
    const auto start = std::chrono::steady_clock::now();
    result.emplace(work());
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times);
  const Json document{{"seconds", (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2},
                      {"peak_mb", megabytes("VmHWM:")},
                      {"resting_mb", resting},
                      {"answer", answer_of(*result)}};
  fmt::print("{}\n", document.dump());
}

}  // namespace facespan
