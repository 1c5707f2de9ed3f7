#include "facespan/report/throw_report.h"

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/report/charts/svg.h"
#include "facespan/report/coach_page.h"
#include "facespan/report/pictures.h"
#include "facespan/report/throw_charts.h"

namespace facespan {
namespace {

std::string result_word(const FoundThrow& found) {
  return found.result ? name_of(*found.result) : "unseen";
}

std::string mean_text(const ThrowSeries& series, const KeyMeasure& measure) {
  return measure.text(series.consistency.spreads[measure.position()].mean);
}

std::string deviation_text(const ThrowSeries& series, const KeyMeasure& measure) {
  const double deviation = series.consistency.spreads[measure.position()].deviation;
  return std::isnan(deviation) ? "" : "± " + measure.text(deviation);
}

// One player's part of the page.
class ShooterPage {
 public:
  ShooterPage(const Throws& all, const ThrowSeries& shooter) : all_(all), shooter_(shooter) {
    for (const Oddity& oddity : shooter.consistency.oddities) {
      if (key_measure_at(oddity.measure))
        oddities_[shooter.throws[oddity.position]] = oddity_text(oddity);
    }
    std::ranges::copy_if(kKeyMeasures, std::back_inserter(measures_),
                         [&](const KeyMeasure& measure) {
                           return shooter.consistency.spreads[measure.position()].count > 0;
                         });
  }

  std::string html() const {
    std::string marks;
    std::string cards;
    for (const FoundThrow* found : shooter_.throws) {
      marks += fmt::format(R"(<a class="{1}" href="#shot-{0}" title="Shot {0}">{0} {2}</a>)",
                           number_of(found), result_word(*found),
                           found->result ? name_of(*found->result) : "not seen");
      cards += card(*found);
    }
    return tag("nav", marks, "results") + form() + standing_out() + days() +
           tag("h2", "Each shot") + cards;
  }

 private:
  Index number_of(const FoundThrow* found) const { return found - all_.throws.data() + 1; }

  std::string form() const {
    if (measures_.empty()) return "";
    const std::array sides{shooter_.with(ShotOutcome::kMade), shooter_.with(ShotOutcome::kMissed)};
    const bool has_both = !sides[0].throws.empty() && !sides[1].throws.empty();
    std::string rows;
    for (const KeyMeasure& measure : measures_) {
      const Spread& spread = shooter_.consistency.spreads[measure.position()];
      std::string cells =
          tag("td", tag("b", measure.label) + tag("small", measure.meaning)) +
          tag("td", tag("b", mean_text(shooter_, measure)) +
                        tag("small", deviation_text(shooter_, measure))) +
          tag("td", spread.count < 3
                        ? "Too few shots"
                        : as_sentence(std::string(measure.steadiness(spread.deviation)))) +
          tag("td", spread_chart(shooter_, measure));
      if (has_both)
        cells += tag("td", mean_text(sides[0], measure)) + tag("td", mean_text(sides[1], measure));
      rows += tag("tr", cells);
    }
    std::vector<std::string> headings{"Measure", "Average", "How steady", "Each shot"};
    if (has_both) headings.insert(headings.end(), {"When made", "When missed"});
    std::string caption =
        R"(<span class="made">●</span> made, <span class="missed">✕</span> missed, ○ not seen. )"
        "About two shots in three are within the ± of the average. Shots from different spots "
        "differ by nature.";
    if (has_both)
      caption += " With few shots, a difference between made and missed is usually luck.";
    if (const auto end_on = std::ranges::count_if(shooter_.throws, &FoundThrow::is_end_on);
        end_on > 0)
      caption +=
          fmt::format(" The angles leave out {} that flew towards the camera or away from it.",
                      counted(end_on, "shot"));
    return tag("h2", "Form") + table_of(headings, rows, "form") + tag("p", caption, "soft");
  }

  std::string standing_out() const {
    std::string items;
    for (const auto& [found, text] : oddities_)
      items += tag("li", fmt::format(R"(<a href="#shot-{0}">Shot {0}</a> had {1}.)",
                                     number_of(found), text));
    const std::string none =
        std::ssize(shooter_.throws) < Consistency::kLeastThrowsForKeyOddities
            ? fmt::format("It takes {} shots to tell.", Consistency::kLeastThrowsForKeyOddities)
            : "No shot is far from the usual in any of these measures.";
    return tag("h2", "Shots that stand out") + (items.empty() ? tag("p", none) : tag("ul", items));
  }

  std::string days() const {
    std::string rows;
    for (const ThrowSeries& day : shooter_.days()) {
      std::string cells = tag("td", tag("b", markup_text(day.name.value_or("Others")))) +
                          tag("td", as_sentence(day.score_text()));
      for (const KeyMeasure& measure : measures_)
        cells += tag("td", mean_text(day, measure) + tag("small", deviation_text(day, measure)));
      rows += tag("tr", cells);
    }
    if (rows.empty()) return "";
    const std::string by = all_.options.by.empty() ? "day" : markup_text(all_.options.by);
    std::vector<std::string> headings{as_sentence(by), "Shots"};
    for (const KeyMeasure& measure : measures_) headings.emplace_back(measure.label);
    return tag("h2", "By " + by) + table_of(headings, rows);
  }

  std::string card(const FoundThrow& found) const {
    std::string strip;
    for (const std::string name : kThrowPictures) {
      const auto picture = std::ranges::find(found.pictures, name, &ThrowPicture::name);
      if (picture == found.pictures.end()) continue;
      strip += tag("figure",
                   fmt::format(R"(<img alt="The {} of shot {}" src="{}">)", name, number_of(&found),
                               data_uri("image/jpeg", picture->jpeg)) +
                       tag("figcaption", as_sentence(name)),
                   name);
    }
    std::string facts;
    const Throw motion = found.comparable();
    for (const KeyMeasure& measure : measures_)
      facts += tag(
          "div", tag("dt", measure.label) + tag("dd", measure.text(motion.measure(measure.name))));
    std::string remarks;
    if (oddities_.contains(&found))
      remarks += tag("p", as_sentence(oddities_.at(&found)) + ".", "odd");
    if (const std::optional<Prediction>& prediction = found.prediction) {
      remarks +=
          tag("p", markup_text(fmt::format(
                       "From the form alone, the model says {}{}.", prediction->ranking[0].name,
                       prediction->caveat.empty() ? "" : "; but " + prediction->caveat)));
    }
    for (const auto& [column, text] : found.notes) {
      if (!text.empty())
        remarks += tag("p", markup_text(fmt::format("{}: {}", column, text)), "soft");
    }
    std::string origin = found.source;
    if (!found.saved_as.empty()) origin += fmt::format(" · {}", found.saved_as.filename());
    if (found.seen && found.seen != found.result) origin += " · corrected";
    const std::string heading =
        fmt::format("Shot {}: ", number_of(&found)) +
        tag("span", found.result ? name_of(*found.result) : "outcome not seen", result_word(found));
    return fmt::format(R"(<article id="shot-{}">{}</article>)", number_of(&found),
                       tag("h3", heading + tag("small", markup_text(origin))) +
                           tag("div", strip, "strip") + tag("dl", facts) + remarks);
  }

  const Throws& all_;
  const ThrowSeries& shooter_;
  std::vector<KeyMeasure> measures_;  // Those that some throw has.
  std::map<const FoundThrow*, std::string> oddities_;
};

std::string score_line(const ThrowSeries& shooter, bool among_others) {
  if (!shooter.name && !among_others) return as_sentence(shooter.score_text());
  return markup_text(fmt::format("{}: {}", shooter.name.value_or("Unnamed"), shooter.score_text()));
}

std::string practice_notes(const Throws& all) {
  std::string items;
  for (const PracticeVideo& video : all.videos) {
    for (const std::string& sentence : video.notes)
      items += tag("li", markup_text(fmt::format("{}: {}", video.path.filename(), sentence)));
  }
  for (const auto& [path, cause] : all.skipped)
    items += tag("li", markup_text(fmt::format("Skipped {}: {}.", path, cause)));
  items += tag("li",
               "One camera sees angles only as they lie in the picture. Compare days that were "
               "filmed from the same side.");
  const auto saved = std::ranges::find_if(
      all.throws, [](const FoundThrow& found) { return !found.saved_as.empty(); });
  if (saved != all.throws.end()) {
    items += tag(
        "li",
        markup_text(fmt::format(
            "If an outcome is wrong, correct the column 'result' of {} and make the report again.",
            saved->saved_as.parent_path() / kOutcomesSheet)));
  } else if (!all.throws.empty()) {
    items += tag("li", markup_text(fmt::format(
                           "To correct an outcome, run this again with {}, which writes {}.",
                           option_text("save", "DIR"), kOutcomesSheet)));
  }
  return tag("h2", "Good to know") + tag("ul", items);
}

}  // namespace

void write_report(const Throws& all) {
  if (all.options.report.empty()) return;
  const std::vector<ThrowSeries> shooters = shooters_of(all.throws);
  std::vector<std::string> scores;
  std::string body;
  for (const ThrowSeries& shooter : shooters) {
    scores.push_back(score_line(shooter, shooters.size() > 1));
    body += tag("section", (shooters.size() > 1 ? tag("h2", scores.back(), "player") : "") +
                               ShooterPage(all, shooter).html());
  }
  if (scores.empty()) scores.emplace_back("No throw was found");

  const std::string title =
      all.inputs.size() == 1
          ? fmt::format("Shooting practice: {}",
                        std::filesystem::weakly_canonical(all.inputs[0]).filename())
          : "Shooting practice";
  write_coach_page(all.options.report, kPracticeReportMark, title,
                   fmt::format("{}", fmt::join(scores, "<br>")), body + practice_notes(all));
}

}  // namespace facespan
