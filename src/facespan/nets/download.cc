#include "facespan/nets/download.h"

#include <curl/curl.h>

#include <array>
#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <regex>

#include "facespan/core/address.h"
#include "facespan/core/installation.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/nets/partial_file.h"

namespace facespan {
namespace {

constexpr long kPatienceSeconds = 30;

// In seconds, after each try in a row that gets no further.
constexpr std::array kPauses{0.5, 1.0, 2.0, 4.0};
constexpr double kLongestPause = 300;  // The hub counts requests in windows of five minutes.
constexpr int kMostTries = 30;

struct Transfer {
  const Download& request;
  PartialFile body{request.partial, request.size};
  Progress progress{request.task, request.size};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl{curl_easy_init(), curl_easy_cleanup};
  std::array<char, CURL_ERROR_SIZE> cause{};
  std::int64_t furthest = 0;
  bool receiving = false;  // Whether this try has brought any of the body.

  // Of the last answer, or 0 if there was none.
  long status() const {
    long code = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  double seconds_asked_to_wait() const {
    curl_off_t seconds = 0;
    curl_easy_getinfo(curl.get(), CURLINFO_RETRY_AFTER, &seconds);
    // The hub says `RateLimit: "resolvers";r=0;t=55`: none remain, and more come in 55 seconds.
    static const std::regex kUsedUp(R"(;\s*r=0\s*;\s*t=(\d{1,9}))");
    curl_header* limit = nullptr;
    std::cmatch parts;
    if (curl_easy_header(curl.get(), "RateLimit", 0, CURLH_HEADER, -1, &limit) == CURLHE_OK &&
        std::regex_search(limit->value, parts, kUsedUp))
      seconds = std::max<curl_off_t>(seconds, std::stoi(parts.str(1)));
    return seconds;
  }

  void report_progress() {
    const std::int64_t before = std::exchange(furthest, std::max(furthest, body.size()));
    progress.advance(furthest - before);
  }
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  // A server may ignore the range, and send the whole.
  if (!std::exchange(transfer.receiving, true) && transfer.status() != 206) transfer.body.rewind();
  if (std::cmp_greater(transfer.body.size() + count, transfer.request.size)) {
    return CURL_WRITEFUNC_ERROR;
  }
  transfer.body.append({bytes, count});
  try {
    transfer.report_progress();
  } catch (const Stopped&) {
    return CURL_WRITEFUNC_ERROR;  // No exception may pass through libcurl.
  }
  return count;
}

void set_options(Transfer& transfer) {
  CURL* curl = transfer.curl.get();
  curl_easy_setopt(curl, CURLOPT_URL, transfer.request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, fmt::format("facespan/{}", version()).c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer.cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  if (const std::string authorities = trusted_authorities(); !authorities.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities.c_str());
  }
  // libcurl leaves this header out after a redirect to another scheme, host or port.
  if (!transfer.request.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, transfer.request.token.c_str());
  }
}

CURLcode ask_for_the_rest(Transfer& transfer) {
  const std::string range = fmt::format("{}-", transfer.body.size());
  curl_easy_setopt(transfer.curl.get(), CURLOPT_RANGE,
                   transfer.body.size() > 0 ? range.c_str() : nullptr);
  transfer.receiving = false;
  const CURLcode result = curl_easy_perform(transfer.curl.get());
  throw_if_stopped();
  return result;
}

// Someone who is offline hears so at once: a server that never answered is not tried again.
bool may_pass(CURLcode failure, long status, int tries) {
  if (failure == CURLE_HTTP_RETURNED_ERROR) return status == 429 || status >= 500;
  return status != 0 || tries > 1 || failure == CURLE_GOT_NOTHING || failure == CURLE_RECV_ERROR;
}

void pause_for(double seconds) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(
      lock, StopScope::current(), std::chrono::duration<double>(seconds), [] { return false; });
  throw_if_stopped();
}

}  // namespace

std::string download(const Download& request) {
  Transfer transfer{request};
  set_options(transfer);
  transfer.report_progress();
  for (int tries = 1, stalls = 0; transfer.body.size() < request.size; ++tries, ++stalls) {
    const std::int64_t before = transfer.furthest;
    const CURLcode result = ask_for_the_rest(transfer);
    // With 416 the server says that its file ends before the range.
    if (result == CURLE_WRITE_ERROR || transfer.status() == 416 ||
        (result == CURLE_OK && transfer.body.size() < request.size)) {
      transfer.body.take();
      throw DownloadError("what the server sent is not the {} bytes that the file has",
                          request.size);
    }
    if (transfer.body.size() == request.size) break;

    const std::string_view cause = transfer.cause.data();
    if (transfer.furthest > before) stalls = 0;
    if (!may_pass(result, transfer.status(), tries) || stalls == std::ssize(kPauses) ||
        tries == kMostTries) {
      throw DownloadError("{}", cause);
    }
    const double seconds = std::max(kPauses.at(stalls), transfer.seconds_asked_to_wait());
    if (seconds > kLongestPause) {
      throw DownloadError("{}, and the server asks for a wait of {} s", cause, seconds);
    }
    note("{}; trying again in {} s", cause, seconds);
    pause_for(seconds);
  }
  return transfer.body.take();
}

}  // namespace facespan
