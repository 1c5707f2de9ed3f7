#include "facespan/pipeline/describer.h"

#include "facespan/face/describe/network_encoder.h"
#include "facespan/nets/catalogue.h"
#include "facespan/nets/network.h"
#include "facespan/pipeline/clip_reader.h"
#include "facespan/pipeline/networks.h"

namespace facespan {
namespace {

Specimen mirror_image(const Specimen& specimen) {
  if (!specimen.face) return {.image = mirrored(specimen.image)};
  Face face = *specimen.face;
  const auto width = static_cast<float>(specimen.photo.cols);
  face.box.x = width - face.box.br().x;
  for (cv::Point2f& point : face.landmarks) point.x = width - 1 - point.x;
  std::swap(face.landmarks[0], face.landmarks[1]);
  std::swap(face.landmarks[3], face.landmarks[4]);
  return {mirrored(specimen.image), mirrored(specimen.photo), face};
}

}  // namespace

Describer::Describer(ImagePlan plan, NetworkOptions options)
    : plan_(std::move(plan)), options_(std::move(options)) {
  if (plan_.needs_encoder) refuse_bare_network(options_.encoder);
  // A model file holds the names of its networks, and must not lead on to other files.
  for (const auto& [is_needed, name] : {std::pair(plan_.needs_detector, options_.detector),
                                        {plan_.needs_encoder, options_.encoder}}) {
    if (is_needed && names_a_model(name))
      throw InputError("a pipeline takes networks by their names, and not the model {}", name);
  }
  if (plan_.needs_detector) networks_.detector = open_detector(options_);
  if (plan_.needs_encoder) networks_.encoder = open_encoder(options_);
  if (const auto& body = plan_.descriptor.body)
    clips_ = std::make_shared<ClipReader>(body->fingers, body->ball);
  for (const std::string& name : plan_.named_networks) load_named(name);
}

void Describer::load_named(const std::string& name) {
  if (name == kBuiltin) {
    networks_.named_encoders[name] = open_encoder({.builtin = true});
  } else {
    const Manifest manifest = network_named(name);
    if (manifest.input.size.empty())
      throw InputError("{} finds faces, and describes nothing", name);
    const auto network = networks_.named[name] = std::make_shared<Network>(manifest);
    if (manifest.job != Job::kEmbed) return;
    networks_.named_encoders[name] = std::make_shared<NetworkEncoder>(*network);
  }
  if (plan_.filtered_networks.contains(name)) {
    throw InputError(
        "{0} is a face encoder, for which the face is aligned anew; write 'face | "
        "embed(network={0})', or add align=false to give it the image as it is",
        name);
  }
}

std::shared_ptr<const Encoder> Describer::encoder() const {
  return plan_.descriptor.describe_crop ? networks_.encoder_named(plan_.descriptor.network)
                                        : nullptr;
}

std::optional<FaceAnalyser> Describer::analyser() const {
  if (!networks_.detector || !encoder()) return std::nullopt;
  return FaceAnalyser(networks_.detector, encoder());
}

Specimen Describer::filtered(Specimen specimen) const {
  for (const Filter& filter : plan_.filters) specimen = filter.apply(specimen, networks_);
  return specimen;
}

Description Describer::described(const Specimen& specimen) const {
  const ImageShape shape = ImageShape::of(specimen.image);
  const auto require_small = [&](Index values) {
    if (values <= kMaxWidth) return;
    throw InputError(
        "a {} image gives {} values, over the limit of {}; start the pipeline with 'face' or "
        "'resize(64, 64)'",
        shape.text(), values, kMaxWidth);
  };
  if (!plan_.filters_inside_join) require_small(specimen.image.size().area());
  Description description{plan_.descriptor.describe(specimen, networks_), shape, specimen.face};
  require_small(description.vectors.cols());
  return description;
}

Description Describer::describe_for_training(const Image& image) const {
  const Specimen specimen = filtered({.image = image});
  Description description = described(specimen);
  if (plan_.mirrors) {
    description.vectors.conservativeResize(2, Eigen::NoChange);
    description.vectors.row(1) = described(mirror_image(specimen)).vectors;
  }
  return description;
}

Description Describer::describe_for_training(ClipView clip) const {
  Description description{describe(clip)};
  if (plan_.mirrors) {
    description.vectors.conservativeResize(2, Eigen::NoChange);
    description.vectors.row(1) = describe(mirrored(clip));
  }
  return description;
}

Vector Describer::describe(ClipView clip) const {
  Vector vector = plan_.descriptor.describe({.clip = clip}, networks_);
  if (vector.allFinite() || plan_.may_leave_gaps) return vector;
  throw SampleError(
      "{} of its {} measures are missing, as of joints that were not seen; to do without them, "
      "put 'impute' straight after '{}'",
      (!vector.array().isFinite()).count(), vector.size(), plan_.text);
}

Vector Describer::describe(Specimen specimen, const InputForm& form) const {
  specimen = filtered(std::move(specimen));
  const ImageShape given = ImageShape::of(specimen.image);
  specimen.image = form.shape.channels == 1 ? to_gray(specimen.image) : to_rgb(specimen.image);
  if (plan_.filters_inside_join || ImageShape::of(specimen.image) == form.shape) {
    const Description description = described(specimen);
    if (fits(description, form)) return description.vectors;
  }
  throw SampleError(
      "it is {0}x{1}, but the model was trained on {2}x{3} images; train with 'face' or "
      "'resize({2}, {3})' first in the pipeline",
      given.width, given.height, form.shape.width, form.shape.height);
}

bool Describer::fits(const Description& description, const InputForm& form) const {
  const bool same_size =
      description.shape.width == form.shape.width && description.shape.height == form.shape.height;
  return description.vectors.cols() == form.width && (same_size || plan_.filters_inside_join);
}

}  // namespace facespan
