#pragma once

#include "facespan/core/files.h"

namespace facespan {

// Opens an address in the user's browser, if they have one. Every user can read a program's
// arguments, so the address goes by a page that only its owner can read, which lasts as this does.
class BrowserLaunch {
 public:
  explicit BrowserLaunch(const std::string& url);
  ~BrowserLaunch();
  BrowserLaunch(const BrowserLaunch&) = delete;
  BrowserLaunch& operator=(const BrowserLaunch&) = delete;

 private:
  Path page_;
};

}  // namespace facespan
