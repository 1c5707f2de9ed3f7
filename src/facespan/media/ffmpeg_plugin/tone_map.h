#pragma once

// For this plugin's sources. libswscale can map tones too, but takes seconds to set itself up for
// each video.

extern "C" {
#include <libavutil/pixfmt.h>
}

#include "facespan/media/image.h"

namespace facespan {

bool is_hdr(AVColorTransferCharacteristic transfer);

// From 16-bit RGB in HLG or PQ to an ordinary picture, at the levels of ITU-R BT.2408. What is
// brighter than paper white is compressed, and not cut off.
Image tone_mapped(const cv::Mat3w& frame, AVColorTransferCharacteristic transfer,
                  AVColorPrimaries primaries);

}  // namespace facespan
