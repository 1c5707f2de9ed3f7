#include <tbb/concurrent_queue.h>

#include <csignal>
#include <openvino/runtime/core.hpp>

#include "facespan/nets/openvino_plugin.h"

namespace facespan {
namespace {

// A stream of one thread for each caller, since photos, not layers, are spread over the cores.
ov::AnyMap settings_for(const OpenVinoOptions& options) {
  using Mode = ov::hint::ExecutionMode;
  return {ov::num_streams(options.threads), ov::inference_num_threads(options.threads),
          ov::hint::enable_cpu_pinning(false), ov::hint::enable_hyper_threading(true),
          ov::hint::execution_mode(options.exact ? Mode::ACCURACY : Mode::PERFORMANCE)};
}

// OpenVINO gives the thread that starts it a stack for signals, and unmaps that stack from
// whichever thread ends it. The next signal, such as Ctrl-C in Python, would then crash the first
// thread.
class KeptSignalStack {
 public:
  KeptSignalStack() { sigaltstack(nullptr, &own_); }
  ~KeptSignalStack() { sigaltstack(&own_, nullptr); }
  KeptSignalStack(const KeptSignalStack&) = delete;
  KeptSignalStack& operator=(const KeptSignalStack&) = delete;

 private:
  stack_t own_{};
};

class OpenVinoSession : public Session {
 public:
  OpenVinoSession(ov::Core core, const ov::CompiledModel& model)
      : core_(std::move(core)), model_(model) {}

  std::vector<std::int64_t> input_shape() const override {
    const ov::Shape& shape = model_.input().get_shape();
    return {shape.begin(), shape.end()};
  }

  std::vector<std::string> outputs() const override {
    std::vector<std::string> names;
    for (const auto& output : model_.outputs()) names.push_back(output.get_any_name());
    return names;
  }

  std::vector<Vector> run(const Image& image, const InputFormat& format,
                          const std::vector<std::string>& outputs) const override {
    InputTensor input = input_tensor(image, format, is_channels_last());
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
  // Its end joins OpenVINO's threads, which must not be running still when the process exits.
  ov::Core core_;
  mutable ov::CompiledModel model_;
  mutable tbb::concurrent_queue<ov::InferRequest> idle_;
};

SharedSession compile(const std::string& onnx, const TensorShape& shape,
                      const OpenVinoOptions& options, std::ostream& compiled) {
  const KeptSignalStack kept;
  ov::Core core;
  const std::shared_ptr<ov::Model> graph = core.read_model(onnx, ov::Tensor());
  graph->reshape(ov::PartialShape(ov::Shape(shape.begin(), shape.end())));
  ov::CompiledModel model = core.compile_model(graph, "CPU", settings_for(options));
  model.export_model(compiled);
  return std::make_shared<OpenVinoSession>(core, model);
}

SharedSession load(std::string_view compiled, const OpenVinoOptions& options) {
  const KeptSignalStack kept;
  ov::Core core;
  const ov::Tensor bytes(ov::element::u8, {compiled.size()}, compiled.data());
  return std::make_shared<OpenVinoSession>(core,
                                           core.import_model(bytes, "CPU", settings_for(options)));
}

}  // namespace

extern "C" const void* facespan_openvino_plugin() {
  static const OpenVinoPlugin table{compile, load};
  return &table;
}

}  // namespace facespan
