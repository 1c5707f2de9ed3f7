#include "facespan/nets/row_net.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <stdexcept>

namespace facespan {
namespace {

constexpr int kWindowRows = 3;

int stride_of(const RowLayers::Layer& layer) {
  const bool halves = layer.operation == RowOperation::kPool ||
                      (layer.operation == RowOperation::kDense && layer.side == 3);
  return halves ? 2 : 1;
}

}  // namespace

class RowNet::Run {
 public:
  Run(const RowNet& engine, Image picture) : engine_(engine), picture_(std::move(picture)) {
    add_value(picture_.size());
    for (const RowLayers::Layer& layer : engine.net_.layers) {
      const cv::Size from = values_[layer.sources.front()].size;
      const cv::Size size =
          layer.operation == RowOperation::kUpsample ? from * 2 : from / stride_of(layer);
      if (from != values_[layer.sources.back()].size || size.empty() ||
          from.width % stride_of(layer) != 0 || from.height % stride_of(layer) != 0)
        throw std::runtime_error("the picture's sides do not suit its strides");
      add_value(size);
    }

    // Kept for the next run, as fresh memory would cost as much as the run itself.
    thread_local cv::Mat1f memory;
    if (memory.cols < widest_ + used_) memory = cv::Mat1f(1, widest_ + used_, 0.0F);
    memory_ = memory[0];
    std::fill_n(memory_, widest_, 0.0F);
  }

  Vector whole(const RowLayers::Output& output) {
    const auto [width, height] = values_[output.value].size;
    const int channels = output.channels;
    const int depth = values_[output.value].depth;
    Vector all(Index{height} * width * channels);
    float* next = all.data();
    for (int y = 0; y < height; ++y) {
      const float* pixels = row(output.value, y) + output.first_channel;
      for (int channel = 0; channel < channels; ++channel) {
        for (int x = 0; x < width; ++x) next[x * channels + channel] = pixels[x * depth + channel];
      }
      next += width * channels;
    }
    if (output.is_probability) all = (1 + (-all.array()).exp()).inverse();
    return all;
  }

 private:
  struct Value {
    cv::Size size;
    int depth = 0;
    int start = 0;  // In the memory, of a ring of rows. Each has a pixel of zeros at both ends.
    int rows = 0;
    int step = 0;
    int done = 0;
  };

  // One reader takes the rows in order. Several would each be at another place.
  void add_value(cv::Size size) {
    const auto value = static_cast<int>(values_.size());
    const int depth = engine_.net_.depth_of(value);
    const int kept = engine_.readers_[value] > 1 ? size.height : kWindowRows;
    const int step = cv::roundUp((size.width + 2 + 2 * kRowSlack) * depth, kChannelBlock);
    values_.push_back({size, depth, used_, kept, step});
    used_ += kept * step;
    widest_ = std::max(widest_, step);
  }

  // Its first pixel. Above and below the picture it is all zeros.
  const float* row(int index, int y) {
    Value& value = values_[index];
    const auto place_of = [&](int number) {
      return memory_ + widest_ + value.start + number % value.rows * value.step + value.depth;
    };
    if (y < 0 || y >= value.size.height) return memory_ + value.depth;
    for (; value.done <= y; ++value.done) {
      float* result = place_of(value.done);
      const int length = value.size.width * value.depth;
      if (index == 0) {
        engine_.kernel_({.operation = RowOperation::kPicture,
                         .result = result,
                         .width = value.size.width,
                         .depth = value.depth,
                         .pixels = picture_.ptr(value.done)});
      } else {
        compute(index, value.done, result);
      }
      std::fill_n(result - value.depth, value.depth, 0.0F);
      std::fill_n(result + length, value.depth, 0.0F);
    }
    return place_of(y);
  }

  void compute(int index, int y, float* result) {
    const RowLayers::Layer& layer = engine_.net_.layers[index - 1];
    const int source = layer.sources.front();
    RowJob job{.operation = layer.operation,
               .result = result,
               .width = values_[index].size.width,
               .depth = values_[index].depth,
               .source_depth = values_[source].depth,
               .weights = reinterpret_cast<const float*>(engine_.weights_[index - 1].data),
               .side = layer.side,
               .stride = stride_of(layer),
               .least = layer.rectifies ? 0 : -INFINITY};
    const int padding = layer.side / 2;
    const int top = layer.operation == RowOperation::kUpsample ? y / 2 : y * job.stride - padding;
    for (int i = 0; i < std::max(job.side, job.stride); ++i)
      job.sources[i] = row(source, top + i) - padding * job.source_depth;
    if (layer.operation == RowOperation::kSum) job.sources[1] = row(layer.sources.back(), y);
    engine_.kernel_(job);
  }

  const RowNet& engine_;
  Image picture_;
  std::vector<Value> values_;
  float* memory_ = nullptr;  // A row of zeros, and then the values.
  int widest_ = 0;
  int used_ = 0;
};

RowNet::RowNet(RowLayers net, RowKernel kernel)
    : net_(std::move(net)), readers_(net_.layers.size() + 1), kernel_(kernel) {
  for (const RowLayers::Layer& layer : net_.layers)
    weights_.emplace_back(layer.weights, /*copyData=*/true);
  for (const RowLayers::Output& output : net_.outputs) ++readers_[output.value];
  for (std::size_t value = net_.layers.size(); value > 0; --value) {
    if (readers_[value] == 0) continue;  // A head that was joined to another.
    for (const int source : net_.layers[value - 1].sources) ++readers_[source];
  }
}

std::vector<std::string> RowNet::outputs() const {
  const auto names = net_.outputs | std::views::transform(&RowLayers::Output::name);
  return {names.begin(), names.end()};
}

std::vector<Vector> RowNet::run(const Image& image, const InputFormat& format,
                                const std::vector<std::string>& outputs) const {
  Image reversed;
  if (format.colour == Colour::kBgr) cv::cvtColor(to_rgb(image), reversed, cv::COLOR_RGB2BGR);
  Run run(*this, reversed.empty() ? to_rgb(image) : reversed);
  std::vector<Vector> results;
  for (const std::string& name : outputs) {
    const auto output = std::ranges::find(net_.outputs, name, &RowLayers::Output::name);
    if (output == net_.outputs.end()) throw std::runtime_error("it has no output " + name);
    results.push_back(run.whole(*output));
  }
  return results;
}

}  // namespace facespan
