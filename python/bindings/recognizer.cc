#include "facespan/report/camera_json.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "photos.h"
#include "workers.h"

namespace facespan::python {
namespace {

using Photos = std::vector<Photo>;

// Runs a task on photos and videos. It gives a document for each file, and if asked, each frame.
template <class Task>
std::pair<nb::list, Json> run_batch(bool every_frame, Task task) {
  Json frames = Json::array();
  BatchObserver observer;
  if (every_frame)
    observer.on_frame = [&](const FrameResult& frame) {
      frames.push_back(placed(frame_json(frame), frame.input));
    };
  BatchResult batch = released([&] { return task(observer); });

  nb::list files;
  for (FileResult& file : batch.files) {
    std::vector<Vector> embeddings;  // As arrays, and so not by way of the document.
    embeddings.reserve(file.faces.size());
    for (FaceResult& face : file.faces) embeddings.push_back(std::exchange(face.embedding, {}));
    const nb::object document = to_python(placed(file_json(file), file.input));
    for (std::size_t i = 0; i < embeddings.size() && !file.encoder.empty(); ++i)
      document[file.video ? "appearances" : "faces"][i]["embedding"] =
          nb::cast(std::move(embeddings[i]));
    files.append(document);
  }
  return {files, frames};
}

template <class Options, auto kTask>
auto batch_task(Recognizer& self, const Photos& photos, const Options& options, bool every_frame) {
  return run_batch(every_frame, [&](const BatchObserver& observer) {
    return (self.*kTask)(inputs_of(photos), options, observer);
  });
}

auto embed(Recognizer& self, const Photos& photos, const std::optional<Boxes>& boxes,
           bool aligned) {
  const EmbedOptions options{boxes ? std::optional(boxes_of(*boxes)) : std::nullopt, aligned};
  return batch_task<EmbedOptions, &Recognizer::embed>(self, photos, options, false);
}

nb::dict compare(Recognizer& self, const Photos& first, const Photos& second,
                 const CompareOptions& options) {
  FaceComparison result =
      released([&] { return self.compare(inputs_of(first), inputs_of(second), options); });
  auto document = nb::cast<nb::dict>(to_python(compared_json(result)));
  document["similarity"] = nb::cast(std::move(result.similarities));
  document["threshold"] = nb::cast(std::move(result.thresholds));
  document["same"] = nb::cast(std::move(result.same));
  return document;
}

nb::object blur(Recognizer& self, const Photo& photo, const std::optional<Boxes>& hide,
                const Boxes& keep, bool solid) {
  const BlurOptions options{hide ? std::optional(boxes_of(*hide)) : std::nullopt, boxes_of(keep),
                            solid};
  return to_array(released([&] { return self.blur(input_of(photo), options); }));
}

Json verify(Recognizer& self, const Photo& first, const Photo& second,
            const VerifyOptions& options) {
  return released(
      [&] { return verdict_json(self.verify(input_of(first), input_of(second), options)); });
}

Json identify_among(Recognizer& self, const Photo& face,
                    const std::vector<std::pair<std::string, Photos>>& people,
                    const AmongOptions& options) {
  return released([&] {
    Candidates candidates;
    for (const auto& [name, photos] : people) candidates[name] = inputs_of(photos);
    return face_json(self.identify_among(input_of(face), candidates, options));
  });
}

Json enroll_labelled(Recognizer& self, const Path& data, bool strict, bool dry_run) {
  const EnrollOptions options = EnrollOptions::of(strict, dry_run);
  return released([&] { return enrollment_json(self.enroll(data, options)); });
}

Json enroll_named(Recognizer& self, const std::string& name, const Photos& photos, bool strict,
                  bool dry_run) {
  const EnrollOptions options = EnrollOptions::of(strict, dry_run);
  return released([&] { return enrollment_json(self.enroll(name, inputs_of(photos), options)); });
}

Json scan(Recognizer& self, const std::vector<Path>& inputs, ScanOptions options,
          nb::handle cluster) {
  const std::unique_ptr<Workers> workers = workers_of(cluster);
  options.workers = workers.get();
  return released([&] { return scan_json(self.scan(inputs, options)); });
}

Json reembed(Recognizer& self, const ReembedOptions& options) {
  return released([&] { return reembedding_json(self.reembed(options)); });
}

Json files_found(Recognizer& self, const Sought& sought, const FindOptions& options) {
  const Found found = self.find(sought, options);
  return {{"files", array_of(hits_by_file(found),
                             [&](const FileHits& file) { return file_hits_json(file, found); })},
          {"skipped", array_of(found.not_copied, skipped_json)}};
}

// A name or a path. As a path, it keeps the bytes that are not UTF-8.
Json find_text(Recognizer& self, const Path& text, const FindOptions& options) {
  return released([&] { return files_found(self, self.sought(text), options); });
}

Json find_photo(Recognizer& self, const Photo& photo, const FindOptions& options) {
  return released([&] { return files_found(self, input_of(photo), options); });
}

Json find_everyone(Recognizer& self, const FindOptions& options) {
  return released([&] {
    const std::map<std::string, Found> everyone = self.find_everyone(options);
    std::vector<Skipped> skipped;
    for (const Found& found : everyone | std::views::values)
      std::ranges::copy(found.not_copied, std::back_inserter(skipped));
    return Json{{"files", everyone_json(everyone)}, {"skipped", array_of(skipped, skipped_json)}};
  });
}

Json list_folders(Recognizer& self) {
  return released([&] { return folders_json(self.folders()); });
}

std::int64_t remove_folder(Recognizer& self, const Path& folder) {
  return released([&] { return self.remove_folder(folder); });
}

Json accept(Recognizer& self, const std::optional<std::string>& name) {
  return released([&] { return edit_json(self.accept(name)); });
}

Json agree(Recognizer& self, const std::vector<std::string>& names, bool agreed) {
  return released([&] { return Json(self.agree(names, agreed)); });
}

Json born(Recognizer& self, const std::string& name, const std::string& date) {
  return released([&] { return person_json(set_birth(*self.gallery(), name, date)); });
}

Index adjust(Recognizer& self, const AdjustOptions& options) {
  return released([&] { return self.adjust(options); });
}

Json check_labels(Recognizer& self) {
  return released([&] { return checks_json(*self.gallery(), self.check_labels()); });
}

Json undo_last(Recognizer& self) {
  return released([&] { return edit_json(undo(*self.gallery())); });
}

Json cluster_faces(Recognizer& self, const ClusterOptions& options) {
  return released([&] {
    const std::vector<Cluster> found = self.cluster(options);
    return clusters_json(Collection(self).with_faces(found));
  });
}

Json list_people(Recognizer& self) {
  return released([&] { return people_json(self.gallery()->people()); });
}

template <auto kEdit, class... Arguments>
Json edit(Recognizer& self, const Arguments&... arguments) {
  return released([&] { return edit_json(kEdit(*self.gallery(), arguments...)); });
}

Json look_alikes(Recognizer& self, const ForgetOptions& options) {
  return released([&] { return erasure_json(self.plan_erasure(options)); });
}

Json forget_person(Recognizer& self, const ForgetOptions& options) {
  return released([&] {
    const Erasure erasure = self.plan_erasure(options);
    return erasure_json(erasure, self.forget(erasure));
  });
}

void backup(Recognizer& self, const Path& file) {
  run_released([&] { self.backup(file); });
}

Json list_visits(Recognizer& self) {
  return released([&] {
    Visits(self).erase_expired();
    return visits_json(Visits(self).list());
  });
}

nb::bytes visit_picture(Recognizer& self, VisitId visit) {
  const std::string jpeg = released([&] { return Visits(self).picture_of(visit); });
  return to_bytes(jpeg);
}

Json name_visit(Recognizer& self, VisitId visit, const std::string& name) {
  return released([&] { return edit_json(Visits(self).name(visit, name)); });
}

Index erase_visits(Recognizer& self, const std::optional<std::vector<VisitId>>& visits) {
  return released([&] { return visits ? Visits(self).erase(*visits) : Visits(self).erase_all(); });
}

Json export_labels(Recognizer& self, const ExportOptions& options) {
  return released([&] { return exported_json(self.export_labels(options)); });
}

Json import_labels(Recognizer& self, const std::vector<Path>& inputs,
                   const ImportOptions& options) {
  return released([&] { return imported_json(self.import_labels(inputs, options)); });
}

}  // namespace

void bind_recognizer(nb::module_& module) {
  module.attr("GALLERY") = kDefaultGallery.native();
  module.attr("IN_MEMORY") = kInMemory.native();

  using nb::arg;
  nb::class_<Recognizer>(module, "Recognizer")
      .def(nb::init<NetworkOptions>())
      .def("__init__",
           [](Recognizer* self, const Path& gallery, const NetworkOptions& networks) {
             new (self) Recognizer(gallery, networks, EmptyGallery::kAllowed);
           })
      .def("detect", batch_task<DetectOptions, &Recognizer::detect>)
      .def("identify", batch_task<IdentifyOptions, &Recognizer::identify>)
      .def("expression", batch_task<ExpressionOptions, &Recognizer::expression>)
      .def("embed", embed, arg("photos"), arg("boxes").none(), arg("aligned"))
      .def("compare", compare)
      .def("blur", blur, arg("photo"), arg("hide").none(), arg("keep"), arg("solid"))
      .def("verify", verify)
      .def("identify_among", identify_among)
      .def("enroll_labelled", enroll_labelled)
      .def("enroll_named", enroll_named)
      .def("scan", scan, arg("inputs"), arg("options"), arg("cluster").none())
      .def("reembed", reembed)
      .def("find_text", find_text)
      .def("find_photo", find_photo)
      .def("cluster", cluster_faces)
      .def("people", list_people)
      .def("name", edit<name_cluster, ClusterId, std::string>)
      .def("rename", edit<rename_person, std::string, std::string>)
      .def("merge", edit<merge_people, std::string, std::string>)
      .def("separate", edit<separate_people, std::string, std::string>)
      .def("undo", undo_last)
      .def("accept", accept, arg("name").none())
      .def("agree", agree, arg("names"), arg("agreed"))
      .def("born", born)
      .def("adjust", adjust)
      .def("check_labels", check_labels)
      .def("find_everyone", find_everyone)
      .def("folders", list_folders)
      .def("remove_folder", remove_folder)
      .def("look_alikes", look_alikes)
      .def("forget", forget_person)
      .def("backup", backup)
      .def("visits", list_visits)
      .def("visit_picture", visit_picture)
      .def("name_visit", name_visit)
      .def("erase_visits", erase_visits, arg("visits").none())
      .def("export_labels", export_labels)
      .def("import_labels", import_labels);
}

}  // namespace facespan::python
