#include "facespan/core/advice.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/interchange/outside_dates.h"
#include "facespan/gallery/store/media_dates.h"
#include "facespan/gallery/store/transaction.h"
#include "facespan/media/dates.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

std::set<MediaId> media_to_adjust(const Gallery& gallery, const AdjustOptions& options) {
  std::set<MediaId> all(options.media.begin(), options.media.end());
  for (const Path& path : options.paths) {
    bool is_known = false;
    for_each_file_date(gallery, root_of(path), [&](const FileDates& file) {
      all.insert(file.media);
      is_known = true;
    });
    if (!is_known) throw InputError("{} has not been scanned", path);
  }
  return all;
}

// Returns whether anything applied to it.
bool adjust_one(Gallery& gallery, const StoredMedia& media, const AdjustOptions& change,
                TakeoutNotes& takeout) {
  const bool turns = change.turn != 0 && !media.seconds;
  const bool gets_date = change.date && !change.date->empty();
  const bool loses_date = change.date == "" && media.taken_from == Date::Source::kUser;
  if (turns) add_turns(gallery, media.id, change.turn / 90);
  if (gets_date) store_outside_date(gallery, media.id, {*change.date, Date::Source::kUser});
  if (loses_date) restore_outside_date(gallery, media.id, takeout);
  return turns || gets_date || loses_date;
}

}  // namespace

Index Recognizer::adjust(const AdjustOptions& options) {
  if (!options.date && options.turn == 0)
    throw InputError("give {} or {}", option_text("date"), option_text("turn"));
  if (options.turn % 90 != 0)
    throw InputError("{} takes 90, 180, 270 or -90, not {}", option_text("turn"), options.turn);
  AdjustOptions change{.date = options.date, .turn = options.turn};
  if (change.date && !change.date->empty()) change.date = typed_date(*change.date);
  const std::shared_ptr<Gallery> open = gallery();
  TakeoutNotes takeout;
  Index count = 0;
  transact(*open, [&] {
    for (const MediaId id : media_to_adjust(*open, options)) {
      const StoredMedia media = open->media(id);
      if ((!options.only_undated || !media.taken) && adjust_one(*open, media, change, takeout))
        ++count;
    }
  });
  return count;
}

}  // namespace facespan
