#pragma once

#include "facespan/core/json.h"
#include "facespan/tasks/collection.h"

namespace facespan {

// In the order of FaceState.
inline constexpr std::array<std::string_view, 3> kFaceStateNames{"shown", "hidden", "not_a_face"};

// The documents that front ends give for collections. Scripts rely on their fields.

Json stored_face_json(const StoredFace& face);
Json hit_json(const Hit& hit);

// The hits of one file.
struct FileHits {
  Path path;
  std::vector<const Hit*> hits;  // Best first.
};

// One for each file with a hit, copies too, best first. They point into `found`.
std::vector<FileHits> hits_by_file(const Found& found);
Json file_hits_json(const FileHits& file, const Found& found);

// Those of each person, with the name as `person`.
Json everyone_json(const std::map<std::string, Found>& everyone);

// Some of the `total` files of a search.
Json found_json(std::span<const FileHits> files, Index total, const Found& found);

// `found` is a part of what was found for it, as found_json() gives that.
Json searched_json(const SearchedFace& searched, const Json& found);

// `with_copies` lists a face once for each copy of its photo.
Json clusters_json(std::span<const ClusterFaces> clusters, bool with_copies = true);

Json media_json(const MediaFaces& found);

Json folders_json(std::span<const LibraryFolder> folders);
Json checks_json(const Gallery& gallery, const LabelChecks& checks);
Json scan_json(const ScanReport& report);
Json edit_json(const Edit& edit);
Json erasure_json(const Erasure& erasure, const std::optional<Remains>& remains = {});
Json exported_json(const Exported& exported);
Json imported_json(const Imported& imported);
Json reembedding_json(const Reembedding& reembedding);

}  // namespace facespan
