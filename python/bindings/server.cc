#include "facespan/server/server.h"

#include <thread>

#include "bindings.h"

namespace facespan::python {
namespace {

// It answers on threads of its own from when it is made.
class RunningServer {
 public:
  RunningServer(const Path& gallery, const ServerOptions& options)
      : server_(released([&] { return std::make_unique<Server>(gallery, options); })),
        thread_(&Server::run, server_.get()) {}
  ~RunningServer() { stop(); }
  RunningServer(const RunningServer&) = delete;
  RunningServer& operator=(const RunningServer&) = delete;

  Json address() const { return server_->address(); }

  void stop() {
    if (!server_) return;
    server_->stop();
    thread_.join();
    server_.reset();
  }

 private:
  std::unique_ptr<Server> server_;
  std::thread thread_;
};

}  // namespace

void bind_server(nb::module_& module) {
  nb::class_<RunningServer>(module, "Server")
      .def(nb::init<Path, ServerOptions>())
      .def("address", &RunningServer::address)
      .def("stop", &RunningServer::stop, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace facespan::python
