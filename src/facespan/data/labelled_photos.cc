#include "facespan/data/labelled_photos.h"

#include <glib.h>

#include <algorithm>
#include <map>
#include <set>

#include "facespan/core/advice.h"
#include "facespan/core/parallel.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/cells.h"
#include "facespan/media/companions.h"
#include "facespan/media/image_file.h"
#include "facespan/media/own_mark.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

std::ptrdiff_t folders_above(const PhotoFile& photo) {
  return std::ranges::distance(photo.relative) - 1;
}

// `part` is of the photo's path.
std::string name_from(const Path& part, const Path& photo) {
  if (is_utf8(part.native())) return clean_name(part.native());
  throw InputError("{}: the name '{}' is not UTF-8 text; rename it in UTF-8",
                   printable(photo.native()), printable(part.native()));
}

std::string folder_name(const PhotoFile& photo, int level) {
  return name_from(*std::next(photo.relative.begin(), level), photo.path);
}

bool matches(const char* pattern, const std::string& text) {
  return g_regex_match_simple(pattern, text.c_str(), G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT);
}

// The file's name less what only tells one photo of a person from the next. A number that touches
// the name ("s1") or follows a word such as "person" is what tells people apart, and stays.
std::string person_in(const Path& file) {
  static const GRegex* const kCounter = g_regex_new(
      R"((?<=.)((?<!^person|^subject|^student|^player|^user|^id)[ _.-]+\d+)?( *\(\d+\)|( -)? copy( \d+)?)*$)",
      G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT, nullptr);
  g_autofree gchar* name = g_regex_replace_literal(kCounter, name_from(file.stem(), file).c_str(),
                                                   -1, 0, "", G_REGEX_MATCH_DEFAULT, nullptr);
  return clean_name(name);
}

void label_by_file_name(const std::vector<PhotoFile>& photos, LabelledPhotos& result) {
  std::map<std::string, std::string> spellings;
  for (const PhotoFile& photo : photos) {
    const std::string person = person_in(photo.path);
    if (person.empty() ||
        matches(R"(^_?(img|dsc[nf]?|pxl|image|photo|screenshot)([ _-]?\d.*)?$)", person)) {
      result.skipped.push_back(
          {photo.path, "its name is not a person's; rename it, or give each person a subfolder"});
      continue;
    }
    std::string key = fold_case(person);
    std::ranges::replace(key, '_', ' ');
    result.photos.push_back({photo.path, spellings.try_emplace(key, person).first->second});
  }
}

void skip_folders_without_photos(std::span<const PhotoFile> folders, int level,
                                 LabelledPhotos& result) {
  std::set<std::string> labels;
  for (const LabelledPhoto& photo : result.photos) labels.insert(fold_case(photo.label));
  for (const PhotoFile& folder : folders) {
    const std::string name = folder.relative.filename();
    if (folders_above(folder) != level || !is_utf8(name) || clean_name(name).empty()) continue;
    if (labels.insert(fold_case(clean_name(name))).second) {
      result.skipped.push_back(
          {folder.path, fmt::format("it holds no photo, so {} is left out", clean_name(name))});
    }
  }
}

void label_by_folder(const PhotoListing& listing, LabelledPhotos& result) {
  const std::vector<PhotoFile>& photos = listing.photos;
  const auto lies_in_part = [](const PhotoFile& photo) {
    return folders_above(photo) == 0 || part_named(folder_name(photo, 0));
  };
  const int level = std::ranges::all_of(photos, lies_in_part) ? 1 : 0;
  Spellings spellings;
  for (const PhotoFile& photo : photos) {
    if (folders_above(photo) <= level) {
      result.skipped.push_back(
          {photo.path, "it lies beside the subfolders that give the labels; move it into one"});
      continue;
    }
    const std::string name = folder_name(photo, level);
    if (name.empty()) {
      result.skipped.push_back({photo.path, "its folder's name is blank; rename the folder"});
      continue;
    }
    result.photos.push_back(
        {.path = photo.path,
         .label = spellings.of(name),
         .part = level == 0 ? Part::kTraining : *part_named(folder_name(photo, 0))});
  }
  skip_folders_without_photos(listing.folders, level, result);
}

std::string holding_folder(const Path& photo) {
  return name_from(std::filesystem::absolute(photo).parent_path().filename(), photo);
}

// Sets for the study of bias lie as CATEGORY/PHOTO or as CATEGORY/PERSON/PHOTO. The second differs
// from CLASS/CATEGORY/PHOTO in that no inner folder's name comes under two outer ones.
void categorize_by_folder(const Path& folder, bool may_swap, LabelledPhotos& result) {
  Spellings spellings;
  std::map<std::string, std::set<std::string>> outer_of;
  std::set<std::string> outers;
  std::size_t nested = 0;
  for (LabelledPhoto& photo : result.photos) {
    photo.category = spellings.of(holding_folder(photo.path));
    outer_of[photo.category].insert(photo.label);
    outers.insert(photo.label);
    nested += spelling_key(photo.category) == spelling_key(photo.label) ? 0 : 1;
  }
  result.has_identities = nested > 0;
  const auto is_in_one = [](const auto& entry) { return entry.second.size() == 1; };
  if (may_swap && nested == result.photos.size() && outer_of.size() > outers.size() &&
      std::ranges::all_of(outer_of, is_in_one)) {
    note("{} is read as GROUP/PERSON/PHOTO, as no two of its folders have a subfolder of one name.",
         folder);
    for (LabelledPhoto& photo : result.photos) std::swap(photo.label, photo.category);
  }
}

LabelledPhotos label_folder(const Path& folder, const PhotoListing& listing,
                            const LabelSource& source) {
  if (!source.label.empty()) {
    throw InputError("{} names a column or an array, but {} is a folder", option_text("label"),
                     folder);
  }
  for (const auto& [option, column] : {std::pair("group", source.group), {"by", source.by}}) {
    if (column.empty() || column == "folder") continue;
    throw InputError(
        "{} is a folder, so it has no column '{}'; use {} for photos laid out as "
        "CLASS/GROUP/PHOTO, or list them in a CSV",
        folder, column, option_text(option, "folder"));
  }
  LabelledPhotos result{.skipped = listing.skipped, .passed_over = listing.passed_over};
  if (std::ranges::any_of(listing.photos, folders_above)) {
    label_by_folder(listing, result);
    if (!source.by.empty()) categorize_by_folder(folder, source.group.empty(), result);
  } else {
    label_by_file_name(listing.photos, result);
  }
  return result;
}

LabelledPhotos list_table(const Path& file, const LabelSource& source) {
  LabelledTable table(file, source);
  if (!table.path_column()) {
    throw InputError("{} lists no photos; give it a column named 'path'", file);
  }
  LabelledPhotos result{.has_identities = table.has_labels()};
  do {
    const Path path =
        listed_path(file.parent_path(), table.csv().filled_cell(*table.path_column()));
    if (fold_case(table.label_column_name()) == "result" &&
        table.csv().cell(table.csv().column({"result"})).empty()) {
      result.skipped.push_back({path, "its 'result' is empty"});  // As for a throw that was hidden.
      continue;
    }
    result.photos.push_back({path, table.label(), table.group(), table.part(), table.category()});
  } while (table.csv().next());
  return result;
}

// Refuses an empty list, and fills in the groups and categories that are folders.
LabelledPhotos completed(LabelledPhotos result, const Path& data, const LabelSource& source) {
  if (result.photos.empty()) {
    result.passed_over.tell();
    if (result.skipped.empty())
      throw InputError("there are no photos in {}; if they are in an archive, unpack it", data);
    throw InputError("no photo in {} has a label\n{}: {}", data, result.skipped[0].path,
                     result.skipped[0].cause);
  }
  for (LabelledPhoto& photo : result.photos) {
    if (!source.group.empty() && photo.group.empty()) photo.group = holding_folder(photo.path);
    if (!source.by.empty() && photo.category.empty()) photo.category = holding_folder(photo.path);
  }
  return result;
}

}  // namespace

LabelledPhotos list_labelled_photos(const Path& data, const LabelSource& source) {
  std::error_code error;
  const bool is_folder = std::filesystem::is_directory(data, error);
  if (error) throw InputError("cannot read {}: {}", data, error.message());
  if (!is_folder && !has_table_extension(data)) {
    throw InputError("{} is neither a folder of photos nor a CSV file that lists them", data);
  }
  if (!is_folder) return completed(list_table(data, source), data, source);
  LabelledPhotos listed = label_files(data, list_samples(data), source);
  pass_over_companions(listed);
  return listed;
}

PhotoListing list_samples(const Path& input) {
  PhotoListing listing = list_photos({&input, 1});
  if (are_all_own_copies(listing.photos)) return listing;
  pass_over_own_copies(listing, [](const PhotoFile& file) {
    if (has_mark(file.path, kCropMark)) return false;
    const std::string name = file.path.filename();
    return !name.ends_with(".png") ||
           !g_regex_match_simple(R"(_\d+\.png$)", name.c_str(), G_REGEX_RAW, G_REGEX_MATCH_DEFAULT);
  });
  return listing;
}

void pass_over_companions(LabelledPhotos& listed) {
  std::vector<LabelledPhoto>& photos = listed.photos;
  if (std::ranges::none_of(photos, has_raw_extension, &LabelledPhoto::path)) return;
  std::vector<CaptureFile> files(photos.size());
  parallel_for(std::ssize(photos), [&](Index i) {
    files[i] = CaptureFile::of(photos[i].path);
    if (!files[i].capture.empty()) files[i].capture += "/" + photos[i].label;
  });
  for (const Pairing& pair : pair_up(std::move(files))) photos[pair.companion].path.clear();
  listed.passed_over.companions +=
      std::erase_if(photos, [](const LabelledPhoto& photo) { return photo.path.empty(); });
}

LabelledPhotos label_files(const Path& folder, const PhotoListing& listing,
                           const LabelSource& source) {
  return completed(label_folder(folder, listing, source), folder, source);
}

}  // namespace facespan
