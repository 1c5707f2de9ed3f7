#pragma once

#include <map>
#include <optional>
#include <span>

#include "facespan/core/error.h"
#include "facespan/core/files.h"
#include "facespan/core/json.h"
#include "facespan/core/matrix.h"

namespace facespan::server {

struct Upload {
  std::string name;  // As the client calls it. Only ever repeated, never opened.
  std::string_view bytes;
};

// What a route needs of an HTTP request. Whatever is missing or malformed throws InputError.
struct Request {
  std::map<std::string, std::string> fields;  // Of the path, the query and a form.
  std::multimap<std::string, Upload> uploads;
  std::string_view body;

  bool has(const std::string& name) const { return fields.contains(name); }
  const std::string& text(const std::string& name) const;
  std::optional<double> number(const std::string& name) const;
  std::int64_t count(const std::string& name, std::optional<std::int64_t> if_absent = {}) const;
  const Upload& upload(const std::string& name) const;
  Json json() const;

  // A field of a JSON body that may itself be left out.
  template <class Value>
  std::optional<Value> optional(const std::string& name) const {
    const Json document = body.empty() ? Json::object() : json();
    return document.contains(name) ? std::optional(document[name].get<Value>()) : std::nullopt;
  }

  // The part of a list that the fields "offset" and "limit" ask for; by default, all.
  template <class Item>
  std::span<const Item> page_of(const std::vector<Item>& items) const {
    const Index offset = std::min(count("offset", 0), std::ssize(items));
    return std::span(items).subspan(
        offset, std::min(count("limit", items.size()), std::ssize(items) - offset));
  }
};

// As people type or paste one, with "~" for their home and perhaps in quotes.
Path typed_path(std::string text);

}  // namespace facespan::server
