#include "facespan/pipeline/model_reader.h"

#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/face/calibrate.h"
#include "facespan/face/face_space.h"
#include "facespan/learn/pca.h"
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
      const bool whole = finds_faces() || face.box == Box({0, 0}, photo.size());
      const Image image =
          whole ? photo
                : resized(photo(face.box), {model.form.shape.width, model.form.shape.height});
      const Vector input = model.describer->describe({image, photo, face}, model.form);
      return trained_.encoding->signer.sign(model, input);
    } catch (const InputError& error) {
      throw PhotoError("a photo", error.what());
    }
  }

  bool finds_faces() const { return trained_.model.describer->plan().needs_detector; }
  const std::string& detector_name() const { return trained_.model.describer->names().detector; }

 private:
  TrainedModel trained_;
  EncoderIdentity identity_;
};

bool names_a_file(const Path& name) {
  return name.has_parent_path() || extension_of(name) == ".model" ||
         std::filesystem::is_regular_file(name);
}

FaceSpace face_space_of(const Path& path) {
  const Model model = load_model(path).model;
  const ImageShape& shape = model.form.shape;
  const auto changes_pixels = [](const Call& call) {
    return call.name == "equalize" || call.name == "illumination";
  };
  if (!model.reconstructs() || shape.channels != 1 ||
      std::ranges::any_of(model.pipeline.chain(), changes_pixels)) {
    throw InputError(
        "{} cannot be a detector: that takes a PCA of plain grey pixels, as from 'facespan train "
        "CROPS -p \"gray | resize(25, 25) | pca(10)\"'",
        path);
  }
  const Pca& pca = *model.transform_as<Pca>(0);
  return {{shape.width, shape.height}, pca.mean(), pca.axes(), pca.total_variance()};
}

}  // namespace

std::shared_ptr<const Detector> open_detector(const ReaderOptions& options) {
  const std::string name = options.detector_name();
  if (names_a_file(name)) {
    return std::make_shared<FaceSpaceDetector>(face_space_of(name), options.search);
  }
  if (options.search.skin || options.search.step != SearchOptions().step) {
    throw InputError("--skin and --step are for a --detector that is a PCA model");
  }
  return load_detector(name, options.search);
}

FaceReader open_reader(const ReaderOptions& options,
                       const std::function<void(const Encoder&)>& accept) {
  const std::string name = options.encoder_name();
  const auto model = names_a_file(name) ? std::make_shared<const ModelEncoder>(name) : nullptr;
  const std::shared_ptr<const Encoder> encoder = model ? model : load_encoder(name);
  if (accept) accept(*encoder);
  ReaderOptions chosen = options;
  if (model && options.detector_name().empty()) chosen.detector = model->detector_name();
  if (model && !model->finds_faces() && options.detector.empty()) {
    note("{} has no 'face' stage, so each photo is taken as the crop of one face.", name);
    return {std::make_shared<WholePhoto>(), encoder};
  }
  // A face space may be one of cats, so it is not left to find the faces that calibrate an encoder.
  if (names_a_file(chosen.detector)) calibration_of(FaceReader(load_detector("haar"), encoder));
  return {open_detector(chosen), encoder};
}

}  // namespace facespan
