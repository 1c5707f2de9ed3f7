#include "facespan/report/timeline_json.h"

#include "facespan/report/pose_output.h"

namespace facespan {

Json timelines_json(const Path& path, const Timelines& timelines) {
  Json json{{"path", path.native()},
            {"class", timelines.main_action},
            {"unknown", false},
            {"people", Json::array()}};
  for (const auto& [person, actions] : timelines.people) {
    Json& entry = json["people"].emplace_back(track_json(person));
    entry["timeline"] = Json::array();
    for (const Action& action : actions) {
      entry["timeline"].push_back({{"class", action.name},
                                   {"start", rounded(action.span.start, 1e3)},
                                   {"end", rounded(action.span.end, 1e3)},
                                   {timelines.score_name, rounded(action.score, 1e4)}});
    }
  }
  return json;
}

}  // namespace facespan
