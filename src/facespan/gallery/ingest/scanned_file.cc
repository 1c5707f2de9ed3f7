#include "facespan/gallery/ingest/scanned_file.h"

#include "facespan/core/hash.h"
#include "facespan/core/messages.h"

namespace facespan {
namespace {

// These take each struct apart, so that a field that is added cannot be forgotten in a message.
auto fields_of_face(auto& one) {
  auto& [face, embedding, picture, span, time, outdated] = one;  // A new one is not outdated.
  return std::tie(face, embedding, picture, span, time);
}

auto fields_of_file(auto& scanned) {
  auto& [file, sha256, content, faces, flaw] = scanned;
  auto& [fingerprint, jpeg_key, size, seconds, face_count, thumbnail, hash, taken, shot] = content;
  return std::tie(sha256, fingerprint, jpeg_key, size, seconds, face_count, thumbnail.size,
                  thumbnail.gray, hash, taken, shot, faces, flaw);
}

struct Packer {
  template <class... Fields>
  Json operator()(const std::tuple<Fields&...>& fields) const {
    return std::apply([&](const auto&... field) { return Json::array({(*this)(field)...}); },
                      fields);
  }

  template <class Plain>
  Json operator()(const Plain& value) const {
    return packed<Plain>({&value, 1});
  }

  Json operator()(const std::string& text) const { return text; }
  Json operator()(const Vector& values) const {
    return packed<float>({values.data(), values.data() + values.size()});
  }
  Json operator()(const Image& thumbnail) const {
    return packed<uchar>({thumbnail.data, thumbnail.total()});
  }
  Json operator()(const std::vector<NewFace>& faces) const {
    Json all = Json::array();
    for (const NewFace& face : faces) all.push_back((*this)(fields_of_face(face)));
    return all;
  }
};

struct Unpacker {
  template <class... Fields>
  void operator()(const Json& message, const std::tuple<Fields&...>& fields) const {
    std::size_t next = 0;
    std::apply([&](auto&... field) { ((*this)(message.at(next++), field), ...); }, fields);
  }

  template <class Plain>
  void operator()(const Json& field, Plain& value) const {
    value = unpacked<Plain>(field).at(0);
  }

  void operator()(const Json& field, std::string& text) const { text = field; }
  void operator()(const Json& field, Vector& values) const {
    const std::vector<float> all = unpacked<float>(field);
    values = Vector::Map(all.data(), std::ssize(all));
  }
  void operator()(const Json& field, Image& thumbnail) const {
    const std::vector<uchar> gray = unpacked<uchar>(field);
    if (!gray.empty()) thumbnail = Image(gray, true).reshape(1, Thumbnail::kSide);
  }
  void operator()(const Json& field, std::vector<NewFace>& faces) const {
    for (const Json& face : field) (*this)(face, fields_of_face(faces.emplace_back()));
  }
};

}  // namespace

std::string file_hash(const Path& path) {
  check_photo_file(path);
  try {
    return sha256_of_file(path);
  } catch (const InputError& error) {
    throw PhotoError(path, error.what());
  }
}

ScannedFile read_for_scan(const FileStamp& file, const FaceAnalyser& analyser,
                          const Calibration& calibration) {
  ScannedFile scanned{file, file_hash(file.path)};
  if (!is_video(file.path)) {
    const ReducedPhoto photo = read_reduced(
        file.path, [&](int side) { return analyser.detector().searches_at_half_size(side); });
    scanned.faces = read_faces(photo, analyser);
    scanned.content = Content::of(photo, scanned.faces);
    scanned.flaw = photo.image.tags.flaw();
    return scanned;
  }
  VideoReader video(file.path);
  const Followed followed = follow_faces(
      video, analyser.detector(), {.recognition = Recognition(analyser.encoder(), calibration)},
      [&](const Track& track) { scanned.faces.push_back(NewFace::of(track)); });

  scanned.content = Content::of(video, scanned.sha256, followed, scanned.faces);
  scanned.flaw = followed.flaw;
  return scanned;
}

Json message_of(const ScannedFile& scanned) { return Packer()(fields_of_file(scanned)); }

ScannedFile scanned_from(const Json& message, const FileStamp& file) {
  ScannedFile scanned{file};
  Unpacker()(message, fields_of_file(scanned));
  return scanned;
}

}  // namespace facespan
