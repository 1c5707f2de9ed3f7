#include "facespan/nets/onnx_runtime.h"

#include <onnxruntime_cxx_api.h>
#include <onnxruntime_session_options_config_keys.h>

#include "facespan/nets/optimised_file.h"

namespace facespan {
namespace {

const Ort::Env& ort_environment() {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "facespan");
  return environment;
}

Ort::SessionOptions options_for(const Manifest& manifest) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);  // Photos, not layers, are spread over the cores.
  // It would keep a plan for every size of photo.
  if (manifest.input.size.empty()) options.DisableMemPattern();
  return options;
}

class OnnxRuntimeSession : public Session {
 public:
  // `weights` keeps the graph's bytes alive, if the options have them used in place.
  OnnxRuntimeSession(std::string_view graph, const Ort::SessionOptions& options,
                     std::shared_ptr<const void> weights = nullptr)
      : weights_(std::move(weights)),
        session_(ort_environment(), graph.data(), graph.size(), options),
        input_(session_.GetInputNames().at(0)) {
    if (session_.GetInputCount() == 1)
      shape_ = session_.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
  }

  std::vector<std::int64_t> input_shape() const override { return shape_; }
  std::vector<std::string> outputs() const override { return session_.GetOutputNames(); }

  std::vector<Vector> run(InputTensor input,
                          const std::vector<std::string>& outputs) const override {
    const char* input_name = input_.c_str();
    std::vector<const char*> output_names(outputs.size());
    std::ranges::transform(outputs, output_names.begin(), &std::string::c_str);
    const Ort::Value values = Ort::Value::CreateTensor(
        Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault), input.values.data(),
        input.values.size(), input.shape.data(), input.shape.size());
    std::vector<Vector> results;
    for (const Ort::Value& value : session_.Run(Ort::RunOptions(), &input_name, &values, 1,
                                                output_names.data(), outputs.size())) {
      const auto tensor = value.GetTensorTypeAndShapeInfo();
      if (tensor.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT)
        throw std::runtime_error("its output is not of 32-bit floats");
      results.emplace_back(Vector::Map(value.GetTensorData<float>(), tensor.GetElementCount()));
    }
    return results;
  }

 private:
  std::shared_ptr<const void> weights_;
  mutable Ort::Session session_;  // Its Run() is safe for threads, but is not const.
  std::string input_;
  std::vector<std::int64_t> shape_;
};

}  // namespace

SharedSession start_onnx_runtime(const Manifest& manifest) {
  const OptimisedFile cached(manifest, Ort::GetVersionString(), "ort");
  Ort::SessionOptions options = options_for(manifest);
  if (const std::optional<MappedBytes> graph = cached.read()) {
    options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesDirectly, "1");
    options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesForInitializers, "1");
    return std::make_shared<OnnxRuntimeSession>(graph->bytes, options, graph->owner);
  }
  const std::string onnx = edited_graph(manifest);
  try {
    AtomicFile file(cached.path());
    options.AddConfigEntry(kOrtSessionOptionsConfigSaveModelFormat, "ORT");
    options.SetOptimizedModelFilePath(file.path().c_str());
    auto session = std::make_shared<OnnxRuntimeSession>(onnx, options);
    cached.seal_and_finish(file);
    return session;
  } catch (const std::exception&) {  // The cache may be full or read-only.
    return start_onnx_runtime(manifest, onnx);
  }
}

SharedSession start_onnx_runtime(const Manifest& manifest, const std::string& onnx) {
  return std::make_shared<OnnxRuntimeSession>(onnx, options_for(manifest));
}

}  // namespace facespan
