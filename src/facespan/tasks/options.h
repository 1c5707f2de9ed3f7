#pragma once

// The options of a Recognizer's tasks. A path is that of a file or folder to write, and an empty
// one writes nothing.

#include <optional>
#include <vector>

#include "facespan/core/files.h"
#include "facespan/face/hide/mask.h"
#include "facespan/face/match/verdicts.h"
#include "facespan/gallery/enroll_options.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

class Workers;

// What the tasks that read make of a gallery that has nobody in it, or no file yet. To a command it
// is more likely a mistake, and to a program that will fill it, merely empty.
enum class EmptyGallery { kRefused, kAllowed };

struct DetectOptions {
  Path crop;           // Each face, aligned.
  Path annotate;       // Copies with the faces boxed.
  Path blur;           // Copies with the faces hidden and no metadata.
  Path skin_masks;     // Each photo's raw and filtered masks of skin colour.
  bool solid = false;  // Hides them behind a grey mask in place of a blur.

  Path sheet;         // A picture of each face that the copies hide or leave, the doubtful first.
  bool mute = false;  // The copies of videos have no sound.
  std::optional<std::vector<Masks>> masks;  // An earlier run's, corrected, in place of a search.
};

struct EmbedOptions {
  // The faces of one photo, in place of a search. The detector only looks for their landmarks.
  std::optional<std::vector<Box>> boxes;

  bool aligned = false;  // Each photo is one face, framed as `crop` and ArcFace frame it.
};

struct BlurOptions {
  // By default all that may be a face is hidden, but for the faces in `keep`.
  std::optional<std::vector<Box>> hide;
  std::vector<Box> keep;
  bool solid = false;  // A grey mask in place of a blur.
};

struct CompareOptions {
  double false_match_rate = kUsualPairRate;  // Of pairs of strangers.
  Index most_pairs = 25'000'000;             // More are refused.
};

struct TrackOptions {
  bool identify = false;  // Names the faces, with the next two as in IdentifyOptions.
  std::optional<double> false_match_rate;
  int top = 0;
};

struct VerifyOptions {
  double false_match_rate = kUsualPairRate;  // Of pairs of strangers.
};

struct IdentifyOptions {
  // The chance that a stranger's face gets any name. By default it is kUsualNamingRate, and a tenth
  // of that with `blur`, since a stranger who is taken for a kept person stays bare.
  std::optional<double> false_match_rate;
  int top = 0;  // How many of the nearest people to list for each face.

  Path annotate;

  // Copies in which every face is hidden but those of the people in `keep`; or else only the faces
  // that may be of the people in `hide`.
  Path blur;
  std::vector<std::string> keep;
  std::vector<std::string> hide;
  bool solid = false;   // A grey mask in place of a blur.
  bool agreed = false;  // Also keeps everyone who has agreed to be shown.

  // As in DetectOptions.
  Path sheet;
  bool mute = false;
  std::optional<std::vector<Masks>> masks;
};

struct AmongOptions {
  Index people = 0;  // How many the candidates were chosen from, with themselves.
  double false_match_rate = kUsualNamingRate;
  int top = 0;
};

struct ExpressionOptions {
  Path model;  // In place of the one that is installed.
  Path annotate;
};

struct ScanOptions {
  // Also drops the files of folders that are missing or empty, which may be merely unplugged: those
  // below the inputs, and those from which photos have come to the inputs.
  bool prune = false;

  bool cluster = false;  // Groups the unnamed faces afterwards.

  // The detector and limits are meant even if they are the defaults. Otherwise the defaults stand
  // for those that each folder was last given.
  bool search_is_given = false;

  Workers* workers = nullptr;  // To read the files on other machines.
};

struct ReembedOptions {
  // Changes over even if photos are out of reach. Their faces keep their labels, but match nothing
  // until a later run finds the photos.
  bool without_missing = false;
};

// Which photos and videos count. What is empty leaves none out.
struct MediaFilter {
  std::vector<std::string> with;     // People who are all in it, as find() finds them.
  std::vector<std::string> without;  // People of whom none is.

  // When it was taken, as "2019", "2019-07" or "2019-07-14". Both ends count, and a file that does
  // not say is left out.
  std::string from;
  std::string to;

  Path folder;

  bool operator==(const MediaFilter&) const = default;
};

struct FindOptions {
  // The share of other people's faces that may be listed. By default it is 0.001, or less in a
  // gallery so large that this would list more than ten of them.
  std::optional<double> false_match_rate;

  Path sheet;  // A picture of the faces that were found.
  Path copy;   // Copies of their photos and videos.

  MediaFilter filter;
  std::optional<int>
      best;  // Only so many: those where the face is largest, sharpest and least turned.

  // Everyone's copies are for giving away, so they lose their GPS position unless this is set.
  bool keep_location = false;

  Path album;  // A folder for pages with the photos, which open in a browser with no server.
};

// What a gallery keeps of photos beside what their files say. The files stay as they are.
struct AdjustOptions {
  std::vector<Path> paths;          // Scanned files and folders.
  std::vector<std::int64_t> media;  // Further ones, by their ids.
  bool only_undated = false;

  // As "1985", "1985-06" or "1985-06-01". An empty one takes back the date that a user gave.
  std::optional<std::string> date;
  int turn = 0;  // Clockwise, in degrees. It is for showing photos, in the app and in albums.
};

struct ClusterOptions {
  double false_match_rate = kUsualClusterRate;  // Higher makes fewer, larger clusters.
  Path sheet;                                   // A picture of the largest, a row each.
};

struct ForgetOptions {
  std::optional<std::string> name;
  std::vector<FaceId> faces;  // Unnamed ones to erase as well, such as look-alikes.
  Path sheet;                 // A picture of the look-alikes, with their numbers.
};

// One of the three.
struct ExportOptions {
  Path output;       // A folder for each person's numbered crops, or a .csv file of the labels.
  bool xmp = false;  // A sidecar beside each photo.
  Path copy;         // A folder for copies of the photos, with the names inside them.
};

struct ImportOptions {
  bool overwrite = false;  // Otherwise a face that has another name keeps it, and is reported.
};

}  // namespace facespan
