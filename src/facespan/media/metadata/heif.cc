// HEIF (ISO/IEC 23008-12) keeps XMP as an item, like a picture. The box "meta" lists the items and
// says where their bytes lie. libheif can add an item to a file, but not replace one.

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan::metadata {
namespace {

constexpr std::string_view kXmpItemType{"mime\0application/rdf+xml\0", 25};  // With no name.

struct HeifBox {
  std::string_view type;
  std::string_view data;
  std::string_view whole;
};

std::vector<HeifBox> boxes_in(std::string_view bytes) {
  std::vector<HeifBox> boxes;
  for (; bytes.size() >= 8; bytes.remove_prefix(boxes.back().whole.size())) {
    const std::size_t stated = number_at(bytes, 0, 4);
    const std::size_t head = stated == 1 ? 16 : 8;
    const std::size_t size = stated == 1 ? number_at(bytes, 8, 8) : stated ? stated : bytes.size();
    boxes.push_back({bytes.substr(4, 4), slice(bytes, head, size - head), slice(bytes, 0, size)});
  }
  return boxes;
}

HeifBox box_among(const std::vector<HeifBox>& boxes, std::string_view type) {
  const auto found = std::ranges::find(boxes, type, &HeifBox::type);
  return found == boxes.end() ? HeifBox() : *found;
}

std::string heif_box(std::string_view type, std::string_view data) {
  return bytes_of(8 + data.size(), 4).append(type).append(data);
}

std::string_view tail(std::string_view bytes, std::size_t start) {
  return slice(bytes, start, bytes.size() - start);
}

// The box "iloc": where each item lies.
struct ItemPlaces {
  struct Place {
    std::size_t method = 0;  // With zero, offsets are in the file.
    std::vector<std::pair<std::size_t, std::size_t>> extents;  // Offsets and lengths.
  };
  std::map<std::size_t, Place> items;

  explicit ItemPlaces(std::string_view data) {
    std::size_t at = 0;
    const auto next = [&](std::size_t size) {
      return number_at(data, std::exchange(at, at + size), static_cast<int>(size));
    };
    const std::size_t version = next(4) >> 24;
    const std::size_t sizes = next(2);  // Of an offset, a length, a base and an index.
    for (std::size_t count = next(version < 2 ? 2 : 4); count > 0; --count) {
      Place& place = items[next(version < 2 ? 2 : 4)];
      place.method = version > 0 ? next(2) & 15 : 0;
      next(2);
      const std::size_t base = next(sizes >> 4 & 15);
      for (std::size_t extents = next(2); extents > 0; --extents) {
        if (version > 0) next(sizes & 15);
        const std::size_t offset = base + next(sizes >> 12);
        place.extents.emplace_back(offset, next(sizes >> 8 & 15));
        if (sizes >> 8 == 0) break;  // Without either, an item has one extent.
      }
    }
  }

  std::string box() const {
    std::string data = bytes_of(1 << 24, 4) + bytes_of(0x4400, 2) + bytes_of(items.size(), 2);
    for (const auto& [id, place] : items) {
      data += bytes_of(id, 2) + bytes_of(place.method, 2) + bytes_of(0, 2);
      data += bytes_of(place.extents.size(), 2);
      for (const auto& [offset, length] : place.extents)
        data += bytes_of(offset, 4) + bytes_of(length, 4);
    }
    return heif_box("iloc", data);
  }
};

// The items that describe the main picture, each with its type, name and what follows those.
std::map<std::size_t, std::string_view> descriptions_in(const std::vector<HeifBox>& meta) {
  const std::string_view references = box_among(meta, "iref").data;
  if (references.empty()) return {};
  std::map<std::size_t, std::string_view> types;
  for (const HeifBox& item : boxes_in(tail(box_among(meta, "iinf").data, 6)))
    types[number_at(item.data, 4, 2)] = tail(item.data, 8);
  std::map<std::size_t, std::string_view> descriptions;
  for (const HeifBox& link : boxes_in(tail(references, 4))) {
    for (std::size_t at = 4; link.type == "cdsc" && at < link.data.size(); at += 2) {
      if (slice(link.data, at, 2) != slice(box_among(meta, "pitm").data, 4, 2)) continue;
      descriptions[number_at(link.data, 0, 2)] = types[number_at(link.data, 0, 2)];
    }
  }
  return descriptions;
}

// The boxes of "meta" but for "iloc", with a new item for XMP if there is a `new_item`.
std::string listing_of(const std::vector<HeifBox>& meta, std::optional<std::size_t> new_item) {
  std::string listing;
  for (const HeifBox& box : meta) {
    if (box.type != "iloc" && !(new_item && (box.type == "iinf" || box.type == "iref")))
      listing += box.whole;
  }
  if (!new_item) return listing;
  const std::string id = bytes_of(*new_item, 2);
  const std::string_view items = box_among(meta, "iinf").data;
  std::string info = bytes_of(2 << 24, 4) + id + bytes_of(0, 2);
  listing += heif_box("iinf", bytes_of(number_at(items, 4, 2) + 1, 6).append(tail(items, 6)) +
                                  heif_box("infe", info.append(kXmpItemType)));
  std::string links(box_among(meta, "iref").data);
  if (links.empty()) links = bytes_of(0, 4);
  links +=
      heif_box("cdsc", (id + bytes_of(1, 2)).append(slice(box_among(meta, "pitm").data, 4, 2)));
  return listing + heif_box("iref", links);
}

// Blanks the main picture's XMP and takes keywords out of its EXIF. Returns the XMP's item.
std::optional<std::size_t> wipe_descriptions(std::string& file, const std::vector<HeifBox>& boxes,
                                             ItemPlaces& places, const KeywordTest& is_dropped) {
  std::optional<std::size_t> old_item;
  for (const auto& [id, type] : descriptions_in(boxes)) {
    const bool is_xmp = type.find(kXmpItemType.substr(4)) != std::string_view::npos;
    const ItemPlaces::Place& place = places.items[id];
    const std::string_view store = place.method == 0 ? file : box_among(boxes, "idat").data;
    for (const auto& [offset, length] : place.extents) {
      const std::string_view bytes = slice(store, offset, length);
      if (is_xmp) overwrite(file, bytes, std::string(length, ' '));
      if (type.starts_with("Exif") && is_dropped)
        overwrite(file, bytes, exif_without(bytes, is_dropped));
    }
    if (is_xmp && !old_item) old_item = id;
  }
  return old_item;
}

// Later versions of these boxes have wider ids, for more items than a photo has.
bool has_short_ids(const std::vector<HeifBox>& meta) {
  return std::ranges::none_of(meta, [](const HeifBox& box) {
    return (box.type == "pitm" || box.type == "iinf" || box.type == "iref") &&
           number_at(box.data, 0, 1) != 0;
  });
}

}  // namespace

bool is_heif(std::string_view file) {
  // Canon's CR3 is made of the same boxes.
  return file.size() >= 12 && file.substr(4, 4) == "ftyp" && file.substr(8, 4) != "crx ";
}

// The packet goes at the start of the box "mdat", which holds the items' bytes.
std::optional<std::string> heif_with(std::string file, std::string_view xmp,
                                     const KeywordTest& is_dropped) {
  const std::vector<HeifBox> top = boxes_in(file);
  const HeifBox meta = box_among(top, "meta");
  const HeifBox mdat = box_among(top, "mdat");
  const std::vector<HeifBox> boxes = boxes_in(tail(meta.data, 4));
  // A sequence of pictures has offsets of its own.
  if (!has_short_ids(boxes) || !box_among(top, "moov").whole.empty() || mdat.whole.empty() ||
      mdat.whole.data() < meta.whole.data() || file.size() > INT32_MAX) {
    return std::nullopt;
  }

  ItemPlaces places(box_among(boxes, "iloc").data);
  const std::optional<std::size_t> old_item = wipe_descriptions(file, boxes, places, is_dropped);
  constexpr std::size_t kNewItem = 0xFF00;  // Above those of groups, which share the items' ids.
  if (!old_item && places.items.lower_bound(kNewItem) != places.items.end()) return std::nullopt;

  const std::string listing = std::string(meta.data.substr(0, 4)) +
                              listing_of(boxes, old_item ? std::nullopt : std::optional(kNewItem));
  ItemPlaces::Place& packet = places.items[old_item.value_or(kNewItem)] = {0, {{0, xmp.size()}}};
  const auto offset_of = [&](std::string_view part) {
    return static_cast<std::size_t>(part.data() - file.data());
  };
  const std::size_t meta_end = offset_of(meta.whole) + meta.whole.size();
  const std::string between = file.substr(meta_end, offset_of(mdat.whole) - meta_end);
  const std::size_t start =
      offset_of(meta.whole) + 8 + listing.size() + places.box().size() + between.size() + 8;
  for (auto& [id, place] : places.items) {
    for (auto& [offset, length] : place.extents) {
      if (&place == &packet) {
        offset = start;
      } else if (place.method == 0) {
        if (offset < offset_of(mdat.data)) return std::nullopt;
        offset += start + xmp.size() - offset_of(mdat.data);
      }
    }
  }
  return file.substr(0, offset_of(meta.whole)) + heif_box("meta", listing + places.box()) +
         between + heif_box("mdat", std::string(xmp).append(mdat.data)) +
         file.substr(offset_of(mdat.whole) + mdat.whole.size());
}

}  // namespace facespan::metadata
