#include "facespan/face/calibrate.h"
#include "facespan/pipeline/expressions.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/pipeline/model_reader.h"
#include "facespan/report/face_json.h"
#include "photos.h"

namespace facespan::python {
namespace {

// The library hands a detector out as a constant, which Python has no notion of.
struct Finder {
  std::shared_ptr<const Detector> detector;
};

Json detect(const Finder& finder, const std::vector<Photo>& photos) {
  return released([&] {
    return describe_photos(
        photos, "Finding faces",
        [&](const Path& path, const Image& photo) {
          return photo_json(path, finder.detector->find(photo));
        },
        [&](const Path& path) {
          return describe_video(path, *finder.detector, {},
                                [](const Track&) { return Json::object(); });
        });
  });
}

Json embed(const FaceReader& reader, const std::vector<Photo>& photos) {
  return released([&] {
    return describe_photos(photos, "Describing faces", [&](const Path& path, const Image& photo) {
      const auto [faces, embeddings] = reader.read(photo);
      Json document = photo_json(path, faces);
      for (Index i = 0; i < std::ssize(faces); ++i) {
        document["faces"][i]["embedding"] = std::span(embeddings.row(i).data(), embeddings.cols());
      }
      return document;
    });
  });
}

Json verify(const FaceReader& reader, const Photo& first, const Photo& second,
            double false_match_rate) {
  return released([&] {
    const Verifier verifier(reader, calibration_of(reader), {false_match_rate});
    const EmbeddedFace face = reader.require_main_face(image_of(first), name_of(first, 0));
    return verdict_json(
        verifier.judge(face, reader.require_main_face(image_of(second), name_of(second, 1))));
  });
}

ExpressionReader open_expressions(const std::optional<Path>& model, const Finder& finder) {
  return released([&] {
    return ExpressionReader(load_model(model.value_or(shipped_expression_model())).model,
                            finder.detector);
  });
}

Json read_expressions(const ExpressionReader& reader, const std::vector<Photo>& photos) {
  return released([&] {
    return describe_photos(photos, "Reading expressions",
                           [&](const Path& path, const Image& photo) {
                             return photo_json(path, reader.read(photo), reader.classes());
                           });
  });
}

}  // namespace

void bind_faces(nb::module_& module) {
  nb::class_<SearchOptions>(module, "SearchOptions")
      .def_rw("min_size", &SearchOptions::min_size)
      .def_rw("max_size", &SearchOptions::max_size)
      .def_rw("count", &SearchOptions::count)
      .def_rw("step", &SearchOptions::step)
      .def_rw("skin", &SearchOptions::skin);
  nb::class_<ReaderOptions>(module, "ReaderOptions")
      .def(nb::init<>())
      .def_rw("builtin", &ReaderOptions::builtin)
      .def_rw("detector", &ReaderOptions::detector)
      .def_rw("encoder", &ReaderOptions::encoder)
      .def_rw("search", &ReaderOptions::search);
  module.attr("VERIFY_FALSE_MATCH_RATE") = VerifierOptions().false_match_rate;

  nb::class_<Finder>(module, "Detector").def("detect", detect);
  module.def("open_detector", [](const ReaderOptions& options) {
    return released([&] { return Finder{open_detector(options)}; });
  });

  nb::class_<FaceReader>(module, "Reader").def("embed", embed).def("verify", verify);
  module.def("open_reader", [](const ReaderOptions& options) {
    return released([&] { return open_reader(options); });
  });

  nb::class_<ExpressionReader>(module, "ExpressionReader").def("read", read_expressions);
  module.def("open_expressions", open_expressions, nb::arg("model").none(), nb::arg("detector"));
}

}  // namespace facespan::python
