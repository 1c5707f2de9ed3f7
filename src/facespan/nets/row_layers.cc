#include "facespan/nets/row_layers.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "facespan/core/messages.h"

namespace facespan {
namespace {

void require(bool holds) {
  if (!holds) throw std::out_of_range("a layer of another kind");
}

// Training leaves some weights next to zero, and their products would be denormal and slow.
float flushed(float weight) { return std::abs(weight) < 1e-15F ? 0 : weight; }

RowLayers::Layer convolution(const RowLayers& net, int source, const OnnxGraph::Tensor& kernel,
                             const OnnxGraph::Tensor& bias) {
  require(kernel.shape.size() == 4);
  const int channels = kernel.shape[0];
  const int inputs = kernel.shape[1];
  const int side = kernel.shape[2];
  const int window = side * side;
  const bool is_depthwise = inputs == 1 && side == 3;
  require((side == 1 || side == 3) && std::ssize(bias.values) == channels &&
          (is_depthwise ? source > 0 && channels == net.channels_of(source)
                        : inputs == net.channels_of(source)) &&
          kernel.values.size() == bias.values.size() * inputs * window);

  const int depth = cv::roundUp(channels, kChannelBlock);
  const int source_depth = is_depthwise ? 1 : net.depth_of(source);
  std::vector<float> weights((1 + window * source_depth) * depth);
  std::ranges::transform(bias.values, weights.begin(), flushed);
  for (int i = 0; i < std::ssize(kernel.values); ++i) {
    const int tap = i % window * source_depth + i / window % inputs;
    weights[(1 + tap) * depth + i / window / inputs] = flushed(kernel.values[i]);
  }
  return {is_depthwise ? RowOperation::kDepthwise : RowOperation::kDense,
          {source},
          channels,
          side,
          false,
          std::move(weights)};
}

// An output comes from a head: a 1 x 1 convolution to a few channels, and a depthwise one. Heads on
// one value are joined where they fit in one block, which else each would fill with padding.
void join_heads(RowLayers& net) {
  std::map<int, int> head_on;
  for (RowLayers::Output& output : net.outputs) {
    const RowLayers::Layer& last = net.layers.at(output.value - 1);
    if (last.operation != RowOperation::kDepthwise || last.rectifies) continue;
    const RowLayers::Layer& first = net.layers[last.sources.front() - 1];
    if (first.operation != RowOperation::kDense || first.side != 1 || first.rectifies) continue;
    const int head = head_on.try_emplace(first.sources.front(), output.value).first->second;
    const int taken = net.channels_of(head);
    if (head == output.value || taken + output.channels > kChannelBlock) continue;

    RowLayers::Layer& joined = net.layers[head - 1];
    for (const auto& [from, to] :
         {std::pair(&first, &net.layers[joined.sources.front() - 1]), {&last, &joined}}) {
      for (std::size_t tap = 0; tap < from->weights.size(); tap += kChannelBlock)
        std::copy_n(&from->weights[tap], output.channels, &to->weights[tap + taken]);
      to->channels += output.channels;
    }
    output.first_channel = taken;
    output.value = head;
  }
}

}  // namespace

std::optional<RowLayers> RowLayers::of(const OnnxGraph& graph) try {
  using enum RowOperation;
  const std::map<std::string, RowOperation> plain{
      {"MaxPool", kPool}, {"Resize", kUpsample}, {"Add", kSum}};
  RowLayers net;
  std::map<std::string, Output> values{{graph.input, {}}};
  for (const auto& [operation, inputs, output] : graph.nodes) {
    Output value = values.at(inputs.at(0));
    if (operation == "Relu") {
      net.layers.at(value.value - 1).rectifies = true;
    } else if (operation == "Sigmoid") {
      value.is_probability = true;
    } else if (operation != "Transpose" && operation != "Reshape") {  // These put channels last.
      Layer layer;
      if (operation == "Conv") {
        layer = convolution(net, value.value, graph.weights.at(inputs.at(1)),
                            graph.weights.at(inputs.at(2)));
      } else {
        layer = {plain.at(operation), {value.value}, net.channels_of(value.value)};
        if (layer.operation == kSum) layer.sources.push_back(values.at(inputs.at(1)).value);
        for (const int source : layer.sources)
          require(source > 0 && net.channels_of(source) == layer.channels);
      }
      net.layers.push_back(std::move(layer));
      value.value = static_cast<int>(net.layers.size());
    }
    values[output] = value;
  }
  for (const std::string& name : graph.outputs) {
    const Output& made = values.at(name);
    net.outputs.push_back({name, made.value, made.is_probability, 0, net.channels_of(made.value)});
  }
  join_heads(net);
  return net;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

int RowLayers::depth_of(int value) const {
  return value == 0 ? channels_of(0) : cv::roundUp(channels_of(value), kChannelBlock);
}

std::string RowLayers::encoded() const {
  Json message;
  for (const auto& [operation, sources, channels, side, rectifies, weights] : layers)
    message["layers"].push_back(
        {operation, sources, channels, side, rectifies, packed<float>(weights)});
  for (const auto& [name, value, is_probability, first_channel, channels] : outputs)
    message["outputs"].push_back({name, value, is_probability, first_channel, channels});
  return encode_message(message);
}

RowLayers RowLayers::decode(std::string_view bytes) {
  const Json message = decode_message(bytes);
  RowLayers net;
  for (const Json& one : message.at("layers"))
    net.layers.push_back({one[0], one[1], one[2], one[3], one[4], unpacked<float>(one[5])});
  for (const Json& one : message.at("outputs"))
    net.outputs.push_back({one[0], one[1], one[2], one[3], one[4]});
  return net;
}

}  // namespace facespan
