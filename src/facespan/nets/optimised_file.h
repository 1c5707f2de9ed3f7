#pragma once

// For this module's sources.

#include <memory>
#include <optional>
#include <string_view>

#include "facespan/core/atomic_file.h"
#include "facespan/nets/manifest.h"

namespace facespan {

// Mapped from a file, which stays open for as long as a copy of `owner` lives.
struct MappedBytes {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

// Optimising a graph takes longer than naming the faces of a photo, so each engine's result is kept
// in the cache for as long as the network's file, the engine and the processor stay the same.
class OptimisedFile {
 public:
  // `engine` names all that the result depends on besides: its version and its settings.
  OptimisedFile(const Manifest& manifest, const std::string& engine, std::string_view extension);

  const Path& path() const { return path_; }

  // Nothing if it is missing, damaged or out of date.
  std::optional<MappedBytes> read() const;

  // For a file at path() into which the graph has been written.
  void seal_and_finish(AtomicFile& file) const;

 private:
  std::string seal_of(std::string_view graph) const;

  Manifest manifest_;
  Path path_;
};

// The network's ONNX file, as the engines get it. Downloads it if need be. Throws InputError if it
// is damaged, and another exception if it is no network.
std::string edited_graph(const Manifest& manifest);

}  // namespace facespan
