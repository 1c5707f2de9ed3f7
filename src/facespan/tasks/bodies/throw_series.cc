#include "facespan/tasks/bodies/throw_series.h"

#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/sport/key_measures.h"

namespace facespan {
namespace {

// Names that differ only in how they were typed are one.
std::vector<ThrowSeries> series_by(std::span<const FoundThrow* const> throws,
                                   std::string FoundThrow::* field) {
  std::map<std::string, std::size_t> positions;
  std::vector<std::vector<const FoundThrow*>> groups;
  for (const FoundThrow* found : throws) {
    const auto [entry, is_new] =
        positions.try_emplace(spelling_key(clean_name(printable(found->*field))), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(found);
  }
  std::vector<ThrowSeries> all;
  all.reserve(groups.size());
  for (const std::vector<const FoundThrow*>& group : groups) {
    const std::string& name = group.front()->*field;
    all.push_back(ThrowSeries::of(name.empty() ? std::nullopt : std::optional(name), group));
  }
  return all;
}

}  // namespace

ThrowSeries ThrowSeries::of(std::optional<std::string> name,
                            std::vector<const FoundThrow*> throws) {
  std::vector<Throw> motions(throws.size());
  std::ranges::transform(throws, motions.begin(), &FoundThrow::comparable);
  return {std::move(name), std::move(throws), Consistency::of(motions)};
}

Index ThrowSeries::count(std::optional<ShotOutcome> result) const {
  return std::ranges::count(throws, result, &FoundThrow::result);
}

ThrowSeries ThrowSeries::with(ShotOutcome result) const {
  std::vector<const FoundThrow*> some = throws;
  std::erase_if(some, [&](const FoundThrow* found) { return found->result != result; });
  return of(name_of(result), std::move(some));
}

std::vector<ThrowSeries> ThrowSeries::each_day() const {
  return series_by(throws, &FoundThrow::day);
}

std::vector<ThrowSeries> ThrowSeries::days() const {
  std::vector<ThrowSeries> all = each_day();
  if (all.size() == 1) all.clear();
  return all;
}

std::string ThrowSeries::score_text() const {
  const Index made = count(ShotOutcome::kMade);
  const Index unknown = count(std::nullopt);
  if (unknown == std::ssize(throws)) return counted(unknown, "throw");
  if (unknown > 0)
    return fmt::format("made {} of {}, with {} not seen", made, throws.size(),
                       counted(unknown, "outcome"));
  return fmt::format("made {} of {} ({:.0f} %)", made, throws.size(), 100.0 * made / throws.size());
}

std::vector<ThrowSeries> shooters_of(std::span<const FoundThrow> throws) {
  std::vector<const FoundThrow*> all(throws.size());
  std::ranges::transform(throws, all.begin(), [](const FoundThrow& found) { return &found; });
  std::vector<ThrowSeries> shooters = series_by(all, &FoundThrow::player);
  std::ranges::stable_sort(shooters, {}, &ThrowSeries::name);
  return shooters;
}

std::string oddity_text(const Oddity& oddity) {
  const ThrowMeasure& measure = throw_measures()[oddity.measure];
  const KeyMeasure* key = key_measure_at(oddity.measure);
  return fmt::format(
      "{}: {} against {}",
      key ? fmt::format("{} than usual", oddity.value < oddity.usual ? key->less : key->more)
          : "an unusual " + measure.name,
      measure.text(oddity.value), measure.text(oddity.usual));
}

}  // namespace facespan
