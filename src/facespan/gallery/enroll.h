#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "facespan/data/labelled_photos.h"
#include "facespan/face/calibration.h"
#include "facespan/gallery/gallery.h"

namespace facespan {

struct EnrollOptions {
  // Whether a file whose content has changed takes the place of what was enrolled from it. That
  // suits a folder of people, but not one file name that is used again for each new snapshot.
  bool replace_changed = true;
};

struct Enrollment {
  // A photo with several faces, and the one that was taken.
  struct Choice {
    LabelledPhoto photo;
    int face_count = 0;
    Box box;
    bool by_agreement = false;  // With the person's other photos; if not, it is the main face.
  };

  // A photo that looks filed under the wrong person. It is enrolled all the same.
  struct Doubt {
    LabelledPhoto photo;
    std::optional<std::string> looks_like;
  };

  // It is enrolled, but plays no part in naming.
  struct PoorPhoto {
    LabelledPhoto photo;
    Face face;
  };

  // Two names that look like one person's. Until they are merged, that person is unknown.
  struct Alias {
    std::string name;
    std::string other;

    std::string advice() const;
  };

  Index added = 0;
  Index already_enrolled = 0;
  std::vector<LabelledPhoto> without_face;
  std::vector<Choice> choices;
  std::vector<Doubt> doubts;
  std::vector<PoorPhoto> too_poor;
  std::vector<Alias> aliases;
  std::vector<Skipped> skipped;
};

// Adds to the gallery the face of each photo's person. Photos that it has are not read again, one
// that was moved to another person's folder goes with it, and an interrupted run leaves a sound
// gallery that the next completes. It undoes no edit: a new photo under a name that was
// renamed or merged goes to that person.
Enrollment enroll(Gallery& gallery, std::span<const LabelledPhoto> photos, const FaceReader& reader,
                  const Calibration& calibration, const EnrollOptions& options = {});

// As enroll(). It also reports as skipped what the listing passed over, and the photos of each
// person of whom no face was found.
Enrollment enroll_listed(Gallery& gallery, const LabelledPhotos& listed, const FaceReader& reader,
                         const Calibration& calibration, const EnrollOptions& options = {});

// The same into the gallery at `path`, which is made if need be.
Enrollment enroll_into(const Path& path, const LabelledPhotos& listed, const FaceReader& reader,
                       const EnrollOptions& options = {});

// The photos at or below `inputs`, all labelled `name`. Throws InputError if there are none.
LabelledPhotos photos_of(const std::string& name, std::span<const Path> inputs);

// Adds the person's face from each image, which has no file, as an edit that can be undone.
Enrollment enroll_images(Gallery& gallery, const std::string& name, std::span<const Image> images,
                         const FaceReader& reader);

}  // namespace facespan
