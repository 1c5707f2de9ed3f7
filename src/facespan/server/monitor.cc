#include "facespan/server/monitor.h"

#include <unistd.h>

#include <cstring>

#include "facespan/core/json_values.h"
#include "facespan/core/text.h"
#include "facespan/report/camera_json.h"

namespace facespan::server {
namespace {

std::string gallery_label(const Session* session) {
  std::string escaped;
  for (const char letter : session ? printable(session->path().native()) : "") {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return fmt::format("gallery=\"{}\"", escaped);
}

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

std::int64_t resident_bytes() {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

Monitor::Monitor(const Path& log) {
  if (log.empty()) return;
  // It is added to, so that a gallery or a file of keys would be spoilt.
  if (std::error_code absent; std::filesystem::is_regular_file(log, absent)) {
    if (const int first = std::ifstream(log).peek(); first != '{' && first != EOF)
      throw InputError("{} is there already, and is no request log", log);
  }
  log_.open(log, std::ios::app);
  if (!log_) throw InputError("cannot write {}: {}", log, std::strerror(errno));
}

void Monitor::record(const Exchange& exchange, const std::string& client, int status) {
  using namespace std::chrono;
  const double took = duration<double>(steady_clock::now() - exchange.start).count();
  const std::scoped_lock lock(mutex_);
  Series& series = series_[{exchange.caller ? exchange.caller->session : nullptr, exchange.route}];
  ++series.by_status[status];
  ++series.count;
  series.seconds += took;
  for (std::size_t i = 0; i < kBuckets.size(); ++i) series.within[i] += took <= kBuckets[i] ? 1 : 0;

  if (!log_.is_open()) return;
  log_.clear();  // A disk that was full may have room again.
  log_ << json_text({{"time", timestamp_text(timestamp_now())},
                     {"client", client},
                     {"key", exchange.caller ? Json(exchange.caller->id) : Json()},
                     {"route", exchange.route},
                     {"status", status},
                     {"seconds", rounded(took, 1e4)}})
       << '\n'
       << std::flush;
}

std::string Monitor::metrics(const Caller& caller, std::span<Session* const> sessions) const {
  const bool sees_all = caller.scope == Scope::kMonitor || !caller.folders;
  std::string requests =
      heading("facespan_requests_total", "counter", "Requests that were answered.");
  std::string times =
      heading("facespan_request_seconds", "histogram", "Time until the answer began.");
  std::string gauges = heading("facespan_queue_length", "gauge", "Uploads at work or waiting.");

  const std::scoped_lock lock(mutex_);
  for (const auto& [what, series] : series_) {
    if (!sees_all && what.first != caller.session) continue;
    const std::string labels =
        fmt::format("{},route=\"{}\"", gallery_label(what.first), what.second);
    for (const auto& [status, count] : series.by_status)
      requests +=
          fmt::format("facespan_requests_total{{{},status=\"{}\"}} {}\n", labels, status, count);
    for (std::size_t i = 0; i < kBuckets.size(); ++i)
      times += fmt::format("facespan_request_seconds_bucket{{{},le=\"{}\"}} {}\n", labels,
                           kBuckets[i], series.within[i]);
    times += fmt::format(
        "facespan_request_seconds_bucket{{{0},le=\"+Inf\"}} {1}\n"
        "facespan_request_seconds_sum{{{0}}} {2}\n"
        "facespan_request_seconds_count{{{0}}} {1}\n",
        labels, series.count, series.seconds);
  }
  for (const Session* session : sessions) {
    if (sees_all || session == caller.session)
      gauges += fmt::format("facespan_queue_length{{{}}} {}\n", gallery_label(session),
                            session->queued());
  }
  if (sees_all) {
    gauges += heading("process_resident_memory_bytes", "gauge", "Resident memory size in bytes.");
    gauges += fmt::format("process_resident_memory_bytes {}\n", resident_bytes());
  }
  return requests + times + gauges;
}

}  // namespace facespan::server
