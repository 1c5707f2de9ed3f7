#pragma once

// What changing and searching a gallery reports.

#include "facespan/data/labelled_photo.h"
#include "facespan/face/describe/flaws.h"
#include "facespan/gallery/gallery.h"
#include "facespan/media/passed_over.h"

namespace facespan {

struct Enrollment {
  // A photo with several faces, and the one that was taken.
  struct Choice {
    LabelledPhoto photo;
    int face_count = 0;
    Box box;
    bool by_agreement = false;  // With the person's other photos; if not, it is the main face.
  };

  // A photo that looks filed under the wrong person. Only a strict enrolment holds it back.
  struct Doubt {
    LabelledPhoto photo;
    std::optional<std::string> looks_like;
    bool is_before_birth = false;

    std::string advice() const;
  };

  enum class Status { kAdded, kAlreadyEnrolled, kHeldBack };

  // What became of the face of one photo.
  struct Outcome {
    Index position = 0;  // Of its photo, among those of the enrolment.
    LabelledPhoto photo;
    Status status = Status::kAdded;
    std::optional<FaceId> id;  // Unless the gallery lacks it.
    Face face;
    std::vector<Flaw> flaws;
    std::optional<Doubt> doubt;

    std::vector<std::string> advice() const;  // On each flaw, and then on the doubt.
  };

  // Two names that look like one person's. Until they are merged, that person is unknown.
  struct Alias {
    std::string name;
    std::string other;

    std::string advice() const;
  };

  bool has_no_face() const {
    return faces.empty() && added + already_enrolled == 0 && !without_face.empty();
  }
  Index held_back() const { return std::ranges::count(faces, Status::kHeldBack, &Outcome::status); }

  Index added = 0;
  Index already_enrolled = 0;
  std::vector<Outcome> faces;
  std::vector<LabelledPhoto> without_face;
  std::vector<Choice> choices;
  std::vector<Doubt> doubts;
  std::vector<Alias> aliases;
  std::vector<Skipped> skipped;
  PassedOver passed_over;
};

struct LabelChecks {
  // A face that is more like someone else, or just unlike the others with its name.
  struct Doubt {
    FaceId face = 0;
    std::optional<std::string> looks_like;
    bool is_before_birth = false;  // By its photo's date.
  };

  std::vector<Doubt> doubts;
  std::vector<Enrollment::Alias> aliases;
};

// A folder that was scanned, and that a scan with no inputs brings up to date.
struct LibraryFolder {
  Path path;
  std::int64_t files = 0;
  bool in_reach = false;
  std::vector<Path> excluded;  // The subfolders that a user has left out.
};

// A named face whose photo is gone. It stays, and gets its photo back if that turns up.
struct LostLabel {
  FaceId face = 0;
  std::string name;
  Path path;  // Where the photo was.
};

struct ScanReport {
  Index files = 0;  // The photos and videos that were listed and not passed over.
  Index unchanged = 0;
  Index moved = 0;  // Known by their content: moved, renamed, copied or touched.
  Index read = 0;
  Index faces = 0;         // Added.
  Index removed = 0;       // Deleted since an earlier scan.
  Index out_of_reach = 0;  // Of missing or empty folders; kept.
  Index with_names = 0;    // Photos that were read, and whose XMP or notes have names to import.
  std::vector<LostLabel> lost_labels;
  std::vector<Skipped> skipped;
  std::vector<Skipped> incomplete;  // Files of which a part was read.
  PassedOver passed_over;
};

struct Reembedding {
  Index embedded = 0;
  Index missing = 0;  // Faces that are left without an embedding.
  bool in_use = false;
  std::string encoder;  // Its name.
  std::vector<Skipped> skipped;
};

struct Hit {
  StoredFace face;
  float similarity = 0;
  float threshold = 0;      // What this face needs. One that bears the name is listed in any case.
  bool is_chained = false;  // It does not pass by itself, but is linked to faces that do.
  int settles = 0;          // About how many further faces a yes for it would bring into question.
  std::vector<Path> lesser_copies;  // Of its photo: resized, or saved again.
};

struct Found {
  std::vector<Hit> hits;  // Best first. Of the faces in one photo, only the best.
  double false_match_rate = 0;
  std::int64_t searched = 0;

  std::vector<Skipped> not_copied;
};

struct Cluster {
  ClusterId id = 0;
  std::int64_t faces = 0;
  FaceId clearest = 0;
};

// The files and folders outside a gallery that hold a person.
struct Holders {
  std::vector<Path> own_sidecars;  // Forgetting takes the person out of these.
  std::vector<Path> sidecars;      // Those of other programs, and those that cannot be changed.
  std::vector<Path> outputs;       // Copies, crops, sheets and tables.
};

// What forgetting erases.
struct Erasure {
  std::optional<Person> person;  // With every face that bears their name.

  // Faces without a name: those that are surely the person's, and those that a user has confirmed.
  std::vector<FaceId> unnamed;

  // The other unnamed faces that may be theirs, the likeliest first. They are left unless
  // confirmed.
  std::vector<Hit> look_alikes;

  Holders holders;
};

// What is left of a person for the user to see to.
struct Remains {
  std::vector<Path> paths;  // That spell out their name, but whose photos hold someone else.
  std::string trouble;      // Why traces may be left in the cache or the file; empty if none are.
  Holders holders;

  Remains& operator+=(const Remains& more);
};

struct Exported {
  Index faces = 0;
  Index files = 0;
  Index copies_with_sidecar = 0;              // Their XMP could not be put inside them.
  std::vector<Path> holding_withdrawn_names;  // Inside them, where an export changes nothing.
  std::vector<Skipped> skipped;
};

struct Imported {
  // Someone whose faces were erased, as the other gallery had forgotten them.
  struct Forgotten {
    std::string name;
    Index faces = 0;
    Index left =
        0;  // Their faces in photos that the other lacks. With none, the name is erased too.
  };

  Index named = 0;
  Index already_named = 0;
  Index drawn = 0;  // Faces that the gallery did not have.
  Index files = 0;  // That it did not have either, from another gallery.
  std::vector<Skipped> skipped;
  std::vector<Forgotten> forgotten;
  Remains remains;  // Of those.
};

}  // namespace facespan
