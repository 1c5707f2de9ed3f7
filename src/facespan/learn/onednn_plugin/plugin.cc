#include <oneapi/dnnl/dnnl_threadpool.h>

#include <functional>
#include <oneapi/dnnl/dnnl.hpp>
#include <ranges>
#include <unordered_map>

#include "facespan/learn/onednn_plugin.h"
#include "facespan/learn/winograd.h"

namespace facespan {
namespace {

using dnnl::memory;
using Arguments = std::unordered_map<int, memory>;
using Use = ConvStack::Use;
using Tag = memory::format_tag;
using Type = memory::data_type;

const memory::dims kOnes{1, 1};
const memory::dims kZeros{0, 0};

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

// Without AMX, bfloat16 only halves the time of a multiplication, and Winograd saves more.
bool has_amx() {
  const auto wanted = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_amx);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & wanted) == wanted;
}

memory floats(const memory::dims& shape, Tag order, float* values) {
  return {{shape, Type::f32, order}, engine(), values};
}

float* values_of(const memory& place) { return static_cast<float*>(place.get_data_handle()); }

// Operations in the order in which they run.
class Sequence {
 public:
  // With working memory of its own, an operation may run on any thread.
  static dnnl::primitive_attr settings() {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    return attributes;
  }

  void add(std::function<void()> step) { steps_.push_back(std::move(step)); }

  void add(const dnnl::primitive_desc_base& operation, Arguments arguments) {
    arguments[DNNL_ARG_SCRATCHPAD] = memory(operation.scratchpad_desc(), engine());
    add([primitive = dnnl::primitive(operation.get()), arguments, stream = stream_]() mutable {
      primitive.execute(stream, arguments);
      stream.wait();
    });
  }

  void add_copy(const memory& from, const memory& to) {
    add(dnnl::reorder::primitive_desc(from, to, settings()),
        {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
  }

  memory converted(const memory& from, const memory::desc& form) {
    memory to(form, engine());
    add_copy(from, to);
    return to;
  }

  void run() const {
    for (const auto& step : steps_) step();
  }

 private:
  dnnl::stream stream_{engine()};
  std::vector<std::function<void()>> steps_;
};

// Each of its layer functions adds an operation to the forward pass and returns its output. For
// training it also leaves a function that adds the operation's part of the backward pass.
class Program : public ConvProgram {
 public:
  Program(const ConvLayout& layout, Index count, Use use)
      : ConvProgram(layout, count),
        trains_(use != Use::kInference),
        type_(use == Use::kFastTraining && has_amx() ? Type::bf16 : Type::f32) {
    // Also keeps oneDNN from dividing its sums, and so rounding them, by the number of cores.
    dnnl_threadpool_interop_set_max_concurrency(1);

    const Grid grid = layout.layers.front().input;
    const memory::dims shape{count, grid.channels, grid.height, grid.width};
    memory value = forward_.converted(floats(shape, Tag::nhwc, samples.data()), activations(shape));
    for (const ConvLayout::Layer& layer : layout.layers) {
      // Scoring may have a single sample, for which transforming the weights would not pay.
      const bool by_tiles = trains_ && type_ == Type::f32 && WinogradConvolution::suits(layer);
      value = normalise(by_tiles ? convolve_tiles(value, layer) : convolve(value, layer), layer);
      if (layer.halves) value = pool(value, dnnl::algorithm::pooling_max, {2, 2});
    }
    const memory::dims last = value.get_desc().get_dims();
    value = pool(value, dnnl::algorithm::pooling_avg_exclude_padding, {last[2], last[3]});
    const memory::dims flat = value.get_desc().get_dims();
    forward_.add_copy(value, floats(flat, Tag::nhwc, features.data()));

    if (!trains_) return;
    memory slope =
        backward_.converted(floats(flat, Tag::nhwc, feature_gradient.data()), value.get_desc());
    for (const auto& add_backward : undo_ | std::views::reverse) slope = add_backward(slope);
  }

  void run_forward() override { forward_.run(); }
  void run_backward() override { backward_.run(); }

 private:
  memory::desc activations(const memory::dims& shape) const { return {shape, type_, Tag::nhwc}; }

  dnnl::prop_kind purpose() const {
    return trains_ ? dnnl::prop_kind::forward_training : dnnl::prop_kind::forward_inference;
  }

  memory output_of(const ConvLayout::Layer& layer) const {
    return {activations({samples.rows(), layer.channels, layer.input.height, layer.input.width}),
            engine()};
  }

  memory convolve_tiles(const memory& input, const ConvLayout::Layer& layer) {
    const auto tiles = std::make_shared<WinogradConvolution>(layer, samples.rows());
    memory output = output_of(layer);
    forward_.add([=, this] {
      tiles->forward(values_of(input), &parameters(layer.weights), values_of(output));
    });
    undo_.emplace_back([=, this](const memory& slope) {
      memory input_slope(input.get_desc(), engine());
      backward_.add([=, this] {
        tiles->backward(values_of(input), values_of(slope), values_of(input_slope),
                        &gradient(layer.weights));
      });
      return input_slope;
    });
    return output;
  }

  memory convolve(const memory& input, const ConvLayout::Layer& layer) {
    const memory::desc from = input.get_desc();
    memory output = output_of(layer);
    const memory::desc to = output.get_desc();
    const memory::dims kernel{layer.channels, layer.input.channels, 3, 3};
    const memory::desc packed(kernel, type_, Tag::any);
    const memory weights = floats(kernel, Tag::hwio, &parameters(layer.weights));
    constexpr auto kDirect = dnnl::algorithm::convolution_direct;

    const dnnl::convolution_forward::primitive_desc operation(
        engine(), purpose(), kDirect, from, packed, to, kOnes, kOnes, kOnes, Sequence::settings());
    forward_.add(operation,
                 {{DNNL_ARG_SRC, input},
                  {DNNL_ARG_WEIGHTS, forward_.converted(weights, operation.weights_desc())},
                  {DNNL_ARG_DST, output}});

    undo_.emplace_back([=, this](const memory& slope) {
      const dnnl::convolution_backward_weights::primitive_desc to_weights(
          engine(), kDirect, from, {kernel, Type::f32, Tag::any}, to, kOnes, kOnes, kOnes,
          operation, Sequence::settings());
      const memory weight_slope(to_weights.diff_weights_desc(), engine());
      backward_.add(to_weights, {{DNNL_ARG_SRC, input},
                                 {DNNL_ARG_DIFF_DST, slope},
                                 {DNNL_ARG_DIFF_WEIGHTS, weight_slope}});
      backward_.add_copy(weight_slope, floats(kernel, Tag::hwio, &gradient(layer.weights)));
      if (layer.weights == 0) return memory();  // Nothing is learnt before the first layer.

      const dnnl::convolution_backward_data::primitive_desc to_input(
          engine(), kDirect, from, packed, to, kOnes, kOnes, kOnes, operation,
          Sequence::settings());
      memory input_slope(from, engine());
      backward_.add(to_input,
                    {{DNNL_ARG_DIFF_DST, slope},
                     {DNNL_ARG_WEIGHTS, backward_.converted(weights, to_input.weights_desc())},
                     {DNNL_ARG_DIFF_SRC, input_slope}});
      return input_slope;
    });
    return output;
  }

  // With the ReLU that follows.
  memory normalise(const memory& input, const ConvLayout::Layer& layer) {
    using Flags = dnnl::normalization_flags;
    const Flags flags = Flags::use_scale | Flags::use_shift | Flags::fuse_norm_relu |
                        (trains_ ? Flags::none : Flags::use_global_stats);
    const memory::desc form = input.get_desc();
    const auto per_channel = [=](Vector& values, Index start, int position) {
      return floats({layer.channels}, Tag::x, &values(start + position * layer.channels));
    };
    const Index gains = layer.weights + layer.weight_count();

    const dnnl::batch_normalization_forward::primitive_desc operation(
        engine(), purpose(), form, form, ConvLayout::kVarianceFloor, flags, Sequence::settings());
    memory output(form, engine());
    const Arguments shared{{DNNL_ARG_SRC, input},
                           {DNNL_ARG_SCALE, per_channel(parameters, gains, 0)},
                           {DNNL_ARG_MEAN, per_channel(statistics, layer.statistics, 0)},
                           {DNNL_ARG_VARIANCE, per_channel(statistics, layer.statistics, 1)},
                           {DNNL_ARG_WORKSPACE, memory(operation.workspace_desc(), engine())}};
    Arguments arguments = shared;
    arguments.insert({{DNNL_ARG_SHIFT, per_channel(parameters, gains, 1)}, {DNNL_ARG_DST, output}});
    forward_.add(operation, arguments);

    undo_.emplace_back([=, this](const memory& slope) {
      Arguments back = shared;
      back.insert({{DNNL_ARG_DIFF_DST, slope},
                   {DNNL_ARG_DIFF_SRC, slope},
                   {DNNL_ARG_DIFF_SCALE, per_channel(gradient, gains, 0)},
                   {DNNL_ARG_DIFF_SHIFT, per_channel(gradient, gains, 1)}});
      backward_.add(dnnl::batch_normalization_backward::primitive_desc(
                        engine(), dnnl::prop_kind::backward, form, form, form,
                        ConvLayout::kVarianceFloor, flags, operation, Sequence::settings()),
                    back);
      return slope;
    });
    return output;
  }

  memory pool(const memory& input, dnnl::algorithm kind, const memory::dims& window) {
    const memory::desc from = input.get_desc();
    const memory::dims shape = from.get_dims();
    const memory::desc to =
        activations({shape[0], shape[1], shape[2] / window[0], shape[3] / window[1]});
    const dnnl::pooling_forward::primitive_desc operation(engine(), purpose(), kind, from, to,
                                                          window, window, kZeros, kZeros, kZeros,
                                                          Sequence::settings());
    memory output(to, engine());
    const memory winners(operation.workspace_desc(), engine());
    forward_.add(operation,
                 {{DNNL_ARG_SRC, input}, {DNNL_ARG_DST, output}, {DNNL_ARG_WORKSPACE, winners}});

    undo_.emplace_back([=, this](const memory& slope) {
      memory input_slope(from, engine());
      backward_.add(
          dnnl::pooling_backward::primitive_desc(engine(), kind, from, to, window, window, kZeros,
                                                 kZeros, kZeros, operation, Sequence::settings()),
          {{DNNL_ARG_DIFF_DST, slope},
           {DNNL_ARG_WORKSPACE, winners},
           {DNNL_ARG_DIFF_SRC, input_slope}});
      return input_slope;
    });
    return output;
  }

  Sequence forward_;
  Sequence backward_;
  bool trains_;
  Type type_;
  std::vector<std::function<memory(const memory&)>> undo_;
};

std::unique_ptr<ConvProgram> make_program(const ConvLayout& layout, Index samples, Use use) {
  return std::make_unique<Program>(layout, samples, use);
}

void multiply(MatrixView left, MatrixView right, Transposed transposed, Eigen::Ref<Matrix>& result,
              float scale, float keep) {
  const bool turns_left = transposed == Transposed::kLeft;
  dnnl_threadpool_interop_set_max_concurrency(1);
  const dnnl_status_t status = dnnl_sgemm(
      turns_left ? 'T' : 'N', transposed == Transposed::kRight ? 'T' : 'N', result.rows(),
      result.cols(), turns_left ? left.rows() : left.cols(), scale, left.data(), left.outerStride(),
      right.data(), right.outerStride(), keep, result.data(), result.outerStride());
  if (status != dnnl_success) throw std::runtime_error("oneDNN cannot multiply two matrices");
}

}  // namespace

extern "C" const void* facespan_onednn_plugin() {
  static const OneDnnPlugin table{make_program, multiply};
  return &table;
}

}  // namespace facespan
