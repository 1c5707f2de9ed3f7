#include "facespan/server/uploads.h"

#include "facespan/report/embedded_json.h"

namespace facespan::server {
namespace {

constexpr std::size_t kMostPhotosInARequest = 256;
constexpr const char* kJsonType = "application/json";

bool holds_json(const Upload& upload) {
  const std::string extension = extension_of(upload.name);
  if (upload.type.starts_with(kJsonType) || extension == ".json" || extension == ".jsonl")
    return true;
  // Clients that are not told the type call any body a form. Only a TGA may begin so.
  return extension != ".tga" && (upload.bytes->starts_with('{') || upload.bytes->starts_with('['));
}

Candidates candidates_in(const nlohmann::json& people) {
  if (!people.is_object())
    throw InputError("'candidates' must have each one's faces under their name");
  Candidates candidates;
  for (const auto& [name, faces] : people.items()) candidates[name] = embedded_inputs(faces);
  return candidates;
}

}  // namespace

Inputs uploads_in(const Request& request, const std::string& name) {
  if (request.embedded.contains(name)) return request.embedded.at(name);
  const auto [first, last] = request.uploads.equal_range(name);
  if (first == last) {
    throw InputError("send a photo as '{0}' in a form, as 'curl -F {0}=@a.jpg' does{1}", name,
                     name == "photo" ? ", or as the body" : "");
  }
  if (request.uploads.count(name) > kMostPhotosInARequest)
    throw InputError("a request may have up to {} photos", kMostPhotosInARequest);
  Inputs inputs;
  for (const Upload& upload : std::ranges::subrange(first, last) | std::views::values) {
    if (holds_json(upload)) {
      std::ranges::move(embedded_inputs(parse_documents(*upload.bytes)),
                        std::back_inserter(inputs));
    } else {
      inputs.emplace_back(Path(upload.name)).bytes = upload.bytes;
    }
  }
  return inputs;
}

Input one_upload_in(const Request& request, const std::string& name) {
  const Inputs inputs = uploads_in(request, name);
  if (inputs.size() != 1) throw InputError("send one photo as '{}', not {}", name, inputs.size());
  return inputs.front();
}

void take_body_as_upload(Request& request, const std::string& type) {
  if (request.body.empty()) return;
  const Upload whole{"photo", type, std::make_shared<std::string>(std::move(request.body))};
  request.body.clear();
  if (!holds_json(whole)) {
    request.uploads.emplace("photo", whole);
    return;
  }
  const nlohmann::json document = parse_documents(*whole.bytes);
  for (const char* option : {"name", "false_match_rate", "top", "people", "strict", "dry_run"}) {
    if (!document.contains(option) || !document[option].is_primitive() ||
        document[option].is_null())
      continue;
    const nlohmann::json& value = document[option];
    request.fields.emplace(option, value.is_string() ? value.get<std::string>() : value.dump());
  }
  for (const char* side : {"first", "second", "face"}) {
    if (document.contains(side)) request.embedded[side] = embedded_inputs(document[side]);
  }
  if (document.contains("candidates")) request.candidates = candidates_in(document["candidates"]);
  if (request.embedded.empty() && !request.candidates)
    request.embedded["photo"] = embedded_inputs(document);
}

}  // namespace facespan::server
