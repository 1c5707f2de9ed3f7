#include "facespan/pipeline/model_reader.h"

#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/media/image_file.h"
#include "facespan/pipeline/model_file.h"

namespace facespan {
namespace {

class WholePhoto : public Detector {
 protected:
  std::vector<Face> search(const Image& photo, Search /*search*/) const override {
    return {{.box = Box({0, 0}, photo.size()), .confidence = 1}};
  }
};

class ModelEncoder : public Encoder {
 public:
  explicit ModelEncoder(const Path& path)
      : trained_(load_model(path)),
        identity_{std::filesystem::absolute(path), sha256_of_file(path)} {
    if (!trained_.encoding) {
      throw InputError(
          "{} cannot be an encoder: that takes a model trained on images of {} or more people, two "
          "or more of each, whose vectors tell them apart",
          path, Calibration::kLeastPeople);
    }
  }

  EncoderIdentity identity() const override { return identity_; }
  const Calibration* own_calibration() const override { return &trained_.encoding->calibration; }

  Vector embed(const Image& photo, const Face& face) const override {
    const Model& model = trained_.model;
    try {
      const Vector input = model.describer->describe({photo, photo, face}, model.form);
      return trained_.encoding->signer.sign(model, input);
    } catch (const InputError& error) {
      throw PhotoError("a photo", error.what());
    }
  }

  // Null if the model looks for no face.
  std::shared_ptr<const Detector> detector() const {
    return trained_.model.describer->networks().detector;
  }

 private:
  TrainedModel trained_;
  EncoderIdentity identity_;
};

bool names_a_file(const Path& encoder) {
  return encoder.has_parent_path() || extension_of(encoder) == ".model" ||
         std::filesystem::is_regular_file(encoder);
}

}  // namespace

FaceReader open_reader(const ReaderOptions& options,
                       const std::function<void(const Encoder&)>& accept) {
  const std::string name = options.encoder_name();
  const auto model = names_a_file(name) ? std::make_shared<const ModelEncoder>(name) : nullptr;
  const std::shared_ptr<const Encoder> encoder = model ? model : load_encoder(name);
  if (accept) accept(*encoder);
  if (model && !model->detector()) {
    note("{} has no 'face' stage, so each photo is taken as the crop of one face.", name);
    return {std::make_shared<WholePhoto>(), encoder};
  }
  const bool uses_models_own = model && options.detector_name().empty();
  return {uses_models_own ? model->detector() : load_detector(options.detector_name()), encoder};
}

}  // namespace facespan
