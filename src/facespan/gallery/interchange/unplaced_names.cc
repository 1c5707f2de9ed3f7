#include "facespan/gallery/interchange/unplaced_names.h"

#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/search/identifier.h"
#include "facespan/gallery/store/embeddings.h"
#include "facespan/gallery/store/encoders.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/transaction.h"

namespace facespan {
namespace {

using FaceNames = std::map<FaceId, std::string>;

// Who the faces are taken for, once the gallery has those names too.
std::optional<Identifier> identifier_with(Gallery& gallery, const FaceNames& names) {
  const std::optional<EncoderIdentity> encoder = gallery.encoder();
  const auto calibration = encoder ? stored_calibration(gallery, *encoder) : std::nullopt;
  if (!calibration) return std::nullopt;
  std::shared_ptr<const EnrolledPeople> people;
  const auto ids = names | std::views::keys;
  try_out(gallery, [&] {
    edit_labels(gallery, {"import"}, std::vector(ids.begin(), ids.end()),
                [&](FaceId face, Label& label) { give_name(label, names.at(face)); });
    people = std::make_shared<EnrolledPeople>(EnrolledPeople::of(gallery));
  });
  return Identifier(people, *calibration);
}

// Takes what it places off the photo's list.
void place_in_photo(const Gallery& gallery, UnplacedNames& photo,
                    const std::optional<Identifier>& identifier, FaceNames& names) {
  const auto take = [&](const std::string& name) {
    return std::erase_if(photo.names, [&](const std::string& one) {
             return name_key(one) == name_key(name);
           }) > 0;
  };
  std::vector<StoredFace> faces = gallery.faces(gallery.faces_in(photo.media));
  std::erase_if(faces, [&](const StoredFace& face) {
    const auto given = names.find(face.id);
    const std::optional<std::string> name = given == names.end() ? face.label.name : given->second;
    if (name) take(*name);
    return name.has_value();
  });
  if (faces.empty() || photo.names.empty()) return;

  PhotoFaces found{{}, embeddings_of(gallery, faces)};
  std::ranges::transform(faces, std::back_inserter(found.faces), &StoredFace::face);
  const std::vector<Identity> guesses =
      identifier && found.embeddings.size() > 0
          ? identifier->identify(found, period_of(faces.front().taken))
          : std::vector<Identity>(faces.size());
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const std::optional<std::string>& guess = guesses[i].name;
    if (guess && !faces[i].label.refuses(*guess) && take(*guess)) {
      names[faces[i].id] = *guess;
    } else {
      left.push_back(i);
    }
  }
  // The name may be that of a face that was forgotten.
  if (left.size() != 1 || photo.names.size() != 1 || guesses[left[0]].name ||
      faces[left[0]].label.refuses(photo.names[0]) || !erased_places(gallery, photo.media).empty())
    return;
  names[faces[left[0]].id] = std::exchange(photo.names, {}).front();
}

}  // namespace

// The photos of one person teach who is who in those of several.
void place_names(Gallery& gallery, std::vector<UnplacedNames> photos, FaceNames& names,
                 Imported& imported) {
  constexpr int kRounds = 2;
  for (int round = 0; round < kRounds && !photos.empty(); ++round) {
    const std::optional<Identifier> identifier = identifier_with(gallery, names);
    const Snapshot snapshot(gallery);
    for (UnplacedNames& photo : photos) place_in_photo(gallery, photo, identifier, names);
    std::erase_if(photos, [](const UnplacedNames& photo) { return photo.names.empty(); });
  }
  // Where every face has its name, those people are turned away or too small to find.
  const auto unseen = std::erase_if(photos, [&](const UnplacedNames& photo) {
    return std::ranges::all_of(
        gallery.faces(gallery.faces_in(photo.media)),
        [&](const StoredFace& face) { return face.label.name || names.contains(face.id); });
  });
  if (unseen > 0)
    note("No face is left for a name that is listed in {}.",
         counted(static_cast<Index>(unseen), "photo"));
  for (const auto& [path, media, left] : photos) {
    imported.skipped.push_back(
        {path, fmt::format("it names {}, but it is not certain which face that is",
                           fmt::join(left, " and "))});
  }
}

}  // namespace facespan
