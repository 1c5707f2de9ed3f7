// The tasks that add faces. None makes a gallery until the networks are known to work.

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/gallery/ingest/enroll.h"
#include "facespan/gallery/ingest/library.h"
#include "facespan/gallery/ingest/refresh.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/visits/visitors.h"
#include "facespan/pipeline/networks.h"
#include "facespan/tasks/collections/enroll_in_memory.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/input_batch.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

Enrollment enroll_files(Engine& engine, const LabelledPhotos& photos, bool replace_changed,
                        const EnrollOptions& options) {
  const FaceAnalyser analyser = engine.analyser();
  const std::shared_ptr<const Calibration> calibration = engine.calibration();
  Enrollment report = enroll(*engine.gallery_to_enroll_in(options), photos, analyser, *calibration,
                             replace_changed, options);
  report.passed_over.tell();
  return report;
}

void require_media(const std::vector<Path>& inputs) {
  PhotoListing listing;
  bool has_any = false;
  for (const Path& input : inputs) {
    listing.append(walk_photos(input, Media::kPhotosAndVideos, [&](const PhotoFile&) {
      has_any = true;
      return false;
    }));
  }
  if (has_any) return;
  listing.passed_over.tell();
  throw InputError("there are no photos or videos in {}", fmt::join(inputs, ", "));
}

std::vector<Path> folders_to_update(const Gallery& gallery) {
  const Library library(gallery);
  std::vector<Path> paths;
  for (const LibraryFolder& folder : library_folders(gallery)) {
    if ((folder.in_reach || folder.files > 0) && !library.reaches(folder.path))
      paths.push_back(folder.path);
  }
  if (!paths.empty()) return paths;
  throw InputError("{} knows no folder yet; name one to scan, and it is remembered",
                   gallery.path());
}

}  // namespace

Enrollment Recognizer::enroll(const Path& labelled, const EnrollOptions& options) {
  if (has_photo_extension(labelled) || extension_of(labelled).starts_with(".json")) {
    throw InputError("give one folder or CSV of labelled photos, or say with {} who these show",
                     option_text("name"));
  }
  return enroll_files(*engine_, list_labelled_photos(labelled), true, options);
}

Enrollment Recognizer::enroll(const std::string& name, const Inputs& photos,
                              const EnrollOptions& options) {
  check_name(name);
  const std::vector<Path> paths = paths_of(photos);
  if (photos.empty() || (!paths.empty() && paths.size() < photos.size())) {
    throw InputError("give one or more files, or one or more images, but not both");
  }
  if (!paths.empty()) return enroll_files(*engine_, photos_of(name, paths), false, options);
  return enroll_in_memory(*engine_, clean_name(name), photos, options);
}

ScanReport Recognizer::scan(const std::vector<Path>& inputs, const ScanOptions& options) {
  if (inputs.empty()) return scan(folders_to_update(*gallery()), options);
  const bool is_new = !engine_->has_gallery();
  if (is_new) require_media(inputs);
  const ScanJob job{
      inputs,        engine_->analyser(),     engine_->options(), *engine_->calibration(),
      options.prune, options.search_is_given, options.workers};
  if (is_new) job.check_workers();
  ScanReport report = job.run(*engine_->gallery_made_if_missing());
  if (options.cluster && gallery()->encoder()) cluster();
  report.passed_over.tell();
  return report;
}

std::vector<LibraryFolder> Recognizer::folders() { return library_folders(*gallery()); }

std::int64_t Recognizer::remove_folder(const Path& folder) {
  return facespan::remove_folder(*gallery(), folder);
}

Reembedding Recognizer::reembed(const ReembedOptions& options, const OnSkip& on_skip) {
  const std::shared_ptr<Gallery> open = gallery();
  const NetworkOptions& networks = engine_->options();
  const FaceAnalyser analyser =
      networks.encoder_name().empty() ? engine_->analyser() : open_analyser(networks);
  Reembedding result = facespan::reembed(*open, analyser, options.without_missing);
  if (on_skip) std::ranges::for_each(result.skipped, on_skip);
  if (result.in_use) {
    reembed_visits(*open, analyser.encoder());
    return result;
  }
  throw InputError(
      "{} could not be read again, so {} keeps its encoder. Bring the photos back and run this "
      "again, which goes on from here, or add {}",
      counted(result.missing, "face"), open->path(), option_text("without_missing"));
}

}  // namespace facespan
