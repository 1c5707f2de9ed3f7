#pragma once

// Tags from EXIF and XMP, and credits back into a copy.

#include "facespan/media/tags.h"
#include "facespan/media/tiff.h"

namespace facespan {

// Of the first directory and of EXIF's, with a Live Photo's identifier.
tiff::Texts exif_texts(const tiff::Directory& first);

// XMP fills in what EXIF does not say.
Tags tags_from(const tiff::Texts& exif, std::string_view xmp);

// The date that a packet of XMP gives. Empty if it gives none.
std::string date_in_xmp(std::string_view xmp);

// The bytes of a PNG or a JPEG from encode_image(), with an EXIF block that holds nothing else.
std::string with_credits(std::string picture, const Credits& credits);

}  // namespace facespan
