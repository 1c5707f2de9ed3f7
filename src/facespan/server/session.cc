#include "facespan/server/session.h"

#include "facespan/core/parallel.h"

namespace facespan::server {

Session::Session(const Path& gallery, ReaderOptions options, std::string picture_key)
    : gallery_(Gallery::open_or_create(gallery)),
      options_(std::move(options)),
      picture_key_(std::move(picture_key)),
      decoders_(std::max(thread_count(), 2)) {
  require_file(gallery);
}

FaceReader Session::reader() {
  const std::optional<EncoderIdentity> wanted = gallery()->encoder();
  const std::scoped_lock lock(reader_mutex_);
  if (!reader_ || (wanted && wanted->fingerprint != reader_->encoder().identity().fingerprint)) {
    const Gallery own = open_gallery();
    const FaceReader loaded = own.reader(options_);
    own.calibration(loaded);  // Once, here, and not by every request that is waiting.
    reader_ = loaded;
  }
  return *reader_;
}

Calibration Session::calibration() {
  return open_gallery().calibration([&] { return reader(); });
}

std::string Session::report() {
  const std::scoped_lock lock(report_mutex_);
  return report_;
}

void Session::keep_report(std::string page) {
  const std::scoped_lock lock(report_mutex_);
  report_ = std::move(page);
}

}  // namespace facespan::server
