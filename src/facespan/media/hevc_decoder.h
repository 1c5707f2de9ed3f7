#pragma once

namespace facespan {

// Has libheif decode the pictures in HEIC files with FFmpeg, which gives the same pixels as its own
// libde265 in under half the time. Call it once.
void decode_heic_with_ffmpeg();

}  // namespace facespan
