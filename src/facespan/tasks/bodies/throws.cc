#include "facespan/tasks/bodies/throws.h"

#include "facespan/core/advice.h"
#include "facespan/core/atomic_folder.h"
#include "facespan/core/csv.h"
#include "facespan/data/clip_files.h"
#include "facespan/tasks/bodies/pose_table.h"

namespace facespan {
namespace {

void save_throws(std::span<const FoundThrow> throws, const Path& folder) {
  std::vector<std::string> header{"file", "result", "player", "source", "hand"};
  for (const ThrowMeasure& measure : throw_measures()) header.push_back(measure.name);
  std::string sheet = csv_row(header);
  int number = 0;
  for (const FoundThrow& found : throws) {
    const std::string file = fmt::format("throw-{}.csv", ++number);
    write_file(folder / file, keypoints_csv(found.clip));
    std::vector<std::string> cells{file, "", found.shooter ? found.shooter->name.value_or("") : "",
                                   title_of(found), name_of(found.motion.hand)};
    for (std::size_t i = 0; i < throw_measures().size(); ++i) {
      cells.push_back(csv_cell(found.motion.measures[i], throw_measures()[i].steps()));
    }
    sheet += csv_row(cells);
  }
  write_file(folder / kOutcomesSheet, sheet);
}

}  // namespace

Throws find_throws(const std::vector<Path>& inputs, const ThrowsOptions& options,
                   const OnThrows& on_file) {
  const PhotoListing listing = list_clips(inputs);
  if (listing.photos.empty())
    throw InputError("there are no videos or files of keypoints in {}", fmt::join(inputs, ", "));
  ThrowSearch chosen{.action = options.action, .fingers = options.fingers};
  if (options.actions.empty()) {
    refuse_given({{"action", options.action != ThrowsOptions().action}},
                 "needs " + option_text("actions"));
  } else {
    chosen.actions = load_model(options.actions);
  }
  if (!options.model.empty()) chosen.outcomes = load_model(options.model);
  chosen.naming = naming_for(options.naming);
  ThrowFinder finder(chosen);
  std::optional<AtomicFolder> saved;
  if (!options.save.empty()) saved.emplace(options.save);

  Throws all{.skipped = listing.skipped, .passed_over = listing.passed_over};
  for (const PhotoFile& file : listing.photos) {
    try {
      const ThrowFinder::Found found = finder.find(file.path);
      if (!found.flaw.empty()) all.skipped.push_back(part_of({file.path, found.flaw}));
      if (on_file)
        on_file(file.path, found.throws, found.has_people ? "no throw" : chosen.naming.nobody());
      std::ranges::copy(found.throws, std::back_inserter(all.throws));
    } catch (const PhotoError& error) {
      all.skipped.push_back({file.path, error.cause()});
    }
  }
  if (saved && !all.throws.empty()) save_throws(all.throws, saved->path());
  if (saved) saved->finish();
  all.passed_over.tell();
  return all;
}

std::string title_of(const FoundThrow& found) {
  std::string title =
      found.sample.empty() ? found.path.native() : fmt::format("{}, {}", found.path, found.sample);
  return found.clip.size() > 1
             ? fmt::format("{} at {}", title, time_text(found.motion.release.time))
             : title;
}

Shooter Shooter::of(std::optional<std::string> name, std::vector<const FoundThrow*> throws) {
  std::vector<Throw> motions(throws.size());
  std::ranges::transform(throws, motions.begin(), &FoundThrow::motion);
  return {std::move(name), std::move(throws), Consistency::of(motions)};
}

std::vector<Shooter> shooters_of(std::span<const FoundThrow> throws) {
  std::map<std::optional<std::string>, std::vector<const FoundThrow*>> by_name;
  for (const FoundThrow& found : throws)
    by_name[found.shooter ? found.shooter->name : std::nullopt].push_back(&found);
  std::vector<Shooter> shooters;
  shooters.reserve(by_name.size());
  for (const auto& [name, own] : by_name) shooters.push_back(Shooter::of(name, own));
  return shooters;
}

}  // namespace facespan
