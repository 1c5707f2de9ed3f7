#include "facespan/gallery/interchange/photo_names.h"

#include "facespan/core/hash.h"
#include "facespan/core/text.h"
#include "facespan/gallery/store/faces.h"
#include "facespan/gallery/store/labels.h"
#include "facespan/gallery/store/media.h"
#include "facespan/media/orientation.h"

namespace facespan {
namespace {

bool is_one_name(const std::string& a, const std::string& b) { return name_key(a) == name_key(b); }

bool answers_to(const Label& label, const std::string& name) {
  return label.name && is_one_name(*label.name, name);
}

}  // namespace

PhotoNames::PhotoNames(const Gallery& gallery, MediaId media, Path photo)
    : photo_(std::move(photo)),
      identity_(identity_of(gallery)),
      size_(gallery.media(media).size),
      faces_(gallery.faces(all_faces_in(gallery, media))),
      forgotten_(gallery, media, faces_) {
  for (const StoredFace& face : faces_) {
    std::vector<Label>& labels = labels_[face.id] = {face.label};
    for (const FormerLabel& former : former_labels_of(gallery, face.id))
      labels.push_back(former.label);
  }
}

Index PhotoNames::named_faces() const {
  return std::ranges::count_if(faces_, [](auto& face) { return face.label.name.has_value(); });
}

bool PhotoNames::was_judged() const {
  const auto is_judged = [](const Label& label) {
    return label.name || !label.refused.empty() || label.state == FaceState::kNotAFace;
  };
  return !forgotten_.empty() ||
         std::ranges::any_of(labels_ | std::views::values | std::views::join, is_judged);
}

// An undone edit leaves no trace in the gallery, so the region itself must tell who wrote it. A
// name that another program has changed no longer fits its mark. A gallery that is made anew has
// another identity, and so wipes no name that it has yet to import. "a.jpg" and "a.png" share
// "a.xmp", hence the extension.
std::string PhotoNames::mark_of(const std::string& name) const {
  return sha256(fmt::format("{}/{}/{}", identity_, extension_of(photo_), name)).substr(0, 16);
}

bool PhotoNames::is_own(const Region& region) const { return region.mark == mark_of(region.name); }

int PhotoNames::orientation() const {
  if (!orientation_) orientation_ = stored_orientation_of(photo_);
  return *orientation_;
}

Box PhotoNames::pixels_of(const Region& region) const {
  return scaled_box(upright_box(region.box, orientation()), size_);
}

// A region with no box may mean any face.
bool PhotoNames::lies_on(const Region& region, const StoredFace& face) const {
  return region.box.empty() || overlap(face.face.box, pixels_of(region)) >= kSameFace;
}

bool PhotoNames::has(const Region& region) const {
  return std::ranges::any_of(faces_, [&](const StoredFace& face) {
    return answers_to(face.label, region.name) && lies_on(region, face);
  });
}

bool PhotoNames::has_withdrawn(const Region& region) const {
  const auto denies = [&](const StoredFace& face) {
    const bool had_name = std::ranges::any_of(
        labels_.at(face.id), [&](const Label& label) { return answers_to(label, region.name); });
    if (region.box.empty()) return had_name;
    return lies_on(region, face) &&
           (had_name || face.label.name || face.label.refuses(region.name) ||
            face.label.state == FaceState::kNotAFace);
  };
  return !has(region) && (is_own(region) || forgotten_.hold(pixels_of(region)) ||
                          std::ranges::any_of(faces_, denies));
}

bool PhotoNames::Revision::drops(const std::string& keyword) const {
  return is_utf8(keyword) && std::ranges::any_of(withdrawn, std::bind_front(is_one_name, keyword));
}

PhotoNames::Revision PhotoNames::revise(Xmp& xmp, std::span<const Region> others) const {
  const cv::Size stored_size = orientation() >= 5 ? cv::Size(size_.height, size_.width) : size_;
  for (const Region& region : others) {
    if (!region.box.empty()) xmp.add_region(region, stored_size);
  }

  // Another program's region stays if it has the name as the gallery spells it: a user drew it.
  Revision revision;
  revision.withdrawn = xmp.remove_regions([&](const Region& region) {
    if (has_withdrawn(region)) {
      revision.held_withdrawn |= !region.name.empty();
      return true;
    }
    const auto is_exact = [&](const StoredFace& face) { return face.label.name == region.name; };
    return has(region) &&
           (is_own(region) || region.box.empty() || std::ranges::none_of(faces_, is_exact));
  });
  const std::vector<Region> kept = xmp.regions();
  for (const StoredFace& face : faces_) {
    const std::optional<std::string>& name = face.label.name;
    const auto is_its = [&](const Region& region) {
      return region.name == name && lies_on(region, face);
    };
    if (!name || std::ranges::any_of(kept, is_its)) continue;
    const Box upright = scaled_box(face.face.box, {1.0F / size_.width, 1.0F / size_.height});
    xmp.add_region({*name, stored_box(upright, orientation()), mark_of(*name)}, stored_size);
  }

  for (const Label& label : labels_ | std::views::values | std::views::join) {
    if (label.name) revision.withdrawn.push_back(*label.name);
  }
  for (const Region& region : xmp.regions()) {
    if (!region.box.empty())
      std::erase_if(revision.withdrawn, std::bind_front(is_one_name, region.name));
  }
  const auto drops = std::bind_front(&Revision::drops, &revision);
  xmp.remove_regions([&](const Region& region) { return drops(region.name); });
  revision.held_withdrawn |= xmp.remove_keywords(drops);

  xmp.align_regions(stored_size);
  for (const StoredFace& face : faces_) {
    if (face.label.name) xmp.add_person(*face.label.name);
  }
  return revision;
}

std::vector<Region> not_covered(std::vector<Region> regions, std::span<const Region> above) {
  std::erase_if(regions, [&](const Region& region) {
    return region.name.empty() || std::ranges::any_of(above, [&](const Region& other) {
             return region.box.empty()
                        ? is_one_name(region.name, other.name)
                        : !other.name.empty() && overlap(region.box, other.box) >= kSameFace;
           });
  });
  return regions;
}

}  // namespace facespan
