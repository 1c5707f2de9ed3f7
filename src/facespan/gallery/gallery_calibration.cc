// The one place that decides which calibration a gallery is judged by.

#include "facespan/face/calibrate.h"
#include "facespan/gallery/database.h"

namespace facespan {
namespace {

std::optional<Calibration> stored_calibration(const Gallery& gallery,
                                              const EncoderIdentity& encoder) {
  Sql query(gallery, "SELECT data FROM calibrations WHERE fingerprint = ?", encoder.fingerprint);
  if (!query.executeStep()) return std::nullopt;
  return Calibration::decode(query.text(0));
}

}  // namespace

Calibration Gallery::calibration(const FaceReader& reader) const {
  const EncoderIdentity identity = reader.encoder().identity();
  if (const auto stored = stored_calibration(*this, identity)) return *stored;
  Calibration first = calibration_of(reader);
  adopt_calibration(identity, first);
  return first;
}

Calibration Gallery::calibration(const std::function<FaceReader()>& load_reader) const {
  const std::optional<EncoderIdentity> own = encoder();
  const std::optional<Calibration> stored = own ? stored_calibration(*this, *own) : std::nullopt;
  return stored ? *stored : calibration(load_reader());
}

Calibration Gallery::calibration(const ReaderOptions& options) const {
  if (!encoder()) throw InputError("{} has no faces in it; add some with 'facespan scan'", path_);
  return calibration([&] { return reader(options); });
}

void Gallery::adopt_calibration(const EncoderIdentity& encoder,
                                const Calibration& calibration) const try {
  if (Sql(*this, "SELECT 1 FROM calibrations WHERE fingerprint = ?", encoder.fingerprint).first()) {
    return;
  }
  const std::string data = calibration.encoded();
  Sql(*this, "INSERT OR IGNORE INTO calibrations VALUES (?, ?)", encoder.fingerprint, as_blob(data))
      .exec();
} catch (const SQLite::Exception&) {
  return;  // A gallery that cannot be written is still searched, and the next use tries again.
}

void Gallery::set_calibration(const EncoderIdentity& encoder, const Calibration& calibration) {
  const std::string data = calibration.encoded();
  transact(*this, [&] {
    Sql(*this, "INSERT OR REPLACE INTO calibrations VALUES (?, ?)", encoder.fingerprint,
        as_blob(data))
        .exec();
  });
}

Calibration calibration_for(const Path& path, const FaceReader& reader) {
  return std::filesystem::exists(path) ? Gallery(path).calibration(reader) : calibration_of(reader);
}

}  // namespace facespan
