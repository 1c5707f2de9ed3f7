#include "facespan/gallery/ingest/scan_job.h"

#include "facespan/core/hash.h"
#include "facespan/core/messages.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/face/network_options_json.h"
#include "facespan/gallery/ingest/backfill.h"
#include "facespan/gallery/ingest/pairing.h"
#include "facespan/gallery/ingest/scan_writer.h"
#include "facespan/gallery/store/encoders.h"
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

void read_on(Workers& workers, std::span<const FileStamp> files, ScanWriter& writer,
             Progress& progress) {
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
               const Calibration& calibration, ScanWriter& writer, Progress& progress) {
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

void read_files(const ScanJob& job, const FilesToRead& to_read, ScanWriter& writer) try {
  for (const auto& [search, files] : to_read) {
    const NetworkOptions networks = with_search(by_name(job.networks, job.analyser), search);
    Progress progress(job.workers ? "Scanning on the workers" : "Scanning", files.size());
    if (job.workers) {
      job.workers->start(kScanJob, setup_of(job, networks));
      files.for_each_batch(kFilesForEachThread * job.workers->threads(), [&](auto entries) {
        read_on(*job.workers, files_of(entries), writer, progress);
      });
    } else {
      const FaceAnalyser analyser =
          search == search_text(job.networks) ? job.analyser : open_analyser(networks);
      files.for_each_batch(kFilesForEachThread * thread_count(), [&](auto entries) {
        read_here(files_of(entries), analyser, job.calibration, writer, progress);
      });
    }
  }
  writer.commit();
} catch (const Stopped&) {
  writer.commit();
  throw;
}

// Adds the inputs to the library, with how they are searched from now on.
FolderSearches remember_inputs(Gallery& gallery, const ScanJob& job, std::span<const Path> roots) {
  const std::string search = search_text(job.networks);
  const bool is_given = job.search_is_given || !search.empty();
  FolderSearches searches(gallery, is_given);
  for (const Path& root : roots) {
    if (fs::is_directory(root)) add_to_library(gallery, root);
    if (is_given) {
      searches.remember(gallery, root, search);
    } else {
      searches.follow_move(gallery, root);
    }
  }
  return searches;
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
  const EncoderIdentity encoder = analyser.encoder().identity();
  gallery.check_encoder(encoder);
  const ScanListing listing = list_inputs(gallery, inputs);

  FolderSearches searches = remember_inputs(gallery, *this, listing.roots);
  adopt_calibration(gallery, encoder, calibration);
  // Anywhere, as a link may lead out of the roots.
  fill_in_from_photos(gallery, {"/"},
                      [&](const Path& path) { return listing.files.contains(path); });

  ScanPlan plan = plan_scan(gallery, listing, searches);
  ScanReport report{.files = listing.files.size() - plan.paired - plan.own_copies,
                    .unchanged = plan.unchanged,
                    .skipped = listing.skipped,
                    .passed_over = listing.passed_over};
  report.passed_over += {.companions = plan.paired, .own_copies = plan.own_copies};

  ScanWriter writer(gallery, listing, searches, encoder, calibration, prune, report);
  writer.begin(plan);
  read_files(*this, plan.to_read, writer);
  read_files(*this, pair_companions(gallery, plan, searches, report), writer);
  writer.finish();

  // Last, when the files that have moved are known in their new places.
  renew_outdated_faces(gallery, analyser.encoder(), {listing.roots.begin(), listing.roots.end()},
                       [](const Path&) { return true; });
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
