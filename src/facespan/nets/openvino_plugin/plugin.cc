#include <tbb/concurrent_queue.h>

#include <openvino/runtime/core.hpp>

#include "facespan/nets/openvino_plugin.h"

namespace facespan {
namespace {

// Never destroyed, as a session in a static object or in Python may outlive any that is.
ov::Core& core() {
  static auto* const instance = new ov::Core();
  return *instance;
}

// A stream of one thread for each caller, since photos, not layers, are spread over the cores.
ov::AnyMap settings_for(const OpenVinoOptions& options) {
  using Mode = ov::hint::ExecutionMode;
  return {ov::num_streams(options.threads), ov::inference_num_threads(options.threads),
          ov::hint::enable_cpu_pinning(false), ov::hint::enable_hyper_threading(true),
          ov::hint::execution_mode(options.exact ? Mode::ACCURACY : Mode::PERFORMANCE)};
}

class OpenVinoSession : public Session {
 public:
  explicit OpenVinoSession(const ov::CompiledModel& model) : model_(model) {}

  std::vector<std::int64_t> input_shape() const override {
    const ov::Shape& shape = model_.input().get_shape();
    return {shape.begin(), shape.end()};
  }

  std::vector<std::string> outputs() const override {
    std::vector<std::string> names;
    for (const auto& output : model_.outputs()) names.push_back(output.get_any_name());
    return names;
  }

  std::vector<Vector> run(InputTensor input,
                          const std::vector<std::string>& outputs) const override {
    ov::InferRequest request;
    if (!idle_.try_pop(request)) request = model_.create_infer_request();
    request.set_input_tensor(
        {ov::element::f32, {input.shape.begin(), input.shape.end()}, input.values.data()});
    request.infer();
    std::vector<Vector> results;
    for (const std::string& name : outputs) {
      const ov::Tensor values = request.get_tensor(name);
      results.emplace_back(Vector::Map(values.data<const float>(), values.get_size()));
    }
    idle_.push(std::move(request));
    return results;
  }

 private:
  mutable ov::CompiledModel model_;
  mutable tbb::concurrent_queue<ov::InferRequest> idle_;
};

SharedSession compile(const std::string& onnx, const TensorShape& shape,
                      const OpenVinoOptions& options, std::ostream& compiled) {
  const std::shared_ptr<ov::Model> graph = core().read_model(onnx, ov::Tensor());
  graph->reshape(ov::PartialShape(ov::Shape(shape.begin(), shape.end())));
  ov::CompiledModel model = core().compile_model(graph, "CPU", settings_for(options));
  model.export_model(compiled);
  return std::make_shared<OpenVinoSession>(model);
}

SharedSession load(std::string_view compiled, const OpenVinoOptions& options) {
  const ov::Tensor bytes(ov::element::u8, {compiled.size()}, compiled.data());
  return std::make_shared<OpenVinoSession>(
      core().import_model(bytes, "CPU", settings_for(options)));
}

}  // namespace

extern "C" const void* facespan_openvino_plugin() {
  static const OpenVinoPlugin table{compile, load};
  return &table;
}

}  // namespace facespan
