#include "facespan/face/describe/flaws.h"

#include <opencv2/imgproc.hpp>

#include "facespan/face/describe/align.h"
#include "facespan/face/describe/quality.h"

namespace facespan {
namespace {

// Parts of a face that is aligned in 112 pixels, where the eyes are at (38, 52) and (74, 52).
// Levels are compared as ratios, so that neither the light nor the colour of the skin counts.
class FaceParts {
 public:
  FaceParts(const Image& picture, const Face& face)
      : colour_(to_rgb(aligned_face(picture, face, 112, Border::kContinued))) {
    cv::GaussianBlur(to_gray(colour_), gray_, {}, 1);
  }

  // In any skin the highlights and the whites of the eyes are brighter than this.
  bool is_dark() const {
    constexpr int kDarkLevel = 64;
    const Image face = gray_({26, 36, 60, 66});
    return cv::countNonZero(face > kDarkLevel) < face.size().area() / 20;
  }

  // Where nostrils and lips should be there is nothing. Or cheeks, nose and chin all have another
  // colour than the brow, as they have not with a beard, a shadow or a fringe.
  bool has_covered_mouth() const {
    constexpr double kOtherHue = 0.3;  // These two are logarithms of ratios.
    constexpr double kDarker = 0.6;
    double hue = INFINITY;
    double darker = INFINITY;
    for (const cv::Rect& above : {cv::Rect(50, 36, 12, 14), cv::Rect(52, 48, 8, 8)}) {
      for (const cv::Rect& below : {cv::Rect(32, 76, 12, 10), cv::Rect(68, 76, 12, 10),
                                    cv::Rect(50, 74, 12, 8), cv::Rect(46, 96, 20, 8)}) {
        const Eigen::Array3d change = log_colour(above) - log_colour(below);
        hue = std::min(hue, (change - change.mean()).matrix().norm());
        darker = std::min(darker, change.mean());
      }
    }
    return is_blank(mouth_contrast(), eye_contrast()) || hue > kOtherHue || darker > kDarker;
  }

  // Both are far darker than the cheeks, or there is nothing, or an even band runs across. A
  // detector places covered eyes badly, so the rows around them count too.
  bool has_covered_eyes() const {
    constexpr double kDarkGlasses = 0.3;
    constexpr double kEvenBand = 0.08;
    const double cheeks = (level({32, 70, 12, 10}) + level({68, 70, 12, 10})) / 2;
    for (int row = 38; row <= 58; row += 2) {
      if (std::max(level({29, row, 18, 10}), level({65, row, 18, 10})) < kDarkGlasses * cheeks ||
          contrast({28, row, 56, 8}) < kEvenBand * mouth_contrast())
        return true;
    }
    return is_blank(eye_contrast(), mouth_contrast());
  }

 private:
  static constexpr double kBlack = 10;  // Added to each level, as the darkest are mostly noise.

  // Also against the other part, as a blur or a haze flattens both.
  static bool is_blank(double contrast, double other) {
    return contrast < std::min(0.07, 0.3 * other);
  }

  double level(const cv::Rect& part) const { return cv::mean(gray_(part))[0] + kBlack; }

  Eigen::Array3d log_colour(const cv::Rect& part) const {
    const cv::Scalar mean = cv::mean(colour_(part));
    return (Eigen::Array3d(mean[0], mean[1], mean[2]) + kBlack).log();
  }

  double contrast(const cv::Rect& part) const {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(gray_(part), mean, deviation);
    return deviation[0] / (mean[0] + 2 * kBlack);
  }

  double mouth_contrast() const { return contrast({40, 78, 32, 22}); }
  double eye_contrast() const {
    return std::max(contrast({28, 46, 20, 12}), contrast({64, 46, 20, 12}));
  }

  Image colour_;
  Image gray_;
};

}  // namespace

std::vector<Flaw> flaws_of(const Face& face, const Image& picture, const Face& in_picture) {
  if (is_whole_photo(face)) return {};
  const std::optional<FaceParts> parts =
      picture.empty() ? std::nullopt : std::optional(FaceParts(picture, in_picture));
  std::vector<Flaw> flaws;
  if (size_score(face) < kClearEnough) flaws.push_back(Flaw::kSmall);
  if (parts && parts->is_dark()) flaws.push_back(Flaw::kDark);
  // A face that is small or dark has little detail for that reason.
  const bool lacks_detail = flaws.empty() && face.quality.sharpness.value_or(1) < kClearEnough;
  if (pose_score(face) < kClearEnough) {
    flaws.push_back(Flaw::kTurned);
  } else if (parts && flaws.empty() && parts->has_covered_eyes()) {
    flaws.push_back(Flaw::kEyesCovered);
  } else if (parts && flaws.empty() && parts->has_covered_mouth()) {
    flaws.push_back(Flaw::kMouthCovered);
  }
  if (lacks_detail || (flaws.empty() && face.quality.score < kClearEnough))
    flaws.push_back(Flaw::kBlurred);
  return flaws;
}

std::string_view advice_on(Flaw flaw) {
  constexpr std::array kAdvice{"come closer",      "more light",
                               "hold still",       "look at the camera",
                               "uncover the eyes", "uncover the nose and mouth"};
  return kAdvice.at(static_cast<std::size_t>(flaw));
}

}  // namespace facespan
