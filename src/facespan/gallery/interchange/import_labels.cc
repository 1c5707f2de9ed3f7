#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/core/text.h"
#include "facespan/data/named_files.h"
#include "facespan/gallery/interchange/held_names.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/interchange/unplaced_names.h"
#include "facespan/gallery/labels/editing.h"
#include "facespan/gallery/labels/forgotten_places.h"
#include "facespan/gallery/store/companions.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/files.h"
#include "facespan/media/orientation.h"
#include "facespan/media/outputs.h"
#include "facespan/media/photo_files.h"

namespace facespan {
namespace {

// One label that a file gives.
struct Claim {
  Path path;
  std::string name;
  std::optional<Box> box;  // With none, it is for the photo's one face.
  bool in_fractions = false;
  std::optional<double> time;
  std::string sha256;
  bool is_companions = false;  // It comes from a RAW file, which may show more than the photo does.
};

void read_table(const Path& file, std::vector<Claim>& claims) {
  NamedFiles table(file, "labels need the columns path and name, as an export writes them");
  CsvFile& csv = table.csv;
  const auto number = [&](const std::string& header) {
    const std::optional<double> value = csv.number(csv.column({header}));
    if (value && std::isfinite(*value)) return *value;
    throw csv.error("its {} is '{:.40}', not a number", header, csv.cell(csv.column({header})));
  };
  const auto has = [&](const std::string& header) {
    const std::optional<int> column = csv.find_column({header});
    return column && !csv.cell(*column).empty();
  };
  while (csv.next()) {
    if (table.name().empty()) continue;
    Claim claim{table.path(), table.name()};
    if (has("x") || has("y") || has("width") || has("height")) {
      claim.box = Box(number("x"), number("y"), number("width"), number("height"));
    }
    if (has("time")) claim.time = number("time");
    if (has("sha256")) claim.sha256 = fold_case(csv.cell(csv.column({"sha256"})));
    claims.push_back(std::move(claim));
  }
}

// What is read from the inputs.
struct Claims {
  std::vector<Claim> placed;
  std::vector<UnplacedNames> unplaced;
  NameReader reader;
};

// `searched` is the file itself, or the photo that the gallery has in place of a RAW file.
void read_regions(const Gallery& gallery, const Path& photo, const Path& searched, Claims& claims,
                  Imported& imported) {
  std::optional<PhotoNames> names;
  const std::optional<MediaId> media = gallery.media_at(searched);
  if (media) names.emplace(gallery, *media, photo);
  auto [regions, shown, lost_names] = claims.reader.of(photo, names ? &*names : nullptr);
  std::vector<Skipped>& skipped = imported.skipped;
  if (lost_names > 0)
    skipped.push_back({photo, fmt::format("Picasa marks {} in it, but lists no name for that",
                                          counted(lost_names, "face"))});
  if (!shown.empty() && !media) throw InputError("it is not in the gallery; scan it first");
  imported.already_named += static_cast<Index>(
      std::erase_if(shown, [&](const std::string& name) { return names->has({name}); }));
  std::ranges::for_each(shown, check_name);
  if (!shown.empty()) claims.unplaced.push_back({photo, *media, std::move(shown)});
  if (regions.empty()) return;
  const int orientation = stored_orientation_of(photo);
  for (const Region& region : regions) {
    if (!region.box.empty()) {
      claims.placed.push_back({.path = searched,
                               .name = region.name,
                               .box = upright_box(region.box, orientation),
                               .in_fractions = true,
                               .is_companions = searched != photo});
    } else if (!names || !names->has(region)) {
      // Not even a photo's one face is sure to be theirs: they may be seen from behind.
      skipped.push_back({photo, fmt::format("it names {} but marks no face", region.name)});
    }
  }
}

void read_photos(const Gallery& gallery, const Path& input, Claims& claims, Imported& imported) {
  std::vector<Skipped>& skipped = imported.skipped;
  if (extension_of(input) == ".xmp") {
    throw InputError("give the photo or its folder; {} is then found beside it", input);
  }
  const PhotoListing listing = list_photos({&input, 1});
  std::ranges::copy(listing.skipped, std::back_inserter(skipped));
  std::map<Path, Path> stand_ins;
  const Path root = std::filesystem::is_directory(input) ? real_path(input) : stored_path(input);
  for (const StoredCompanion& companion : companions_at_or_below(gallery, root))
    stand_ins[companion.file.path] = companion.photo;
  Progress progress("Reading names", std::ssize(listing.photos));
  for (const PhotoFile& photo : listing.photos) {
    try {
      const auto stand_in = stand_ins.find(stored_path(photo.path));
      read_regions(gallery, photo.path, stand_in == stand_ins.end() ? photo.path : stand_in->second,
                   claims, imported);
    } catch (const InputError& error) {
      skipped.push_back({photo.path, error.what()});
    }
    progress.advance();
  }
}

// Finds the face that each claim means.
class Matchmaker {
 public:
  Matchmaker(Gallery& gallery, const std::function<FaceAnalyser()>& load_analyser, bool overwrite)
      : gallery_(gallery), load_analyser_(load_analyser), overwrite_(overwrite) {}

  // Throws InputError with the reason if there is none.
  StoredFace face_for(const Claim& claim) {
    const StoredMedia media = gallery_.media(media_of(claim));
    std::vector<StoredFace> faces = gallery_.faces(gallery_.faces_in(media.id));
    if (claim.time) {
      std::erase_if(faces, [&](const StoredFace& face) {
        return face.span &&
               (*claim.time < face.span->start - 0.01 || *claim.time >= face.span->end);
      });
    }
    const ForgottenPlaces forgotten(gallery_, media.id, faces, claim.time);
    if (!claim.box) {
      if (!overwrite_ && !forgotten.empty() && (faces.empty() || !faces.front().label.name)) {
        throw InputError("a face in it was forgotten, so its label needs a box");
      }
      if (faces.size() == 1) return faces.front();
      throw InputError("it has {}, so its label needs a box", counted(std::ssize(faces), "face"));
    }
    const Box box = claim.in_fractions ? scaled_box(*claim.box, media.size) : *claim.box;
    if (!overwrite_ && forgotten.hold(box)) {
      throw InputError("the face at that place was forgotten; {} would add it again",
                       option_text("overwrite"));
    }
    const auto shared = [&](const StoredFace& face) { return overlap(face.face.box, box); };
    const auto best = std::ranges::max_element(faces, {}, shared);
    if (best != faces.end() && shared(*best) >= kSameFace) return *best;
    if (media.seconds) throw InputError("no face was found in it at that time and place");
    if (claim.is_companions)
      throw InputError("no face was found in it where its RAW file has {}", claim.name);

    if (!overwrite_ && !faces_at(gallery_, media.id, box).empty()) {
      throw InputError("the gallery says that {}'s box is no face; {} would change that",
                       claim.name, option_text("overwrite"));
    }

    if (!analyser_) analyser_ = load_analyser_();
    const Image photo = read_image(current_file(gallery_, media.paths));
    const FaceId id = draw_face(gallery_, media.id, photo, box, *analyser_);
    ++drawn;
    return gallery_.face(id);
  }

  Index drawn = 0;

 private:
  // By its content if the table has that, as the file may have moved or been replaced since.
  MediaId media_of(const Claim& claim) {
    if (!claim.sha256.empty() && by_hash_.empty()) {
      for_each_file(gallery_, [&](const StoredFile& file) { by_hash_[file.sha256] = file.media; });
    }
    if (const auto known = by_hash_.find(claim.sha256); known != by_hash_.end())
      return known->second;
    const std::optional<MediaId> media = gallery_.media_at(claim.path);
    if (!media) throw InputError("it is not in the gallery; scan it first");
    if (claim.sha256.empty() || overwrite_) return *media;
    throw InputError("it has changed since it was labelled; {} would label it all the same",
                     option_text("overwrite"));
  }

  Gallery& gallery_;
  const std::function<FaceAnalyser()>& load_analyser_;
  bool overwrite_;
  std::optional<FaceAnalyser> analyser_;
  std::unordered_map<std::string, MediaId> by_hash_;
};

}  // namespace

Imported import_labels(Gallery& gallery, std::span<const Path> inputs,
                       const std::function<FaceAnalyser()>& analyser, bool overwrite) {
  Imported imported;
  Claims claims;
  for (const Path& input : inputs) {
    if (has_table_extension(input)) {
      read_table(input, claims.placed);
    } else {
      read_photos(gallery, input, claims, imported);
    }
  }
  if (claims.placed.empty() && claims.unplaced.empty() && imported.already_named == 0 &&
      imported.skipped.empty()) {
    throw InputError("there are no labels in {}", fmt::join(inputs, ", "));
  }

  Matchmaker matchmaker(gallery, analyser, overwrite);
  std::map<FaceId, std::string> names;
  for (const Claim& claim : claims.placed) {
    try {
      check_name(claim.name);
      const StoredFace face = matchmaker.face_for(claim);
      const auto differs = [&](const std::string& other) {
        return name_key(other) != name_key(claim.name);
      };
      if (face.label.name && !differs(*face.label.name)) {
        ++imported.already_named;
      } else if (face.label.refuses(claim.name) && !overwrite) {
        throw InputError("the gallery says that this face is not {}; {} would change that",
                         claim.name, option_text("overwrite"));
      } else if (face.label.name && !overwrite) {
        throw InputError("the gallery calls this face {}, not {}; {} would change that",
                         *face.label.name, claim.name, option_text("overwrite"));
      } else if (const std::string& first = names.try_emplace(face.id, claim.name).first->second;
                 differs(first)) {
        throw InputError("one face is labelled both {} and {}; the first stands", first,
                         claim.name);
      }
    } catch (const InputError& error) {
      imported.skipped.push_back({claim.path, error.what()});
    }
  }
  place_names(gallery, std::move(claims.unplaced), names, imported);
  const auto ids = names | std::views::keys;
  imported.named = edit_labels(gallery, {"import"}, std::vector(ids.begin(), ids.end()),
                               [&](FaceId face, Label& label) { give_name(label, names[face]); })
                       .faces;
  imported.drawn = matchmaker.drawn;
  return imported;
}

}  // namespace facespan
