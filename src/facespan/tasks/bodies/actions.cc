#include "facespan/tasks/bodies/actions.h"

#include "facespan/core/advice.h"
#include "facespan/core/atomic_file.h"
#include "facespan/core/progress.h"
#include "facespan/media/output_folder.h"
#include "facespan/tasks/bodies/action_pictures.h"
#include "facespan/tasks/bodies/places.h"
#include "facespan/tasks/bodies/throw_finder.h"

namespace facespan {
namespace {

void require_one_video(const Path& video) {
  if (!std::filesystem::exists(video)) throw InputError("there is no file {}", video);
  if (is_camera(video))
    throw InputError("{} is a camera; record it first, as a timeline needs the whole video", video);
  if (std::filesystem::is_directory(video) || !is_video(video))
    throw InputError("{} takes one video, which {} is not", task_text("actions"), video);
}

std::vector<RimSighting> rims_in(const Play& play) {
  constexpr double kSecondsApart = 0.5;
  std::vector<RimSighting> rims;
  for (int step = 0; step * kSecondsApart <= play.scene.frames.back().time; ++step) {
    const Index frame = play.scene.frame_from(step * kSecondsApart);
    if (const std::optional<Box> box = play.rim_in(frame))
      rims.push_back({play.scene.frames[frame].time, *box});
  }
  return rims;
}

std::vector<PlayerActions> people_in(const Play& play, const Path& video) {
  std::vector<FoundThrow> throws = throws_in(play);
  mark_source(throws, video);
  std::vector<PlayerActions> people;
  for (const BodyTrack& person : play.footage.people()) {
    people.push_back({person, Activity::of(play, play.player(person.track))});
    std::ranges::copy_if(throws, std::back_inserter(people.back().throws),
                         [&](const FoundThrow& one) { return one.shooter->track == person.track; });
  }
  // Whoever has the ball matters more than whoever stands nearest to the camera.
  std::ranges::stable_sort(people, std::greater(), [](const PlayerActions& one) {
    const Activity& own = one.activity;
    return std::pair(own.seconds_of(Deed::kShooting) + own.seconds_of(Deed::kDribbling) +
                         own.seconds_of(Deed::kHolding),
                     one.person.prominence);
  });
  return people;
}

}  // namespace

const FoundThrow* PlayerActions::throw_in(const Stretch& stretch) const {
  const auto found = std::ranges::find_if(throws, [&](const FoundThrow& one) {
    return one.motion.release.time >= stretch.span.start &&
           one.motion.release.time < stretch.span.end;
  });
  return found == throws.end() ? nullptr : &*found;
}

Actions find_actions(const Path& video, const ActionsOptions& options) {
  require_one_video(video);
  const ShotOptions shots = shot_options(options.hoop, options.speed);
  const std::vector inputs{video};
  if (!options.report.empty()) {
    ProtectedInputs(inputs).check(options.report);
    require_replaceable(options.report, kActionsReportMark);
  }
  const Naming naming = naming_for(options.naming);
  std::optional<OutputFolder> copies;
  if (!options.annotate.empty()) {
    copies.emplace(options.annotate, inputs, std::vector{PhotoFile{video, video.filename()}},
                   OutputFolder::Holds::kCopies);
  }

  Actions all{video, options, PlayerFollower({.ball = true}).follow(video, naming)};
  const Play play(all.footage, shots);
  all.speed = play.speed;
  all.seen_speed = play.seen_speed;
  all.people = people_in(play, video);
  all.rims = rims_in(play);
  all.notes = notes_on(play);
  all.nobody = naming.nobody();
  for (const std::string& sentence : all.notes) note("{}: {}", video, sentence);
  if (all.people.empty())
    all.notes.push_back(fmt::format("There is no timeline, as {}.", all.nobody));
  if (!all.footage.flaw.empty()) all.skipped.push_back(part_of({video, all.footage.flaw}));

  if (!options.report.empty()) take_pictures(video, play, all.people);
  if (copies) {
    write_with_actions(video, play, all.people, copies->copy_path(0));
    copies->complete(0);
    std::ranges::move(copies->finish(), std::back_inserter(all.skipped));
  }
  return all;
}

}  // namespace facespan
