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

}  // namespace

Index Recognizer::adjust(const AdjustOptions& options) {
  if (!options.date && options.turn == 0)
    throw InputError("give {} or {}", option_text("date"), option_text("turn"));
  if (options.turn % 90 != 0)
    throw InputError("{} takes 90, 180, 270 or -90, not {}", option_text("turn"), options.turn);
  const bool restores = options.date && options.date->empty();
  const std::string date = options.date && !restores ? typed_date(*options.date) : "";
  const std::shared_ptr<Gallery> open = gallery();
  TakeoutNotes takeout;
  Index count = 0;
  transact(*open, [&] {
    for (const MediaId id : media_to_adjust(*open, options)) {
      const StoredMedia media = open->media(id);
      if (options.only_undated && media.taken) continue;
      const bool turns = options.turn != 0 && !media.seconds;
      const bool loses_date = restores && media.taken_from == Date::Source::kUser;
      if (turns) add_turns(*open, id, options.turn / 90);
      if (loses_date) restore_outside_date(*open, id, takeout);
      if (!date.empty()) store_outside_date(*open, id, {date, Date::Source::kUser});
      if (turns || loses_date || !date.empty()) ++count;
    }
  });
  return count;
}

}  // namespace facespan
