#include <unistd.h>

#include <csignal>
#include <thread>

#include "facespan/cli/command.h"
#include "facespan/server/browser.h"
#include "facespan/server/server.h"

namespace facespan::cli {
namespace {

struct ServeArgs {
  ServerOptions options;
  bool no_browser = false;
  Path gallery = kDefaultGallery;
};

void declare(Parser& parser, ServeArgs& args) {
  parser.option("--port", "P", args.options.port, "On 127.0.0.1; 0 takes any that is free");
  parser.option("--token", "T", args.options.token,
                "In place of a random one. Other users can read a command line");
  parser.flag("--no-browser", args.no_browser, "Only print the address");
  declare_gallery(parser, args.gallery);
  declare_networks(parser, args.options.networks);
  parser.example("facespan serve --gallery family.db");
}

std::atomic_flag interrupted;

ExitCode run(const ServeArgs& args, Context& context) {
  Server server(args.gallery, args.options);
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      interrupted.test_and_set();
      std::signal(caught, SIG_DFL);  // A second one does not wait for a job to stop.
    });
  }
  context.emit({{"url", server.url()}, {"port", server.port()}, {"token", server.token()}});
  context.say("Open {} to see {}. Ctrl-C ends it.", server.url(), args.gallery);
  std::fflush(stdout);

  std::optional<BrowserLaunch> launch;
  if (!args.no_browser && isatty(STDOUT_FILENO) != 0) launch.emplace(server.url());
  const std::jthread serving([&] { server.run(); });
  while (!interrupted.test()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  server.stop();

  return ExitCode::kDone;
}

}  // namespace

Command serve_command() {
  return make_command<ServeArgs>("serve", "Label and search the gallery in a browser, or over HTTP",
                                 declare, run);
}

}  // namespace facespan::cli
