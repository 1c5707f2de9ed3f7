#include "facespan/tasks/learning/presence_score.h"

#include <set>

#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/data/named_files.h"
#include "facespan/media/output_folder.h"
#include "facespan/media/photo_batch.h"
#include "facespan/pipeline/syntax.h"

namespace facespan {
namespace {

// For each file, when the person is in it.
using Truth = std::map<Path, std::vector<TimeSpan>>;

// "62.5" or "1:02.5".
double seconds_in(CsvFile& csv, const std::string& header, double if_empty) {
  static const std::set<std::string> kUnits{"", "s", "sec", "secs", "seconds", "time"};
  std::optional<int> column;
  for (int i = 0; i < std::ssize(csv.columns()); ++i) {
    const std::string name = fold_case(csv.columns()[i]);

    if (!name.starts_with(header)) continue;
    std::string unit = name.substr(header.size());  // As in "start_time" and "End (s)".
    std::erase_if(unit, [](char letter) { return letter < 'a' || letter > 'z'; });
    if (!kUnits.contains(unit)) {
      throw csv.error("name the column '{}' just '{}', and give it in seconds", csv.columns()[i],
                      header);
    }
    column = i;
  }
  if (!column || csv.cell(*column).empty()) return if_empty;
  if (const std::optional<double> plain = csv.number(*column); plain >= 0) return *plain;
  double seconds = 0;
  for (const auto part : std::views::split(csv.cell(*column), ':')) {
    seconds = 60 * seconds + to_number({part.begin(), part.end()});
  }
  if (seconds >= 0) return seconds;
  throw csv.error("its {} is '{:.40}'; write seconds, as 62.5 or 1:02.5", header,
                  csv.cell(*column));
}

Truth read_truth(const Path& source, const std::string& person) {
  Truth truth;
  const auto add = [&](const Path& file, const std::string& name, TimeSpan span) {
    std::vector<TimeSpan>& spans =
        truth[std::filesystem::weakly_canonical(std::filesystem::absolute(file))];
    if (spelling_key(clean_name(name)) == spelling_key(person)) spans.push_back(span);
  };
  if (std::filesystem::is_directory(source)) {
    const PhotoListing listing = list_originals(source, Media::kPhotosAndVideos);
    for (const PhotoFile& file : listing.photos)
      add(file.path, *file.relative.begin(), {0, INFINITY});
    listing.passed_over.tell();
  } else {
    NamedFiles table(source,
                     "who is where needs the columns path and name, and perhaps start and end");
    CsvFile& csv = table.csv;
    while (csv.next()) {
      const TimeSpan span{seconds_in(csv, "start", 0), seconds_in(csv, "end", INFINITY)};
      if (span.end <= span.start) throw csv.error("it ends before it starts");
      add(table.path(), table.name(), span);
    }
  }
  if (std::ranges::all_of(truth | std::views::values, &std::vector<TimeSpan>::empty)) {
    throw InputError("{} never names {}, whom the model looks for", source, person);
  }
  return truth;
}

}  // namespace

PresenceScore evaluate_presence(const PresenceReader& reader, const Path& truth) {
  const Truth files = read_truth(truth, reader.person());
  PresenceScore score;
  std::vector<ScoredPair> answers;
  const auto judge = [&](const Path& file, double time, const Presence& presence) {
    const bool there = std::ranges::any_of(
        files.at(file), [&](TimeSpan span) { return span.start <= time && time < span.end; });
    answers.push_back({std::max(presence.best_margin(), kNoScore), there});
    score.decisions.judge(answers.back(), std::numeric_limits<float>::min());
  };

  std::vector<Path> photos;
  for (const Path& file : files | std::views::keys) {
    if (!is_video(file)) {
      photos.push_back(file);
      continue;
    }
    try {
      VideoReader video(file);
      reader.read(video, [&](const Frame& frame, const Presence& presence) {
        judge(file, std::midpoint(frame.shown.start, frame.shown.end), presence);
      });
      if (!video.flaw().empty()) score.skipped.push_back({file, video.flaw()});
    } catch (const PhotoError& error) {
      score.skipped.push_back({file, error.cause()});
    }
  }
  for_each_photo(
      photos, "Looking", [&](Index, const Image& photo) { return reader.read(photo); },
      [&](Index i, const Presence& presence) { judge(photos[i], 0, presence); },
      [&](const Skipped& skipped) { score.skipped.push_back(skipped); });
  if (score.decisions.genuine == 0) {
    throw InputError("no photo or frame that could be read has {} in it, by {}", reader.person(),
                     truth);
  }
  if (const std::optional<Roc> roc = Roc::of(std::move(answers))) score.auc = roc->area();
  return score;
}

}  // namespace facespan
