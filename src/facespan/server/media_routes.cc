#include "facespan/gallery/store/media.h"
#include "facespan/report/face_json.h"
#include "facespan/report/gallery_json.h"
#include "facespan/server/routes.h"
#include "facespan/server/session.h"

namespace facespan::server {
namespace {

constexpr Index kLargestPicture = 2048;

struct Source {
  StoredMedia media;
  Path file;  // One that the gallery names, and that still holds what was scanned.
};

Source media_and_file(Session& session, const Request& request) {
  const auto gallery = session.gallery();
  const StoredMedia media = gallery->media(request.count("id"));
  return {media, current_file(*gallery, media.paths)};
}

Reply list_media(Session& session, const Request& request) {
  const auto gallery = session.gallery();
  const Snapshot snapshot(*gallery);
  const std::vector<MediaId> all = media_by_path(*gallery);
  return Json{{"media", array_of(request.page_of(all),
                                 [&](MediaId id) { return media_json(*gallery, id); })},
              {"total", all.size()}};
}

Reply one_media(Session& session, const Request& request) {
  return media_json(*session.gallery(), request.count("id"));
}

// Always coded anew, so that a browser gets an upright JPEG whatever the file is.
Reply picture(Session& session, const Request& request) {
  const auto [media, file] = media_and_file(session, request);
  const Index side = std::clamp<Index>(request.count("size", kLargestPicture), 16, kLargestPicture);
  return session.decoding([&] {
    const double time =
        std::clamp(request.number("time").value_or(0), 0.0, media.seconds.value_or(0));
    const Image image = media.seconds ? VideoReader::frame_at(file, time) : read_image(file);
    const int fitted = std::min(static_cast<int>(side), std::max(image.cols, image.rows));
    return Reply(encode_image(fitted_within(image, fitted), ".jpg", 85), "image/jpeg");
  });
}

Reply video(Session& session, const Request& request) {
  const auto [media, file] = media_and_file(session, request);
  if (!media.seconds) throw InputError("{} is a photo, not a video", media.id);
  Reply reply("",
              "video/mp4");  // Browsers go by the content, and play those formats that they can.
  reply.file = file;
  return reply;
}

Reply face_picture(Session& session, const Request& request) {
  return {session.gallery()->picture_of(request.count("id")), "image/jpeg"};
}

Reply draw(Session& session, const Request& request) {
  const auto sides = request.json().at("box").get<std::array<float, 4>>();
  const Box box(sides[0], sides[1], sides[2], sides[3]);
  return session.decoding(
      [&] { return stored_face_json(session.recognizer().draw_face(request.count("id"), box)); });
}

}  // namespace

Routes media_routes() {
  return {{"GET", "/api/media", list_media},
          {"GET", "/api/media/:id", one_media},
          {"GET", "/api/media/:id/picture", picture, Access::kKey},
          {"GET", "/api/media/:id/video", video, Access::kKey},
          {"POST", "/api/media/:id/faces", draw},
          {"GET", "/api/faces/:id/picture", face_picture, Access::kKey}};
}

}  // namespace facespan::server
