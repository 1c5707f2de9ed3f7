#include "facespan/nets/optimised_file.h"

#include <glib.h>
#include <sys/stat.h>

#include <fstream>

#include "facespan/core/installation.h"
#include "facespan/nets/protobuf_plugin.h"
#include "facespan/nets/store.h"

namespace facespan {

// The weights are laid out for the processor's vectors, and machines may share a cache.
OptimisedFile::OptimisedFile(const Manifest& manifest, const std::string& engine,
                             std::string_view extension)
    : manifest_(manifest) {
  const std::string facts =
      fmt::format("{} {} {} {} {}", manifest.sha256, manifest.layer, manifest.input.size.empty(),
                  engine, cv::checkHardwareSupport(CV_CPU_AVX_512F));
  path_ = cache_folder() / "optimised" /
          fmt::format("{:016x}.{}", std::hash<std::string>()(facts), extension);
}

// What follows the graph in its file. It no longer fits if the graph is damaged, or if the
// network's own file has been touched and so must be checked against its hash again.
std::string OptimisedFile::seal_of(std::string_view graph) const {
  struct stat file{};
  stat(network_path(manifest_).c_str(), &file);
  const std::string facts =
      fmt::format("{} {} {}.{} {} {}", version(), file.st_size, file.st_mtim.tv_sec,
                  file.st_mtim.tv_nsec, manifest_.sha256, std::hash<std::string_view>()(graph));
  return fmt::format("{:016x}", std::hash<std::string>()(facts));
}

std::optional<MappedBytes> OptimisedFile::read() const {
  constexpr std::size_t kSealBytes = 16;
  GMappedFile* opened = g_mapped_file_new(path_.c_str(), FALSE, nullptr);
  if (opened == nullptr) return std::nullopt;
  const std::shared_ptr<GMappedFile> file(opened, g_mapped_file_unref);
  const std::string_view bytes(g_mapped_file_get_contents(opened),
                               g_mapped_file_get_length(opened));
  const std::string_view graph = bytes.substr(0, bytes.size() - kSealBytes);
  if (bytes.substr(graph.size()) != seal_of(graph)) return std::nullopt;
  return MappedBytes{file, graph};
}

void OptimisedFile::seal_and_finish(AtomicFile& file) const {
  std::ofstream(file.path(), std::ios::app) << seal_of(read_file(file.path()));
  file.finish();
}

std::string edited_graph(const Manifest& manifest) {
  const auto& edits = plugin<ProtobufPlugin>();
  std::string onnx = edits.without_weights_as_inputs(load_network(manifest));
  if (manifest.input.size.empty()) onnx = edits.without_fixed_sizes(onnx);
  return manifest.layer.empty() ? onnx : edits.cut_at_layer(onnx, manifest.layer);
}

}  // namespace facespan
