#include "facespan/face/encoder.h"

#include "facespan/face/align.h"
#include "facespan/face/builtin_encoder.h"
#include "facespan/nets/catalogue.h"
#include "facespan/nets/network.h"

namespace facespan {
namespace {

class NetworkEncoder : public Encoder {
 public:
  explicit NetworkEncoder(const Manifest& manifest) : network_(manifest) {}

  EncoderIdentity identity() const override {
    return {network_.manifest().name, fingerprint(network_.manifest())};
  }

  Vector embed(const Image& photo, const Face& face) const override {
    const InputFormat& format = network_.manifest().input;
    const Image crop = aligned(photo, face.landmarks, format.landmarks, format.size);
    // The mirror image is a second look at the same person, and the mean of two is steadier.
    const Matrix looks = network_.run_each(std::array{crop, mirrored(crop)});
    return (looks.row(0).normalized() + looks.row(1).normalized()).normalized();
  }

 private:
  Network network_;
};

}  // namespace

std::shared_ptr<const Encoder> load_encoder(const std::string& name) {
  if (name == kBuiltin) return std::make_shared<BuiltinEncoder>();
  return std::make_shared<NetworkEncoder>(network_for(Job::kEmbed, name));
}

}  // namespace facespan
