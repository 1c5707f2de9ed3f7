#include "facespan/report/actions_output.h"

#include "facespan/core/text.h"
#include "facespan/report/charts/svg.h"
#include "facespan/report/coach_page.h"
#include "facespan/report/pictures.h"
#include "facespan/report/pose_output.h"
#include "facespan/report/throw_output.h"
#include "facespan/tasks/bodies/saved_throws.h"

namespace facespan {
namespace {

Json stretch_json(const Stretch& stretch) {
  return {{"class", name_of(stretch.deed)},
          {"start", seek_time(stretch.span.start)},
          {"end", seek_time(stretch.span.end)},
          {"running", stretch.is_running}};
}

Json shot_json(const FoundThrow& found) {
  return {{"id", ThrowId::of(found).text()},
          {"time", seek_time(found.motion.release.time)},
          {"frame", found.motion.release.frame},
          {"result", outcome_json(found.result)},
          {"free_throw", found.shot->is_free_throw}};
}

Json player_json(const PlayerActions& player) {
  const Activity& activity = player.activity;
  Json json = track_json(player.person);
  json["timeline"] = array_of(activity.timeline, stretch_json);
  for (std::size_t i = 0; i < activity.timeline.size(); ++i) {
    if (const FoundThrow* found = player.throw_in(activity.timeline[i]))
      json["timeline"][i].update(
          {{"result", outcome_json(found->result)}, {"free_throw", found->shot->is_free_throw}});
  }
  for (const Deed deed : kDeeds)
    json["seconds"][name_of(deed)] = rounded(activity.seconds_of(deed), 100);
  json["seconds"]["running"] = rounded(activity.seconds_running(), 100);
  json["counts"] = {{"dribbles", activity.dribbles.size()},
                    {"passes", activity.passes.size()},
                    {"shots", player.throws.size()}};
  json["shots"] = array_of(player.throws, shot_json);
  return json;
}

Json rim_json(const RimSighting& rim) {
  const cv::Rect box = rim.box;
  return {{"time", seek_time(rim.time)}, {"box", {box.x, box.y, box.width, box.height}}};
}

std::string seconds_table(const Activity& activity) {
  std::vector<std::string> headings;
  std::string cells;
  const auto add = [&](const std::string& name, double seconds) {
    headings.push_back(tag("span", "", "swatch " + name) + as_sentence(name));
    cells += tag("td", fmt::format("{:.1f} s", seconds));
  };
  for (const Deed deed : kDeeds) add(name_of(deed), activity.seconds_of(deed));
  add("running", activity.seconds_running());
  return table_of(headings, tag("tr", cells));
}

std::string player_section(const PlayerActions& player, double seconds) {
  std::string bar;
  std::string cards;
  for (std::size_t i = 0; i < player.activity.timeline.size(); ++i) {
    const Stretch& stretch = player.activity.timeline[i];
    const std::string id = fmt::format("track-{}-{}", player.person.track, i + 1);
    const std::string when =
        fmt::format("{} to {}", time_text(stretch.span.start), time_text(stretch.span.end));
    const FoundThrow* found = player.throw_in(stretch);
    const std::string what = as_sentence(stretch.text()) + (found ? ": " + shot_text(*found) : "");
    bar += fmt::format(
        R"(<a class="{}{}" href="#{}" title="{}, {}" style="left:{:.2f}%;width:{:.2f}%"></a>)",
        name_of(stretch.deed), stretch.is_running ? " running" : "", id, what, when,
        100 * stretch.span.start / seconds,
        100 * (stretch.span.end - stretch.span.start) / seconds);
    cards += fmt::format(R"(<figure id="{}" class="{}"><img alt="{}" src="{}">{}</figure>)", id,
                         name_of(stretch.deed), what, data_uri("image/jpeg", player.pictures[i]),
                         tag("figcaption", what + tag("small", when)));
  }
  return tag("section", tag("h2", markup_text(as_sentence(player.person.title())) +
                                      tag("small", counts_text(player))) +
                            tag("div", bar, "timeline") + seconds_table(player.activity) +
                            tag("div", cards, "stretches"));
}

}  // namespace

Json actions_json(const Actions& all) {
  return {{"path", all.path.native()},
          {"speed", all.speed},
          {"seen_speed", rounded(all.seen_speed, 1e3)},
          {"people", array_of(all.people, player_json)},
          {"rims", array_of(all.rims, rim_json)},
          {"notes", all.notes},
          {"skipped", array_of(all.skipped, skipped_json)}};
}

Json practice_json(const PracticeLog& log) {
  const std::vector<FoundThrow> throws = log.throws();
  Json results = Json::object();
  for (const FoundThrow& found : throws)
    results[ThrowId::of(found).text()] = outcome_json(found.result);
  Json shooters = Json::array();
  for (const ThrowSeries& shooter : shooters_of(throws))
    shooters.emplace_back(shooter_json(shooter))["days"] =
        array_of(shooter.each_day(), shooter_json);
  return {{"videos", log.videos()}, {"results", results}, {"shooters", shooters}};
}

void write_report(const Actions& all) {
  if (all.options.report.empty()) return;
  double seconds = all.footage.scene.frames.back().time;
  for (const PlayerActions& player : all.people)
    seconds = std::max(seconds, player.person.span.end);
  std::string body;
  for (const PlayerActions& player : all.people) body += player_section(player, seconds);
  std::string notes;
  for (const std::string& sentence : all.notes) notes += tag("li", markup_text(sentence));
  for (const auto& [path, cause] : all.skipped)
    notes += tag("li", markup_text(fmt::format("Skipped {}: {}.", path, cause)));
  if (!notes.empty()) body += tag("h2", "Good to know") + tag("ul", notes);
  const std::string answer =
      all.people.empty()
          ? all.nobody
          : fmt::format("{}: {}", all.people[0].person.title(), counts_text(all.people[0]));
  write_coach_page(all.options.report, kActionsReportMark,
                   fmt::format("Actions: {}", all.path.filename()),
                   markup_text(as_sentence(answer)), body);
}

std::string counts_text(const PlayerActions& player) {
  return fmt::format("{}, {}, {}", counted(std::ssize(player.activity.dribbles), "dribble"),
                     counted(std::ssize(player.activity.passes), "pass", "passes"),
                     counted(std::ssize(player.throws), "shot"));
}

std::string shot_text(const FoundThrow& found) {
  return (found.shot->is_free_throw.value_or(false) ? "free throw, " : "") +
         (found.result ? name_of(*found.result) : "outcome not seen");
}

}  // namespace facespan
