#include "facespan/report/throw_output.h"

#include "facespan/report/pose_output.h"
#include "facespan/report/prediction_json.h"

namespace facespan {
namespace {

Json instant_json(const std::optional<Throw::Instant>& instant) {
  return instant ? Json{{"frame", instant->frame}, {"time", seek_time(instant->time)}} : Json();
}

Json practice_video_json(const PracticeVideo& video) {
  Json hoop;
  if (const std::optional<cv::Rect> box = video.hoop)
    hoop = {box->x, box->y, box->width, box->height};
  return {{"path", video.path.native()},
          {"people", array_of(video.people, track_json)},
          {"speed", video.speed},
          {"seen_speed", rounded(video.seen_speed, 1e3)},
          {"hoop", hoop},
          {"notes", video.notes}};
}

Json throw_json(const FoundThrow& found) {
  Json json = sample_json(found.path, found.sample);
  if (found.prediction) json.update(prediction_json(*found.prediction));
  if (found.shooter) json.update({{"track", found.shooter->track}, {"name", found.shooter->name}});
  json.update({{"result", outcome_json(found.result)},
               {"seen", outcome_json(found.seen)},
               {"free_throw", found.shot ? Json(found.shot->is_free_throw) : Json()},
               {"hand", found.clip.empty() ? Json() : Json(name_of(found.motion.hand))},
               {"dip", instant_json(found.motion.dip)},
               {"set", instant_json(found.motion.set)},
               {"release", found.clip.empty() ? Json() : instant_json(found.motion.release)}});
  for (std::size_t i = 0; i < throw_measures().size(); ++i) {
    json["measures"][throw_measures()[i].name] =
        rounded(found.motion.measures[i], throw_measures()[i].steps());
  }
  return json;
}

}  // namespace

Json outcome_json(std::optional<ShotOutcome> outcome) {
  return outcome ? Json(name_of(*outcome)) : Json();
}

Json shooter_json(const ThrowSeries& shooter) {
  Json json{{"name", shooter.name},
            {"throws", shooter.throws.size()},
            {"made", shooter.count(ShotOutcome::kMade)},
            {"missed", shooter.count(ShotOutcome::kMissed)},
            {"measures", Json::array()},
            {"unusual", Json::array()}};
  for (std::size_t i = 0; i < throw_measures().size(); ++i) {
    const auto& [count, mean, deviation] = shooter.consistency.spreads[i];
    if (count == 0) continue;
    json["measures"].push_back({{"name", throw_measures()[i].name},
                                {"unit", throw_measures()[i].unit},
                                {"throws", count},
                                {"mean", rounded(mean, 1e3)},
                                {"std", rounded(deviation, 1e3)}});
  }
  for (const Oddity& oddity : shooter.consistency.oddities) {
    const ThrowMeasure& measure = throw_measures()[oddity.measure];
    json["unusual"].push_back({{"throw", shooter.throws[oddity.position]->source},
                               {"measure", measure.name},
                               {"unit", measure.unit},
                               {"value", rounded(oddity.value, 1e3)},
                               {"usual", rounded(oddity.usual, 1e3)},
                               {"deviations", rounded(oddity.deviations, 10)}});
  }
  return json;
}

Json throws_json(const Throws& all) {
  Json json{{"throws", array_of(all.throws, throw_json)}, {"shooters", Json::array()}};
  for (const ThrowSeries& shooter : shooters_of(all.throws))
    json["shooters"].emplace_back(shooter_json(shooter))["days"] =
        array_of(shooter.days(), shooter_json);
  json["videos"] = array_of(all.videos, practice_video_json);
  json["skipped"] = array_of(all.skipped, skipped_json);
  json["passed_over"] = passed_over_json(all.passed_over);
  return json;
}

}  // namespace facespan
