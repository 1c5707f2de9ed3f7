#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>

#include "facespan/core/error.h"
#include "facespan/core/files.h"
#include "facespan/core/json.h"
#include "facespan/core/matrix.h"
#include "facespan/tasks/collection.h"
#include "facespan/tasks/input.h"

namespace facespan::server {

struct Caller;

// The caller's key does not allow it.
class Forbidden : public InputError {
 public:
  using InputError::InputError;
};

// It may be tried again in a moment.
class Busy : public InputError {
 public:
  using InputError::InputError;
};

struct Upload {
  std::string name;  // As the client calls it. Only ever repeated, never opened.
  std::string type;
  std::shared_ptr<std::string> bytes = std::make_shared<std::string>();
};

// What a route needs of an HTTP request. Whatever is missing or malformed throws InputError.
struct Request {
  std::map<std::string, std::string> fields;   // Of the path, the query and a form.
  std::multimap<std::string, Upload> uploads;  // A photo that is the whole body is "photo".
  std::map<std::string, Inputs> embedded;      // From a body of JSON.
  std::optional<Candidates> candidates;        // Likewise.
  std::string body;
  const Caller* caller = nullptr;          // Null if the route is for anyone.
  std::function<bool()> is_still_allowed;  // For an answer that outlasts a key.

  bool has(const std::string& name) const { return fields.contains(name); }
  const std::string& text(const std::string& name) const;
  std::optional<double> number(const std::string& name) const;
  std::int64_t count(const std::string& name, std::optional<std::int64_t> if_absent = {}) const;
  bool flag(const std::string& name) const;  // False if it is absent.
  Json json() const;

  // As people type or paste one, with "~" for their home and perhaps in quotes. Throws Forbidden
  // unless it lies below one of the caller's folders, of which the first is their home.
  Path path(std::string text) const;

  // A field of a JSON body that may itself be left out.
  template <class Value>
  std::optional<Value> optional(const std::string& name) const {
    const Json document = body.empty() ? Json::object() : json();
    return document.contains(name) ? std::optional(document[name].get<Value>()) : std::nullopt;
  }

  // The part of a list that the fields "offset" and "limit" ask for; by default, all.
  Page page() const { return {count("offset", 0), count("limit", Page().limit)}; }
};

// Throws Forbidden if a link at or below `path` leads out of the caller's folders.
void check_links(const Caller& caller, const Path& path);

}  // namespace facespan::server
