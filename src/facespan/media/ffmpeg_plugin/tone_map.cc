#include "facespan/media/ffmpeg_plugin/tone_map.h"

extern "C" {
#include <libavutil/csp.h>
}

#include <cmath>
#include <vector>

namespace facespan {
namespace {

constexpr int kTop = 65535;
constexpr double kPaperWhite = 203;  // In candelas a square metre, as the next.
constexpr double kHlgPeak = 1000;

// The values of a function from 0 to 1, in 16-bit steps.
template <class Value, class Function>
std::vector<Value> tabulated(Function function) {
  std::vector<Value> table(kTop + 1);
  for (int i = 0; i <= kTop; ++i) table[i] = cv::saturate_cast<Value>(function(1.0 * i / kTop));
  return table;
}

int step_of(float share) { return std::clamp(cvRound(share * kTop), 0, kTop); }

double light_of_pq(double signal) {
  std::array light{signal, signal, signal};
  av_csp_itu_eotf(AVCOL_TRC_SMPTE2084)(10'000, 0, light.data());
  return light[0] / kPaperWhite;
}

cv::Matx33d to_xyz(AVColorPrimaries primaries) {
  const AVColorPrimariesDesc* known = av_csp_primaries_desc_from_id(primaries);
  const auto& [white, corners] = known ? *known : *av_csp_primaries_desc_from_id(AVCOL_PRI_BT2020);
  const auto xyz = [](const AVCIExy& point) {
    return cv::Vec3d(av_q2d(point.x), av_q2d(point.y), 1 - av_q2d(point.x) - av_q2d(point.y));
  };
  const cv::Vec3d r = xyz(corners.r);
  const cv::Vec3d g = xyz(corners.g);
  const cv::Vec3d b = xyz(corners.b);
  const cv::Matx33d columns(r[0], g[0], b[0], r[1], g[1], b[1], r[2], g[2], b[2]);
  return columns * cv::Matx33d::diag(columns.inv() * (xyz(white) / av_q2d(white.y)));
}

// The factor that leaves light as it is up to a knee, and bends the rest towards white.
float compression_of(float brightest) {
  constexpr float kKnee = 0.6F;
  if (brightest <= kKnee) return 1;
  const float excess = (brightest - kKnee) / (1 - kKnee);
  return (kKnee + (1 - kKnee) * excess / (1 + excess)) / brightest;
}

}  // namespace

bool is_hdr(AVColorTransferCharacteristic transfer) {
  return transfer == AVCOL_TRC_ARIB_STD_B67 || transfer == AVCOL_TRC_SMPTE2084;
}

Image tone_mapped(const cv::Mat3w& frame, AVColorTransferCharacteristic transfer,
                  AVColorPrimaries primaries) {
  static const auto kPq = tabulated<float>(light_of_pq);
  // HLG holds the light of the scene, which a screen raises to the power of 1.2 (ITU-R BT.2100).
  static const auto kHlg = tabulated<float>(av_csp_trc_func_inv_from_id(AVCOL_TRC_ARIB_STD_B67));
  static const auto kHlgGain =
      tabulated<float>([](double scene) { return std::pow(scene, 0.2) * kHlgPeak / kPaperWhite; });
  static const auto kCoded =
      tabulated<uchar>([](double light) { return 255 * std::pow(light, 1 / 2.4); });

  const bool is_hlg = transfer == AVCOL_TRC_ARIB_STD_B67;
  const float* light = is_hlg ? kHlg.data() : kPq.data();
  const cv::Matx33f m = to_xyz(AVCOL_PRI_BT709).inv() * to_xyz(primaries);
  Image mapped(frame.size(), CV_8UC3);
  for (int row = 0; row < frame.rows; ++row) {
    const auto* in = frame.ptr<ushort>(row);
    uchar* out = mapped.ptr(row);
    for (int column = 0; column < frame.cols; ++column, in += 3, out += 3) {
      const auto mixed = [&](int i) {
        return m(i, 0) * light[in[0]] + m(i, 1) * light[in[1]] + m(i, 2) * light[in[2]];
      };
      const float r = mixed(0);
      const float g = mixed(1);
      const float b = mixed(2);
      float gain = is_hlg ? kHlgGain[step_of(0.2126F * r + 0.7152F * g + 0.0722F * b)] : 1;
      gain *= compression_of(gain * std::max({r, g, b}));  // One for all three keeps the hue.
      out[0] = kCoded[step_of(gain * r)];
      out[1] = kCoded[step_of(gain * g)];
      out[2] = kCoded[step_of(gain * b)];
    }
  }
  return mapped;
}

}  // namespace facespan
