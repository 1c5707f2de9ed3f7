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
      fmt::format("embed {} {} {} {}", version(), method, ImageShape::of(image).text(),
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

Vector embed_face(const Specimen& specimen, const Networks& networks) {
  std::string method = networks.encoder->identity().fingerprint;
  for (const cv::Point2f& point : specimen.face->landmarks)
    method += fmt::format(" {},{}", point.x, point.y);
  return cached(method, specimen.photo,
                [&] { return networks.encoder->embed(specimen.photo, *specimen.face); });
}

Operation make_embed(Arguments& arguments) {
  const std::string name =
      arguments.name("network", "Any image network, by its manifest; unset, the face encoder");
  if (name.empty()) return Descriptor{.describe = embed_face, .embeds_face = true};

  const auto describe = [name](const Specimen& specimen, const Networks& networks) {
    const Network& network = *networks.named.at(name);
    return cached(fingerprint(network.manifest()), specimen.image, [&] {
      return network.run(resized(specimen.image, network.manifest().input.size));
    });
  };
  return Descriptor{.describe = describe, .network = name};
}

}  // namespace

Stage embed_stage() {
  return {
      "embed",
      "Describes the face that `face` found, exactly as a gallery does; or any image, by a network",
      make_embed};
}

}  // namespace facespan
