#include "facespan/gallery/interchange/takeout.h"

#include <charconv>
#include <regex>

#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/media/dates.h"

namespace facespan {
namespace {

constexpr std::uintmax_t kMostNoteBytes = 1'000'000;
constexpr std::size_t kLongestNoteName = 46;  // Less its counter and ".json".

std::optional<std::int64_t> timestamp_in(const nlohmann::json& note, const char* field) {
  const nlohmann::json::json_pointer place(fmt::format("/{}/timestamp", field));
  if (!note.contains(place)) return std::nullopt;
  const nlohmann::json& value = note.at(place);
  if (!value.is_string() && !value.is_number()) return std::nullopt;
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  std::int64_t seconds = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), seconds).ec == std::errc();
  return is_number ? std::optional(seconds) : std::nullopt;
}

// What the note of a file with this folded name may be called, the likeliest first. That of
// "a(1).jpg" is "a.jpg(1).json", that of "a-edited.jpg" is the original's, and a long name is cut.
std::vector<std::string> note_names(const Path& name) {
  static const std::regex kStem(
      R"((.+?)(?:-(?:edited|bearbeitet|modifié|editado|modificato|bewerkt|edytowane|編集済み))?(\(\d+\))?)");
  const std::string stem = name.stem();
  std::vector<std::pair<std::string, std::string>> originals{{stem, ""}};
  if (std::smatch part; std::regex_match(stem, part, kStem) && part[1] != stem)
    originals.emplace_back(part[1], part[2]);

  std::vector<std::string> names;
  for (const auto& [original, counter] : originals) {
    const std::string own = original + name.extension().native();
    const std::string whole = own + ".supplemental-metadata";
    for (std::size_t size = whole.size(); size >= std::min(own.size(), kLongestNoteName); --size)
      names.push_back(whole.substr(0, size) + counter);
  }
  return names;
}

TakeoutNote read_note(const Path& note) try {
  if (std::error_code error; std::filesystem::file_size(note, error) > kMostNoteBytes && !error)
    throw InputError("it is past the limit of {} MB for a note", kMostNoteBytes / 1'000'000);
  return TakeoutNote::parse(read_file(note));
} catch (const InputError& error) {
  throw InputError("{}: {}", note.filename(), error.what());
}

}  // namespace

TakeoutNote TakeoutNote::parse(std::string_view json) {
  const auto fields = nlohmann::json::parse(json, nullptr, false);
  if (fields.is_discarded()) throw InputError("it is not JSON");
  TakeoutNote note;
  if (!fields.is_object()) return note;
  if (const auto taken = timestamp_in(fields, "photoTakenTime")) {
    note.taken = date_of_timestamp(*taken);
    const auto uploaded = timestamp_in(fields, "creationTime");
    note.is_upload_time = uploaded && std::abs(1.0 * *uploaded - 1.0 * *taken) < 60;
  }
  if (const auto people = fields.find("people"); people != fields.end() && people->is_array()) {
    for (const nlohmann::json& person : *people) {
      if (person.contains("name") && person["name"].is_string())
        note.people.push_back(person["name"]);
    }
  }
  return note;
}

const TakeoutNotes::Listing& TakeoutNotes::listing_of(const Path& folder) {
  std::erase_if(listings_, [&](const auto& one) { return !lies_within(folder, one.first); });
  const auto [place, is_new] = listings_.try_emplace(folder);
  std::error_code error;
  for (auto entry = is_new ? std::filesystem::directory_iterator(folder, error)
                           : std::filesystem::directory_iterator();
       entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    const Path& path = entry->path();
    if (extension_of(path) == ".json" && entry->is_regular_file(error))
      place->second[fold_case(path.stem().native())] = path;
  }
  return place->second;
}

std::optional<TakeoutNote> TakeoutNotes::of(const Path& file) {
  const Listing& notes = listing_of(std::filesystem::absolute(file).parent_path());
  if (notes.empty()) return std::nullopt;
  const Path name = fold_case(file.filename().native());
  for (const std::string& wanted : note_names(name)) {
    if (const auto note = notes.find(wanted); note != notes.end()) return read_note(note->second);
  }
  // Some are named "a.json", but so are the files of many other programs.
  try {
    const auto note = notes.find(name.stem());
    if (note == notes.end()) return std::nullopt;
    TakeoutNote read = read_note(note->second);
    return read.taken.empty() ? std::nullopt : std::optional(std::move(read));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace facespan
