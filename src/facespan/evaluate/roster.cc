#include "facespan/evaluate/roster.h"

#include <map>
#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/evaluate/training.h"

namespace facespan {

Roster Roster::of(const Dataset& data) {
  Roster roster;
  std::map<std::string_view, int, decltype(&natural_less)> places(&natural_less);
  for (const Sample& sample : data.samples) places.emplace(sample.category, -1);
  for (auto& [name, place] : places) {
    if (name.empty()) continue;
    place = static_cast<int>(roster.categories.size());
    roster.categories.emplace_back(name);
  }
  require_few_categories(roster.categories);
  for (int row = 0; row < data.size(); ++row) {
    const Sample& sample = data.samples[row];
    roster.sides.push_back(
        {row, data.has_identities ? sample.label : row, places[sample.category]});
  }
  return roster;
}

// A few people, like a set's expressions or digits, are all that the question is about.
Clusters Clusters::of(const Dataset& data) {
  constexpr std::size_t kLeastPeople = 10;
  const Rows all = data.all_rows();
  const std::vector<Index> groups = split_group_numbers(data, all);
  const std::size_t classes = data.classes.size();
  if (data.has_identities && classes >= kLeastPeople && has_small_classes(data, all) &&
      !names_no_people(data) && classes <= std::set(groups.begin(), groups.end()).size())
    return {data.labels(all), true};
  return {{groups.begin(), groups.end()}};
}

void require_few_categories(std::span<const std::string> categories) {
  constexpr std::size_t kMostCategories = 10'000;
  if (categories.size() <= kMostCategories) return;
  throw InputError(
      "{} gives {} groups, such as '{}', over the limit of {}; name a column with fewer values",
      option_text("by"), categories.size(), categories.front(), kMostCategories);
}

bool names_no_people(const Dataset& data) {
  const auto is_the_rest = [](const std::string& name) {
    return name.starts_with("not ") || fold_case(name) == "neutral";
  };
  const auto is_character = [](const std::string& name) { return name.size() == 1; };
  return names_expressions(data) || std::ranges::any_of(data.classes, is_the_rest) ||
         std::ranges::all_of(data.classes, is_character);
}

bool shows_people(const Dataset& data) {
  return data.has_identities && looks_like_people(data, data.all_rows()) && !names_no_people(data);
}

std::span<const std::pair<std::string_view, std::string_view>> words_for_people() {
  static constexpr auto kWords = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"the class of", "the person in"},
       {"class that it", "person whom it"},
       {"classes", "people"},
       {"class", "person"},
       {"Class", "Person"},
       {"sample", "photo"},
       {"Sample", "Photo"}});
  return kWords;
}

std::string worded(std::string text, bool of_people) {
  if (!of_people) return text;
  for (const auto& [usual, word] : words_for_people()) {
    for (std::size_t at = text.find(usual); at != std::string::npos;
         at = text.find(usual, at + word.size()))
      text.replace(at, usual.size(), word);
  }
  return text;
}

}  // namespace facespan
