#include "facespan/nets/engines.h"

#include <cstdlib>
#include <future>
#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/parallel.h"
#include "facespan/nets/network_input.h"
#include "facespan/nets/onnx_runtime_plugin.h"
#include "facespan/nets/openvino_plugin.h"
#include "facespan/nets/optimised_file.h"
#include "facespan/nets/protobuf_plugin.h"
#include "facespan/nets/row_net.h"

namespace facespan {
namespace {

// The cosine between the two engines' embeddings. Two photos of one person have about 0.7.
constexpr float kLeastAgreement = 0.998F;

SharedSession start_onnx_runtime(const Manifest& manifest) {
  const auto& engine = plugin<OnnxRuntimePlugin>();
  const OptimisedFile cached(manifest, engine.version(), "ort");
  const bool any_size = manifest.input.size.empty();
  if (const std::optional<MappedBytes> graph = cached.read())
    return engine.start(graph->bytes, {.any_size = any_size, .optimised = graph->owner});
  const std::string onnx = edited_graph(manifest);
  try {
    AtomicFile file(cached.path());
    SharedSession session = engine.start(onnx, {any_size, file.path()});
    cached.seal_and_finish(file);
    return session;
  } catch (const std::exception&) {  // The cache may be full or read-only.
    return engine.start(onnx, {any_size});
  }
}

bool wants_exact_floats() {
  const char* given = std::getenv("FACESPAN_PRECISION");
  const std::string_view precision = given == nullptr ? "" : given;
  if (!precision.empty() && precision != "float32")
    throw InputError("FACESPAN_PRECISION is '{}'; set it to float32, or leave it unset", precision);
  return !precision.empty();
}

// Smooth, as photos are.
Image trial_picture(cv::Size size) {
  Image coarse(size.height / 4 + 1, size.width / 4 + 1, CV_8UC3);
  cv::RNG(1).fill(coarse, cv::RNG::UNIFORM, 0, 256);
  return resized(coarse, size);
}

// Null, with nothing in `compiled`, unless OpenVINO gives the embedding that `exact` does.
SharedSession tried_openvino(const std::string& onnx, const InputFormat& format,
                             const Session& exact, const OpenVinoOptions& options,
                             std::string& compiled) try {
  const Image picture = trial_picture(format.size);
  const TensorShape shape = input_tensor(picture, format, exact.is_channels_last()).shape;
  const auto embedding_by = [&](const Session& session) {
    return Vector(session.run(picture, format, {session.outputs().at(0)}).front().normalized());
  };
  const Vector expected = embedding_by(exact);
  std::ostringstream bytes;
  SharedSession session = plugin<OpenVinoPlugin>().compile(onnx, shape, options, bytes);
  const Vector embedding = embedding_by(*session);
  const bool agrees =
      embedding.size() == expected.size() && embedding.dot(expected) >= kLeastAgreement;
  if (!agrees) return nullptr;
  compiled = std::move(bytes).str();
  return session;
} catch (const std::exception&) {
  return nullptr;  // It lacks a layer, or the manifest is wrong, which the first run will report.
}

// The file is left empty for a network that is ONNX Runtime's.
void keep(const OptimisedFile& cached, std::string_view bytes) {
  try {
    AtomicFile file(cached.path());
    file.write(bytes);
    cached.seal_and_finish(file);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it may be full or read-only.
  }
}

SharedSession choose_engine(const Manifest& manifest, const OpenVinoOptions& options,
                            const OptimisedFile& cached) {
  const std::string onnx = edited_graph(manifest);
  const SharedSession exact = plugin<OnnxRuntimePlugin>().start(onnx, {});
  std::string compiled;
  const SharedSession quick = tried_openvino(onnx, manifest.input, *exact, options, compiled);
  keep(cached, compiled);
  return quick ? quick : exact;
}

// Encoded. Empty unless they give all that ONNX Runtime does.
std::string tried_row_layers(const std::string& onnx, const InputFormat& format) try {
  constexpr float kMostError = 1e-3F;
  const std::optional<RowLayers> layers = RowLayers::of(plugin<ProtobufPlugin>().read_graph(onnx));
  if (!layers) return "";
  const SharedSession exact = plugin<OnnxRuntimePlugin>().start(onnx, {.any_size = true});
  const auto outputs_by = [&](const Session& session) {
    return session.run(trial_picture({160, 96}), format, exact->outputs());
  };
  const auto agree = [&](const Vector& first, const Vector& second) {
    return first.size() == second.size() && ((first - second).array().abs() < kMostError).all();
  };
  return std::ranges::equal(outputs_by(*exact), outputs_by(RowNet(*layers)), agree)
             ? layers->encoded()
             : "";
} catch (const std::exception&) {
  return "";  // ONNX Runtime will say what is wrong with it.
}

SharedSession start_detector(const Manifest& manifest) {
  const OptimisedFile cached(manifest, fingerprint(manifest), "rows");
  const std::optional<MappedBytes> kept = cached.read();
  const std::string layers =
      kept ? std::string(kept->bytes) : tried_row_layers(edited_graph(manifest), manifest.input);
  if (!kept) keep(cached, layers);
  return layers.empty() ? start_onnx_runtime(manifest)
                        : std::make_shared<RowNet>(RowLayers::decode(layers));
}

// Starts on a thread of its own, while the caller loads its detector and reads the first photo.
class StartingSession : public Session {
 public:
  StartingSession(MappedBytes compiled, const std::function<SharedSession()>& start)
      : compiled_(std::move(compiled)), session_(std::async(std::launch::async, start)) {}

  std::vector<std::int64_t> input_shape() const override { return session_.get()->input_shape(); }
  std::vector<std::string> outputs() const override { return session_.get()->outputs(); }
  std::vector<Vector> run(const Image& image, const InputFormat& format,
                          const std::vector<std::string>& outputs) const override {
    return session_.get()->run(image, format, outputs);
  }

 private:
  MappedBytes compiled_;
  std::shared_future<SharedSession> session_;
};

}  // namespace

SharedSession start_session(const Manifest& manifest) {
  if (manifest.job == Job::kFindFaces) return start_detector(manifest);
  if (manifest.job != Job::kEmbed) return start_onnx_runtime(manifest);
  const OpenVinoOptions options{thread_count(), wants_exact_floats()};
  const OptimisedFile cached(
      manifest,
      fmt::format("{} {} {}", fingerprint(manifest), options.exact, cv::getCPUFeaturesLine()),
      "openvino");
  const std::optional<MappedBytes> compiled = cached.read();
  if (!compiled) return choose_engine(manifest, options, cached);
  if (compiled->bytes.empty()) return start_onnx_runtime(manifest);
  return std::make_shared<StartingSession>(*compiled, [=] {
    try {
      return plugin<OpenVinoPlugin>().load(compiled->bytes, options);
    } catch (const std::exception&) {  // OpenVINO or the processor has changed.
      return choose_engine(manifest, options, cached);
    }
  });
}

}  // namespace facespan
