#include <onnxruntime_cxx_api.h>
#include <onnxruntime_session_options_config_keys.h>

#include "facespan/nets/network_input.h"
#include "facespan/nets/onnx_runtime_plugin.h"

namespace facespan {
namespace {

const Ort::Env& ort_environment() {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "facespan");
  return environment;
}

Ort::SessionOptions options_for(const OnnxRuntimeOptions& given) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);  // Photos, not layers, are spread over the cores.
  // It would keep a plan for every size of photo.
  if (given.any_size) options.DisableMemPattern();
  if (given.optimised) {
    options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesDirectly, "1");
    options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesForInitializers, "1");
  }
  if (!given.save_to.empty()) {
    options.AddConfigEntry(kOrtSessionOptionsConfigSaveModelFormat, "ORT");
    options.SetOptimizedModelFilePath(given.save_to.c_str());
  }
  return options;
}

class OnnxRuntimeSession : public Session {
 public:
  OnnxRuntimeSession(std::string_view graph, const OnnxRuntimeOptions& options)
      : weights_(options.optimised),
        session_(ort_environment(), graph.data(), graph.size(), options_for(options)),
        input_(session_.GetInputNames().at(0)) {
    if (session_.GetInputCount() == 1)
      shape_ = session_.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
  }

  std::vector<std::int64_t> input_shape() const override { return shape_; }
  std::vector<std::string> outputs() const override { return session_.GetOutputNames(); }

  std::vector<Vector> run(const Image& image, const InputFormat& format,
                          const std::vector<std::string>& outputs) const override {
    InputTensor input = input_tensor(image, format, is_channels_last());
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

SharedSession start(std::string_view graph, const OnnxRuntimeOptions& options) {
  return std::make_shared<OnnxRuntimeSession>(graph, options);
}

}  // namespace

extern "C" const void* facespan_onnx_runtime_plugin() {
  static const OnnxRuntimePlugin table{Ort::GetVersionString, start};
  return &table;
}

}  // namespace facespan
