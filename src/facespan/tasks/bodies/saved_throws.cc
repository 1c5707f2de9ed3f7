#include "facespan/tasks/bodies/saved_throws.h"

#include <charconv>
#include <set>

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/data/csv_file.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/media/outputs.h"
#include "facespan/tasks/bodies/pose_table.h"

namespace facespan {
namespace {

const Path kPicturesFolder = "pictures";
constexpr std::string_view kSavedPrefix = "throw-";
constexpr Digest kSavingThrows = 1;  // The job, in the folder's record.

Path picture_path(const Path& keypoints, const std::string& name) {
  return keypoints.parent_path() / kPicturesFolder /
         fmt::format("{}-{}.jpg", keypoints.stem(), name);
}

// The N of "throw-N.csv" and "throw-N-dip.jpg"; zero for any other name.
int saved_number(const Path& file) {
  const std::string name = file.filename();
  int number = 0;
  if (name.starts_with(kSavedPrefix))
    std::from_chars(name.data() + kSavedPrefix.size(), name.data() + name.size(), number);
  return number;
}

ThrowId id_in_keypoints(const Path& file) try {
  CsvFile csv(file, {"throw"}, "");
  return csv.next() ? ThrowId::parse(csv.cell(csv.column({"throw"}))) : ThrowId();
} catch (const InputError&) {
  return {};
}

std::string outcome_cell(std::optional<ShotOutcome> outcome) {
  return outcome ? name_of(*outcome) : "";
}

void take_typed_cells(const OutcomeSheet& sheet, const OutcomeSheet::Row& row, FoundThrow& found) {
  if (row.is_corrected()) found.result = row.outcome("result");
  if (!row.cell("player").empty()) found.player = row.cell("player");
  if (!row.cell("day").empty()) found.day = row.cell("day");
  found.notes.clear();
  for (const std::string& column : sheet.columns()) {
    if (!OutcomeSheet::is_own_column(column)) found.notes.emplace_back(column, row.cell(column));
  }
}

void fill_row(OutcomeSheet::Row& row, const FoundThrow& found) {
  // `seen` stays as it is under a correction, which is known by the two differing.
  if (!row.is_corrected()) {
    row["seen"] = outcome_cell(found.seen);
    row["result"] = outcome_cell(found.result);
  }
  row["player"] = found.player;
  row["day"] = found.day;
  row["source"] = found.source;
  row["id"] = ThrowId::of(found).text();
  row["hand"] = found.clip.empty() ? "" : name_of(found.motion.hand);
  for (const ThrowMeasure& measure : throw_measures())
    row[measure.name] = csv_cell(found.motion.measure(measure.name), measure.steps());
  for (const auto& [column, text] : found.notes) row[fold_case(column)] = text;
}

void read_throw_files(FoundThrow& found) {
  const Clip clip = read_keypoints(found.path).front().clip;
  const std::vector<Throw> throws = find_throws(clip);
  if (throws.empty()) throw PhotoError(found.path, "no throw was found in it");
  found.motion = throws.front();
  found.clip = keypoints_around(clip, found.motion);
  found.saved_as = found.path;
  for (const char* name : kThrowPictures) {
    if (const Path file = picture_path(found.path, name); std::filesystem::is_regular_file(file))
      found.pictures.push_back({name, read_file(file)});
  }
}

}  // namespace

ThrowId ThrowId::parse(const std::string& text) {
  const std::size_t at = text.find('@');
  if (at == std::string::npos) return {};
  return {fold_case(text.substr(0, at)), strict_number(text.substr(at + 1)).value_or(NAN)};
}

std::string ThrowId::text() const { return fmt::format("{}@{:.3f}", recording, time); }

bool ThrowId::is(const FoundThrow& found) const {
  return recording == found.recording &&
         std::abs(time - found.motion.release.time) * found.motion.speed < 0.25;
}

SavedThrows::SavedThrows(const Path& folder) : folder_(folder) {
  require_writable(folder / kOutcomesSheet);
  if (!std::filesystem::exists(folder)) return;
  OutputRecord record(folder, OutputRecord::Turns::kAlone);
  load(record);
}

void SavedThrows::load(OutputRecord& record) {
  const Path path = folder_ / kOutcomesSheet;
  // A run that was cut off has left files that no row lists, and that nobody has deleted.
  const auto is_unfinished = [](const OutputRecord::Entry& entry) {
    return entry.origin.job == kSavingThrows && !entry.is_finished;
  };
  std::vector<OutputRecord::File> unlisted = record.earlier(is_unfinished);
  const auto drop_unlisted = [&] { record.remove(unlisted, [](const auto&) { return true; }); };
  if (!std::filesystem::exists(path)) {
    drop_unlisted();
    record.require_only([](const Path&) { return false; });
    return;
  }
  sheet_ = OutcomeSheet::read(path);
  if (std::ranges::count(sheet_.columns(), "id", fold_case) == 0)
    throw InputError("{} has no column 'id', which ties its rows to the throws; name a new folder",
                     path);
  std::set<int> listed;
  rows_by_recording_.clear();
  for (std::size_t i = 0; i < sheet_.rows.size(); ++i) {
    listed.insert(saved_number(fold_case(sheet_.rows[i].cell("file"))));
    last_number_ = std::max(last_number_, saved_number(sheet_.rows[i].cell("file")));
    rows_by_recording_.emplace(ThrowId::parse(sheet_.rows[i].cell("id")).recording, i);
  }
  std::erase_if(unlisted, [&](const OutputRecord::File& file) {
    return listed.contains(saved_number(file.place));
  });
  drop_unlisted();

  deleted_.clear();
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    last_number_ = std::max(last_number_, saved_number(entry));
    if (saved_number(entry) > 0 && !listed.contains(saved_number(entry)))
      deleted_.push_back(id_in_keypoints(entry));
  }
}

std::optional<std::size_t> SavedThrows::row_of(const FoundThrow& found) const {
  std::optional<std::size_t> nearest;
  double least = INFINITY;
  const auto [first, last] = rows_by_recording_.equal_range(found.recording);
  for (const auto& [recording, position] : std::ranges::subrange(first, last)) {
    const ThrowId id = ThrowId::parse(sheet_.rows[position].cell("id"));
    if (const double apart = std::abs(id.time - found.motion.release.time);
        id.is(found) && apart < least) {
      least = apart;
      nearest = position;
    }
  }
  return nearest;
}

void SavedThrows::correct(std::vector<FoundThrow>& throws) const {
  const auto left_out = std::erase_if(throws, [&](const FoundThrow& found) {
    return !row_of(found) &&
           std::ranges::any_of(deleted_, [&](const ThrowId& id) { return id.is(found); });
  });
  if (left_out > 0)
    note("Left out {} that you deleted from {}.", counted(left_out, "throw"),
         folder_ / kOutcomesSheet);
  for (FoundThrow& found : throws) {
    if (const std::optional<std::size_t> row = row_of(found))
      take_typed_cells(sheet_, sheet_.rows[*row], found);
  }
}

void SavedThrows::save(std::vector<FoundThrow>& throws) {
  OutputRecord record(folder_, OutputRecord::Turns::kAlone);
  load(record);  // The coach may have gone on typing while the videos were read.
  correct(throws);
  const OutcomeSheet plain;
  for (const std::string& column : plain.columns()) sheet_.add_column(column);
  for (FoundThrow& found : throws) {
    const bool is_coachs_own =
        found.recording.empty() &&
        real_path(found.path).parent_path() == real_path(folder_ / kOutcomesSheet).parent_path();
    if (is_coachs_own) continue;
    const std::optional<std::size_t> known = found.recording.empty() ? std::nullopt : row_of(found);
    OutcomeSheet::Row& row = known ? sheet_.rows[*known] : sheet_.rows.emplace_back();
    fill_row(row, found);
    for (const auto& [column, text] : found.notes) sheet_.add_column(column);
    if (found.clip.empty()) continue;
    const int number = saved_number(row["file"]);
    row["file"] = fmt::format("{}{}.csv", kSavedPrefix, number > 0 ? number : ++last_number_);
    found.saved_as = folder_ / row["file"];
    record.write(row["file"], {kSavingThrows}, keypoints_csv(found.clip, row["id"]), {found.path});
    for (const auto& [name, jpeg] : found.pictures)
      record.write(picture_path(row["file"], name), {kSavingThrows}, jpeg, {found.path});
  }
  if (!throws.empty()) write_file(folder_ / kOutcomesSheet, sheet_.text());
  record.finish();
}

void SavedThrows::edit(const std::function<bool(OutcomeSheet::Row&)>& keeps) {
  if (!std::filesystem::exists(folder_ / kOutcomesSheet)) return;
  OutputRecord record(folder_, OutputRecord::Turns::kAlone);
  load(record);
  std::set<int> gone;
  for (OutcomeSheet::Row& row : std::exchange(sheet_.rows, {})) {
    if (keeps(row)) {
      sheet_.rows.push_back(std::move(row));
    } else {
      gone.insert(saved_number(row.cell("file")));
    }
  }
  write_file(folder_ / kOutcomesSheet, sheet_.text());
  std::vector<OutputRecord::File> files = record.earlier(
      [](const OutputRecord::Entry& entry) { return entry.origin.job == kSavingThrows; });
  std::erase_if(files, [&](const OutputRecord::File& file) {
    return !gone.contains(saved_number(file.place));
  });
  record.remove(files, [](const auto&) { return true; });
  record.finish();
}

std::vector<FoundThrow> read_saved_throws(const Path& path, std::vector<Skipped>& skipped) {
  const OutcomeSheet sheet = OutcomeSheet::read(path);
  std::vector<FoundThrow> throws;
  for (const OutcomeSheet::Row& row : sheet.rows) {
    FoundThrow& found = throws.emplace_back(
        FoundThrow{.path = path,
                   .motion = {.measures = std::vector<double>(throw_measures().size(), NAN)},
                   .seen = row.outcome("seen"),
                   .result = row.outcome("result"),
                   .recording = ThrowId::parse(row.cell("id")).recording,
                   .source = row.cell("source")});
    try {
      if (!row.cell("file").empty()) {
        found.path = listed_path(path.parent_path(), row.cell("file"));
        read_throw_files(found);
      }
    } catch (const PhotoError& error) {
      skipped.push_back({found.path, error.cause()});
    }
    if (found.clip.empty() && !found.recording.empty())
      found.motion.release.time = ThrowId::parse(row.cell("id")).time;
    if (found.source.empty()) found.source = fmt::format("{}, row {}", path, throws.size());
    for (const ThrowMeasure& measure : throw_measures()) {
      if (measure.is_of_flight)
        found.motion.measure(measure.name) = strict_number(row.cell(measure.name)).value_or(NAN);
    }
    take_typed_cells(sheet, row, found);
  }
  return throws;
}

bool is_saved_with(const Path& sheet, const Path& file) {
  const Path folder = file.parent_path();
  return saved_number(file) > 0 &&
         (folder == sheet.parent_path() || folder == sheet.parent_path() / kPicturesFolder);
}

}  // namespace facespan
