#include "facespan/face/detector.h"

#include "facespan/face/cascade.h"
#include "facespan/face/yunet.h"
#include "facespan/nets/catalogue.h"

namespace facespan {

std::vector<Face> Detector::find(const Image& photo) const {
  std::vector<Face> faces = search(photo, Search::kUsual);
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

std::shared_ptr<const Detector> load_detector(const std::string& name) {
  if (name == "haar") return std::make_shared<Cascade>();
  return std::make_shared<YuNet>(network_for(Job::kFindFaces, name));
}

}  // namespace facespan
