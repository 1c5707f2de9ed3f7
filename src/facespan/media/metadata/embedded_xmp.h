#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "facespan/core/files.h"

namespace facespan {

// The XMP inside a photo, as packets of XML. These functions throw InputError with the cause alone.

struct EmbeddedXmp {
  std::string packet;     // Empty if the photo has none.
  std::string extension;  // What did not fit into a JPEG's one segment.
};

EmbeddedXmp read_embedded_xmp(const Path& photo);

// How the stored pixels are turned, as an EXIF orientation. Regions in XMP refer to those pixels.
// It differs from orientation_of() where the decoder itself does the turning: in HEIC and AVIF.
int stored_orientation_of(const Path& photo);

// Whether the name ends as that of a RAW file other than DNG, into which programs write nothing.
bool is_makers_raw(const Path& photo);

using KeywordTest = std::function<bool(const std::string&)>;

// The photo's bytes with `packet` in place of its XMP, and the pixels as they are. If there is an
// `is_dropped`, those keywords leave its IPTC and EXIF. Nothing unless it is a JPEG, PNG, TIFF,
// DNG, WebP, HEIC or AVIF that has room for the packet.
std::optional<std::string> with_embedded_xmp(const Path& photo, std::string_view packet,
                                             const KeywordTest& is_dropped = {});

// Keywords that are parted by semicolons or commas, less those that are dropped.
std::string keywords_without(const std::string& keywords, const KeywordTest& is_dropped);

}  // namespace facespan
