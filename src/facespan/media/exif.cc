#include "facespan/media/exif.h"

#include <fmt/format.h>

#include <pugixml.hpp>

#include "facespan/media/dates.h"
#include "facespan/media/metadata/bytes.h"
#include "facespan/media/metadata/containers.h"

namespace facespan {
namespace {

// Cameras pad a text with spaces or zeros, and a zero also parts two holders of a copyright.
std::string tidy_text(std::string text) {
  std::ranges::replace(text, '\0', ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

// A property may be an attribute, an element or a list. Of a list, this is the first.
std::string xmp_property(const pugi::xml_document& xmp, const std::string& name) {
  const std::string query =
      fmt::format("normalize-space(//@{0} | //{0}[not(*)] | //{0}//rdf:li)", name);
  return pugi::xpath_query(query.c_str()).evaluate_string(xmp);
}

// A print was taken before it was scanned, and scanners write their day where cameras do.
bool beats(const std::string& date, const std::string& other) {
  return !date.empty() && (other.empty() || period_of(date)->is_before(*period_of(other)));
}

std::string date_in_document(const pugi::xml_document& xmp) {
  const std::string original = date_from(xmp_property(xmp, "exif:DateTimeOriginal"));
  const std::string created = date_from(xmp_property(xmp, "photoshop:DateCreated"));
  return beats(created, original) ? created : original;
}

}  // namespace

std::string Tags::flaw() const {
  return pictures > 1 ? fmt::format("only one of its {} pages or frames is read", pictures) : "";
}

tiff::Texts exif_texts(const tiff::Directory& first) {
  const tiff::Directory exif = first.at(first.number(tiff::kExif));
  tiff::Texts texts = exif.texts();
  texts.merge(first.texts());
  texts.erase(tiff::kLivePhoto);
  // After its name and version, Apple's note has a directory whose places count from its start.
  if (const std::string_view note = exif.value(tiff::kMakerNote); note.starts_with("Apple iOS"))
    texts[tiff::kLivePhoto] = tiff::Directory(note, 14, true).texts()[tiff::kLivePhoto];
  return texts;
}

std::string date_in_xmp(std::string_view xmp) {
  pugi::xml_document document;
  return document.load_buffer(xmp.data(), xmp.size()) ? date_in_document(document) : "";
}

Tags tags_from(const tiff::Texts& exif, std::string_view xmp) {
  const auto text = [&](tiff::Tag tag) {
    return exif.contains(tag) ? tidy_text(exif.at(tag)) : "";
  };
  Tags tags{.taken = {date_from(text(tiff::kTimeTaken) + text(tiff::kOffsetTaken))},
            .capture = text(tiff::kLivePhoto),
            .credits = {text(tiff::kArtist), text(tiff::kCopyright)}};
  if (tags.capture.empty() && tags.taken.text.find('T') != std::string::npos) {
    std::string fraction = text(tiff::kSubsecondsTaken);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    tags.capture = fmt::format("{:.19}.{} {}", tags.taken.text, fraction, text(tiff::kModel));
  }

  pugi::xml_document document;
  if (document.load_buffer(xmp.data(), xmp.size())) {
    if (const std::string date = date_in_document(document); beats(date, tags.taken.text))
      tags.taken = {date, Date::Source::kXmp};
    auto& [artist, copyright] = tags.credits;
    if (artist.empty()) artist = xmp_property(document, "dc:creator");
    if (copyright.empty()) copyright = xmp_property(document, "dc:rights");
  }
  if (tags.taken.text.empty()) tags.taken = {date_from(text(tiff::kTimeDigitized))};
  return tags;
}

// libvips would write them in ASCII, with a question mark for each letter of another script.
std::string with_credits(std::string picture, const Credits& credits) {
  constexpr std::size_t kLongest = 30'000;  // Both must fit into one segment of a JPEG.
  tiff::Texts texts{{tiff::kArtist, credits.artist.substr(0, kLongest)},
                    {tiff::kCopyright, credits.copyright.substr(0, kLongest)}};
  std::erase_if(texts, [](const auto& one) { return one.second.empty(); });
  if (texts.empty()) return picture;
  const std::string block = tiff::encode(texts);
  if (picture.starts_with("\x89PNG")) {
    constexpr std::size_t kAfterHeader = 33;
    return picture.insert(kAfterHeader, metadata::png_chunk("eXIf", block));
  }
  const std::string segment = std::string("Exif\0\0", 6) + block;
  return picture.insert(picture.find("\xFF\xDB"),
                        "\xFF\xE1" + metadata::bytes_of(segment.size() + 2, 2) + segment);
}

}  // namespace facespan
