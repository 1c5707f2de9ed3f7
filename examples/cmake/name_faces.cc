// Enrols a folder of people, and names the faces in a photo: name_faces PEOPLE PHOTO

#include <facespan/tasks/recognizer.h>

#include <iostream>

int main(int count, char** arguments) try {
  if (count != 3)
    throw facespan::InputError("give a folder with a subfolder for each person, and a photo");

  // Name a file to keep the gallery. Without `builtin` it uses the networks, which are far better.
  facespan::Recognizer recognizer(facespan::kInMemory, {.builtin = true});
  recognizer.enroll(arguments[1]);

  for (const facespan::FileResult& file : recognizer.identify({arguments[2]}).files) {
    if (!file.error.empty()) std::cerr << file.error << '\n';
    for (const facespan::FaceResult& found : file.faces) {
      std::cout << found.identity->name.value_or("unknown") << ' ' << cv::Rect(found.face.box)
                << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
