#include "facespan/nets/session.h"

#include <glib.h>
#include <onnxruntime_session_options_config_keys.h>
#include <sys/stat.h>

#include <fstream>

#include "facespan/core/atomic_file.h"
#include "facespan/core/installation.h"
#include "facespan/nets/graph_edits_late.h"
#include "facespan/nets/store.h"

namespace facespan {
namespace {

const Ort::Env& ort_environment() {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "facespan");
  return environment;
}

Ort::SessionOptions options_for(const Manifest& manifest) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);  // Photos, not layers, are spread over the cores.
  // It would keep a plan for every size of photo.
  if (manifest.input.size.empty()) options.DisableMemPattern();
  return options;
}

std::string edited_graph(const Manifest& manifest, std::string onnx) {
  onnx = without_weights_as_inputs(std::move(onnx));
  if (manifest.input.size.empty()) onnx = without_fixed_sizes(onnx);
  return manifest.layer.empty() ? onnx : cut_at_layer(onnx, manifest.layer);
}

// The weights are laid out for the processor's vectors, and machines may share a cache.
Path optimised_path(const Manifest& manifest) {
  const std::string facts =
      fmt::format("{} {} {} {}", manifest.sha256, manifest.layer, manifest.input.size.empty(),
                  cv::checkHardwareSupport(CV_CPU_AVX_512F));
  return cache_folder() / "optimised" / fmt::format("{:016x}.ort", std::hash<std::string>()(facts));
}

// What follows an optimised graph in its file. It no longer fits if the graph is damaged, or if the
// network's own file has been touched and so must be checked against its hash again.
std::string seal_of(const Manifest& manifest, std::string_view graph) {
  struct stat file{};
  stat(network_path(manifest).c_str(), &file);
  const std::string facts = fmt::format("{} {} {} {}.{} {} {}", version(), Ort::GetVersionString(),
                                        file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                                        manifest.sha256, std::hash<std::string_view>()(graph));
  return fmt::format("{:016x}", std::hash<std::string>()(facts));
}

std::optional<ReadySession> from_cache(const Manifest& manifest) {
  constexpr std::size_t kSealBytes = 16;
  GMappedFile* opened = g_mapped_file_new(optimised_path(manifest).c_str(), FALSE, nullptr);
  if (opened == nullptr) return std::nullopt;
  const std::shared_ptr<GMappedFile> file(opened, g_mapped_file_unref);
  const std::string_view bytes(g_mapped_file_get_contents(opened),
                               g_mapped_file_get_length(opened));
  const std::string_view graph = bytes.substr(0, bytes.size() - kSealBytes);
  if (bytes.substr(graph.size()) != seal_of(manifest, graph)) return std::nullopt;

  Ort::SessionOptions options = options_for(manifest);
  options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesDirectly, "1");
  options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesForInitializers, "1");
  return ReadySession{file, {ort_environment(), graph.data(), graph.size(), options}};
}

Ort::Session optimised_into_cache(const Manifest& manifest, const std::string& onnx) {
  AtomicFile file(optimised_path(manifest));
  Ort::SessionOptions options = options_for(manifest);
  options.AddConfigEntry(kOrtSessionOptionsConfigSaveModelFormat, "ORT");
  options.SetOptimizedModelFilePath(file.path().c_str());
  Ort::Session session(ort_environment(), onnx.data(), onnx.size(), options);
  std::ofstream(file.path(), std::ios::app) << seal_of(manifest, read_file(file.path()));
  file.finish();
  return session;
}

Ort::Session optimised(const Manifest& manifest, const std::string& onnx) try {
  return optimised_into_cache(manifest, onnx);
} catch (const std::exception&) {  // The cache may be full or read-only.
  return {ort_environment(), onnx.data(), onnx.size(), options_for(manifest)};
}

}  // namespace

ReadySession start_session(const Manifest& manifest) {
  if (std::optional<ReadySession> ready = from_cache(manifest)) return std::move(*ready);
  return {nullptr, optimised(manifest, edited_graph(manifest, load_network(manifest)))};
}

}  // namespace facespan
