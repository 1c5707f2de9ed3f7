#include "facespan/cli/remains.h"

#include "facespan/core/progress.h"

namespace facespan::cli {

void note_paths(std::string_view heading, std::span<const Path> paths) {
  if (!paths.empty()) note("{}", heading);
  for (const Path& path : paths) note("  {}", path);
}

void report_remains(const Remains& remains, const Path& gallery, Context& context) {
  const auto& [own_sidecars, sidecars, outputs] = remains.holders;
  note_paths("Took the name out of these sidecars:", own_sidecars);
  note_paths("These sidecars may still have the name, and were not changed:", sidecars);
  note_paths(
      "These outputs were written with the name or the face. Delete them, or write them again:",
      outputs);
  note_paths("These paths spell out the name, but hold other people. Rename them, and scan again:",
             remains.paths);
  if (!remains.trouble.empty()) context.skip({gallery, remains.trouble});
}

}  // namespace facespan::cli
