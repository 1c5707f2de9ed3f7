#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/report/pictures.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

Input decoded(const Upload& upload) {
  const TaggedImage photo = decode_image(upload.bytes, upload.name);
  Input input(photo, upload.name);
  input.tags = photo.tags;
  return input;
}

// Runs a task of the recognizer on the request's photo.
template <class Task>
Json faces_in_upload(Session& session, const Request& request, Task task) {
  const FileResult file = session.decoding(
      [&] { return task(Inputs{decoded(request.upload("photo"))}).files.front(); });
  if (!file.error.empty()) throw PhotoError(file.path, file.error);
  return file_json(file);
}

Reply detect(Session& session, const Request& request) {
  return faces_in_upload(session, request,
                         [&](const Inputs& photo) { return session.recognizer().detect(photo); });
}

Reply identify(Session& session, const Request& request) {
  const IdentifyOptions options{request.number("false_match_rate"),
                                cv::saturate_cast<int>(request.count("top", 0))};
  return faces_in_upload(session, request, [&](const Inputs& photo) {
    return session.recognizer().identify(photo, options);
  });
}

Reply expression(Session& session, const Request& request) {
  return faces_in_upload(session, request, [&](const Inputs& photo) {
    return session.recognizer().expression(photo);
  });
}

Reply verify(Session& session, const Request& request) {
  const VerifyOptions options{request.number("false_match_rate").value_or(kUsualPairRate)};
  return session.decoding([&] {
    const Input first = decoded(request.upload("first"));
    return verdict_json(
        session.recognizer().verify(first, decoded(request.upload("second")), options));
  });
}

Reply enroll_upload(Session& session, const Request& request) {
  return session.decoding([&] {
    return enrollment_json(
        session.recognizer().enroll(request.text("name"), {decoded(request.upload("photo"))}));
  });
}

// As an address for an <img>, since browsers cannot show every format.
std::string preview_of(const Image& photo) {
  const int side = std::min(std::max(photo.cols, photo.rows), 960);
  return data_uri("image/jpeg", encode_image(fitted_within(photo, side), ".jpg", 85));
}

Reply search(Session& session, const Request& request) {
  return session.decoding([&] {
    const Input photo = decoded(request.upload("photo"));
    const auto with_page = [&](const SearchedFace& searched) {
      const std::vector<FileHits> files = hits_by_file(searched.found);
      return searched_json(searched,
                           found_json(request.page_of(files), std::ssize(files), searched.found));
    };
    const std::vector<SearchedFace> searched =
        session.recognizer().search(photo, request.number("false_match_rate"));
    std::vector<Face> faces;
    faces.reserve(searched.size());
    for (const SearchedFace& one : searched) faces.push_back(one.face.face);
    Json document{{"path", photo.path.native()},
                  {"size", {photo.pixels.cols, photo.pixels.rows}},
                  {"faces", array_of(searched, with_page)},
                  {"main", faces.empty() ? Json() : Json(main_face(faces, photo.pixels.size()))}};
    if (request.count("preview", 0) > 0) document["preview"] = preview_of(photo.pixels);
    return document;
  });
}

}  // namespace

Routes upload_routes() {
  return {{"POST", "/api/detect", detect},         {"POST", "/api/verify", verify},
          {"POST", "/api/identify", identify},     {"POST", "/api/enroll", enroll_upload},
          {"POST", "/api/expression", expression}, {"POST", "/api/search", search}};
}

}  // namespace facespan::server
