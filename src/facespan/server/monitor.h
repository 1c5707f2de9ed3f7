#pragma once

#include <array>
#include <chrono>
#include <fstream>
#include <map>
#include <mutex>

#include "facespan/server/callers.h"

namespace facespan::server {

// All that is recorded of a request. None of it is the client's own text, so none can be a name.
struct Exchange {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::string route = "none";  // As "POST /api/media/:id/faces".
  const Caller* caller = nullptr;
};

// The request log and the metrics. Any thread may call it.
class Monitor {
 public:
  explicit Monitor(const Path& log);  // Empty for none. Throws InputError.

  void record(const Exchange& exchange, const std::string& client, int status);

  // In Prometheus's text format. A key for one gallery sees only what concerns that.
  std::string metrics(const Caller& caller, std::span<Session* const> sessions) const;

 private:
  static constexpr std::array kBuckets{0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0};

  struct Series {
    std::map<int, std::int64_t> by_status;
    std::array<std::int64_t, kBuckets.size()> within{};
    std::int64_t count = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::ofstream log_;
  std::map<std::pair<const Session*, std::string>, Series> series_;
};

}  // namespace facespan::server
