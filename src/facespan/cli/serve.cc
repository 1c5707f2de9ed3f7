#include <unistd.h>

#include <csignal>
#include <thread>

#include "facespan/cli/command.h"
#include "facespan/server/browser.h"
#include "facespan/server/keys.h"
#include "facespan/server/server.h"

namespace facespan::cli {
namespace {

// One of each for the command and its subcommand, as they may stand before `key` or after it.
Path served_gallery;
Path keys_file;

struct ServeArgs {
  ServerOptions options;
  bool no_browser = false;
};

void declare(Parser& parser, ServeArgs& args) {
  ServerOptions& options = args.options;
  parser.option("--port", "P", options.port, "0 takes any that is free");
  parser.option("--token", "T", options.token,
                "In place of a random one. Other users can read a command line");
  parser.flag("--no-browser", args.no_browser, "Only print the address");
  parser.option("--gallery", "FILE", served_gallery,
                "The file of people and their faces; by default facespan.db");
  declare_networks(parser, options.networks);
  parser.option("--keys", "FILE", keys_file,
                "Lasting keys in place of a token, from 'facespan serve key'");
  parser.option("--host", "ADDRESS", options.host,
                "Where to listen. For other machines it needs keys and TLS");
  parser.option("--allow-host", "NAME", options.allow_host, "A further name that it answers to");
  parser.option("--allow-origin", "URL", options.allow_origin,
                "Another site whose pages may call it");
  parser.option("--tls-cert", "FILE", options.tls_cert, "Its certificate, with the chain, in PEM");
  parser.option("--tls-key", "FILE", options.tls_key, "That certificate's private key, in PEM");
  parser.flag("--behind-proxy", options.behind_proxy, "A proxy in front of it has TLS");
  parser.option("--queue", "N", options.queue,
                "Uploads to one gallery at a time; more are answered with 503");
  parser.option("--log", "FILE", options.log, "Add a line for each request, with no names in it");
  parser.option("--camera", "NAME=ADDRESS", options.camera,
                "Name who comes before this rtsp:// or http:// camera");
  parser.option("--cameras", "FILE", options.cameras,
                "Cameras and a broker, in TOML, which keeps passwords off the command line");
  parser.option("--mqtt", "ADDRESS", options.mqtt,
                "Send the cameras' events to this mqtt:// or mqtts:// broker");
  parser.option("--keep-visits", "DAYS", options.watching.keep_visits,
                "Store each visit with its picture, and erase it after so many days");
  parser.option("--false-match-rate", "R", options.watching.false_match_rate,
                "Chance that a stranger gets any name during a visit; by default 0.01");
  parser.example("facespan serve --gallery family.db");
  parser.example("facespan serve --camera door=rtsp://camera.local/live --mqtt mqtt://localhost");
  parser.example(
      "facespan serve --keys keys.toml --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem");
}

struct KeyArgs {
  std::string scope;
  std::vector<std::string> folders;
};

void declare(Parser& parser, KeyArgs& args) {
  parser.positional("SCOPE", args.scope, "identify, enroll, administer, watch or monitor");
  parser.option("--gallery", "FILE", served_gallery,
                "The one gallery that it opens; by default the server's own");
  parser.option("--folder", "DIR", args.folders,
                "A folder below which an administrator may name paths");
  parser.option("--keys", "FILE", keys_file, "The file to add its hash to; by default keys.toml");
  parser.example("facespan serve key identify --gallery acme.db");
}

ExitCode run(const KeyArgs& args, Context& context) {
  const Path file = keys_file.empty() ? "keys.toml" : keys_file;
  const std::string secret =
      server::add_key(file, {.scope = server::scope_named(args.scope),
                             .gallery = served_gallery,
                             .folders = {args.folders.begin(), args.folders.end()}});
  note("{} has only the hash of this key, so keep the key now:", file);
  context.say("{}", secret);
  context.emit({{"key", secret}});
  return ExitCode::kDone;
}

std::atomic_flag interrupted;

ExitCode run(const ServeArgs& args, Context& context) {
  const Path gallery = served_gallery.empty() ? kDefaultGallery : served_gallery;
  ServerOptions options = args.options;
  options.keys = keys_file;
  Server server(gallery, options);
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      interrupted.test_and_set();
      std::signal(caught, SIG_DFL);  // A second one does not wait for a job to stop.
    });
  }
  const bool has_token = !server.address()["token"].is_null();
  context.emit(server.address());
  has_token ? context.say("Open {} to see {}. Ctrl-C ends it.", server.url(), gallery)
            : context.say("Serving at {} to those who have a key. Ctrl-C ends it.", server.url());
  std::fflush(stdout);

  std::optional<BrowserLaunch> launch;
  if (has_token && !args.no_browser && isatty(STDOUT_FILENO) != 0) launch.emplace(server.url());
  const std::jthread serving([&] { server.run(); });
  while (!interrupted.test()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  server.stop();

  return ExitCode::kDone;
}

}  // namespace

Command serve_command() {
  Command command = make_command<ServeArgs>(
      "serve", "Label and search the gallery in a browser, or over HTTP", declare, run);
  command.subcommands = {
      make_command<KeyArgs>("key", "Make a lasting key for the server", declare, run)};
  return command;
}

}  // namespace facespan::cli
