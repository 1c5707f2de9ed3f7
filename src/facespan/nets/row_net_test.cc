#include "facespan/nets/row_net.h"

#include "facespan/core/testing.h"

namespace facespan {
namespace {

using Planes = std::vector<cv::Mat1f>;

// Makes up a graph, and works out each layer for one picture by its definition.
class Sample {
 public:
  Sample(cv::Size size, std::uint64_t seed) : picture(size, CV_8UC3), random_(seed) {
    graph.input = "picture";
    random_.fill(picture, cv::RNG::UNIFORM, 0, 4);
    cv::split(cv::Mat3f(picture), values["picture"]);
  }

  // With one group of channels, or one for each.
  std::string convolve(const std::string& from, int channels, int side, int stride, bool apart) {
    const Planes& source = values[from];
    const int inputs = apart ? 1 : static_cast<int>(source.size());
    const cv::Mat1f kernel = noise({inputs * side * side, channels}) / side;
    const cv::Mat1f bias = noise({channels, 1});
    const std::string name = std::to_string(graph.nodes.size());
    graph.weights[name + "w"] = {{channels, inputs, side, side}, {kernel.begin(), kernel.end()}};
    graph.weights[name + "b"] = {{channels}, {bias.begin(), bias.end()}};
    return add("Conv", {from, name + "w", name + "b"}, channels, source[0].size() / stride,
               [&](int channel, cv::Point place) {
                 float sum = bias(channel);
                 for (int i = 0; i < kernel.cols; ++i) {
                   const cv::Mat1f& plane = source[apart ? channel : i / side / side];
                   const cv::Point at =
                       place * stride + cv::Point(i % side - side / 2, i / side % side - side / 2);
                   if (at.inside({{}, plane.size()})) sum += kernel(channel, i) * plane(at);
                 }
                 return sum;
               });
  }

  std::string add(const std::string& operation, const std::vector<std::string>& inputs,
                  int channels, cv::Size size, const std::function<float(int, cv::Point)>& value) {
    std::string name = std::to_string(graph.nodes.size());
    graph.nodes.push_back({operation, inputs, name});
    for (int channel = 0; channel < channels; ++channel) {
      cv::Mat1f& plane = values[name].emplace_back(size);
      for (auto cell = plane.begin(); cell != plane.end(); ++cell)
        *cell = value(channel, cell.pos());
    }
    return name;
  }

  Vector channels_last(const std::string& name) {
    cv::Mat merged;
    cv::merge(values[name], merged);
    return Vector::Map(merged.ptr<float>(), merged.total() * merged.channels());
  }

  Image picture;
  OnnxGraph graph;
  std::map<std::string, Planes> values;

 private:
  cv::Mat1f noise(cv::Size size) {
    cv::Mat1f plane(size);
    random_.fill(plane, cv::RNG::UNIFORM, -0.5, 0.5);
    return plane;
  }

  cv::RNG random_;
};

RC_GTEST_PROP(RowNets, GiveWhatTheirLayersDefineWithEveryKernel, (std::uint64_t seed)) {
  const cv::Size quarter = *rc::gen::arbitrary<bool>()  // The tall ones are made in bands.
                               ? cv::Size(*rc::gen::inRange(1, 20), *rc::gen::inRange(1, 4))
                               : cv::Size(2, *rc::gen::inRange(12, 30));
  const int channels = *rc::gen::element(2, 16, 24, 40, 64);
  Sample net(quarter * 4, seed);
  const auto at = [&](const std::string& name, int channel, cv::Point place) {
    return net.values[name][channel](place);
  };
  const std::string first = net.convolve("picture", channels, 3, 2, false);
  const std::string fine = net.add("Relu", {first}, channels, quarter * 2, [&](int c, cv::Point p) {
    return std::max(at(first, c, p), 0.0F);
  });
  const std::string pooled = net.add("MaxPool", {fine}, channels, quarter, [&](int c, cv::Point p) {
    const cv::Mat1f window = net.values[fine][c]({p * 2, cv::Size(2, 2)});
    return std::max({window(0, 0), window(0, 1), window(1, 0), window(1, 1)});
  });
  const std::string coarse = net.convolve(pooled, channels, 3, 1, true);
  const std::string grown =
      net.add("Resize", {coarse}, channels, quarter * 2,
              [&](int c, cv::Point p) { return at(coarse, c, {p.x / 2, p.y / 2}); });
  const std::string sum =
      net.add("Add", {fine, grown}, channels, quarter * 2,
              [&](int c, cv::Point p) { return at(fine, c, p) + at(grown, c, p); });
  const std::string head = net.convolve(net.convolve(sum, 3, 1, 1, false), 3, 3, 1, true);
  const std::string chance = net.add("Sigmoid", {head}, 3, quarter * 2, [&](int c, cv::Point p) {
    return 1 / (1 + std::exp(-at(head, c, p)));
  });
  const std::string other_head = net.convolve(net.convolve(sum, 5, 1, 1, false), 5, 3, 1, true);
  net.graph.outputs = {coarse, chance, other_head};

  const RowLayers layers = RowLayers::decode(RowLayers::of(net.graph).value().encoded());
  for (const RowKernel kernel : row_kernels()) {
    const std::vector<Vector> given =
        RowNet(layers, kernel).run(net.picture, {}, {chance, coarse, other_head});
    RC_ASSERT(given[0].isApprox(net.channels_last(chance), 1e-4F));
    RC_ASSERT(given[1].isApprox(net.channels_last(coarse), 1e-4F));
    RC_ASSERT(given[2].isApprox(net.channels_last(other_head), 1e-4F));
  }
}

TEST(RowNets, LeaveOtherLayersToAnotherEngine) {
  Sample net({8, 8}, 1);
  net.graph.outputs = {net.convolve("picture", 4, 3, 2, false)};
  EXPECT_TRUE(RowLayers::of(net.graph));

  OnnxGraph other = net.graph;
  other.nodes.push_back({"PRelu", other.outputs, "end"});
  EXPECT_FALSE(RowLayers::of(other));
  net.graph.outputs = {net.convolve(net.graph.outputs[0], 4, 5, 1, false)};
  EXPECT_FALSE(RowLayers::of(net.graph));
}

}  // namespace
}  // namespace facespan
