#include "facespan/nets/network.h"

#include "facespan/core/error.h"
#include "facespan/nets/session.h"
#include "facespan/nets/store.h"

namespace facespan {
namespace {

// Writes the image's values, a row for each plane.
void write_planes(const Image& image, const InputFormat& format, Eigen::Ref<Matrix> planes) {
  std::vector<Image> channels;
  cv::split(format.colour == Colour::kMono ? to_gray(image) : to_rgb(image), channels);
  if (format.colour == Colour::kBgr) std::ranges::reverse(channels);
  for (Index i = 0; i < planes.rows(); ++i) {
    channels[i].convertTo(cv::Mat(image.size(), CV_32F, planes.row(i).data()), CV_32F,
                          1 / format.divisor[i], -format.mean[i] / format.divisor[i]);
  }
}

}  // namespace

struct Network::Session : ReadySession {
  explicit Session(ReadySession ready) : ReadySession(std::move(ready)) {}

  std::string input = session.GetInputNames().at(0);
  std::vector<std::string> outputs = session.GetOutputNames();
  std::vector<std::int64_t> shape =
      session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
  bool takes_batches = !shape.empty() && shape[0] < 0;

  // As networks from TensorFlow do: 1 x height x width x planes.
  bool channels_last =
      shape.size() == 4 && (shape[1] > 3 || shape[1] < 0) && (shape[3] == 1 || shape[3] == 3);
};

Network::Network(const Manifest& manifest) try
    : manifest_(manifest), session_(std::make_shared<Session>(start_session(manifest))) {
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw InputError("cannot load the network {}: {}", network_path(manifest), error.what());
}

Network::InputShape Network::input_shape() const {
  const std::vector<std::int64_t>& shape = session_->shape;
  if (shape.size() != 4 || session_->session.GetInputCount() != 1) {
    throw InputError(
        "{} does not take one picture, as 1 x planes x height x width or 1 x height x width x "
        "planes",
        network_path(manifest_));
  }
  const auto length = [&](int axis) {
    return static_cast<int>(std::clamp<std::int64_t>(shape[axis], 0, 4096));
  };
  return session_->channels_last ? InputShape{{length(2), length(1)}, length(3)}
                                 : InputShape{{length(3), length(2)}, length(1)};
}

Network Network::with_input(InputFormat input) const {
  Network network = *this;
  network.manifest_.input = std::move(input);
  return network;
}

std::vector<Vector> Network::run_batch(std::span<const Image> images,
                                       const std::vector<std::string>& outputs) const {
  const cv::Size size = images.front().size();
  const Index depth = manifest_.input.colour == Colour::kMono ? 1 : 3;
  Matrix planes(std::ssize(images) * depth, size.area());
  for (Index i = 0; i < std::ssize(images); ++i) {
    auto own = planes.middleRows(i * depth, depth);
    write_planes(images[i], manifest_.input, own);
    if (session_->channels_last)
      Matrix::Map(own.data(), size.area(), depth) = own.transpose().eval();
  }
  std::array<std::int64_t, 4> shape{std::ssize(images), depth, size.height, size.width};
  if (session_->channels_last)
    std::ranges::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());

  const char* input_name = session_->input.c_str();
  std::vector<const char*> output_names(outputs.size());
  std::ranges::transform(outputs, output_names.begin(), &std::string::c_str);

  std::vector<Vector> results;
  try {
    const Ort::Value input =
        Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                                 planes.data(), planes.size(), shape.data(), shape.size());
    for (const Ort::Value& value : session_->session.Run(Ort::RunOptions(), &input_name, &input, 1,
                                                         output_names.data(), outputs.size())) {
      const auto tensor = value.GetTensorTypeAndShapeInfo();
      if (tensor.GetElementType() != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
        throw Ort::Exception("its output is not of 32-bit floats", ORT_FAIL);
      }
      results.emplace_back(Vector::Map(value.GetTensorData<float>(), tensor.GetElementCount()));
    }
  } catch (const Ort::Exception& error) {
    throw InputError("the network {} does not run as {} describes it: {}", manifest_.name,
                     manifest_.path, error.what());
  }
  return results;
}

std::vector<Vector> Network::run(const Image& image,
                                 const std::vector<std::string>& outputs) const {
  return run_batch({&image, 1}, outputs);
}

Matrix Network::run_each(std::span<const Image> images) const {
  const std::size_t at_once = session_->takes_batches ? images.size() : 1;
  Matrix rows;
  for (std::size_t first = 0; first < images.size(); first += at_once) {
    const Vector values = run_batch(images.subspan(first, at_once), {session_->outputs.at(0)})[0];
    rows.conservativeResize(first + at_once, values.size() / at_once);
    rows.bottomRows(at_once) = Matrix::Map(values.data(), at_once, rows.cols());
  }
  return rows;
}

Vector Network::run(const Image& image) const {
  return run(image, {session_->outputs.at(0)}).front();
}

std::vector<Vector> Network::run_all(const Image& image) const {
  return run(image, session_->outputs);
}

}  // namespace facespan
