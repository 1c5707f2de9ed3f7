#include "facespan/gallery/ingest/scan_workers.h"

#include "facespan/core/hash.h"
#include "facespan/core/messages.h"
#include "facespan/face/network_options_json.h"
#include "facespan/nets/catalogue.h"
#include "facespan/pipeline/networks.h"

namespace facespan {
namespace {

namespace fs = std::filesystem;

// Half a second of work even for small photos, against the milliseconds that a task costs.
constexpr std::size_t kPhotosInATask = 16;

// These take each struct apart, so that a field that is added cannot be forgotten in a message.
void visit_fields(NewFace& one, auto visit) {
  auto& [face, embedding, picture, span, time, version] = one;  // A new one has today's version.
  visit("face", face);
  visit("embedding", embedding);
  visit("picture", picture);
  visit("span", span);
  visit("time", time);
}

void visit_fields(AnalysedFile& analysed, auto visit) {
  auto& [file, sha256, content, faces, flaw] = analysed;  // The client knows the file.
  visit("sha256", sha256);
  visit("faces", faces);
  visit("flaw", flaw);
  auto& [fingerprint, coded_key, size, seconds, face_count, thumbnail, hash, taken, capture,
         version] = content;
  visit("fingerprint", fingerprint);
  visit("coded_key", coded_key);
  visit("size", size);
  visit("seconds", seconds);
  visit("face_count", face_count);
  visit("hash", hash);
  visit("thumbnail_of", thumbnail.size);
  visit("thumbnail", thumbnail.gray);
  visit("taken", taken.text);
  visit("taken_from", taken.source);
  visit("capture", capture);
  visit("version", version);
}

template <class Value>
Json pack(Value& value) {
  Json message;
  if constexpr (std::is_same_v<Value, std::string>) {
    message = value;
  } else if constexpr (std::is_same_v<Value, Vector>) {
    message = packed<float>({value.data(), value.data() + value.size()});
  } else if constexpr (std::is_same_v<Value, Image>) {
    message = packed<uchar>({value.data, value.total()});
  } else if constexpr (std::is_same_v<Value, std::vector<NewFace>>) {
    for (NewFace& face : value) message.push_back(pack(face));
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    message = packed<Value>({&value, 1});
  } else {
    visit_fields(value, [&](const char* name, auto& field) { message[name] = pack(field); });
  }
  return message;
}

template <class Value>
void unpack(const Json& message, Value& value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    value = message;
  } else if constexpr (std::is_same_v<Value, Vector>) {
    const std::vector<float> all = unpacked<float>(message);
    value = Vector::Map(all.data(), std::ssize(all));
  } else if constexpr (std::is_same_v<Value, Image>) {
    const std::vector<uchar> gray = unpacked<uchar>(message);
    if (!gray.empty()) value = Image(gray, true).reshape(1, Thumbnail::kSide);
  } else if constexpr (std::is_same_v<Value, std::vector<NewFace>>) {
    for (const Json& face : message) unpack(face, value.emplace_back());
  } else if constexpr (std::is_trivially_copyable_v<Value>) {
    value = unpacked<Value>(message).at(0);
  } else {
    visit_fields(value, [&](const char* name, auto& field) { unpack(message.at(name), field); });
  }
}

std::string detector_fingerprint(const NetworkOptions& networks) {
  const std::string name = networks.detector_name();
  if (fs::is_regular_file(name)) return sha256_of_file(name);
  return name == kCascade ? name : fingerprint(network_for(Job::kFindFaces, name));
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

// What the gallery keeps of the file, or why it cannot.
Json outcome_of(const Path& path, std::int64_t bytes, const FaceAnalyser& analyser,
                const Calibration& calibration) try {
  const FileStamp file = FileStamp::of(path);
  if (file.bytes != bytes) return "the worker found a file of another size there";
  AnalysedFile analysed = analyse_photo_or_video(file, analyser, calibration);
  return pack(analysed);
} catch (const PhotoError& error) {
  return error.cause();
}

}  // namespace

void start_workers(const ScanJob& job, const NetworkOptions& networks) {
  // A few are enough to show that a worker has the file system.
  std::vector<std::string> samples;
  for (const Path& input : job.inputs | std::views::take(8)) {
    if (fs::exists(input)) samples.push_back(fs::canonical(input));
  }
  job.workers->start(kScanJob,
                     encode_message({{"networks", networks},
                                     {"encoder", job.analyser.encoder().identity().fingerprint},
                                     {"detector", detector_fingerprint(networks)},
                                     {"calibration", packed<char>(job.calibration.encoded())},
                                     {"inputs", samples}}));
}

void read_on(Workers& workers, std::span<const FileStamp> files, ScanWriter& writer,
             Progress& progress) {
  const std::vector<std::span<const FileStamp>> batches = batches_of(files);
  const auto task = [&](Index i) {
    Json listed = Json::array();
    for (const FileStamp& file : batches[i])
      listed.push_back({{"path", file.path.native()}, {"bytes", file.bytes}});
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
        AnalysedFile analysed{file};
        unpack(outcomes.at(j), analysed);
        writer.take(std::move(analysed));
      }
    }
    progress.advance(std::ssize(batches[i]));
  });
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
          outcome_of(file.at("path").get<std::string>(), file.at("bytes"), analyser, calibration));
    }
    return encode_message(outcomes);
  };
}

}  // namespace facespan
