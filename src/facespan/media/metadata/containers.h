#pragma once

// For this module's sources: where each kind of file keeps its metadata. These work on a file's
// bytes, as libvips and libtiff write a file only by encoding its pixels again. They throw
// InputError if what they need is damaged.

#include <optional>

#include "facespan/media/metadata/embedded_xmp.h"

namespace facespan::metadata {

bool is_jpeg(std::string_view file);
std::string coded_picture_of_jpeg(std::string_view file);  // Its tables and scans. Never throws.
EmbeddedXmp xmp_of_jpeg(std::string_view file);
std::optional<std::string> jpeg_with(std::string_view file, std::string_view xmp,
                                     const KeywordTest& is_dropped);

bool is_png(std::string_view file);
std::string png_chunk(std::string_view type, const std::string& data);
std::string xmp_of_png(std::string_view file);
void erase_packed_metadata_of_png(std::string& file);  // And mends the checksums of the rest.
std::string png_with(std::string_view file, std::string_view xmp, const KeywordTest& is_dropped);

// Also DNG and most other RAW files. Not BigTIFF.
bool is_tiff(std::string_view file);
std::string xmp_of_tiff(std::string_view file);
std::optional<std::string> tiff_with(std::string file, std::string_view xmp,
                                     const KeywordTest& is_dropped);

// Each of these gives as many bytes as it takes.
std::string exif_without(std::string_view exif, const KeywordTest& is_dropped);
std::string iptc_without(std::string_view iptc, const KeywordTest& is_dropped);
std::string photoshop_resources_without(std::string resources, const KeywordTest& is_dropped);
std::string windows_keywords_without(std::string_view utf16, const KeywordTest& is_dropped);

// HEIC and AVIF. The orientation is that of the turns and mirrorings that decoding applies.
bool is_heif(std::string_view file);
int orientation_of_heif(std::string_view file);
std::optional<std::string> heif_with(std::string file, std::string_view xmp,
                                     const KeywordTest& is_dropped);

bool is_webp(std::string_view file);
std::string webp_with(std::string_view file, std::string_view xmp, const KeywordTest& is_dropped);

}  // namespace facespan::metadata
