#include <cstring>

#include "facespan/core/hash.h"
#include "facespan/core/installation.h"
#include "facespan/core/work_cache.h"
#include "facespan/nets/network.h"
#include "facespan/pipeline/stages/list.h"

namespace facespan {
namespace {

// What `compute` gives for this image under `method`, from the work cache if it is there.
template <class Compute>
Vector cached(const std::string& method, const Image& image, Compute compute) {
  const Image pixels = image.isContinuous() ? image : image.clone();
  const std::string key =
      fmt::format("embed-2 {} {} {} {}", version(), method, ImageShape::of(image).text(),
                  sha256({pixels.ptr<char>(), pixels.total() * pixels.elemSize()}));
  if (const std::optional<std::string> bytes = WorkCache::shared().find(key)) {
    Vector features(bytes->size() / sizeof(float));
    std::memcpy(features.data(), bytes->data(), features.size() * sizeof(float));
    return features;
  }
  Vector features = compute();
  WorkCache::shared().keep(
      key, {reinterpret_cast<const char*>(features.data()), features.size() * sizeof(float)});
  return features;
}

Vector embed_face(const Encoder& encoder, const Image& photo, const Face& face) {
  std::string method = encoder.identity().fingerprint;
  for (const cv::Point2f& point : face.landmarks) method += fmt::format(" {},{}", point.x, point.y);
  return cached(method, photo, [&] { return encoder.embed(photo, face); });
}

Vector embed_whole(const Network& network, const Image& image) {
  return cached(fingerprint(network.manifest()), image,
                [&] { return network.run(resized(image, network.manifest().input.size)); });
}

// An upright face of the usual proportions, whose left eye lies at these shares of the crop.
Face face_in_crop(const Image& crop, cv::Point2f eye) {
  const cv::Point2f middle(crop.cols / 2.0F, eye.y * crop.rows);
  const float between_eyes = (1 - 2 * eye.x) * crop.cols;
  Face face{
      .box = Box({0, 0}, crop.size()),
      .landmarks = {{{-0.5F, 0}, {0.5F, 0}, {0, 0.568F}, {-0.413F, 1.152F}, {0.413F, 1.152F}}}};
  for (cv::Point2f& point : face.landmarks) point = middle + between_eyes * point;
  return face;
}

Operation make_embed(Arguments& arguments) {
  const std::string name = arguments.name(
      "network", "A face encoder or any image network; unset, the face encoder in use");
  bool align = true;
  arguments.flag("align", align, "Align the face for a named face encoder; else stretch the image");
  std::vector<float> eyes{0.342F, 0.461F};  // As in ArcFace's crops, and in our own.
  arguments.numbers("eyes", eyes, {0, 1}, 2,
                    "With no `face` before it: the left eye, as shares of width and height");
  if (eyes.size() != 2 || eyes[0] > 0.48F) {
    throw InputError("eyes is where the eye on the picture's left lies, as in eyes=(0.3, 0.4)");
  }
  const bool has_eyes = arguments.has("eyes");
  if (!align && (name.empty() || name == kBuiltin || has_eyes)) {
    throw InputError("align=false goes with the name of a network, and not with eyes");
  }

  const auto describer = [=](bool is_crop) -> Descriptor::Describe {
    return [=](const Specimen& specimen, const Networks& networks) {
      const std::shared_ptr<const Encoder> encoder = networks.encoder_named(name);
      if (!encoder && has_eyes) throw InputError("{} is no face encoder; leave out the eyes", name);
      if (!encoder || !align) return embed_whole(*networks.named.at(name), specimen.image);
      if (!is_crop) return embed_face(*encoder, specimen.photo, *specimen.face);
      return embed_face(*encoder, specimen.image, face_in_crop(specimen.image, {eyes[0], eyes[1]}));
    };
  };
  return Descriptor{.describe = has_eyes ? nullptr : describer(false),
                    .describe_crop = align ? describer(true) : nullptr,
                    .network = name};
}

}  // namespace

Stage embed_stage() {
  return {"embed",
          "Describes the face that `face` found, as a gallery does; an aligned crop; or any image, "
          "by a network",
          make_embed};
}

}  // namespace facespan
