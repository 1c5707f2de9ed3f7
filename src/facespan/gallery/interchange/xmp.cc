#include "facespan/gallery/interchange/xmp.h"

#include <ranges>
#include <sstream>

#include "facespan/core/error.h"
#include "facespan/gallery/interchange/rdf.h"

namespace facespan {
namespace {

constexpr std::string_view kBlankXmp =
    "<x:xmpmeta xmlns:x='adobe:ns:meta/'>"
    "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'/></x:xmpmeta>";

// Some writers pad a packet with zeros, at which the parser stops.
bool is_blank(std::string_view packet) {
  return packet.find_first_not_of({"\0 \r\n", 4}) == std::string_view::npos;
}

// pugixml leaves a ">" in an attribute as it is. That is sound XML, but ExifTool then misreads the
// element. So it is written as a character that no XML may hold, whose escape is then replaced.
std::string xml_text(const pugi::xml_document& document, unsigned format) {
  constexpr std::string_view kEscapedStandIn = "&#01;";
  pugi::xml_document copy;
  copy.reset(document);
  for (const pugi::xpath_node& found : copy.select_nodes("//@*[contains(., '>')]")) {
    std::string value = rdf::text_of(found);
    std::ranges::replace(value, '>', '\x01');
    rdf::set_text(found, value);
  }
  std::ostringstream stream;
  copy.save(stream, " ", format | pugi::format_no_declaration);
  const std::string escaped = stream.str();
  std::string text;
  for (const auto part : std::views::split(escaped, kEscapedStandIn))
    text.append(text.empty() ? "" : "&gt;").append(part.begin(), part.end());
  return text;
}

}  // namespace

Xmp::Xmp() : Xmp(kBlankXmp) {}

// The declaration and the packet's wrapper are left out, as they speak of the bytes that were read.
Xmp::Xmp(std::string_view packet) : document_(std::make_unique<pugi::xml_document>()) {
  const pugi::xml_parse_result result = document_->load_buffer(
      packet.data(), packet.size(),
      pugi::parse_default | pugi::parse_comments | pugi::parse_ws_pcdata_single);
  if (!result || !root()) {
    throw InputError("it is not XMP{}", result ? "" : fmt::format(" ({})", result.description()));
  }
}

Xmp::Xmp(Xmp&&) noexcept = default;
Xmp& Xmp::operator=(Xmp&&) noexcept = default;
Xmp::~Xmp() = default;

Xmp Xmp::inside(const Path& photo) {
  const auto parsed = [](const std::string& packet) {
    try {
      return is_blank(packet) ? Xmp() : Xmp(packet);
    } catch (const InputError&) {
      throw InputError("the XMP inside it is damaged");
    }
  };
  const EmbeddedXmp embedded = read_embedded_xmp(photo);
  Xmp xmp = parsed(embedded.packet);
  // An extension is mostly a depth map or a history of edits, which can stay where it is.
  if (const Xmp rest = parsed(embedded.extension); !rest.regions().empty() || rest.has_keywords()) {
    xmp.overlay(rest);
    rdf::remove(rdf::property(xmp.root(), "xmpNote:HasExtendedXMP"));
  }
  return xmp;
}

pugi::xml_node Xmp::root() const {
  return document_->select_node("//*[local-name()='RDF']").node();
}

void Xmp::overlay(const Xmp& other) { rdf::overlay(root(), other.root()); }

std::string Xmp::owners_extension() const {
  return rdf::text_of(rdf::property(root(), "photoshop:SidecarForExtension"));
}

std::string Xmp::sidecar_text() const { return xml_text(*document_, pugi::format_indent); }

std::string Xmp::packet() const {
  return fmt::format(
      "<?xpacket begin='\uFEFF' id='W5M0MpCehiHzreSzNTczkc9d'?>{}<?xpacket end='w'?>",
      xml_text(*document_, pugi::format_raw));
}

}  // namespace facespan
