#include "facespan/tasks/bodies/practice_log.h"

#include "facespan/core/hash.h"
#include "facespan/core/json_values.h"
#include "facespan/core/text.h"
#include "facespan/tasks/bodies/saved_throws.h"
#include "facespan/tasks/bodies/throw_pictures.h"

namespace facespan {
namespace {

constexpr std::size_t kIdLetters = 12;

// A recording's, and then a name's.
std::string practice_id(const std::string& recording, const std::string& name) {
  return recording + sha256(fold_case(name)).substr(0, kIdLetters);
}

std::string practice_id(const OutcomeSheet::Row& row) {
  return practice_id(ThrowId::parse(row.cell("id")).recording, row.cell("player"));
}

}  // namespace

Path PracticeLog::file_of(const std::string& id) const {
  if (id.size() != 2 * kIdLetters || id.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw InputError("there is no practice '{}'", printable(id));
  return folder_ / "videos" / (id + ".json");
}

std::string PracticeLog::add(Actions& found, const std::string& day, Json document,
                             const std::string& replaced) const {
  if (found.people.empty()) throw InputError("{}", found.nobody);
  std::vector<FoundThrow> throws = found.people.front().throws;
  const std::string name = found.people.front().person.name.value_or("");
  const std::string id = practice_id(recording_of(sha256_of_file(found.path), ""), name);
  for (FoundThrow& one : throws) one.day = day;
  take_pictures(found.path, found.footage, throws);

  SavedThrows saved(throws_folder());
  saved.edit([&](OutcomeSheet::Row& row) {
    const ThrowId own = ThrowId::parse(row.cell("id"));
    if (std::ranges::none_of(throws, [&](const FoundThrow& one) { return own.is(one); }))
      return practice_id(row) != id && practice_id(row) != replaced;
    row["player"] = name;
    row["day"] = day;
    return true;
  });
  saved.save(throws);
  document.update({{"id", id}, {"name", name}, {"day", day}});
  write_file(file_of(id), json_text(document));
  if (!replaced.empty() && replaced != id) std::filesystem::remove(file_of(replaced));
  return id;
}

void PracticeLog::remove(const std::string& id) const {
  if (!std::filesystem::exists(file_of(id))) throw InputError("there is no practice '{}'", id);
  SavedThrows(throws_folder()).edit([&](const OutcomeSheet::Row& row) {
    return practice_id(row) != id;
  });
  std::filesystem::remove(file_of(id));
}

void PracticeLog::correct(const std::string& id, std::optional<ShotOutcome> result) const {
  bool is_there = false;
  SavedThrows(throws_folder()).edit([&](OutcomeSheet::Row& row) {
    if (row.cell("id") != id) return true;
    row["result"] = result ? name_of(*result) : "";
    return is_there = true;
  });
  if (!is_there) throw InputError("there is no throw '{}' in {}", printable(id), throws_folder());
}

std::vector<Json> PracticeLog::videos() const {
  std::vector<Json> all;
  std::error_code absent;
  for (const Path& file : std::filesystem::directory_iterator(folder_ / "videos", absent)) {
    if (file.extension() != ".json" || file.stem().native().size() != 2 * kIdLetters) continue;
    const Json& document = all.emplace_back(Json::parse(read_file(file), nullptr, false));
    if (!document.is_object() || !document.contains("day") || !document.contains("people"))
      throw InputError("{} is damaged; delete it, and add its video again", file);
  }
  std::ranges::sort(all, [](const Json& one, const Json& other) {
    return std::pair(other["day"].dump(), one["id"].dump()) <
           std::pair(one["day"].dump(), other["id"].dump());
  });
  return all;
}

std::vector<FoundThrow> PracticeLog::throws() const {
  const Path sheet = throws_folder() / kOutcomesSheet;
  if (!std::filesystem::exists(sheet)) return {};
  std::vector<Skipped> without_keypoints;  // They still count, with no measures of the body.
  std::vector<FoundThrow> all = read_saved_throws(sheet, without_keypoints);
  std::ranges::stable_sort(all, {}, &FoundThrow::day);
  return all;
}

}  // namespace facespan
