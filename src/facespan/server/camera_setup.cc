#include "facespan/server/camera_setup.h"

#include <glib.h>

#include <set>

#include "facespan/core/address.h"
#include "facespan/core/advice.h"
#include "facespan/core/text.h"
#include "facespan/server/settings_file.h"

namespace facespan::server {
namespace {

constexpr std::size_t kMostCameras = 64;

// No error repeats a name or an address that is wrong, as it may be a password that went astray.
CameraSetup::Entry camera_at(const std::string& name, const std::string& address,
                             const Path& base) {
  if (!fits_in_topic(name) || name.find('/') != std::string::npos) {
    throw InputError(
        "a camera needs a name, as door=rtsp://camera.local/live has. It is a level of a topic, so "
        "it has up to 100 bytes, no / + or #, and no $ at its start");
  }
  if (is_address(address)) return {name, Input::stream(address)};
  const bool is_number = !address.empty() && std::ranges::all_of(address, [](char letter) {
    return g_ascii_isdigit(letter);
  });
  const Path file = is_number ? Path("/dev/video" + address) : base / address;
  if (std::error_code absent; is_camera(file) || std::filesystem::is_regular_file(file, absent))
    return {name, file};
  throw InputError(
      "the address of the camera {} starts with neither rtsp:// nor http://, and is no video file "
      "and no camera's number",
      name);
}

std::string escaped(const std::string& text) {
  g_autofree char* safe = g_uri_escape_string(text.c_str(), nullptr, 0);
  return safe;
}

// With the table's `user` and `password` in it.
std::string address_in(const toml::table& table) {
  std::string address = text_in(table.get("address"), "address");
  if (!table.contains("user") && !table.contains("password")) return address;
  const std::size_t scheme_end = address.find("://");
  if (scheme_end == std::string::npos || address.find('@') < address.find('/', scheme_end + 3))
    throw InputError("'user' and 'password' go with an address that has none of its own");
  const std::string user = escaped(text_in(table.get("user"), "user"));
  const std::string password =
      table.contains("password") ? ":" + escaped(text_in(table.get("password"), "password")) : "";
  return address.insert(scheme_end + 3, user + password + "@");
}

void read_broker(const toml::table& table, CameraSetup& setup) {
  check_fields(table, std::vector<std::string>{"address", "user", "password", "discovery"},
               "[mqtt]");
  setup.broker = Broker::at(address_in(table));
  const auto discovery = table["discovery"];
  if (discovery.is_boolean() && !discovery.value_or(true)) setup.discovery.clear();
  if (!discovery || discovery.is_boolean()) return;
  setup.discovery = discovery.value_or(std::string());
  if (!fits_in_topic(setup.discovery))
    throw InputError("'discovery' is Home Assistant's prefix in quotes, or false for none");
}

void read_cameras(const Path& file, CameraSetup& setup) {
  constexpr const char* kShape = "a [[camera]] for each camera, and perhaps [mqtt]";
  const toml::table document = parse_settings(read_file(file), file, kShape);
  const bool has_broker = document["mqtt"].is_table();
  if (!document["camera"].is_array_of_tables() || document.size() != (has_broker ? 2U : 1U))
    throw InputError("{} must have {}, and nothing else", file, kShape);
  if (has_broker)
    read_table(*document.get("mqtt"), file, [&](const auto& table) { read_broker(table, setup); });

  const Path base = std::filesystem::absolute(file).parent_path();
  const auto camera_in = [&](const toml::table& table) {
    check_fields(table, std::vector<std::string>{"name", "address", "user", "password", "gallery"},
                 "a camera");
    const std::string name = text_in(table.get("name"), "name");
    CameraSetup::Entry camera = camera_at(name, address_in(table), base);
    if (table.contains("gallery")) camera.gallery = base / text_in(table.get("gallery"), "gallery");
    return camera;
  };
  for (const toml::node& table : *document["camera"].as_array())
    setup.cameras.push_back(read_table(table, file, camera_in));
}

}  // namespace

CameraSetup CameraSetup::of(const ServerOptions& options) {
  CameraSetup setup;
  if (!options.cameras.empty()) read_cameras(options.cameras, setup);
  for (const std::string& given : options.camera) {
    const std::size_t sign = given.find('=');
    const std::string name = sign == std::string::npos ? "" : given.substr(0, sign);
    setup.cameras.push_back(
        camera_at(name, given.substr(sign + 1), std::filesystem::current_path()));
  }
  refuse_given({{"mqtt", !options.mqtt.empty() && setup.broker}},
               "names a second broker, as the file of cameras has one");
  if (!options.mqtt.empty()) setup.broker = Broker::at(options.mqtt);

  const auto& [false_match_rate, keep_visits] = options.watching;
  if (setup.cameras.empty()) {
    refuse_given({{"mqtt", !options.mqtt.empty()},
                  {"keep_visits", keep_visits.has_value()},
                  {"false_match_rate", false_match_rate.has_value()}},
                 "is for cameras, and there is none");
  }
  options.watching.validate();
  if (setup.cameras.size() > kMostCameras)
    throw InputError("a server takes up to {} cameras, not {}", kMostCameras, setup.cameras.size());
  std::set<std::string> names;
  for (const Entry& camera : setup.cameras) {
    if (!names.insert(camera.name).second)
      throw InputError("two cameras have the name {}", camera.name);
  }
  return setup;
}

}  // namespace facespan::server
