#include "facespan/report/embedded_json.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/report/pictures.h"
#include "facespan/server/callers.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"
#include "facespan/server/uploads.h"

namespace facespan::server {
namespace {

// One photo is answered with its own document, and several with a list of those.
Reply files_reply(const Request& request, const BatchResult& batch) {
  if (batch.files.size() != 1 || request.flag("files"))
    return Json{{"files", array_of(batch.files, file_json)}};
  const FileResult& file = batch.files.front();
  if (!file.error.empty()) throw PhotoError(file.path, file.error);
  return file_json(file);
}

std::optional<std::vector<Box>> boxes_field(const Request& request, const std::string& name) {
  return request.has(name) ? std::optional(boxes_in(parse_documents(request.text(name))))
                           : std::nullopt;
}

Reply detect(Session& session, const Request& request) {
  return files_reply(request, session.recognizer().detect(uploads_in(request)));
}

Reply embed(Session& session, const Request& request) {
  const EmbedOptions options{boxes_field(request, "boxes"), request.flag("aligned")};
  return files_reply(request, session.recognizer().embed(uploads_in(request), options));
}

Reply identify(Session& session, const Request& request) {
  const IdentifyOptions options{request.number("false_match_rate"),
                                cv::saturate_cast<int>(request.count("top", 0))};
  if (options.top > 0 && request.caller->scope == Scope::kIdentify)
    throw Forbidden("'top' lists people who are not in the photo, so it takes the scope enroll");
  return files_reply(request, session.recognizer().identify(uploads_in(request), options));
}

Reply identify_among(Session& session, const Request& request) {
  if (!request.candidates || !request.embedded.contains("face"))
    throw InputError(
        "send JSON with an embedded 'face', the 'candidates' and the number of 'people'");
  const AmongOptions options{request.count("people"),
                             request.number("false_match_rate").value_or(kUsualNamingRate),
                             cv::saturate_cast<int>(request.count("top", 0))};
  return face_json(session.recognizer().identify_among(one_upload_in(request, "face"),
                                                       *request.candidates, options));
}

Reply expression(Session& session, const Request& request) {
  return files_reply(request, session.recognizer().expression(uploads_in(request)));
}

Reply verify(Session& session, const Request& request) {
  const VerifyOptions options{request.number("false_match_rate").value_or(kUsualPairRate)};
  const Input first = one_upload_in(request, "first");
  return verdict_json(
      session.recognizer().verify(first, one_upload_in(request, "second"), options));
}

Reply compare(Session& session, const Request& request) {
  const CompareOptions options{request.number("false_match_rate").value_or(kUsualPairRate),
                               kMostPairsInJson};
  const Inputs first = uploads_in(request, "first");
  return comparison_json(
      session.recognizer().compare(first, uploads_in(request, "second"), options));
}

Reply blur(Session& session, const Request& request) {
  const BlurOptions options{boxes_field(request, "hide"),
                            boxes_field(request, "keep").value_or(std::vector<Box>()),
                            request.flag("solid")};
  return {encode_image(session.recognizer().blur(one_upload_in(request), options), ".jpg"),
          "image/jpeg"};
}

Reply enroll_upload(Session& session, const Request& request) {
  const Enrollment enrollment = session.recognizer().enroll(
      request.text("name"), uploads_in(request),
      EnrollOptions::of(request.flag("strict"), request.flag("dry_run")));
  if (enrollment.has_no_face())
    throw InputError("no face was found in any photo, so nothing was enrolled");
  return enrollment_json(enrollment);
}

// As an address for an <img>, since browsers cannot show every format.
std::string preview_of(const Image& photo) {
  const int side = std::min(std::max(photo.cols, photo.rows), 960);
  return data_uri("image/jpeg", encode_image(fitted_within(photo, side), ".jpg", 85));
}

Reply search(Session& session, const Request& request) {
  const Input upload = one_upload_in(request);
  const Input photo(upload.read(), upload.path);
  const auto with_page = [&](const SearchedFace& searched) {
    const std::vector<FileHits> files = hits_by_file(searched.found);
    return searched_json(searched,
                         found_json(request.page().of(files), std::ssize(files), searched.found));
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
  if (request.flag("preview")) document["preview"] = preview_of(photo.pixels);
  return document;
}

}  // namespace

Routes upload_routes() {
  Routes routes{{"POST", "/api/detect", detect, Access::kIdentify},
                {"POST", "/api/embed", embed, Access::kIdentify},
                {"POST", "/api/verify", verify, Access::kIdentify},
                {"POST", "/api/compare", compare, Access::kIdentify},
                {"POST", "/api/identify", identify, Access::kIdentify},
                {"POST", "/api/identify-among", identify_among, Access::kIdentify},
                {"POST", "/api/expression", expression, Access::kIdentify},
                {"POST", "/api/blur", blur, Access::kIdentify},
                {"POST", "/api/enroll", enroll_upload, Access::kEnroll},
                {"POST", "/api/search", search, Access::kAdminister}};
  for (Route& route : routes) route.takes_photos = true;
  return routes;
}

}  // namespace facespan::server
