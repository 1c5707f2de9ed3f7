// Prints the box of each face in a photo: find_faces PHOTO

#include <facespan/face/detector.h>
#include <facespan/media/image_file.h>

#include <iostream>

int main(int count, char** arguments) try {
  if (count != 2) throw facespan::InputError("give one photo");

  // "haar" needs no download; with no name it is the default network.
  const auto detector = facespan::load_detector("haar");
  for (const facespan::Face& face : detector->find(facespan::read_image(arguments[1]))) {
    const cv::Rect box = face.box;
    fmt::print("{} {} {} {}\n", box.x, box.y, box.width, box.height);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
