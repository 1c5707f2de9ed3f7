#include "facespan/media/image_file.h"
#include "facespan/pipeline/expressions.h"
#include "facespan/pipeline/model_file.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

template <class Work>
auto with_photo(Session& session, const Upload& upload, Work work) {
  return session.decoding([&] { return work(decode_image(upload.bytes, upload.name)); });
}

Reply detect(Session& session, const Request& request) {
  const Upload& upload = request.upload("photo");
  const FaceReader reader = session.reader();
  return with_photo(session, upload, [&](const Image& photo) {
    return photo_json(upload.name, reader.detector().find(photo));
  });
}

Reply verify(Session& session, const Request& request) {
  const FaceReader reader = session.reader();
  const Verifier verifier(
      reader, session.calibration(),
      {request.number("false_match_rate").value_or(VerifierOptions().false_match_rate)});
  const auto main_face = [&](const Upload& upload) {
    return with_photo(session, upload, [&](const Image& photo) {
      return reader.require_main_face(photo, upload.name);
    });
  };
  return verdict_json(
      verifier.judge(main_face(request.upload("first")), main_face(request.upload("second"))));
}

Identifier identifier_for(Session& session, const IdentifierOptions& options) {
  const FaceReader reader = session.reader();
  const Calibration calibration = session.calibration();
  return {*session.gallery(), reader, calibration, options};
}

Reply identify(Session& session, const Request& request) {
  const Upload& upload = request.upload("photo");
  const Identifier identifier = identifier_for(
      session, {request.number("false_match_rate").value_or(IdentifierOptions().false_match_rate),
                cv::saturate_cast<int>(request.count("top", 0))});
  return with_photo(session, upload, [&](const Image& photo) {
    return photo_json(upload.name, identifier.identify(photo));
  });
}

Reply enroll_upload(Session& session, const Request& request) {
  const Upload& upload = request.upload("photo");
  const FaceReader reader = session.reader();
  return with_photo(session, upload, [&](const Image& photo) {
    Gallery gallery = session.open_gallery();
    return enrollment_json(enroll_images(gallery, request.text("name"), {&photo, 1}, reader));
  });
}

Reply expression(Session& session, const Request& request) {
  const Upload& upload = request.upload("photo");
  static const ExpressionReader reader(load_model(shipped_expression_model()).model, nullptr);
  const FaceReader faces = session.reader();
  return with_photo(session, upload, [&](const Image& photo) {
    return photo_json(upload.name, reader.read(photo, faces.detector().find(photo)),
                      reader.classes());
  });
}

// For each face of the photo: who it is, and where else they appear.
Reply search(Session& session, const Request& request) {
  constexpr Index kMostFaces = 50;
  const Upload& upload = request.upload("photo");
  const FaceReader reader = session.reader();
  const Calibration calibration = session.calibration();
  cv::Size size;
  const PhotoFaces found = with_photo(session, upload, [&](const Image& photo) {
    size = photo.size();
    return reader.read(photo);
  });
  if (std::ssize(found.faces) > kMostFaces) {
    throw InputError("{} has {} faces, and a search takes up to {}; crop it", upload.name,
                     found.faces.size(), kMostFaces);
  }
  const bool knows_nobody = session.gallery()->people().empty();
  Json document = knows_nobody
                      ? photo_json(upload.name, found.faces)
                      : photo_json(upload.name, identifier_for(session, {}).identify(found));
  document["size"] = {size.width, size.height};
  for (Index i = 0; i < found.embeddings.rows(); ++i) {
    const Found others = find_face(*session.gallery(), {found.faces[i], found.embeddings.row(i)},
                                   calibration, {request.number("false_match_rate")});
    const std::vector<FileHits> files = hits_by_file(others);
    Json& face = document["faces"][i];
    face.emplace("name", nullptr);
    face["found"] = found_json(request.page_of(files), std::ssize(files), others);
  }
  return document;
}

}  // namespace

Routes upload_routes() {
  return {{"POST", "/api/detect", detect},         {"POST", "/api/verify", verify},
          {"POST", "/api/identify", identify},     {"POST", "/api/enroll", enroll_upload},
          {"POST", "/api/expression", expression}, {"POST", "/api/search", search}};
}

}  // namespace facespan::server
