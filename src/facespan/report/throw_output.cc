#include "facespan/report/throw_output.h"

#include "facespan/report/pose_output.h"
#include "facespan/report/prediction_json.h"

namespace facespan {
namespace {

Json instant_json(const Throw::Instant& instant) {
  return {{"frame", instant.frame}, {"time", seek_time(instant.time)}};
}

Json throw_json(const FoundThrow& found) {
  Json json = sample_json(found.path, found.sample);
  if (found.prediction) json.update(prediction_json(*found.prediction));
  if (found.shooter) json.update({{"track", found.shooter->track}, {"name", found.shooter->name}});
  json.update({{"hand", name_of(found.motion.hand)},
               {"dip", found.motion.dip ? instant_json(*found.motion.dip) : Json()},
               {"release", instant_json(found.motion.release)}});
  for (std::size_t i = 0; i < throw_measures().size(); ++i) {
    json["measures"][throw_measures()[i].name] =
        rounded(found.motion.measures[i], throw_measures()[i].steps());
  }
  return json;
}

}  // namespace

Json shooter_json(const Shooter& shooter) {
  Json json{{"name", shooter.name},
            {"throws", shooter.throws.size()},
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
    json["unusual"].push_back({{"throw", title_of(*shooter.throws[oddity.position])},
                               {"measure", measure.name},
                               {"unit", measure.unit},
                               {"value", rounded(oddity.value, 1e3)},
                               {"usual", rounded(oddity.usual, 1e3)},
                               {"deviations", rounded(oddity.deviations, 10)}});
  }
  return json;
}

Json throws_json(const Throws& all) {
  const auto& [throws, skipped, passed_over] = all;
  Json json{{"throws", Json::array()}, {"shooters", Json::array()}};
  for (const FoundThrow& found : throws) json["throws"].push_back(throw_json(found));
  for (const Shooter& shooter : shooters_of(throws))
    json["shooters"].push_back(shooter_json(shooter));
  json["skipped"] = array_of(skipped, skipped_json);
  json["passed_over"] = passed_over_json(passed_over);
  return json;
}

}  // namespace facespan
