#include "facespan/evaluate/auto_candidates.h"

#include <fmt/ranges.h>

#include "facespan/core/advice.h"
#include "facespan/data/clip_files.h"

namespace facespan {
namespace {

// Above this an SVM's kernel matrix grows too costly, and Nystroem features stand in.
constexpr Index kMaxSvmRows = 8000;

// No face is found in a smaller image, which is taken to be a crop.
constexpr int kLeastPhotoSide = 64;

using Texts = std::vector<std::string>;

// The estimators that suit the number of rows and the balance of the classes.
struct Estimators {
  Estimators(Index rows, bool balanced) {
    const std::string weight = balanced ? ", class_weight=balanced" : "";
    ridge = fmt::format("ridge(lambda=log(0.001, 10, 5){})", weight);
    scaled_ridge = fmt::format("standardize | ridge(lambda=log(1, 100000, 6){})", weight);
    logistic = fmt::format("logistic(lambda=[0.01, 1, 100]{})", weight);
    kernel = rows <= kMaxSvmRows ? fmt::format("svm(c=[1, 10]{})", weight)
                                 : fmt::format("nystroem(components=3000) | {}", ridge);
  }

  std::string ridge;  // For vectors of about unit length.
  std::string scaled_ridge;
  std::string logistic;
  std::string kernel;
};

cv::Size median_size(const Dataset& data, std::span<const Index> rows) {
  const auto median = [&](int cv::Size::* side) {
    std::vector<int> lengths;
    for (const Index row : rows) lengths.push_back(data.samples[row].size.*side);
    std::ranges::sort(lengths);
    return lengths[lengths.size() / 2];
  };
  return {median(&cv::Size::width), median(&cv::Size::height)};
}

// In the same proportions, with the area of a square whose side is from `least` to `most`.
std::string resize_within(cv::Size size, double least, double most) {
  const double side = std::sqrt(static_cast<double>(size.width) * size.height);
  const double scale = std::clamp(side, least, most) / side;
  const auto scaled = [&](int length) {
    return std::clamp(std::round(length * scale), least / 2, most * 2);
  };
  return fmt::format("resize({}, {})", scaled(size.width), scaled(size.height));
}

Texts for_tables(const Estimators& use) {
  return {"standardize | " + use.kernel, "standardize | " + use.logistic, use.scaled_ridge,
          "standardize | knn(k=[1, 5, 15])"};
}

// Only `throw` is sure to read nothing of what happens once the ball has left the hand.
Texts for_clips(const Dataset& data, const Estimators& use) {
  const Texts starts = tells_outcomes(data) ? Texts{"throw | impute"}
                       : data.has_images()  ? Texts{"pose + motion + possession", "pose + motion"}
                                            : Texts{"pose | impute"};
  Texts texts;
  for (const std::string& start : starts) {
    for (const std::string& end : {use.kernel, use.logistic})
      texts.push_back(fmt::format("{} | standardize | {}", start, end));
  }
  return texts;
}

Texts for_completion(cv::Size size, bool colour) {
  const std::string start =
      fmt::format("{}{}", colour ? "" : "gray | ", resize_within(size, 2, 128));
  return {start + " | mirror | ridge(lambda=log(0.01, 10000, 7))",
          start + " | ridge(lambda=log(0.01, 10000, 7))"};
}

Texts for_crops(cv::Size size, bool colour, const Estimators& use) {
  const std::string resize = resize_within(size, 48, 64);
  const std::string small = resize_within(size, 16, 32);
  const std::string all = "(hog + lbp + gabor)";
  Texts texts{
      fmt::format("gray | {} | mirror | {} | {}", resize, all, use.scaled_ridge),
      fmt::format("gray | {} | {} | {}", resize, all, use.scaled_ridge),
      fmt::format("gray | {} | illumination | mirror | {} | {}", resize, all, use.scaled_ridge),
      fmt::format("gray | {} | hog | {}", resize, use.kernel),
      fmt::format("gray | {} | {}", small, use.kernel)};
  if (colour) {
    texts.push_back(fmt::format("{} | mirror | (hog + lbp + gabor + resize(16, 16)) | {}", resize,
                                use.scaled_ridge));
  }
  return texts;
}

// Whether the detector finds a face in at least half of a few of the images.
bool shows_faces(const Workspace& workspace, const Pipeline& finder, std::span<const Index> rows) {
  const Rows few = evenly_chosen(rows, 16);
  return 2 * workspace.rejections(finder, few).size() <= few.size();
}

// Each needs the networks of the one before it, so the first that lacks one ends the list.
void add_face_pipelines(const Workspace& workspace, std::span<const Index> rows,
                        const Estimators& use, Lineup& lineup) {
  const Texts texts{"face | mirror | (hog + lbp + gabor) | " + use.scaled_ridge,
                    "face | embed | " + use.kernel, "face | embed | knn(metric=cosine)"};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const Pipeline pipeline = Pipeline::parse(texts[i]);
    if (const std::string cause = workspace.missing_networks(pipeline); !cause.empty()) {
      lineup.left_out.push_back(
          fmt::format("Left out '{}' for lack of a network ({}). Whole photos need one, or {}.",
                      fmt::join(std::span(texts).subspan(i), "' and '"),
                      cause.substr(0, cause.find('\n')), option_text("builtin")));
      return;
    }
    if (!shows_faces(workspace, pipeline.settings().front(), rows)) return;
    lineup.pipelines.insert(lineup.pipelines.begin(), pipeline);
  }
}

}  // namespace

Lineup line_up(const Workspace& workspace, std::span<const Index> rows,
               const TuningOptions& options) {
  const Dataset& data = workspace.data();
  const Index largest = std::ranges::max(data.class_counts(rows));
  Lineup lineup{.balanced = options.balanced || 3 * largest > 2 * std::ssize(rows)};
  const Estimators use(std::ssize(rows), lineup.balanced);
  const cv::Size size = median_size(data, rows);
  const bool colour =
      std::ranges::all_of(rows, [&](Index row) { return data.samples[row].channels == 3; });

  const bool of_clips = data.has_clips() && (!data.has_numbers() || tells_outcomes(data));
  const Texts texts = options.fit.hidden  ? for_completion(size, colour)
                      : of_clips          ? for_clips(data, use)
                      : data.has_images() ? for_crops(size, colour, use)
                                          : for_tables(use);
  for (const std::string& text : texts) lineup.pipelines.push_back(Pipeline::parse(text));
  if (!options.fit.hidden && !of_clips && std::min(size.width, size.height) >= kLeastPhotoSide) {
    add_face_pipelines(workspace, rows, use, lineup);
  }
  return lineup;
}

}  // namespace facespan
