#include "facespan/face/builtin_encoder.h"

#include "facespan/face/align.h"
#include "facespan/face/descriptors.h"

namespace facespan {

Vector BuiltinEncoder::embed(const Image& photo, const Face& face) const {
  return hog(aligned_face(photo, face, 64));
}

}  // namespace facespan
