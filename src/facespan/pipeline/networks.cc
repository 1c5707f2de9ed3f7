#include "facespan/pipeline/networks.h"

#include "facespan/core/advice.h"
#include "facespan/core/hash.h"
#include "facespan/core/progress.h"
#include "facespan/face/describe/builtin_encoder.h"
#include "facespan/face/describe/network_encoder.h"
#include "facespan/face/detect/cascade.h"
#include "facespan/face/detect/face_space.h"
#include "facespan/face/detect/yunet.h"
#include "facespan/face/match/calibrate.h"
#include "facespan/learn/pca.h"
#include "facespan/media/image_file.h"
#include "facespan/nets/catalogue.h"
#include "facespan/pipeline/model_file.h"

namespace facespan {
namespace {

class WholePhoto : public Detector {
 public:
  std::vector<Face> search(const Image& photo, const SearchPlan& /*plan*/) const override {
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
      return trained_.encoding->normalizer.normalize(model, input);
    } catch (const InputError& error) {
      throw PhotoError("a photo", error.what());
    }
  }

  bool finds_faces() const { return trained_.model.describer->plan().needs_detector; }
  std::string detector_name() const { return trained_.model.describer->options().detector_name(); }

 private:
  TrainedModel trained_;
  EncoderIdentity identity_;
};

FaceSpace face_space_of(const Path& path) {
  const Model model = load_model(path).model;
  const ImageShape& shape = model.form.shape;
  const auto changes_pixels = [](const Call& call) {
    return call.name == "equalize" || call.name == "illumination";
  };
  if (!model.reconstructs() || shape.channels != 1 ||
      std::ranges::any_of(model.pipeline.chain(), changes_pixels)) {
    throw InputError(
        "{} cannot be a detector: that takes a PCA of plain grey pixels, as from training 'gray | "
        "resize(25, 25) | pca(10)' on crops",
        path);
  }
  const Pca& pca = *model.transform_as<Pca>(0);
  return {{shape.width, shape.height}, pca.mean(), pca.axes(), pca.total_variance()};
}

}  // namespace

bool names_a_model(const Path& name) {
  return name.has_parent_path() || extension_of(name) == ".model" ||
         std::filesystem::is_regular_file(name);
}

std::shared_ptr<const Detector> open_detector(const NetworkOptions& options) {
  const std::string name = options.detector_name();
  const SearchOptions& search = options.search;
  if (names_a_model(name)) return std::make_shared<FaceSpaceDetector>(face_space_of(name), search);
  refuse_given({{"skin", search.skin}, {"step", search.step != SearchOptions().step}},
               fmt::format("is for a {} that is a PCA model", option_text("detector")));
  if (name == kCascade) return std::make_shared<Cascade>(search);
  return std::make_shared<YuNet>(network_for(Job::kFindFaces, name), search);
}

std::shared_ptr<const Encoder> open_encoder(const NetworkOptions& options) {
  const std::string name = options.encoder_name();
  refuse_bare_network(name);
  if (names_a_model(name)) return std::make_shared<ModelEncoder>(name);
  if (name == kBuiltin) return std::make_shared<BuiltinEncoder>();
  return std::make_shared<NetworkEncoder>(network_for(Job::kEmbed, name));
}

FaceAnalyser open_analyser(const NetworkOptions& options,
                           const std::function<void(const Encoder&)>& accept) {
  const std::shared_ptr<const Encoder> encoder = open_encoder(options);
  if (accept) accept(*encoder);
  const auto* model = dynamic_cast<const ModelEncoder*>(encoder.get());
  NetworkOptions chosen = options;
  if (model && options.detector_name().empty()) chosen.detector = model->detector_name();
  if (model && !model->finds_faces() && options.detector.empty()) {
    options.search.refuse(
        fmt::format("needs a {}, as the encoder takes whole photos", option_text("detector")));
    note("{} has no 'face' stage, so each photo is taken as the crop of one face.",
         options.encoder);
    return {std::make_shared<WholePhoto>(), encoder};
  }
  // A face space may be one of cats, so it is not left to find the faces that calibrate an encoder.
  if (names_a_model(chosen.detector)) calibration_of({open_detector({.builtin = true}), encoder});
  return {open_detector(chosen), encoder};
}

}  // namespace facespan
