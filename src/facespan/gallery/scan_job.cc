#include "facespan/gallery/scan_job.h"

#include "facespan/core/hash.h"
#include "facespan/core/messages.h"
#include "facespan/core/progress.h"
#include "facespan/media/photo_files.h"
#include "facespan/nets/catalogue.h"
#include "facespan/pipeline/model_reader.h"

namespace facespan {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchOptions, min_size, max_size, count, step, skin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReaderOptions, builtin, detector, encoder, search)

namespace {

namespace fs = std::filesystem;

// Half a second of work even for small photos, against the milliseconds that a task costs.
constexpr std::size_t kPhotosInATask = 16;

// It takes each struct apart, so that a field that is added cannot be forgotten here.

Json message_of(const ScannedFile& scanned) {
  const auto& [file, sha256, content, faces, flaw] = scanned;
  const auto& [fingerprint, size, seconds, face_count] = content;
  Json found = Json::array();
  for (const auto& [face, embedding, picture, span, time] : faces) {
    const auto& [box, confidence, landmarks, quality] = face;
    std::vector<float> numbers{
        box.x, box.y, box.width, box.height, confidence, quality.score, quality.sharpness.value()};
    for (const cv::Point2f& point : landmarks) numbers.insert(numbers.end(), {point.x, point.y});
    found.push_back({packed<float>(numbers),
                     packed<float>({embedding.data(), embedding.data() + embedding.size()}),
                     packed<char>(picture), span ? Json{span->start, span->end} : Json(), time});
  }
  return Json::array(
      {sha256, fingerprint, size.width, size.height, seconds, face_count, found, flaw});
}

NewFace face_from(const Json& message) {
  const std::vector<float> numbers = unpacked<float>(message.at(0));
  const std::vector<float> embedding = unpacked<float>(message.at(1));
  const std::vector<char> picture = unpacked<char>(message.at(2));
  NewFace result{.face = {{numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3)},
                          numbers.at(4),
                          {},
                          {numbers.at(5), numbers.at(6)}},
                 .embedding = Vector::Map(embedding.data(), std::ssize(embedding)),
                 .picture = {picture.begin(), picture.end()},
                 .time = message.at(4)};
  for (std::size_t i = 0; i < result.face.landmarks.size(); ++i)
    result.face.landmarks[i] = {numbers.at(7 + 2 * i), numbers.at(8 + 2 * i)};
  if (const Json& span = message.at(3); !span.is_null())
    result.span = TimeSpan{span.at(0), span.at(1)};
  return result;
}

ScannedFile scanned_from(const Json& message, const FileStamp& file) {
  ScannedFile scanned{.file = file,
                      .sha256 = message.at(0),
                      .content = {.fingerprint = message.at(1),
                                  .size = {message.at(2), message.at(3)},
                                  .face_count = message.at(5)},
                      .flaw = message.at(7)};
  if (!message.at(4).is_null()) scanned.content.seconds = message.at(4).get<double>();
  for (const Json& face : message.at(6)) scanned.faces.push_back(face_from(face));
  return scanned;
}

std::string detector_fingerprint(const ReaderOptions& reading) {
  const std::string name = reading.detector_name();
  if (fs::is_regular_file(name)) return sha256_of_file(name);
  return name == "haar" ? name : fingerprint(network_for(Job::kFindFaces, name));
}

std::string setup_of(std::span<const Path> inputs, ReaderOptions reading,
                     const EncoderIdentity& encoder, const Calibration& calibration) {
  reading.encoder = encoder.name;
  if (fs::is_regular_file(reading.detector)) reading.detector = fs::absolute(reading.detector);
  // A few are enough to show that a worker has the file system.
  std::vector<std::string> samples;
  for (const Path& input : inputs | std::views::take(8)) {
    if (fs::exists(input)) samples.push_back(fs::canonical(input));
  }
  return encode_message({{"reading", reading},
                         {"encoder", encoder.fingerprint},
                         {"detector", detector_fingerprint(reading)},
                         {"calibration", packed<char>(calibration.encoded())},
                         {"inputs", samples}});
}

// The files of each task. A video is work enough by itself.
std::vector<std::span<const FileStamp>> batches_of(std::span<const FileStamp> files) {
  std::vector<std::span<const FileStamp>> batches;
  while (!files.empty()) {
    const auto next = files.first(std::min(kPhotosInATask, files.size()));
    const auto photos = std::ranges::find_if(next, is_video, &FileStamp::path) - next.begin();
    batches.push_back(files.first(std::max<Index>(photos, 1)));
    files = files.subspan(batches.back().size());
  }
  return batches;
}

void read_on(Workers& workers, std::span<const FileStamp> files, Scan& writer, Progress& progress) {
  const std::vector<std::span<const FileStamp>> batches = batches_of(files);
  const auto task = [&](Index i) {
    Json listed = Json::array();
    for (const FileStamp& file : batches[i]) listed.push_back({file.path.native(), file.bytes});
    return encode_message(listed);
  };
  workers.stream(std::ssize(batches), task, [&](Index i, const Workers::Reply& reply) {
    if (!reply && batches[i].size() > 1) {  // One file may be to blame.
      for (const FileStamp& file : batches[i]) read_on(workers, {&file, 1}, writer, progress);
      return;
    }
    const Json outcomes = reply ? decode_message(*reply) : Json();
    for (std::size_t j = 0; j < batches[i].size(); ++j) {
      const FileStamp& file = batches[i][j];
      if (!reply) {
        writer.skip({file.path, "each worker that tried it died; they may need more memory"});
      } else if (outcomes.at(j).is_string()) {
        writer.skip({file.path, outcomes.at(j)});
      } else {
        writer.take(scanned_from(outcomes.at(j), file));
      }
    }
    progress.advance(std::ssize(batches[i]));
  });
}

void read_on(Workers& workers, Scan& writer) {
  Progress progress("Scanning on the workers", std::ssize(writer.pending()));
  read_on(workers, writer.pending(), writer, progress);
}

// What the gallery keeps of the file, or why it cannot.
Json outcome_of(const Path& path, std::int64_t bytes, const FaceReader& reader,
                const Calibration& calibration) try {
  const FileStamp file = FileStamp::of(path);
  if (file.bytes != bytes) return "the worker found a file of another size there";
  return message_of(read_for_scan(file, reader, calibration));
} catch (const PhotoError& error) {
  return error.cause();
}

}  // namespace

ScanReport scan_into(const Path& path, std::span<const Path> inputs, const ReaderOptions& reading,
                     const ScanOptions& options, Workers* workers) {
  if (!fs::exists(path) && list_photos(inputs, Media::kPhotosAndVideos).photos.empty()) {
    throw InputError("there are no photos or videos in {}", fmt::join(inputs, ", "));
  }
  const FaceReader reader = reader_for(path, reading);
  const Calibration calibration = calibration_for(path, reader);
  if (workers == nullptr) {
    Gallery gallery = Gallery::open_or_create(path);
    return scan(gallery, inputs, reader, options);
  }

  const EncoderIdentity encoder = reader.encoder().identity();
  workers->start(kScanJob, setup_of(inputs, reading, encoder, calibration));
  Gallery gallery = Gallery::open_or_create(path);
  Scan writer(gallery, inputs, encoder, calibration, options);
  read_on(*workers, writer);
  return writer.finish();
}

TaskRunner open_scan_job(std::string_view setup) {
  const Json job = decode_message(setup);
  for (const std::string input : job.at("inputs")) {
    if (!fs::exists(input))
      throw InputError("it has no {}; workers need the photos at the client's paths", input);
  }
  const ReaderOptions reading = job.at("reading");
  const FaceReader reader = open_reader(reading, [&](const Encoder& encoder) {
    if (encoder.identity().fingerprint != job.at("encoder").get<std::string>())
      throw InputError("its encoder '{}' is not the client's of that name", reading.encoder);
  });
  if (detector_fingerprint(reading) != job.at("detector").get<std::string>())
    throw InputError("its detector is not the client's; give both the same FACESPAN_MODELS");

  const std::vector<char> encoded = unpacked<char>(job.at("calibration"));
  return [reader, calibration = Calibration::decode({encoded.data(), encoded.size()})](
             std::string_view task) {
    Json outcomes = Json::array();
    for (const Json& file : decode_message(task)) {
      outcomes.push_back(
          outcome_of(file.at(0).get<std::string>(), file.at(1), reader, calibration));
    }
    return encode_message(outcomes);
  };
}

}  // namespace facespan
