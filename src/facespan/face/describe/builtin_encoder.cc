#include "facespan/face/describe/builtin_encoder.h"

#include "facespan/core/parallel.h"
#include "facespan/face/describe/align.h"
#include "facespan/face/describe/descriptors.h"
#include "facespan/face/detect/cascade.h"
#include "facespan/face/match/demo_faces.h"
#include "facespan/media/image_file.h"

// Galleries store these embeddings: any change to them needs a new fingerprint in identity().

namespace facespan {
namespace {

constexpr int kSide = 64;
constexpr int kReferencePeople = 20;

using Descriptors = std::array<Vector, 3>;

Descriptors describe_crop(const Image& crop) {
  return {hog(crop, {.cell = 8, .bins = 9}), lbp(crop, {.radius = 2, .grid = 4}),
          gabor(crop, {.scales = 5, .orientations = 8, .grid = 8})};
}

Descriptors describe(const Image& photo, const Face& face) {
  const Image crop = to_gray(aligned(photo, face.landmarks, cascade_landmarks({0, 0, kSide, kSide}),
                                     {kSide, kSide}, Border::kContinued));
  Descriptors sum = describe_crop(crop);
  const Descriptors mirror = describe_crop(mirrored(crop));
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += mirror[i];
  return sum;
}

}  // namespace

BuiltinEncoder::BuiltinEncoder() {
  std::vector<Descriptors> faces(kReferencePeople);
  parallel_for(kReferencePeople, [&](Index i) {
    const Image photo = read_image(demo_face(static_cast<int>(i) + 1, 1));
    faces[i] = describe(photo, Cascade().find(photo).at(0));
  });

  for (std::size_t part = 0; part < faces.front().size(); ++part) {
    Matrix samples(kReferencePeople, faces.front()[part].size());
    for (Index i = 0; i < samples.rows(); ++i) samples.row(i) = faces[i][part];
    Norm norm{.mean = samples.colwise().mean(), .nuisances = Matrix(2, samples.cols())};
    norm.spread = (samples.rowwise() - norm.mean).colwise().norm();
    norm.spread.array() += 0.3F * norm.spread.mean();  // Twenty faces give only a rough figure.

    // Blur and noise move a descriptor between the average face and a flat histogram. Left in,
    // that would make any two poor photos look like one person.
    const Vector toward_mean = norm.mean.cwiseQuotient(norm.spread).normalized();
    const Vector toward_flat = norm.spread.cwiseInverse();
    norm.nuisances << toward_mean,
        (toward_flat - toward_flat.dot(toward_mean) * toward_mean).normalized();
    norms_.push_back(std::move(norm));
  }
}

Vector BuiltinEncoder::embed(const Image& photo, const Face& face) const {
  const Descriptors descriptors = describe(photo, face);
  Vector embedding;
  for (std::size_t part = 0; part < descriptors.size(); ++part) {
    const Norm& norm = norms_[part];
    Vector values = (descriptors[part] - norm.mean).cwiseQuotient(norm.spread);
    values -= (values * norm.nuisances.transpose()) * norm.nuisances;
    // Signed roots, so that a few large differences, such as spectacles, do not decide alone.
    values = values.array().sign() * values.array().abs().sqrt();
    embedding.conservativeResize(embedding.size() + values.size());
    embedding.tail(values.size()) = values.normalized();
  }
  return embedding.normalized();
}

}  // namespace facespan
