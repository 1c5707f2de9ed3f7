#include "facespan/face/describe/align.h"
#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

Face find_main_face(const Image& photo, const Detector& detector) {
  const std::vector<Face> faces = detector.find(photo);
  if (faces.empty()) throw SampleError("no face was found");
  return faces[main_face(faces, photo.size())];
}

Operation make_face(Arguments& arguments) {
  int size = 64;
  bool align = true;
  arguments.number("size", size, {8, 512}, "Side of the square crop, in pixels");
  arguments.flag("align", align, "Put eyes and mouth at fixed places; else cut the box as it is");
  const auto apply = [=](const Specimen& specimen, const Networks& networks) -> Specimen {
    const Image photo = specimen.face ? specimen.photo : specimen.image;
    const Face face = specimen.face ? *specimen.face : find_main_face(photo, *networks.detector);
    if (align) return {to_rgb(aligned_face(photo, face, size, Border::kContinued)), photo, face};
    const cv::Rect box = cv::Rect(face.box) & cv::Rect({}, photo.size());
    if (box.empty()) throw SampleError("the face lies outside the photo");
    return {to_rgb(resized(photo(box), {size, size})), photo, face};
  };
  return Filter{.apply = apply, .finds_face = true};
}

}  // namespace

Stage face_stage() {
  return {"face", "Finds the photo's main face, aligns and crops it", make_face};
}

}  // namespace facespan
