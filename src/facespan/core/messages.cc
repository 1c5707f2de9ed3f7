#include "facespan/core/messages.h"

namespace facespan {

std::string encode_message(const Json& message) {
  std::string bytes;
  Json::to_cbor(message, bytes);
  return bytes;
}

Json decode_message(std::string_view bytes) { return Json::from_cbor(bytes); }

}  // namespace facespan
