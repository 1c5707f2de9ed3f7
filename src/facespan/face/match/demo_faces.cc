#include "facespan/face/match/demo_faces.h"

#include "facespan/core/installation.h"

namespace facespan {

Path demo_faces_folder() { return share_folder() / "demo-faces"; }

Path demo_face(int person, int photo) {
  return demo_faces_folder() / fmt::format("s{}/{}.pgm", person, photo);
}

}  // namespace facespan
