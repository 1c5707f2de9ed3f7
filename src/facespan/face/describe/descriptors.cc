#include "facespan/face/describe/descriptors.h"

#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "facespan/core/error.h"

namespace facespan {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

void check_range(std::string_view option, int value, int least, int most) {
  if (value < least || value > most) {
    throw InputError("{} is {}, but for this image it must be from {} to {}", option, value, least,
                     most);
  }
}

cv::Mat1f gray_levels(const Image& image) {
  cv::Mat1f levels;
  to_gray(image).convertTo(levels, CV_32F, 1.0 / 255);
  return levels;
}

// A row of `bins` for each cell. Every gradient is shared between the two nearest directions.
Matrix cell_histograms(const cv::Mat1f& levels, cv::Size cells, int bins) {
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Mat1f length;
  cv::Mat1f angle;
  cv::Sobel(levels, dx, CV_32F, 1, 0, 1);
  cv::Sobel(levels, dy, CV_32F, 0, 1, 1);
  cv::cartToPolar(dx, dy, length, angle);

  Matrix histograms = Matrix::Zero(cells.area(), bins);
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) {
      const int cell = y * cells.height / levels.rows * cells.width + x * cells.width / levels.cols;
      const float place = angle(y, x) / kPi * bins;
      const int bin = static_cast<int>(place);
      histograms(cell, bin % bins) += length(y, x) * (bin + 1 - place);
      histograms(cell, (bin + 1) % bins) += length(y, x) * (place - bin);
    }
  }
  return histograms;
}

// Each of the 58 patterns with at most two changes around the ring has a bin; the rest share one.
constexpr int kPatternBins = 59;
constexpr auto kBinOfPattern = [] {
  std::array<int, 256> bins{};
  int next = 0;
  for (unsigned pattern = 0; pattern < bins.size(); ++pattern) {
    const int changes = std::popcount(pattern ^ std::rotl(static_cast<std::uint8_t>(pattern), 1));
    bins[pattern] = changes <= 2 ? next++ : kPatternBins - 1;
  }
  return bins;
}();

// A Gaussian around the frequency `centre`, in radians per pixel, along one axis of a spectrum.
Eigen::ArrayXf band(int length, float centre, float width) {
  Eigen::ArrayXf frequency = Eigen::ArrayXf::LinSpaced(length, 0, length - 1) * (2 * kPi / length);
  frequency = (frequency > kPi).select(frequency - 2 * kPi, frequency);
  const Eigen::ArrayXf exponent = -0.5F * ((frequency - centre) / width).square();
  // Cut off well before the products become subnormal numbers, which are slow.
  return (exponent < -20).select(0, exponent.exp());
}

}  // namespace

Vector hog(const Image& image, const HogOptions& options) {
  check_range("hog's cell", options.cell, 2, std::min(image.cols, image.rows) / 2);
  check_range("hog's bins", options.bins, 2, 36);
  const cv::Size cells = image.size() / options.cell;
  const Matrix histograms = cell_histograms(gray_levels(image), cells, options.bins);

  Matrix blocks((cells.height - 1) * (cells.width - 1), 4 * options.bins);
  for (Index i = 0; i < blocks.rows(); ++i) {
    const Index cell = i + i / (cells.width - 1);
    auto block = blocks.row(i);
    block << histograms.row(cell), histograms.row(cell + 1), histograms.row(cell + cells.width),
        histograms.row(cell + cells.width + 1);
    // Clipping keeps one strong edge from drowning the rest of its block.
    block = block.normalized().cwiseMin(0.2F).normalized();
  }
  return blocks.reshaped<Eigen::RowMajor>().normalized();
}

Vector lbp(const Image& image, const LbpOptions& options) {
  const int shortest = std::min(image.cols, image.rows);
  check_range("lbp's radius", options.radius, 1, shortest / 4);
  check_range("lbp's grid", options.grid, 1, shortest / 2);
  const int far = options.radius;
  const int near = cvRound(far / std::numbers::sqrt2);
  const std::array<cv::Point, 8> ring{{{far, 0},
                                       {near, near},
                                       {0, far},
                                       {-near, near},
                                       {-far, 0},
                                       {-near, -near},
                                       {0, -far},
                                       {near, -near}}};
  cv::Mat1b levels;
  cv::copyMakeBorder(to_gray(image), levels, far, far, far, far,
                     cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);

  Vector counts = Vector::Zero(options.grid * options.grid * kPatternBins);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const cv::Point centre(x + far, y + far);
      unsigned pattern = 0;
      for (const cv::Point& step : ring) {
        pattern = 2 * pattern + (levels(centre + step) >= levels(centre) ? 1 : 0);
      }
      const int region =
          y * options.grid / image.rows * options.grid + x * options.grid / image.cols;
      counts(region * kPatternBins + kBinOfPattern[pattern]) += 1;
    }
  }
  return counts.cwiseSqrt().normalized();
}

Vector gabor(const Image& image, const GaborOptions& options) {
  check_range("gabor's scales", options.scales, 1, 8);
  check_range("gabor's orientations", options.orientations, 1, 16);
  check_range("gabor's grid", options.grid, 1, std::min(image.cols, image.rows));

  // The transform wraps around, so a mirrored margin keeps each edge from seeing the opposite one.
  constexpr int kMargin = 8;
  cv::Mat1f levels = gray_levels(image);
  levels -= cv::mean(levels);
  const cv::Size size(cv::getOptimalDFTSize(image.cols + 2 * kMargin),
                      cv::getOptimalDFTSize(image.rows + 2 * kMargin));
  cv::copyMakeBorder(levels, levels, kMargin, size.height - image.rows - kMargin, kMargin,
                     size.width - image.cols - kMargin, cv::BORDER_REFLECT_101);
  cv::Mat2f spectrum;
  cv::dft(levels, spectrum, cv::DFT_COMPLEX_OUTPUT);

  Matrix pooled(options.scales * options.orientations, options.grid * options.grid);
  cv::Mat2f response(size);
  std::array<cv::Mat1f, 2> parts;
  cv::Mat1f magnitude;
  for (int filter = 0; filter < pooled.rows(); ++filter) {
    const int scale = filter / options.orientations;
    const float frequency = kPi / 2 / std::exp2(scale / 2.0F);
    const float direction = kPi * (filter % options.orientations) / options.orientations;
    const float width = frequency / 4;
    const Eigen::ArrayXf across = band(size.width, frequency * std::cos(direction), width);
    const Eigen::ArrayXf down = band(size.height, frequency * std::sin(direction), width);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) response(y, x) = spectrum(y, x) * (down(y) * across(x));
    }
    cv::idft(response, response);
    cv::split(response(cv::Rect({kMargin, kMargin}, image.size())), parts.data());
    cv::magnitude(parts[0], parts[1], magnitude);
    cv::Mat1f regions(options.grid, options.grid, pooled.row(filter).data());
    cv::resize(magnitude, regions, regions.size(), 0, 0, cv::INTER_AREA);
  }
  pooled = pooled.cwiseSqrt();
  // Coarse filters respond far more strongly than fine ones, and would otherwise decide alone.
  for (int scale = 0; scale < options.scales; ++scale) {
    pooled.middleRows(scale * options.orientations, options.orientations).normalize();
  }
  return pooled.reshaped<Eigen::RowMajor>().normalized();
}

}  // namespace facespan
