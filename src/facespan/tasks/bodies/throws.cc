#include "facespan/tasks/bodies/throws.h"

#include <set>

#include "facespan/body/pose_drawing.h"
#include "facespan/core/advice.h"
#include "facespan/core/atomic_file.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/clip_files.h"
#include "facespan/data/keypoint_file.h"
#include "facespan/media/output_folder.h"
#include "facespan/media/outputs.h"
#include "facespan/tasks/bodies/places.h"
#include "facespan/tasks/bodies/saved_throws.h"
#include "facespan/tasks/bodies/throw_pictures.h"

namespace facespan {
namespace {

struct ThrowSources {
  std::vector<Path> sheets;
  PhotoListing others;  // Without the files that were saved with those.

  std::vector<Path> files() const {
    std::vector<Path> all = sheets;
    std::ranges::transform(others.photos, std::back_inserter(all), &PhotoFile::path);
    return all;
  }
};

ThrowSources list_throw_sources(std::vector<Path> inputs) {
  ThrowSources sources;
  std::ranges::copy_if(inputs, std::back_inserter(sources.sheets), OutcomeSheet::is_at);
  std::erase_if(inputs, OutcomeSheet::is_at);
  sources.others = list_clips(inputs);
  std::erase_if(sources.others.photos, [&](const PhotoFile& file) {
    if (std::ranges::count(inputs, file.path) > 0) return false;
    for (const Path& folder : {file.path.parent_path(), file.path.parent_path().parent_path()}) {
      const Path sheet = folder / kOutcomesSheet;
      if (!is_saved_with(sheet, file.path) || !std::filesystem::exists(sheet)) continue;
      if (std::ranges::count(sources.sheets, sheet) > 0) return true;
      sources.sheets.push_back(sheet);
      auto& counts = sources.others.passed_over.extensions;
      if (--counts[".csv"] <= 0) counts.erase(".csv");
      return true;
    }
    return false;
  });
  return sources;
}

void check_throws_options(const ThrowsOptions& options, const ThrowSources& sources) {
  const std::vector<Path> files = sources.files();
  require_one_picture(options.naming, files);
  if (options.actions.empty())
    refuse_given({{"action", options.action != ThrowsOptions().action}},
                 "needs " + option_text("actions"));
  if (std::ranges::all_of(files, has_keypoint_extension))
    refuse_given({{"annotate", !options.annotate.empty()}}, "needs a video or a photo");
  if (std::ranges::none_of(files, is_video))
    refuse_given({{"hoop", !options.hoop.empty()}, {"no_ball", !options.ball}}, "needs a video");
  if (!options.naming.person.empty())
    refuse_given({{"player", !options.player.empty()}},
                 fmt::format("and {} each name the shooter; give one", option_text("person")));
  if (!options.ball)
    refuse_given({{"hoop", !options.hoop.empty()}}, "needs the ball to be followed");
  if (sources.others.photos.empty()) {
    refuse_given({{"speed", options.speed.has_value()},
                  {"person", !options.naming.person.empty()},
                  {"actions", !options.actions.empty()}},
                 "is for finding throws, and these were found already");
  }
  if (options.report.empty()) return;
  ProtectedInputs(files).check(options.report);
  require_replaceable(options.report, kPracticeReportMark);
}

ThrowSearch search_for(const ThrowsOptions& options) {
  ThrowSearch search{.shots = shot_options(options.hoop, options.speed),
                     .ball = options.ball,
                     .action = options.action,
                     .fingers = options.fingers};
  if (!options.actions.empty()) search.actions = load_model(options.actions);
  if (!options.model.empty()) search.outcomes = load_model(options.model);
  search.naming = naming_for(options.naming);
  return search;
}

// As it was typed; none for one that sorts throws by their outcomes.
std::string folder_name_of(const Path& file) {
  Path folder = file.lexically_normal().parent_path();
  if (is_outcome(folder.filename())) folder = folder.parent_path();
  return folder.filename() == ".." ? "" : folder.filename();
}

std::optional<std::string> cell_of(const FoundThrow& found, const std::string& column) {
  for (const auto& [name, text] : found.notes) {
    if (fold_case(name) == column) return text;
  }
  if (column == "folder") return found.path.lexically_normal().parent_path();
  if (column == "day") return found.day;
  if (column == "hand") return name_of(found.motion.hand);
  if (column == "result") return found.result ? name_of(*found.result) : "";
  return std::nullopt;
}

// Sets each throw's day to what they are compared by.
void assign_days(std::vector<FoundThrow>& throws, const std::string& by) {
  const auto tells_apart = [&](const std::string& column) {
    return std::ranges::any_of(throws, [&](const FoundThrow& found) {
      return cell_of(found, column) != cell_of(throws[0], column);
    });
  };
  std::string column = fold_case(by);
  if (by.empty()) {
    const bool is_sorted = std::ranges::any_of(throws, [](const FoundThrow& found) {
      return is_outcome(found.path.parent_path().filename());
    });
    column = tells_apart("date")                                         ? "date"
             : tells_apart("day") || is_sorted || !tells_apart("folder") ? "day"
                                                                         : "folder";
  } else if (!throws.empty() && !tells_apart(column)) {
    note("There is nothing to compare, as all throws have the same '{}'.", by);
  }
  for (FoundThrow& found : throws) found.day = cell_of(found, column).value_or("");
}

// Nothing says that the unnamed shooters of two videos are one person.
void keep_unnamed_apart(std::vector<FoundThrow>& throws) {
  std::map<std::string, std::vector<FoundThrow*>> by_video;
  const auto video_of = [](const FoundThrow& found) {
    return found.source.substr(0, found.source.rfind(" at "));
  };
  for (FoundThrow& found : throws) {
    const bool is_unnamed = found.player.empty() || found.player.starts_with("track ");
    if (is_unnamed && (found.shot || has_video_extension(video_of(found))))
      by_video[found.recording].push_back(&found);
  }
  if (by_video.size() < 2) return;
  note(
      "The unnamed shooters of {} videos are kept apart. If they are one person, name them with "
      "{}.",
      by_video.size(), option_text("player", "NAME"));
  std::map<std::string, int> namesakes;
  for (const std::vector<FoundThrow*>& own : by_video | std::views::values) {
    std::string video = video_of(*own.front());
    if (const int count = ++namesakes[video]; count > 1) video += fmt::format(" ({})", count);
    for (FoundThrow* found : own)
      found->player =
          fmt::format("{} in {}", found->player.empty() ? "the shooter" : found->player, video);
  }
}

// Before the long work.
void check_column(const ThrowsOptions& options, const ThrowSources& sources) {
  if (options.by.empty()) return;
  std::vector<std::string> known{"folder", "day", "hand", "result"};
  std::vector<Path> sheets = sources.sheets;
  if (!options.save.empty() && OutcomeSheet::is_at(options.save / kOutcomesSheet))
    sheets.push_back(options.save / kOutcomesSheet);
  for (const Path& path : sheets) {
    const OutcomeSheet sheet = OutcomeSheet::read(path);
    std::ranges::remove_copy_if(sheet.columns(), std::back_inserter(known),
                                OutcomeSheet::is_own_column);
  }
  if (std::ranges::count(known, fold_case(options.by), fold_case) > 0) return;
  throw InputError("{} is one of {}, or a column that you add to {}; not '{}'", option_text("by"),
                   fmt::join(known, ", "), kOutcomesSheet, options.by);
}

// Gathers the throws of one input after another, and writes what is asked of each.
class ThrowCollector {
 public:
  ThrowCollector(Throws& all, std::span<const PhotoFile> files, const OnThrows& on_file)
      : all_(all), on_file_(on_file), finder_(search_for(all.options)) {
    if (!all.options.save.empty()) saved_.emplace(all.options.save);
    if (!all.options.annotate.empty())
      copies_.emplace(all.options.annotate, all.inputs, files, OutputFolder::Holds::kCopies);
  }

  void add_sheet(const Path& sheet) {
    std::vector<FoundThrow> throws = read_saved_throws(sheet, all_.skipped);
    for (const FoundThrow& found : throws) in_sheets_.insert(found.recording);
    add(sheet, throws, "no throw");
  }

  // `position` is its place among the files.
  void add_file(const Path& path, Index position) try {
    auto [throws, footage, video, nothing] = finder_.find(path);
    if (!throws.empty() && in_sheets_.contains(throws[0].recording)) {
      note("The throws of {} are taken from the sheet that has them.", path);
      return;
    }
    for (FoundThrow& found : throws) found.day = folder_name_of(path);
    if (saved_) saved_->correct(throws);
    if (footage) illustrate(path, position, *footage, throws);
    if (footage && !footage->flaw.empty()) all_.skipped.push_back(part_of({path, footage->flaw}));
    add(path, throws, nothing);
    if (!video) return;
    for (const std::string& sentence : video->notes) note("{}: {}", path, sentence);
    all_.videos.push_back(std::move(*video));
  } catch (const PhotoError& error) {
    all_.skipped.push_back({path, error.cause()});
  }

  void finish() {
    if (saved_) saved_->save(all_.throws);
    if (copies_) std::ranges::move(copies_->finish(), std::back_inserter(all_.skipped));
  }

 private:
  void illustrate(const Path& path, Index position, const Footage& footage,
                  std::span<FoundThrow> throws) {
    if (saved_ || !all_.options.report.empty()) take_pictures(path, footage, throws);
    if (!copies_) return;
    if (is_video(path)) {
      write_with_throws(path, footage, throws, copies_->copy_path(position));
      copies_->complete(position);
    } else {
      const TaggedImage photo = read_tagged_image(path);
      copies_->write_copy(position, with_poses(photo, footage, false), photo.tags.credits);
    }
  }

  void add(const Path& file, std::span<FoundThrow> throws, const std::string& nothing) {
    for (FoundThrow& found : throws) {
      if (found.player.empty()) found.player = clean_name(all_.options.player);
      finder_.judge(found);
    }
    if (on_file_) on_file_(file, throws, nothing);
    std::ranges::move(throws, std::back_inserter(all_.throws));
  }

  Throws& all_;
  const OnThrows& on_file_;
  ThrowFinder finder_;
  std::optional<SavedThrows> saved_;
  std::optional<OutputFolder> copies_;
  std::set<std::string> in_sheets_;  // Their recordings.
};

}  // namespace

Throws find_throws(const std::vector<Path>& inputs, const ThrowsOptions& options,
                   const OnThrows& on_file) {
  const ThrowSources sources = list_throw_sources(inputs);
  if (sources.files().empty())
    throw InputError("there are no videos or files of keypoints in {}", fmt::join(inputs, ", "));
  check_throws_options(options, sources);
  check_column(options, sources);

  const PhotoListing& others = sources.others;
  Throws all{.skipped = others.skipped,
             .passed_over = others.passed_over,
             .inputs = inputs,
             .options = options};
  ThrowCollector collector(all, others.photos, on_file);
  for (const Path& sheet : sources.sheets) collector.add_sheet(sheet);
  for (Index i = 0; i < std::ssize(others.photos); ++i)
    collector.add_file(others.photos[i].path, i);
  collector.finish();
  keep_unnamed_apart(all.throws);
  assign_days(all.throws, options.by);
  all.passed_over.tell();
  return all;
}

}  // namespace facespan
