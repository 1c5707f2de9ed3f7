#include "facespan/report/gallery_json.h"

#include "facespan/report/face_json.h"

namespace facespan {
namespace {

constexpr std::array kDateSources{"exif", "xmp", "video", "sidecar", "takeout", "name", "user"};

Json remains_json(const Remains& remains) {
  const auto list = [](const std::vector<Path>& paths) {
    return array_of(paths, [](const Path& path) { return path.native(); });
  };
  return {{"paths_to_rename", list(remains.paths)},
          {"sidecars_cleaned", list(remains.holders.own_sidecars)},
          {"sidecars_left", list(remains.holders.sidecars)},
          {"outputs_left", list(remains.holders.outputs)},
          {"incomplete", remains.trouble.empty() ? Json() : Json(remains.trouble)}};
}

}  // namespace

Json stored_face_json(const StoredFace& face) {
  Json document{{"id", face.id},
                {"media", face.media},
                {"path", face.paths.empty() ? Json() : Json(face.paths.front().native())},
                {"box", box_json(face.face.box)},
                {"confidence", rounded(face.face.confidence)},
                {"name", face.label.name}};
  if (face.label.state != FaceState::kShown)
    document["state"] = kFaceStateNames.at(static_cast<int>(face.label.state));
  if (!face.label.refused.empty()) document["refused"] = face.label.refused;
  if (!face.taken.empty()) document["taken"] = face.taken;
  if (face.age) document["age_months"] = *face.age;
  document.update(quality_json(face.face));
  if (face.span) {
    document.update(span_json(*face.span));
    document["time"] = seek_time(face.time);
  }
  return document;
}

Json hit_json(const Hit& hit) {
  Json document = stored_face_json(hit.face);
  document["similarity"] = rounded(hit.similarity);
  document["threshold"] = rounded(hit.threshold);
  if (hit.is_chained) document["chained"] = true;
  for (const Path& copy : hit.lesser_copies) document["lesser_copies"].push_back(copy.native());
  return document;
}

std::vector<FileHits> hits_by_file(const Found& found) {
  std::vector<FileHits> files;
  std::map<Path, std::size_t> places;
  for (const Hit& hit : found.hits) {
    for (const Path& path : hit.face.paths) {
      const auto [place, is_new] = places.try_emplace(path, files.size());
      if (is_new) files.push_back({path});
      files[place->second].hits.push_back(&hit);
    }
  }
  return files;
}

Json file_hits_json(const FileHits& file, const Found& found) {
  const auto face = [&](const Hit* hit) {
    Json document = hit_json(*hit);
    document.erase("path");
    return document;
  };
  return {{"path", file.path.native()},
          {"similarity", rounded(file.hits.front()->similarity)},
          {"threshold", rounded(file.hits.front()->threshold)},
          {"false_match_rate", found.false_match_rate},
          {"faces", array_of(file.hits, face)}};
}

Json everyone_json(const std::map<std::string, Found>& everyone) {
  Json files = Json::array();
  for (const auto& [name, found] : everyone) {
    for (const FileHits& file : hits_by_file(found)) {
      files.push_back(file_hits_json(file, found));
      files.back()["person"] = name;
    }
  }
  return files;
}

Json found_json(std::span<const FileHits> files, Index total, const Found& found) {
  return {
      {"files", array_of(files, [&](const FileHits& file) { return file_hits_json(file, found); })},
      {"total", total},
      {"false_match_rate", found.false_match_rate}};
}

Json searched_json(const SearchedFace& searched, const Json& found) {
  Json document = face_json(searched.face);
  document.emplace("name", nullptr);
  document["found"] = found;
  return document;
}

Json clusters_json(std::span<const ClusterFaces> clusters, bool with_copies) {
  const auto cluster_json = [&](const ClusterFaces& one) {
    Json faces = Json::array();
    for (const StoredFace& face : one.faces) {
      faces.push_back(stored_face_json(face));
      for (std::size_t copy = 1; copy < face.paths.size() && with_copies; ++copy) {
        faces.push_back(stored_face_json(face));
        faces.back()["path"] = face.paths[copy].native();
      }
    }
    return Json{{"id", one.cluster.id}, {"size", one.cluster.faces}, {"faces", faces}};
  };
  return {{"clusters", array_of(clusters, cluster_json)}};
}

Json media_json(const MediaFaces& found) {
  const StoredMedia& media = found.media;
  return {
      {"id", media.id},
      {"path", media.paths.empty() ? Json() : Json(media.paths.front().native())},
      {"size", {media.size.width, media.size.height}},
      {"seconds", media.seconds},
      {"taken", media.taken},
      {"taken_from",
       media.taken ? Json(kDateSources.at(static_cast<int>(media.taken_from))) : Json()},
      {"turns", media.turns},
      {"companions", array_of(media.companions, [](const Path& path) { return path.native(); })},
      {"faces", array_of(found.faces, stored_face_json)}};
}

Json folders_json(std::span<const LibraryFolder> folders) {
  return {{"folders", array_of(folders, [](const LibraryFolder& folder) {
             return Json{{"path", folder.path.native()},
                         {"files", folder.files},
                         {"in_reach", folder.in_reach},
                         {"excluded", array_of(folder.excluded,
                                               [](const Path& path) { return path.native(); })}};
           })}};
}

Json checks_json(const Gallery& gallery, const LabelChecks& checks) {
  const Snapshot snapshot(gallery);
  const auto doubt_json = [&](const LabelChecks::Doubt& doubt) {
    Json document = stored_face_json(gallery.face(doubt.face));
    document["looks_like"] = doubt.looks_like;
    if (doubt.is_before_birth) document["before_birth"] = true;
    return document;
  };
  const auto clearest = [&](const Person& person) {
    return stored_face_json(gallery.face(person.clearest));
  };
  const auto alias_json = [&](const Enrollment::Alias& alias) {
    const Person first = gallery.person(alias.name);
    const Person second = gallery.person(alias.other);
    return Json{{"name", alias.name},
                {"looks_like", alias.other},
                {"faces", Json::array({clearest(first), clearest(second)})},
                {"counts", Json::array({first.faces, second.faces})}};
  };
  // An edit may have come since.
  LabelChecks left = checks;
  std::erase_if(left.doubts,
                [&](const LabelChecks::Doubt& one) { return !gallery.has_face(one.face); });
  std::erase_if(left.aliases, [&](const Enrollment::Alias& two) {
    return !gallery.spelling_of(two.name) || !gallery.spelling_of(two.other);
  });
  return {{"faces", array_of(left.doubts, doubt_json)},
          {"people", array_of(left.aliases, alias_json)}};
}

Json scan_json(const ScanReport& report) {
  return {{"files", report.files},
          {"read", report.read},
          {"unchanged", report.unchanged},
          {"moved", report.moved},
          {"removed", report.removed},
          {"out_of_reach", report.out_of_reach},
          {"faces", report.faces},
          {"with_names", report.with_names},
          {"lost_labels", array_of(report.lost_labels,
                                   [](const LostLabel& lost) {
                                     return Json{{"face", lost.face},
                                                 {"name", lost.name},
                                                 {"path", lost.path.native()}};
                                   })},
          {"incomplete", array_of(report.incomplete, skipped_json)},
          {"skipped", array_of(report.skipped, skipped_json)},
          {"passed_over", passed_over_json(report.passed_over)}};
}

Json edit_json(const Edit& edit) {
  Json document{{"edit", edit.kind}, {"name", edit.name}, {"faces", edit.faces}, {"id", edit.id}};
  if (const auto& answers = edit.answers)
    document["answers"] = {
        {"yes", answers->yes}, {"no", answers->no}, {"not_faces", answers->not_faces}};
  return document;
}

Json erasure_json(const Erasure& erasure, const std::optional<Remains>& remains) {
  const std::optional<Person>& person = erasure.person;
  Json document{{"forgotten", person ? Json(person->name) : Json()},
                {"faces", person ? person->faces : 0},
                {"unnamed_faces", erasure.unnamed.size()},
                {"look_alikes", array_of(erasure.look_alikes, hit_json)}};
  document.update(remains_json(remains.value_or(Remains{.holders = erasure.holders})));
  return document;
}

Json exported_json(const Exported& exported) {
  return {
      {"faces", exported.faces},
      {"files", exported.files},
      {"copies_with_sidecar", exported.copies_with_sidecar},
      {"holding_withdrawn_names", array_of(exported.holding_withdrawn_names,
                                           [](const Path& path) { return Json(path.native()); })},
      {"skipped", array_of(exported.skipped, skipped_json)}};
}

Json imported_json(const Imported& imported) {
  Json document{{"named", imported.named},
                {"already_named", imported.already_named},
                {"drawn", imported.drawn},
                {"files", imported.files},
                {"skipped", array_of(imported.skipped, skipped_json)}};
  if (imported.forgotten.empty() && imported.remains.paths.empty() &&
      imported.remains.trouble.empty())
    return document;
  document["forgotten"] = array_of(imported.forgotten, [](const Imported::Forgotten& one) {
    return Json{{"name", one.name}, {"faces", one.faces}, {"faces_left", one.left}};
  });
  document.update(remains_json(imported.remains));
  return document;
}

Json reembedding_json(const Reembedding& reembedding) {
  return {{"embedded", reembedding.embedded},
          {"missing", reembedding.missing},
          {"in_use", reembedding.in_use},
          {"skipped", array_of(reembedding.skipped, skipped_json)}};
}

}  // namespace facespan
