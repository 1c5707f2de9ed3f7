#pragma once

// For this module's sources: Tags from EXIF and XMP, and credits back into a copy.

#include "facespan/media/tags.h"
#include "facespan/media/tiff.h"

namespace facespan {

// Of the first directory and of EXIF's, with a Live Photo's identifier.
tiff::Texts exif_texts(const tiff::Directory& first);

// XMP fills in what EXIF does not say.
Tags tags_from(const tiff::Texts& exif, std::string_view xmp);

// A time of EXIF, XMP or FFmpeg as Tags::taken has it. Empty if it is none, or that of a clock that
// was never set.
std::string time_taken(std::string_view written);

// The bytes of a PNG or a JPEG from encode_image(), with an EXIF block that holds nothing else.
std::string with_credits(std::string picture, const Credits& credits);

}  // namespace facespan
