#include "facespan/core/hash.h"
#include "facespan/gallery/interchange/label_files.h"
#include "facespan/gallery/interchange/xmp.h"
#include "facespan/gallery/labels/forgotten_places.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media.h"
#include "facespan/media/orientation.h"

namespace facespan {
namespace {

// What the gallery has to say in the sidecar of one photo.
class SidecarExport {
 public:
  SidecarExport(const Gallery& gallery, std::string identity, MediaId media, Path photo)
      : gallery_(gallery),
        identity_(std::move(identity)),
        photo_(std::move(photo)),
        size_(gallery.media(media).size),
        faces_(gallery.faces(all_faces_in(gallery, media))),
        forgotten_(gallery, media, faces_) {}

  // How many names it wrote; nothing if the sidecar needs no change. Throws PhotoError.
  std::optional<Index> write() {
    if (!has_news()) return std::nullopt;
    orientation_ = orientation_of(current_file(gallery_, {&photo_, 1}));
    std::vector<Region> regions;
    for (const StoredFace& face : faces_) {
      if (const auto& name = face.label.name)
        regions.push_back({*name, place_of(face.face.box), mark_of(*name)});
    }
    const auto withdrawn = std::bind_front(&SidecarExport::is_withdrawn, this);
    const Path sidecar = sidecar_of(photo_).value_or(photo_.native() + ".xmp");
    try {
      if (regions.empty() && std::ranges::none_of(read_regions(sidecar), withdrawn))
        return std::nullopt;
      write_regions(sidecar, regions,
                    orientation_ >= 5 ? cv::Size(size_.height, size_.width) : size_, withdrawn);
    } catch (const InputError& error) {
      throw PhotoError(photo_, fmt::format("{}: {}", sidecar.filename(), error.what()));
    }
    return std::ssize(regions);
  }

 private:
  // An undone edit leaves no trace in the gallery, so the region itself must tell who wrote it. A
  // name that another program has changed no longer fits its mark. "a.jpg" and "a.png" share
  // "a.xmp", hence the extension.
  std::string mark_of(const std::string& name) const {
    return sha256(fmt::format("{}/{}/{}", identity_, extension_of(photo_), name)).substr(0, 16);
  }

  bool is_own(const Region& region) const { return region.mark == mark_of(region.name); }

  // The face's label, and those before it that undoing would bring back.
  std::vector<Label> labels_of(const StoredFace& face) const {
    std::vector<Label> labels{face.label};
    for (const FormerLabel& former : former_labels_of(gallery_, face.id))
      labels.push_back(former.label);
    return labels;
  }

  // If not, a photo that has changed or a sidecar that cannot be read is no fault of the export.
  bool has_news() const {
    const auto is_judged = [](const Label& label) {
      return label.name || !label.refused.empty() || label.state == FaceState::kNotAFace;
    };
    const auto was_judged = [&](const StoredFace& face) {
      return std::ranges::any_of(labels_of(face), is_judged);
    };
    if (!forgotten_.empty() || std::ranges::any_of(faces_, was_judged)) return true;
    const std::optional<Path> sidecar = sidecar_of(photo_);
    try {
      return sidecar && std::ranges::any_of(read_regions(*sidecar),
                                            std::bind_front(&SidecarExport::is_own, this));
    } catch (const InputError&) {
      return false;
    }
  }

  bool is_withdrawn(const Region& region) const {
    const Box upright = upright_box(region.box, orientation_);
    const Box box(upright.x * size_.width, upright.y * size_.height, upright.width * size_.width,
                  upright.height * size_.height);
    const auto had_name = [&](const Label& label) {
      return label.name && name_key(*label.name) == name_key(region.name);
    };
    const auto denies = [&](const StoredFace& face) {
      return overlap(face.face.box, box) >= kSameFace &&
             (face.label.state == FaceState::kNotAFace || face.label.refuses(region.name) ||
              std::ranges::any_of(labels_of(face), had_name));
    };
    return is_own(region) || forgotten_.hold(box) || std::ranges::any_of(faces_, denies);
  }

  Box place_of(const Box& box) const {
    return stored_box({box.x / size_.width, box.y / size_.height, box.width / size_.width,
                       box.height / size_.height},
                      orientation_);
  }

  const Gallery& gallery_;
  std::string identity_;
  Path photo_;
  cv::Size size_;
  std::vector<StoredFace> faces_;
  ForgottenPlaces forgotten_;
  int orientation_ = 1;
};

}  // namespace

Exported export_xmp(const Gallery& gallery) {
  // A gallery that is made anew has another, and so wipes no name that it has yet to import.
  const std::string identity = std::to_string(identity_of(gallery));
  Exported exported;
  for (const MediaId media : all_photos(gallery)) {
    const bool has_names = has_named_face(gallery, media);
    for (const Path& photo : gallery.media(media).paths) {
      if (!has_names && !sidecar_of(photo)) continue;
      try {
        const std::optional<Index> names = SidecarExport(gallery, identity, media, photo).write();
        exported.files += names ? 1 : 0;
        exported.faces += names.value_or(0);
      } catch (const PhotoError& error) {
        exported.skipped.push_back({photo, error.cause()});
      }
    }
  }
  return exported;
}

}  // namespace facespan
