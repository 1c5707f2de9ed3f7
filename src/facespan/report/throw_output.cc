#include "facespan/report/throw_output.h"

#include "facespan/core/csv.h"
#include "facespan/report/model_json.h"
#include "facespan/report/pose_output.h"

namespace facespan {
namespace {

double steps_of(const ThrowMeasure& measure) { return measure.joint ? 10 : 1e3; }

Json instant_json(const Throw::Instant& instant) {
  return {{"frame", instant.frame}, {"time", rounded(instant.time, 1e3)}};
}

Json shot_json(const Shot& shot) {
  const Query query{shot.path, shot.sample};
  Json json = prediction_json(query, shot.prediction.value_or(Prediction()), "");
  if (shot.shooter) json.update({{"track", shot.shooter->track}, {"name", shot.shooter->name}});
  json.update({{"hand", name_of(shot.motion.hand)},
               {"dip", shot.motion.dip ? instant_json(*shot.motion.dip) : Json()},
               {"release", instant_json(shot.motion.release)}});
  for (std::size_t i = 0; i < throw_measures().size(); ++i) {
    json["measures"][throw_measures()[i].name] =
        rounded(shot.motion.measures[i], steps_of(throw_measures()[i]));
  }
  return json;
}

}  // namespace

std::string title_of(const Shot& shot) {
  std::string title =
      shot.sample.empty() ? shot.path.native() : fmt::format("{}, {}", shot.path, shot.sample);
  return shot.clip.size() > 1 ? fmt::format("{} at {}", title, time_text(shot.motion.release.time))
                              : title;
}

Shooter Shooter::of(std::optional<std::string> name, std::vector<const Shot*> shots) {
  std::vector<Throw> throws(shots.size());
  std::ranges::transform(shots, throws.begin(), &Shot::motion);
  return {std::move(name), std::move(shots), Consistency::of(throws)};
}

std::vector<Shooter> shooters_of(std::span<const Shot> shots) {
  std::map<std::optional<std::string>, std::vector<const Shot*>> by_name;
  for (const Shot& shot : shots)
    by_name[shot.shooter ? shot.shooter->name : std::nullopt].push_back(&shot);
  std::vector<Shooter> shooters;
  shooters.reserve(by_name.size());
  for (const auto& [name, own] : by_name) shooters.push_back(Shooter::of(name, own));
  return shooters;
}

Json shooter_json(const Shooter& shooter) {
  Json json{{"name", shooter.name},
            {"throws", shooter.shots.size()},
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
    json["unusual"].push_back({{"throw", title_of(*shooter.shots[oddity.position])},
                               {"measure", measure.name},
                               {"unit", measure.unit},
                               {"value", rounded(oddity.value, 1e3)},
                               {"usual", rounded(oddity.usual, 1e3)},
                               {"deviations", rounded(oddity.deviations, 10)}});
  }
  return json;
}

Json throws_json(std::span<const Shot> shots, std::span<const Skipped> skipped) {
  Json json{{"throws", Json::array()}, {"shooters", Json::array()}, {"skipped", Json::array()}};
  for (const Shot& shot : shots) json["throws"].push_back(shot_json(shot));
  for (const Shooter& shooter : shooters_of(shots))
    json["shooters"].push_back(shooter_json(shooter));
  for (const auto& [path, cause] : skipped)
    json["skipped"].push_back({{"path", path.native()}, {"error", cause}});
  return json;
}

void save_shots(std::span<const Shot> shots, const Path& folder) {
  std::vector<std::string> header{"file", "result", "player", "source", "hand"};
  for (const ThrowMeasure& measure : throw_measures()) header.push_back(measure.name);
  std::string sheet = csv_row(header);
  int number = 0;
  for (const Shot& shot : shots) {
    const std::string file = fmt::format("throw-{}.csv", ++number);
    write_file(folder / file, keypoints_csv(shot.clip));
    std::vector<std::string> cells{file, "", shot.shooter ? shot.shooter->name.value_or("") : "",
                                   title_of(shot), name_of(shot.motion.hand)};
    for (std::size_t i = 0; i < throw_measures().size(); ++i) {
      cells.push_back(csv_cell(shot.motion.measures[i], steps_of(throw_measures()[i])));
    }
    sheet += csv_row(cells);
  }
  write_file(folder / kOutcomesSheet, sheet);
}

}  // namespace facespan
