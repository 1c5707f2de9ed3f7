#include "facespan/face/detector.h"

#include "facespan/core/error.h"
#include "facespan/face/cascade.h"
#include "facespan/face/yunet.h"
#include "facespan/nets/catalogue.h"

namespace facespan {

void SearchOptions::validate() const {
  if (min_size < 0 || max_size < 0 || count < 0) {
    throw InputError("a size or a count of faces cannot be negative");
  }
  if (max_size > 0 && max_size < min_size) {
    throw InputError("no face is at least {} and at most {} pixels in size", min_size, max_size);
  }
  const bool step_in_range = step >= 1.01 && step <= 4;
  if (!step_in_range) throw InputError("the step is {}, but must be a factor from 1.01 to 4", step);
}

Detector::Detector(const SearchOptions& options) : options_(options) { options.validate(); }

std::vector<Face> Detector::find(const Image& photo) const {
  std::vector<Face> faces = tidily(photo, Search::kWanted);
  std::erase_if(faces, [&](const Face& face) {
    const int size = cvRound(std::max(face.box.width, face.box.height));
    return size < options_.min_size || (options_.max_size > 0 && size > options_.max_size);
  });
  while (options_.count > 0 && std::ssize(faces) > options_.count) {
    faces.erase(std::ranges::min_element(faces, {}, &Face::confidence));
  }
  return faces;
}

Face Detector::face_in(const Image& photo, const Box& box) const {
  const cv::Point2f margin(box.width / 2, box.height / 2);
  const cv::Rect around =
      cv::Rect(Box(box.tl() - margin, box.br() + margin)) & cv::Rect({0, 0}, photo.size());
  Face best{.box = box, .confidence = 1, .landmarks = cascade_landmarks(box)};
  if (around.empty()) return best;
  const cv::Point2f corner = around.tl();
  float best_overlap = 0.2F;  // People draw boxes around the whole head, too.
  for (const Face& face : search(photo(around).clone(), Search::kUsual)) {
    const float shared = overlap(face.box + corner, box);
    if (shared <= best_overlap) continue;
    best_overlap = shared;
    std::ranges::transform(face.landmarks, best.landmarks.begin(),
                           [&](cv::Point2f point) { return point + corner; });
  }
  return best;
}

std::vector<Face> Detector::find_all(const Image& photo) const {
  return tidily(photo, Search::kUsual);
}

std::vector<Face> Detector::tidily(const Image& photo, Search kind) const {
  std::vector<Face> faces = search(photo, kind);
  for (Face& face : faces) face.box &= Box({0, 0}, photo.size());
  std::erase_if(faces, [](const Face& face) { return face.box.empty(); });
  std::ranges::sort(faces, {}, [](const Face& face) { return std::pair(face.box.x, face.box.y); });
  return faces;
}

std::vector<Box> Detector::find_generously(const Image& photo) const {
  std::vector<Box> boxes;
  for (const Search kind : {Search::kUsual, Search::kGenerous}) {
    for (const Face& face : search(photo, kind)) boxes.push_back(face.box);
  }
  Image turned = photo;
  for (int turns = 1; turns < 4; ++turns) {
    turned = mirrored(turned.t());  // A quarter turn clockwise.
    for (const Face& face : search(turned, Search::kUsual)) {
      Box box = face.box;
      cv::Size frame = turned.size();
      for (int back = 0; back < turns; ++back) {
        box = Box(box.y, frame.width - box.br().x, box.height, box.width);
        std::swap(frame.width, frame.height);
      }
      boxes.push_back(box);
    }
  }
  return boxes;
}

std::shared_ptr<const Detector> load_detector(const std::string& name,
                                              const SearchOptions& options) {
  if (name == "haar") return std::make_shared<Cascade>(options);
  return std::make_shared<YuNet>(network_for(Job::kFindFaces, name), options);
}

}  // namespace facespan
