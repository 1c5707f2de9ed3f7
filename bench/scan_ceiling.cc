// How fast the one client of a cluster scan can list and write, if workers answer at once.
//
//   scan_ceiling PHOTOS COUNT SCRATCH
//
// It lays COUNT empty files in the new folder SCRATCH, and answers for each with what one of the
// first photos below PHOTOS gave, under a new fingerprint.

#include <sys/resource.h>

#include <deque>
#include <fstream>

#include "facespan/core/hash.h"
#include "facespan/core/messages.h"
#include "facespan/gallery/ingest/scan_job.h"
#include "facespan/media/photo_files.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

constexpr int kRealPhotos = 64;

class Stopwatch {
 public:
  // Since the last lap.
  void lap(const std::string& name, Index files) {
    const auto now = std::chrono::steady_clock::now();
    const double seconds = std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    const std::clock_t ticks = std::clock();
    const double busy = static_cast<double>(ticks - std::exchange(ticks_, ticks)) / CLOCKS_PER_SEC;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{}: {:.1f} s ({:.1f} s of processor), {:.0f} files a second; peak memory {} MB\n",
               name, seconds, busy, static_cast<double>(files) / seconds, usage.ru_maxrss / 1000);
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  std::clock_t ticks_ = std::clock();
};

class InstantWorkers : public Workers {
 public:
  InstantWorkers(Path photos, Index count) : photos_(std::move(photos)), count_(count) {}

  void start(const std::string& /*kind*/, const std::string& setup) override {
    if (!real_.empty()) return;  // A job is started before the listing, and again after it.
    Json task = Json::array();
    for (const PhotoFile& photo : list_photos({&photos_, 1}).photos | std::views::take(kRealPhotos))
      task.push_back(
          {{"path", photo.path.native()}, {"bytes", std::filesystem::file_size(photo.path)}});
    real_ = decode_message(open_scan_job(setup)(encode_message(task)));
    watch_.lap("reading the real photos", std::ssize(real_));
  }

  int threads() override { return 1; }

 protected:
  void send(const std::string& task) override {
    if (answered_ == 0 && sizes_.empty()) watch_.lap("listing", count_);
    sizes_.push_back(std::ssize(decode_message(task)));
  }

  Reply receive() override {
    Json outcomes = Json::array();
    for (Index i = 0; i < sizes_.front(); ++i) {
      Json& outcome = outcomes.emplace_back(real_[answered_ % real_.size()]);
      for (const char* field : {"sha256", "fingerprint", "coded_key"})
        outcome[field] = sha256(std::to_string(answered_));
      if (++answered_ % (count_ / 4) == 0) watch_.lap("writing a quarter", count_ / 4);
    }
    sizes_.pop_front();
    return encode_message(outcomes);
  }

 private:
  Path photos_;
  Index count_;
  Json real_;
  std::deque<Index> sizes_;
  Index answered_ = 0;
  Stopwatch watch_;
};

void measure(const Path& photos, Index count, const Path& scratch) {
  if (count < 4 || std::filesystem::exists(scratch))
    throw InputError("give a count of 4 or more, and a folder that does not exist");
  const Path archive = scratch / "archive";
  for (Index i = 0; i < count; ++i) {
    const Path folder = archive / fmt::format("album-{:06}", i / 1000);
    if (i % 1000 == 0) make_folder(folder);
    const std::ofstream empty(folder / fmt::format("IMG_{:08}.jpg", i));
  }
  InstantWorkers workers(photos, count);
  const ScanReport report =
      Recognizer(scratch / "gallery.db").scan({archive}, {.workers = &workers});
  fmt::print("{} files with {} faces take {} MB\n", report.read, report.faces,
             std::filesystem::file_size(scratch / "gallery.db") / 1'000'000);
  std::filesystem::remove_all(scratch);
}

}  // namespace
}  // namespace facespan

int main(int count, char** arguments) try {
  if (count != 4) throw facespan::InputError("usage: scan_ceiling PHOTOS COUNT SCRATCH");
  facespan::measure(arguments[1], std::stol(arguments[2]), arguments[3]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
