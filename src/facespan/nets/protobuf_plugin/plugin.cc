#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <vector>

#include "facespan/nets/protobuf_plugin.h"

namespace facespan {
namespace {

// A message read without its schema: ONNX's generated classes would clash with ONNX Runtime's copy.
using Message = google::protobuf::UnknownFieldSet;

// Field numbers from onnx.proto.
constexpr int kGraph = 7;
constexpr int kNode = 1;
constexpr int kInitializer = 5;
constexpr int kInput = 11;
constexpr int kOutput = 12;
constexpr int kValueInfo = 13;
constexpr int kName = 1;
constexpr int kTensorName = 8;
constexpr int kTensorLengths = 1;
constexpr int kFloatData = 4;
constexpr int kRawData = 9;
constexpr int kNodeInput = 1;
constexpr int kNodeOutput = 2;
constexpr int kOperation = 4;
constexpr int kType = 2;
constexpr int kTensorType = 1;
constexpr int kShape = 2;
constexpr int kDimension = 1;
constexpr int kDimensionValue = 1;

std::string serialized(const Message& message) {
  std::string bytes;
  message.SerializeToString(&bytes);
  return bytes;
}

// Removes every field that the field numbers of `path` lead to.
std::string without(std::string_view bytes, std::span<const int> path) {
  Message message;
  if (!message.ParseFromString(bytes)) throw std::runtime_error("it is not an ONNX file");
  if (path.size() == 1) message.DeleteByNumber(path.front());
  for (int i = 0; i < message.field_count(); ++i) {
    google::protobuf::UnknownField& field = *message.mutable_field(i);
    if (field.number() == path.front() &&
        field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) {
      field.set_length_delimited(without(field.length_delimited(), path.subspan(1)));
    }
  }
  return serialized(message);
}

// The texts or messages that the field numbers of `path` lead to. Unlike parsing a Message, this
// copies no weights.
std::vector<std::string_view> fields_at(std::string_view bytes, std::span<const int> path) {
  using Wire = google::protobuf::internal::WireFormatLite;
  if (path.empty()) return {bytes};
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  std::vector<std::string_view> found;
  while (const std::uint32_t tag = stream.ReadTag()) {
    if (tag != Wire::MakeTag(path.front(), Wire::WIRETYPE_LENGTH_DELIMITED)) {
      if (!Wire::SkipField(&stream, tag)) break;
      continue;
    }
    int size = 0;
    if (!stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size)) break;
    const std::string_view field = bytes.substr(stream.CurrentPosition() - size, size);
    std::ranges::copy(fields_at(field, path.subspan(1)), std::back_inserter(found));
  }
  return found;
}

std::string as_field(int number, std::string_view bytes) {
  Message message;
  message.AddLengthDelimited(number, bytes);
  return serialized(message);
}

std::string without_fixed_sizes(const std::string& onnx) {
  std::string edited = without(onnx, std::vector{kGraph, kValueInfo});
  for (const int end : {kInput, kOutput}) {
    edited = without(
        edited, std::vector{kGraph, end, kType, kTensorType, kShape, kDimension, kDimensionValue});
  }
  return edited;
}

std::string without_weights_as_inputs(std::string onnx) {
  const auto weights = fields_at(onnx, std::vector{kGraph, kInitializer, kTensorName});
  std::vector<std::string_view> inputs = fields_at(onnx, std::vector{kGraph, kInput});
  const auto is_weight = [&](std::string_view input) {
    const auto names = fields_at(input, std::vector{kName});
    return std::ranges::find_first_of(names, weights) != names.end();
  };
  if (std::erase_if(inputs, is_weight) == 0) return onnx;
  std::string edited = without(onnx, std::vector{kGraph, kInput});
  for (const std::string_view input : inputs) edited += as_field(kGraph, as_field(kInput, input));
  return edited;
}

std::string cut_at_layer(const std::string& onnx, const std::string& layer) {
  // A reader merges messages that follow each other.
  return without(onnx, std::vector{kGraph, kOutput}) +
         as_field(kGraph, as_field(kOutput, as_field(kName, layer)));
}

std::vector<std::string> texts_at(std::string_view bytes, const std::vector<int>& path) {
  const std::vector<std::string_view> fields = fields_at(bytes, path);
  return {fields.begin(), fields.end()};
}

OnnxGraph::Tensor read_tensor(std::string_view bytes) {
  OnnxGraph::Tensor tensor;
  Message message;
  if (!message.ParseFromString(bytes)) throw std::runtime_error("it is not an ONNX file");
  for (int i = 0; i < message.field_count(); ++i) {
    const google::protobuf::UnknownField& field = message.field(i);
    if (field.number() == kTensorLengths &&
        field.type() == google::protobuf::UnknownField::TYPE_VARINT)
      tensor.shape.push_back(static_cast<int>(field.varint()));
  }
  for (const int number : {kRawData, kFloatData}) {
    for (const std::string_view data : fields_at(bytes, std::vector{number})) {
      tensor.values.resize(data.size() / sizeof(float));
      std::copy_n(data.data(), tensor.values.size() * sizeof(float),
                  reinterpret_cast<char*>(tensor.values.data()));
    }
  }
  return tensor;
}

OnnxGraph read_graph(const std::string& onnx) {
  OnnxGraph graph{.input = texts_at(onnx, {kGraph, kInput, kName}).at(0),
                  .outputs = texts_at(onnx, {kGraph, kOutput, kName})};
  for (const std::string_view node : fields_at(onnx, std::vector{kGraph, kNode})) {
    graph.nodes.push_back({texts_at(node, {kOperation}).at(0), texts_at(node, {kNodeInput}),
                           texts_at(node, {kNodeOutput}).at(0)});
  }
  for (const std::string_view tensor : fields_at(onnx, std::vector{kGraph, kInitializer}))
    graph.weights[texts_at(tensor, {kTensorName}).at(0)] = read_tensor(tensor);
  return graph;
}

}  // namespace

extern "C" const void* facespan_protobuf_plugin() {
  static const ProtobufPlugin table{without_fixed_sizes, without_weights_as_inputs, cut_at_layer,
                                    read_graph};
  return &table;
}

}  // namespace facespan
