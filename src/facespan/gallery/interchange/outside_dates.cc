#include "facespan/gallery/interchange/outside_dates.h"

#include "facespan/core/progress.h"
#include "facespan/core/stop.h"
#include "facespan/gallery/interchange/sidecar.h"
#include "facespan/gallery/store/files.h"
#include "facespan/gallery/store/media_dates.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/dates.h"
#include "facespan/media/exif.h"

namespace facespan {
namespace {

bool is_other_day(const std::string& date, const std::string& other) {
  const When first = period_of(date);
  const When second = period_of(other);
  return first && (!second || first->is_before(*second) || second->is_before(*first));
}

// A sidecar holds corrections, so it counts unless it only repeats the date, or a part of it.
Date corrected_date(const Path& file, const std::string& own) {
  const std::optional<Path> sidecar = sidecar_of(file);
  const std::string date = sidecar ? date_in_xmp(read_sidecar(*sidecar).packet()) : "";
  constexpr std::size_t kUpToSeconds = 19;
  return own.starts_with(date.substr(0, kUpToSeconds)) ? Date()
                                                       : Date{date, Date::Source::kSidecar};
}

// Of a photo's copies, the surest source counts, and then the earliest date.
Date best_outside_date(std::span<const Path> copies, const std::string& own,
                       TakeoutNotes& takeout) {
  Date best;
  for (const Path& copy : copies) {
    const Date date = outside_date(copy, own, takeout);
    if (!date.text.empty() &&
        (best.text.empty() || std::tie(date.source, date.text) < std::tie(best.source, best.text)))
      best = date;
  }
  return best;
}

}  // namespace

Date outside_date(const Path& file, const std::string& own, TakeoutNotes& takeout) {
  std::optional<TakeoutNote> google;
  try {
    if (Date corrected = corrected_date(file, own); !corrected.text.empty()) return corrected;
    google = takeout.of(file);
  } catch (const InputError& error) {
    note("The date of {} may be wrong, as a file beside it cannot be read. {}", file, error.what());
  }
  // Google's is in UTC, so it beats the file's own only where a user has changed it there.
  if (google && !google->is_upload_time && is_other_day(google->taken, own))
    return {google->taken, Date::Source::kTakeout};
  if (!own.empty()) return {};
  if (std::string date = date_in_name(file); !date.empty())
    return {std::move(date), Date::Source::kName};
  return google && !google->taken.empty() ? Date{google->taken, Date::Source::kTakeout} : Date();
}

void update_outside_dates(Gallery& gallery, const Path& root,
                          const std::function<bool(const Path&)>& wanted) {
  TakeoutNotes takeout;
  Batch batch(gallery);
  batch.run([&] {
    for_each_file_date(gallery, root, [&](const FileDates& file) {
      throw_if_stopped();
      if (file.outside.source == Date::Source::kUser || !wanted(file.path)) return;
      Date date = outside_date(file.path, file.own, takeout);
      if (date == file.outside) return;
      if (!file.outside.text.empty()) {
        // It may be that of another copy, which may be out of reach.
        const std::vector<Path> copies = some_paths_of(gallery, file.media);
        std::error_code absent;
        if (!std::ranges::all_of(copies, [&](const Path& copy) { return exists(copy, absent); }))
          return;
        date = best_outside_date(copies, file.own, takeout);
      }
      if (date != file.outside)
        batch.add([&gallery, media = file.media, before = file.outside, date] {
          offer_outside_date(gallery, media, before, date);
        });
    });
  });
}

void restore_outside_date(Gallery& gallery, MediaId media, TakeoutNotes& takeout) {
  store_outside_date(
      gallery, media,
      best_outside_date(some_paths_of(gallery, media), own_date(gallery, media), takeout));
}

}  // namespace facespan
