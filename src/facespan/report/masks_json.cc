#include "facespan/report/masks_json.h"

#include <sstream>

#include "facespan/core/error.h"
#include "facespan/core/text.h"
#include "facespan/report/face_json.h"

namespace facespan {

// A reason that is not known, or not given, is the first.
NLOHMANN_JSON_SERIALIZE_ENUM(Mask::Reason, {{Mask::Reason::kChosen, "chosen"},
                                            {Mask::Reason::kResembles, "resembles"},
                                            {Mask::Reason::kDoubtful, "doubtful"},
                                            {Mask::Reason::kUnknown, "unknown"},
                                            {Mask::Reason::kRecognised, "recognised"},
                                            {Mask::Reason::kNotAFace, "not_a_face"},
                                            {Mask::Reason::kLabelled, "labelled"}})

namespace {

// Not the ordered kind, which copies its values while it grows, however deeply they are nested.
using Parsed = nlohmann::json;

Json mask_json(const Mask& mask, std::size_t number, bool is_hidden) {
  Json document{{"number", number},
                {"name", mask.name},
                {"reason", mask.reason},
                {"confidence", rounded(mask.confidence, 1e3)},
                {"box", box_json(mask.box)}};
  if (mask.time) document["time"] = seek_time(*mask.time);
  if (mask.span) document.update(span_json(*mask.span));
  for (const auto& [time, box] : mask.course) {
    Json position = box_json(box);
    position.insert(position.begin(), seek_time(time));
    document["boxes"].push_back(position);
  }
  document["was"] = is_hidden ? "hidden" : "visible";
  return document;
}

Box mask_box(const Parsed& numbers, std::size_t first) {
  constexpr float kFarthest = 100'000;
  if (!numbers.is_array() || numbers.size() != first + 4)
    throw InputError("a box is [x, y, width, height]");
  const Box box(numbers[first], numbers[first + 1], numbers[first + 2], numbers[first + 3]);
  if (box.empty() ||
      std::max({std::abs(box.x), std::abs(box.y), box.width, box.height}) > kFarthest)
    throw InputError("a box's width and height must be from 1 to {} pixels", kFarthest);
  return box;
}

Mask mask_from(const Parsed& entry, std::string_view list) {
  static const std::vector<std::string> kFields{"number", "name",  "reason", "confidence", "box",
                                                "time",   "start", "end",    "boxes",      "was"};
  for (const auto& [field, value] : entry.get_ref<const Parsed::object_t&>()) {
    if (std::ranges::count(kFields, field) == 0)
      throw InputError("a face has no '{:.40}'{}", field, did_you_mean(field, kFields));
  }
  const auto has = [&](const char* field) {
    return entry.contains(field) && !entry[field].is_null();
  };
  Mask mask{.box = mask_box(entry.at("box"), 0), .reason = Mask::Reason::kChosen};
  if (has("name")) mask.name = entry["name"].get<std::string>();
  // One that was moved to the other list is the user's choice, and no longer a guess.
  if (has("reason") && entry.value("was", "") == list)
    mask.reason = entry["reason"].get<Mask::Reason>();
  if (has("confidence")) mask.confidence = entry["confidence"];
  if (has("time")) mask.time = entry["time"].get<double>();
  if (has("start") || has("end") || has("boxes")) {
    mask.span = {has("start") ? entry["start"].get<double>() : 0,
                 has("end") ? entry["end"].get<double>() : INFINITY};
    if (mask.span->start >= mask.span->end)
      throw InputError("a face's 'start' must come before its 'end'");
  }
  if (!has("boxes")) return mask;
  for (const Parsed& position : entry["boxes"])
    mask.course.push_back({position.at(0), mask_box(position, 1)});
  std::ranges::stable_sort(mask.course, {}, &Mask::Position::time);
  return mask;
}

void add_file(const Parsed& line, std::vector<Masks>& all) {
  if (line.contains("error")) return;
  Masks& masks = all.emplace_back(
      Masks{.original = line.at("path").get<std::string>(), .sha256 = line.value("sha256", "")});
  for (const Parsed& entry : line.at("hidden").get_ref<const Parsed::array_t&>())
    masks.hidden.push_back(mask_from(entry, "hidden"));
  if (!line.contains("visible")) return;
  for (const Parsed& entry : line["visible"]) masks.visible.push_back(mask_from(entry, "visible"));
}

}  // namespace

Json masks_json(const Masks& masks) {
  std::size_t number = 0;
  Json document{{"copy", masks.copy.native()}, {"sha256", masks.sha256}};
  document["hidden"] =
      array_of(masks.hidden, [&](const Mask& mask) { return mask_json(mask, ++number, true); });
  document["visible"] =
      array_of(masks.visible, [&](const Mask& mask) { return mask_json(mask, ++number, false); });
  return document;
}

std::vector<Masks> masks_from(std::string_view text, const Path& source) {
  std::vector<Masks> all;
  const auto refusal = [&](std::string_view cause) {
    return InputError("{} is no list of masks{}: {}", source,
                      all.empty() ? "" : fmt::format(", at or after {}", all.back().original),
                      cause);
  };
  try {
    for (std::istringstream stream{std::string(text)}; !(stream >> std::ws).eof();) {
      Parsed document;
      stream >> document;
      if (!document.is_array()) add_file(document, all);
      for (std::size_t i = 0; document.is_array() && i < document.size(); ++i)
        add_file(document[i], all);
    }
  } catch (const Parsed::exception& error) {
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find(' ') + 1));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
  if (all.empty()) throw refusal("it lists no file");
  return all;
}

}  // namespace facespan
