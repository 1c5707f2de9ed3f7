#include "facespan/gallery/ingest/scan_job.h"

#include "facespan/core/hash.h"
#include "facespan/core/messages.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/face/network_options_json.h"
#include "facespan/gallery/ingest/backfill.h"
#include "facespan/media/photo_batch.h"
#include "facespan/nets/catalogue.h"
#include "facespan/pipeline/networks.h"

namespace facespan {

namespace {

namespace fs = std::filesystem;

// Half a second of work even for small photos, against the milliseconds that a task costs.
constexpr std::size_t kPhotosInATask = 16;

// In memory at once. Threads idle only at the end of so many.
constexpr Index kFilesForEachThread = 1024;

// It takes each struct apart, so that a field that is added cannot be forgotten here. A Face
// is plain numbers, and goes as its bytes.
Json message_of(const ScannedFile& scanned) {
  const auto& [file, sha256, content, faces, flaw] = scanned;
  const auto& [fingerprint, size, seconds, face_count, thumbnail, hash, taken, shot] = content;
  Json found = Json::array();
  for (const auto& [face, embedding, picture, span, time, outdated] : faces) {
    found.push_back({packed<Face>({&face, 1}),
                     packed<float>({embedding.data(), embedding.data() + embedding.size()}),
                     packed<char>(picture), span ? Json{span->start, span->end} : Json(), time});
  }
  return Json::array({sha256, fingerprint, size.width, size.height, seconds, face_count, found,
                      flaw, packed<char>(hash),
                      packed<uchar>({thumbnail.gray.data, thumbnail.gray.total()}), taken, shot});
}

NewFace face_from(const Json& message) {
  const std::vector<float> embedding = unpacked<float>(message.at(1));
  const std::vector<char> picture = unpacked<char>(message.at(2));
  NewFace result{.face = unpacked<Face>(message.at(0)).at(0),
                 .embedding = Vector::Map(embedding.data(), std::ssize(embedding)),
                 .picture = {picture.begin(), picture.end()},
                 .time = message.at(4)};
  if (const Json& span = message.at(3); !span.is_null())
    result.span = TimeSpan{span.at(0), span.at(1)};
  return result;
}

ScannedFile scanned_from(const Json& message, const FileStamp& file) {
  ScannedFile scanned{.file = file,
                      .sha256 = message.at(0),
                      .content = {.fingerprint = message.at(1),
                                  .size = {message.at(2), message.at(3)},
                                  .face_count = message.at(5),
                                  .taken = message.at(10),
                                  .shot = message.at(11)},
                      .flaw = message.at(7)};
  if (!message.at(4).is_null()) scanned.content.seconds = message.at(4).get<double>();
  Content& content = scanned.content;
  const std::vector<char> hash = unpacked<char>(message.at(8));
  content.hash.assign(hash.begin(), hash.end());
  if (const std::vector<uchar> gray = unpacked<uchar>(message.at(9)); !gray.empty()) {
    content.thumbnail = {content.size, Image(gray, true).reshape(1, Thumbnail::kSide)};
  }
  for (const Json& face : message.at(6)) scanned.faces.push_back(face_from(face));
  return scanned;
}

std::string detector_fingerprint(const NetworkOptions& networks) {
  const std::string name = networks.detector_name();
  if (fs::is_regular_file(name)) return sha256_of_file(name);
  return name == kCascade ? name : fingerprint(network_for(Job::kFindFaces, name));
}

std::string setup_of(const ScanJob& job, const NetworkOptions& networks) {
  // A few are enough to show that a worker has the file system.
  std::vector<std::string> samples;
  for (const Path& input : job.inputs | std::views::take(8)) {
    if (fs::exists(input)) samples.push_back(fs::canonical(input));
  }
  return encode_message({{"networks", networks},
                         {"encoder", job.analyser.encoder().identity().fingerprint},
                         {"detector", detector_fingerprint(networks)},
                         {"calibration", packed<char>(job.calibration.encoded())},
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

void read_here(std::span<const FileStamp> files, const FaceAnalyser& analyser,
               const Calibration& calibration, Scan& writer, Progress& progress) {
  for_each_readable(
      std::ssize(files), progress,
      [&](Index i) { return read_for_scan(files[i], analyser, calibration); },
      [&](Index, ScannedFile scanned) { writer.take(std::move(scanned)); },
      [&](Index i, const std::string& cause) { writer.skip({files[i].path, cause}); });
}

NetworkOptions by_name(NetworkOptions networks, const FaceAnalyser& analyser) {
  networks.encoder = analyser.encoder().identity().name;
  return networks;
}

// What the gallery keeps of the file, or why it cannot.
Json outcome_of(const Path& path, std::int64_t bytes, const FaceAnalyser& analyser,
                const Calibration& calibration) try {
  const FileStamp file = FileStamp::of(path);
  if (file.bytes != bytes) return "the worker found a file of another size there";
  return message_of(read_for_scan(file, analyser, calibration));
} catch (const PhotoError& error) {
  return error.cause();
}

}  // namespace

void ScanJob::check_workers() const {
  if (workers) workers->start(kScanJob, setup_of(*this, by_name(networks, analyser)));
}

ScanReport ScanJob::run(Gallery& gallery) const {
  const std::string given = search_text(networks);
  const bool is_given = search_is_given || !given.empty();
  Scan writer(gallery, inputs, analyser.encoder().identity(), calibration,
              is_given ? std::optional(given) : std::nullopt, prune);
  const auto read_pending = [&] {
    for (const auto& [search, files] : writer.pending()) {
      const NetworkOptions own = with_search(by_name(networks, analyser), search);
      Progress progress(workers ? "Scanning on the workers" : "Scanning", files.size());
      if (workers) {
        workers->start(kScanJob, setup_of(*this, own));
        files.for_each_batch(kFilesForEachThread * workers->threads(), [&](auto entries) {
          read_on(*workers, files_of(entries), writer, progress);
        });
      } else {
        const FaceAnalyser searching = search == given ? analyser : open_analyser(own);
        files.for_each_batch(kFilesForEachThread * thread_count(), [&](auto entries) {
          read_here(files_of(entries), searching, calibration, writer, progress);
        });
      }
    }
  };
  try {
    read_pending();
    writer.pair_companions();
    read_pending();
  } catch (const Stopped&) {
    writer.commit();
    throw;
  }
  ScanReport report = writer.finish();
  // Last, when the files that have moved are known in their new places.
  std::set<Path> roots;
  for (const Path& input : inputs) roots.insert(root_of(input));
  renew_outdated_faces(gallery, analyser.encoder(), roots, [](const Path&) { return true; });
  return report;
}

TaskRunner open_scan_job(std::string_view setup) {
  const Json job = decode_message(setup);
  for (const std::string input : job.at("inputs")) {
    if (!fs::exists(input))
      throw InputError("it has no {}; workers need the photos at the client's paths", input);
  }
  const NetworkOptions networks = job.at("networks");
  const FaceAnalyser analyser = open_analyser(networks, [&](const Encoder& encoder) {
    if (encoder.identity().fingerprint != job.at("encoder").get<std::string>())
      throw InputError("its encoder '{}' is not the client's of that name", networks.encoder);
  });
  if (detector_fingerprint(networks) != job.at("detector").get<std::string>())
    throw InputError("its detector is not the client's; give both the same FACESPAN_MODELS");

  const std::vector<char> encoded = unpacked<char>(job.at("calibration"));
  return [analyser, calibration = Calibration::decode({encoded.data(), encoded.size()})](
             std::string_view task) {
    Json outcomes = Json::array();
    for (const Json& file : decode_message(task)) {
      outcomes.push_back(
          outcome_of(file.at(0).get<std::string>(), file.at(1), analyser, calibration));
    }
    return encode_message(outcomes);
  };
}

}  // namespace facespan
