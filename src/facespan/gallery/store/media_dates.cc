#include "facespan/gallery/store/media_dates.h"

#include "facespan/gallery/store/database.h"

namespace facespan {
namespace {

// From the columns `date` and `date_from`.
Date outside_date_in(const Sql& row, int first) {
  return {row.text(first), static_cast<Date::Source>(row.integer(first + 1))};
}

Date outside_date_of(const Gallery& gallery, MediaId media) {
  Sql row(gallery, "SELECT date, date_from FROM media WHERE id = ?", media);
  return row.step() ? outside_date_in(row, 0) : Date();
}

}  // namespace

void for_each_file_date(const Gallery& gallery, const Path& root,
                        const std::function<void(const FileDates&)>& take) {
  const std::string select =
      "SELECT path, media, taken, date, date_from FROM files CROSS JOIN media ON id = media WHERE "
      "path ";
  const auto read = [](const Sql& row) {
    return FileDates{row.text(0), row.integer(1), row.text(2), outside_date_in(row, 3)};
  };
  std::ranges::for_each(Sql(gallery, select + "= ?", root).rows(read), take);
  for (Path after = root / "";;) {
    const std::vector<FileDates> page =
        Sql(gallery, select + "> ? AND path < rtrim(?, '/') || '0' ORDER BY path LIMIT 1024", after,
            root)
            .rows(read);
    if (page.empty()) return;
    std::ranges::for_each(page, take);
    after = page.back().path;
  }
}

std::string own_date(const Gallery& gallery, MediaId media) {
  Sql row(gallery, "SELECT taken FROM media WHERE id = ?", media);
  return row.step() ? row.text(0) : "";
}

void store_outside_date(Gallery& gallery, MediaId media, const Date& date) {
  Sql(gallery,
      "UPDATE media SET date = nullif(?1, ''), date_from = iif(?1 = '', NULL, ?2) WHERE id = ?3",
      date.text, date.source, media)
      .run();
}

void offer_outside_date(Gallery& gallery, MediaId media, const Date& before, const Date& date) {
  const Date now = outside_date_of(gallery, media);
  if (now == before || (now.source != Date::Source::kUser &&
                        std::tie(date.source, date.text) < std::tie(now.source, now.text)))
    store_outside_date(gallery, media, date);
}

void add_turns(Gallery& gallery, MediaId media, int clockwise_quarters) {
  Sql(gallery, "UPDATE media SET turns = (turns + ?) & 3 WHERE id = ?", clockwise_quarters, media)
      .run();
}

int turns_of_face(const Gallery& gallery, FaceId face) {
  return static_cast<int>(
      Sql(gallery, "SELECT turns FROM faces JOIN media ON media.id = media WHERE faces.id = ?",
          face)
          .first()
          .value_or(0));
}

void copy_date(const Gallery& from, MediaId media, Gallery& to, MediaId copy) {
  const Date date = outside_date_of(from, media);
  const Date own = outside_date_of(to, copy);
  if (date.text.empty() || own.source == Date::Source::kUser) return;
  if (own.text.empty() || date.source == Date::Source::kUser) store_outside_date(to, copy, date);
}

void copy_turns(const Gallery& from, MediaId media, Gallery& to, MediaId copy) {
  Sql(to, "UPDATE media SET turns = ? WHERE id = ? AND turns = 0",
      Sql(from, "SELECT turns FROM media WHERE id = ?", media).first().value_or(0), copy)
      .run();
}

}  // namespace facespan
