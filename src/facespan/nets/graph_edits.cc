#include "facespan/nets/graph_edits.h"

#include <google/protobuf/unknown_field_set.h>

#include <span>
#include <vector>

#include "facespan/core/error.h"

namespace facespan {
namespace {

// A message read without its schema: ONNX's generated classes would clash with ONNX Runtime's copy.
using Message = google::protobuf::UnknownFieldSet;

// Field numbers from onnx.proto.
constexpr int kGraph = 7;
constexpr int kInput = 11;
constexpr int kOutput = 12;
constexpr int kValueInfo = 13;
constexpr int kName = 1;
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
  if (!message.ParseFromString(bytes)) throw InputError("it is not an ONNX file");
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

std::string as_field(int number, const std::string& bytes) {
  Message message;
  message.AddLengthDelimited(number, bytes);
  return serialized(message);
}

}  // namespace

std::string without_fixed_sizes(const std::string& onnx) {
  std::string edited = without(onnx, std::vector{kGraph, kValueInfo});
  for (const int end : {kInput, kOutput}) {
    edited = without(
        edited, std::vector{kGraph, end, kType, kTensorType, kShape, kDimension, kDimensionValue});
  }
  return edited;
}

std::string cut_at_layer(const std::string& onnx, const std::string& layer) {
  // A reader merges messages that follow each other.
  return without(onnx, std::vector{kGraph, kOutput}) +
         as_field(kGraph, as_field(kOutput, as_field(kName, layer)));
}

}  // namespace facespan
