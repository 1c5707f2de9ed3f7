#pragma once

#include <string_view>

#include "facespan/cli/parser.h"
#include "facespan/cli/terminal.h"
#include "facespan/core/files.h"
#include "facespan/core/json.h"
#include "facespan/core/random.h"
#include "facespan/core/workers.h"

namespace facespan::cli {

enum class ExitCode { kDone = 0, kDifferentPeople = 1, kWrongInput = 2, kSkippedInputs = 3 };

// Reaches the workers of the scheduler at an address.
using Connect = std::function<std::unique_ptr<Workers>(const std::string& address)>;

void declare_scheduler(Parser& parser, std::string& address);

// The options that every command takes, and the way out for its results.
class Context {
 public:
  explicit Context(Connect connect) : connect_(std::move(connect)) { set_listener(&terminal_); }
  ~Context() { set_listener(nullptr); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void declare(Parser& parser);
  void apply();  // Once the arguments are read.

  bool json() const { return json_; }
  Seed seed() const { return seed_; }

  // Null if `address` is empty, as when --scheduler was not given.
  std::unique_ptr<Workers> connect(const std::string& address) const;

  // One line of a result for people to read; nothing under --json. Control characters in it are
  // spelt out, so users' names and paths are safe to pass.
  template <class... Args>
  void say(fmt::format_string<Args...> line, Args&&... args) {
    say_line(fmt::format(line, std::forward<Args>(args)...));
  }

  // One line of JSON under --json; else nothing.
  void emit(const Json& document);

  // Names an input that the batch passed over, also under --quiet.
  void skip(const Skipped& skipped);

  void skip_all(std::span<const Skipped> all) {
    for (const Skipped& skipped : all) skip(skipped);
  }
  auto skipper() {
    return [this](const Skipped& skipped) { skip(skipped); };
  }

  // How a batch ends: kSkippedInputs if skip() was called, else kDone.
  ExitCode outcome() const { return skipped_any_ ? ExitCode::kSkippedInputs : ExitCode::kDone; }

  void fail(std::string_view message);

 private:
  void say_line(std::string_view line);

  Connect connect_;
  Terminal terminal_;
  bool json_ = false;
  bool quiet_ = false;
  int threads_ = 0;
  Seed seed_ = 0;
  bool skipped_any_ = false;
};

}  // namespace facespan::cli
