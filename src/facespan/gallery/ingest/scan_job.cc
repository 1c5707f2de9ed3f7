#include "facespan/gallery/ingest/scan_job.h"

#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/gallery/ingest/pairing.h"
#include "facespan/gallery/ingest/refresh.h"
#include "facespan/gallery/ingest/scan_workers.h"
#include "facespan/gallery/interchange/outside_dates.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/media/photo_batch.h"
#include "facespan/pipeline/networks.h"

namespace facespan {

namespace {

namespace fs = std::filesystem;

// In memory at once. Threads idle only at the end of so many.
constexpr Index kFilesForEachThread = 1024;

NetworkOptions by_name(NetworkOptions networks, const FaceAnalyser& analyser) {
  networks.encoder = analyser.encoder().identity().name;
  return networks;
}

void read_files(const ScanJob& job, const FilesToRead& to_read, ScanWriter& writer) {
  for (const auto& [search, files] : to_read) {
    const NetworkOptions networks = with_search(by_name(job.networks, job.analyser), search);
    Progress progress(job.workers ? "Scanning on the workers" : "Scanning", files.size());
    if (job.workers) {
      start_workers(job, networks);
      files.for_each_batch(kFilesForEachThread * job.workers->threads(), [&](auto entries) {
        read_on(*job.workers, files_of(entries), writer, progress);
      });
    } else {
      const FaceAnalyser analyser =
          search == search_text(job.networks) ? job.analyser : open_analyser(networks);
      files.for_each_batch(kFilesForEachThread * thread_count(), [&](auto entries) {
        for_each_readable(
            std::ssize(entries), progress,
            [&](Index i) {
              return analyse_photo_or_video(entries[i].file, analyser, job.calibration);
            },
            [&](Index, AnalysedFile analysed) { writer.take(std::move(analysed)); },
            [&](Index i, const std::string& cause) { writer.skip({entries[i].file.path, cause}); });
      });
    }
  }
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

}  // namespace

void ScanJob::check_workers() const {
  if (workers) start_workers(*this, by_name(networks, analyser));
}

ScanReport ScanJob::run(Gallery& gallery) const {
  const EncoderIdentity encoder = analyser.encoder().identity();
  gallery.check_encoder(encoder);
  const ScanListing listing = list_inputs(gallery, inputs);

  FolderSearches searches = remember_inputs(gallery, *this, listing.roots);
  adopt_calibration(gallery, encoder, calibration);
  // Anywhere, as a link may lead out of the roots.
  refresh(gallery, analyser, {"/"}, [&](const Path& path) { return listing.files.contains(path); });

  ScanPlan plan = plan_scan(gallery, listing, searches);
  ScanReport report{.files = listing.files.size() - plan.paired - plan.own_copies,
                    .unchanged = plan.unchanged,
                    .skipped = listing.skipped,
                    .passed_over = listing.passed_over};
  report.passed_over += {.companions = plan.paired, .own_copies = plan.own_copies};

  ScanWriter writer(gallery, listing, searches, encoder, calibration, prune, report);
  writer.begin(plan);
  writer.batch().run([&] { read_files(*this, plan.to_read, writer); });
  const FilesToRead unpaired = pair_companions(gallery, plan, searches, report);
  writer.batch().run([&] { read_files(*this, unpaired, writer); });
  writer.finish();

  // The files that have moved are known in their new places only now.
  refresh(gallery, analyser, {listing.roots.begin(), listing.roots.end()},
          [](const Path&) { return true; });
  for (const Path& root : listing.roots)
    update_outside_dates(gallery, root,
                         [&](const Path& path) { return listing.files.contains(path); });
  return report;
}

}  // namespace facespan
