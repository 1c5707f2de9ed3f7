#include "facespan/nets/row_net.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <thread>

#include "facespan/core/parallel.h"

namespace facespan {
namespace {

constexpr int kWindowRows = 3;
constexpr int kLeastBandRows = 6;

int stride_of(const RowLayers::Layer& layer) {
  const bool halves = layer.operation == RowOperation::kPool ||
                      (layer.operation == RowOperation::kDense && layer.side == 3);
  return halves ? 2 : 1;
}

}  // namespace

// Goes back to the engine for the next run, as fresh memory would cost as much as the run itself.
class RowNet::Memory {
 public:
  Memory(const RowNet& engine, int floats) : engine_(engine) {
    if (const std::scoped_lock lock(engine.mutex_); !engine.idle_.empty()) {
      values_ = std::move(engine.idle_.back());
      engine.idle_.pop_back();
    }
    if (values_.cols <= floats) values_ = cv::Mat1f(1, floats + 1, 0.0F);
  }
  ~Memory() {
    const std::scoped_lock lock(engine_.mutex_);
    engine_.idle_.push_back(std::move(values_));
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  float* data() { return values_[0]; }

 private:
  const RowNet& engine_;
  cv::Mat1f values_;
};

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

    zeros_ = memory_.emplace(engine, widest_ + whole_floats_ + ring_floats_).data();
    std::fill_n(zeros_, widest_, 0.0F);
    for (int index = 0; index < std::ssize(values_); ++index) {
      if (engine.is_whole_[index]) make_whole(index);
    }
  }

  Vector result(const RowLayers::Output& output) const {
    const Value& value = values_[output.value];
    const auto [width, height] = value.size;
    const int channels = output.channels;
    Vector all(Index{height} * width * channels);
    float* next = all.data();
    for (int y = 0; y < height; ++y) {
      const float* pixels = whole_row(value, y) + output.first_channel;
      for (int channel = 0; channel < channels; ++channel) {
        for (int x = 0; x < width; ++x)
          next[x * channels + channel] = pixels[x * value.depth + channel];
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
    int start = 0;  // Of its rows, or of its ring. Each row has a pixel of zeros at both ends.
    int step = 0;
  };

  // One thread's last few rows of each value that is not kept whole.
  struct Rings {
    float* memory = nullptr;
    std::vector<int> next_rows;
  };

  void add_value(cv::Size size) {
    const auto index = static_cast<int>(values_.size());
    const int depth = engine_.net_.depth_of(index);
    const int step = cv::roundUp((size.width + 2 + 2 * kRowSlack) * depth, kChannelBlock);
    int& used = engine_.is_whole_[index] ? whole_floats_ : ring_floats_;
    values_.push_back({size, depth, used, step});
    used += (engine_.is_whole_[index] ? size.height : kWindowRows) * step;
    widest_ = std::max(widest_, step);
  }

  Rings empty_rings(float* memory) const { return {memory, std::vector<int>(values_.size())}; }

  // Idle threads take bands of it, and each makes the rows at its band's edge once more. If none is
  // idle, this thread goes on from band to band, and no row is made twice.
  void make_whole(int index) const {
    const Value& value = values_[index];
    const int bands = std::clamp(value.size.height / kLeastBandRows, 1, thread_count());
    const std::thread::id caller = std::this_thread::get_id();
    Rings callers = empty_rings(zeros_ + widest_ + whole_floats_);
    parallel_for(bands, [&](Index band) {
      const int first = value.size.height * band / bands;
      const int end = value.size.height * (band + 1) / bands;
      const auto make_with = [&](Rings& rings) {
        for (int y = first; y < end; ++y) make_row(index, y, whole_row(value, y), rings);
        rings.next_rows[index] = end;
      };
      if (std::this_thread::get_id() == caller && callers.next_rows[index] == first) {
        make_with(callers);
      } else {
        Memory memory(engine_, ring_floats_);
        Rings rings = empty_rings(memory.data());
        make_with(rings);
      }
    });
  }

  float* whole_row(const Value& value, int y) const {
    return zeros_ + widest_ + value.start + y * value.step + value.depth;
  }

  // Its first pixel. Above and below the picture it is all zeros.
  const float* row(int index, int y, Rings& rings) const {
    const Value& value = values_[index];
    if (y < 0 || y >= value.size.height) return zeros_ + value.depth;
    if (engine_.is_whole_[index]) return whole_row(value, y);
    float* place = rings.memory + value.start + y % kWindowRows * value.step + value.depth;
    if (y >= rings.next_rows[index]) {
      make_row(index, y, place, rings);
      rings.next_rows[index] = y + 1;
    }
    return place;
  }

  void make_row(int index, int y, float* result, Rings& rings) const {
    const Value& value = values_[index];
    RowJob job{.operation = RowOperation::kPicture,
               .result = result,
               .width = value.size.width,
               .depth = value.depth};
    if (index == 0) {
      job.pixels = picture_.ptr(y);
    } else {
      add_sources(job, index, y, rings);
    }
    engine_.kernel_(job);
    std::fill_n(result - value.depth, value.depth, 0.0F);
    std::fill_n(result + job.width * value.depth, value.depth, 0.0F);
  }

  void add_sources(RowJob& job, int index, int y, Rings& rings) const {
    const RowLayers::Layer& layer = engine_.net_.layers[index - 1];
    const int source = layer.sources.front();
    job.operation = layer.operation;
    job.source_depth = values_[source].depth;
    job.weights = reinterpret_cast<const float*>(engine_.weights_[index - 1].data);
    job.side = layer.side;
    job.stride = stride_of(layer);
    job.least = layer.rectifies ? 0 : -INFINITY;
    const int padding = layer.side / 2;
    const int top = layer.operation == RowOperation::kUpsample ? y / 2 : y * job.stride - padding;
    for (int i = 0; i < std::max(job.side, job.stride); ++i)
      job.sources[i] = row(source, top + i, rings) - padding * job.source_depth;
    if (layer.operation == RowOperation::kSum) job.sources[1] = row(layer.sources.back(), y, rings);
  }

  const RowNet& engine_;
  Image picture_;
  std::vector<Value> values_;
  std::optional<Memory> memory_;  // A row of zeros, the whole values, and this thread's rings.
  float* zeros_ = nullptr;
  int widest_ = 0;
  int whole_floats_ = 0;
  int ring_floats_ = 0;
};

RowNet::RowNet(RowLayers net, RowKernel kernel)
    : net_(std::move(net)), is_whole_(net_.layers.size() + 1), kernel_(kernel) {
  for (const RowLayers::Layer& layer : net_.layers)
    weights_.emplace_back(layer.weights, /*copyData=*/true);
  for (const RowLayers::Output& output : net_.outputs) is_whole_[output.value] = true;
  // One reader takes the rows in order. Several would each be at another place.
  std::vector<bool> is_read = is_whole_;
  for (std::size_t value = net_.layers.size(); value > 0; --value) {
    if (!is_read[value]) continue;  // A head that was joined to another.
    for (const int source : net_.layers[value - 1].sources) {
      if (is_read[source]) is_whole_[source] = true;
      is_read[source] = true;
    }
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
  const Run run(*this, reversed.empty() ? to_rgb(image) : reversed);
  std::vector<Vector> results;
  for (const std::string& name : outputs) {
    const auto output = std::ranges::find(net_.outputs, name, &RowLayers::Output::name);
    if (output == net_.outputs.end()) throw std::runtime_error("it has no output " + name);
    results.push_back(run.result(*output));
  }
  return results;
}

}  // namespace facespan
