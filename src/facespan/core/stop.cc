#include "facespan/core/stop.h"

#include <utility>

namespace facespan {
namespace {

thread_local std::stop_token current_token;

}  // namespace

StopScope::StopScope(std::stop_token token)
    : outer_(std::exchange(current_token, std::move(token))) {}

StopScope::~StopScope() { current_token = std::move(outer_); }

std::stop_token StopScope::current() { return current_token; }

void throw_if_stopped() {
  if (current_token.stop_requested()) throw Stopped();
}

}  // namespace facespan
