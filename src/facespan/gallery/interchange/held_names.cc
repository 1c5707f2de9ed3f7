#include "facespan/gallery/interchange/held_names.h"

#include "facespan/core/text.h"
#include "facespan/gallery/interchange/sidecar.h"

namespace facespan {
namespace {

void add_regions(std::vector<Region> more, const PhotoNames* names, std::vector<Region>& regions) {
  for (const Region& region : not_covered(std::move(more), regions)) {
    if (names == nullptr || !names->has_withdrawn(region)) regions.push_back(region);
  }
}

HeldNames names_in_xmp(const Path& photo, const PhotoNames* names) {
  const std::optional<Path> sidecar = sidecar_of(photo);
  const Xmp first = sidecar ? read_sidecar(*sidecar) : Xmp::inside(photo);
  HeldNames held{not_covered(first.regions(), {}), first.people_shown()};
  if (!sidecar) return held;
  try {
    const Xmp inside = Xmp::inside(photo);
    add_regions(inside.regions(), names, held.regions);
    std::ranges::copy(inside.people_shown(), std::back_inserter(held.shown));
  } catch (const InputError&) {
    if (held.regions.empty()) throw;  // Otherwise the sidecar stands in for what is damaged.
  }
  return held;
}

}  // namespace

HeldNames NameReader::of(const Path& photo, const PhotoNames* names) {
  HeldNames held = names_in_xmp(photo, names);
  const std::vector<Region> picasa = picasa_.regions_of(photo);
  held.lost_names = std::ranges::count(picasa, "", &Region::name);
  add_regions(picasa, names, held.regions);
  if (const std::optional<TakeoutNote> google = takeout_.of(photo))
    std::ranges::copy(google->people, std::back_inserter(held.shown));

  std::set<std::string> listed;
  for (const Region& region : held.regions) {
    if (is_utf8(region.name)) listed.insert(name_key(region.name));
  }
  std::erase_if(held.shown, [&](const std::string& name) {
    return !listed.insert(name_key(name)).second || (names && names->has_withdrawn({name}));
  });
  return held;
}

bool NameReader::has_news(const Gallery& gallery, MediaId media, const Path& photo) try {
  const HeldNames held = of(photo, nullptr);
  if (held.regions.empty() && held.shown.empty()) return false;
  const PhotoNames names(gallery, media, photo);
  const auto is_news = [&](const Region& region) {
    return !names.has(region) && !names.has_withdrawn(region);
  };
  return std::ranges::any_of(held.regions,
                             [&](const Region& one) { return !one.box.empty() && is_news(one); }) ||
         std::ranges::any_of(held.shown, [&](const std::string& name) { return is_news({name}); });
} catch (const InputError&) {
  return false;
}

}  // namespace facespan
