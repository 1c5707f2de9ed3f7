#include "facespan/gallery/search/search.h"

#include "facespan/core/advice.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/face/describe/quality.h"
#include "facespan/gallery/contents.h"
#include "facespan/gallery/interchange/album.h"
#include "facespan/gallery/interchange/copy_hits.h"
#include "facespan/gallery/interchange/person_folders.h"
#include "facespan/gallery/search/best_copies.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/media.h"
#include "facespan/gallery/store/outputs.h"
#include "facespan/tasks/collections/selection.h"
#include "facespan/tasks/collections/sheets.h"
#include "facespan/tasks/engine.h"
#include "facespan/tasks/faces/embedded.h"
#include "facespan/tasks/recognizer.h"

namespace facespan {
namespace {

std::vector<Identity> identities_of(Engine& engine, const PhotoFaces& faces) {
  if (engine.people()->names.empty()) return {};
  return engine.identifier(kUsualNamingRate).identify(faces);
}

Found find_like(Engine& engine, const Input& photo, std::optional<double> rate) {
  if (!photo.is_in_memory()) check_photo_file(photo.path);  // Before any download.
  check_embedded(engine, {photo});
  const EmbeddedFace sought = main_face_of(photo, 0, engine.analyser());
  if (is_too_poor(sought.face))
    throw PhotoError(photo.name(0), "the face is " + flaw_of(sought.face));
  const std::vector<Identity> who = identities_of(engine, {{sought.face}, sought.embedding});
  return engine.searching([&](const GallerySearch& search) {
    return search.find_face(sought, who.empty() ? std::nullopt : who.front().name, rate);
  });
}

Found find_named(Engine& engine, const std::string& name, std::optional<double> rate) {
  return engine.searching(
      [&](const GallerySearch& search) { return search.find_person(name, rate); });
}

// The people in the photos that were found, and the one who was sought.
std::set<std::string> people_in(const Gallery& gallery, const Found& found,
                                const std::string& sought) {
  std::set<std::string> names;
  for (const Hit& hit : found.hits) names.merge(names_in(gallery, hit.face.media));
  if (!found.hits.empty() && is_utf8(sought)) names.insert(sought);
  return names;
}

void note_undated(std::int64_t count) {
  if (count > 0)
    note("Left out for having no date: {}.", counted(count, "photo or video", "photos and videos"));
}

void drop_selfies(const Gallery& gallery, Found& found) {
  std::erase_if(found.hits, [&](const Hit& hit) { return is_selfie(gallery, hit.face.id); });
}

}  // namespace

Sought Recognizer::sought(const std::string& name_or_path) {
  std::error_code absent;
  const bool is_photo =
      has_photo_extension(name_or_path) || std::filesystem::is_regular_file(name_or_path, absent);
  if (!is_photo || (is_utf8(name_or_path) && gallery()->spelling_of(name_or_path)))
    return Sought(std::in_place_index<0>, name_or_path);
  return Input(Path(name_or_path));
}

Found Recognizer::find(const Sought& sought, const FindOptions& options) {
  refuse_given({{"keep_location", options.keep_location}},
               "is for finding everyone; one person's copies are exact");
  const std::shared_ptr<Gallery> open = gallery();
  const auto* photo = std::get_if<Input>(&sought);
  const std::string title = photo ? photo->name(0).native() : std::get<std::string>(sought);
  refuse_given({{"album", photo && !options.album.empty()}}, "is for finding people by name");
  check_sheet_path(options.sheet, *open, photo ? photo->path : Path());
  const Selection selection(*engine_, options);
  Found found = photo ? find_like(*engine_, *photo, options.false_match_rate)
                      : find_named(*engine_, title, options.false_match_rate);
  const DueCopies due{.found = &found, .elsewhere = selection.narrow(found)};
  if (!options.sheet.empty()) write_image(options.sheet, hits_sheet(*open, found, title));
  if (!options.copy.empty())
    copy_hits(*open, options.copy, job_of(*open, "find " + (photo ? title : name_key(title))),
              {&due, 1}, Location::kKept);
  if (!options.album.empty()) {
    const std::pair<Person, Found*> one(open->person(title), &found);
    write_album(*open, options.album, {&one, 1});
  }
  note_undated(std::ssize(selection.undated_among(due.elsewhere)));
  for (const Path& output : {options.sheet, options.copy, options.album}) {
    if (!output.empty()) record_outputs(*open, {{output, people_in(*open, found, title)}});
  }
  return found;
}

std::map<std::string, Found> Recognizer::find_everyone(const FindOptions& options) {
  refuse_given({{"sheet", !options.sheet.empty()}}, "is for finding one person");
  refuse_given({{"keep_location", options.keep_location && options.copy.empty()}},
               "needs " + option_text("copy"));
  const std::shared_ptr<Gallery> open = gallery();
  if (overview(*open).named == 0)
    throw InputError("the gallery has nobody in it; add people with {}", task_text("enroll"));
  const Selection selection(*engine_, options);
  std::map<std::string, Found> all = engine_->searching(
      [&](const GallerySearch& search) { return search.find_everyone(options.false_match_rate); });
  PersonFolders folders;
  std::vector<DueCopies> due;
  std::vector<std::pair<Person, Found*>> in_album;
  for (const Person& person : open->people()) {
    if (!all.contains(person.name))
      note("No face of {} is clear enough to find them by.", person.name);
    Found& found = all[person.name];
    drop_selfies(*open, found);
    due.push_back({folders.of(person.name), &found, selection.narrow(found)});
    if (!person.hidden) in_album.emplace_back(person, &found);
  }
  std::set<MediaId> undated;
  for (const DueCopies& one : due) undated.merge(selection.undated_among(one.elsewhere));
  note_undated(std::ssize(undated));
  if ((options.copy.empty() && options.album.empty()) || due.empty()) return all;

  if (!options.copy.empty())
    copy_hits(*open, options.copy, job_of(*open, "everyone"), due,
              options.keep_location ? Location::kKept : Location::kErased);
  if (!options.album.empty()) write_album(*open, options.album, in_album);
  std::set<std::string> people;
  for (const auto& [name, found] : all) people.merge(people_in(*open, found, name));
  for (const Path& output : {options.copy, options.album}) {
    if (!output.empty()) record_outputs(*open, {{output, people}});
  }
  return all;
}

std::vector<Path> Recognizer::files_of(const std::string& name, bool confirmed_only,
                                       const OnSkip& on_missing) {
  const std::shared_ptr<Gallery> open = gallery();
  Found found = find_named(*engine_, name, {});
  drop_selfies(*open, found);
  if (confirmed_only)
    std::erase_if(found.hits, [](const Hit& hit) { return !hit.face.label.name; });
  keep_best_copies(*open, *engine_->calibration(), found.hits);
  std::vector<Path> files;
  std::set<MediaId> seen;
  for (const Hit& hit : found.hits) {
    if (!seen.insert(hit.face.media).second) continue;
    try {
      files.push_back(current_file(*open, hit.face.paths));
    } catch (const PhotoError& error) {
      if (!on_missing) throw;
      on_missing({hit.face.paths.front(), error.cause()});
    }
  }
  return files;
}

std::vector<MediaId> Recognizer::media(const MediaFilter& filter, bool newest_first) {
  return select_media(*engine_, filter,
                      newest_first ? MediaOrder::kNewestFirst : MediaOrder::kByPath)
      .media;
}

std::vector<SearchedFace> Recognizer::search(const Input& photo,
                                             std::optional<double> false_match_rate) {
  constexpr Index kMostFaces = 50;
  gallery();  // A missing one is refused before any download.
  const PhotoFaces read = engine_->analyser().read(photo.read());
  if (std::ssize(read.faces) > kMostFaces) {
    throw InputError("{} has {} faces, and a search takes up to {}; crop it", photo.name(0),
                     read.faces.size(), kMostFaces);
  }
  const std::vector<Identity> identities = identities_of(*engine_, read);
  if (read.faces.empty()) return {};
  std::vector<SearchedFace> faces;
  for (Index i = 0; i < std::ssize(read.faces); ++i) {
    FaceResult face{read.faces[i]};
    if (!identities.empty()) face.identity = identities[i];
    const auto name = face.identity ? face.identity->name : std::nullopt;
    faces.push_back({face, engine_->searching([&](const GallerySearch& search) {
                       Found found = search.find_face({face.face, read.embeddings.row(i)}, name,
                                                      false_match_rate);
                       keep_best_copies(search.gallery, search.calibration, found.hits);
                       return found;
                     })});
  }
  return faces;
}

}  // namespace facespan
