#include "facespan/nets/download.h"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "facespan/core/installation.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"

namespace facespan {
namespace {

constexpr long kPatienceSeconds = 30;

struct Transfer {
  std::string body;
  std::int64_t size;
  Progress progress;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  if (std::cmp_greater(transfer.body.size() + count, transfer.size)) return CURL_WRITEFUNC_ERROR;
  transfer.body.append(bytes, count);
  try {
    transfer.progress.advance(static_cast<std::int64_t>(count));
  } catch (const Stopped&) {
    return CURL_WRITEFUNC_ERROR;  // No exception may pass through libcurl.
  }
  return count;
}

}  // namespace

std::string download(const std::string& url, std::int64_t size, const std::string& task) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* curl = owner.get();
  Transfer transfer{.size = size, .progress = Progress(task, size)};
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, fmt::format("facespan/{}", version()).c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  // A company's proxy signs with its own authority, which conda's list of them lacks.
  if (const char* authorities = std::getenv("SSL_CERT_FILE")) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
  }

  const CURLcode result = curl_easy_perform(curl);
  throw_if_stopped();
  if (result != CURLE_OK && result != CURLE_WRITE_ERROR) throw DownloadError("{}", cause.data());
  if (result == CURLE_WRITE_ERROR || std::ssize(transfer.body) != size) {
    throw DownloadError("what the server sent is not the {} bytes that the file has", size);
  }
  return std::move(transfer.body);
}

}  // namespace facespan
