// How a call into the library meets the interpreter: the GIL, Ctrl-C, logging and exceptions.

#include <future>
#include <thread>

#include "bindings.h"
#include "facespan/core/error.h"
#include "facespan/core/progress.h"
#include "facespan/core/stop.h"

namespace facespan::python {
namespace {

// Keeps what the library says until a thread that holds the GIL comes by, so that the library's
// threads never wait for the interpreter.
class Log : public Listener {
 public:
  void on_note(const std::string& message) override { keep("warning", message); }

  void on_progress(const ProgressState& state) override {
    constexpr double kSecondsBetweenLines = 5;
    if (state.seconds < logged_at_ + kSecondsBetweenLines) return;
    logged_at_ = state.seconds;
    keep("info", fmt::format("{}: {} of {}", state.task, state.done, state.total));
  }

  void on_progress_end() override { logged_at_ = 0; }

  void flush() {
    for (const auto& [level, message] : take()) {
      nb::module_::import_("logging").attr("getLogger")("facespan").attr(level)(to_text(message));
    }
  }

 private:
  using Lines = std::vector<std::pair<const char*, std::string>>;

  void keep(const char* level, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    lines_.emplace_back(level, message);
  }

  Lines take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(lines_, {});
  }

  std::mutex mutex_;
  Lines lines_;
  double logged_at_ = 0;
};

Log library_log;

bool finishes_soon(const std::future<void>& outcome) {
  const nb::gil_scoped_release unlocked;
  return outcome.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
}

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), to_text(error.what()).ptr());
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  }
}

}  // namespace

// Python handles signals only on its main thread, and only while that is not busy. So the work gets
// a thread of its own, and the calling one watches.
void run_released(const std::function<void()>& work) {
  std::packaged_task<void(std::stop_token)> task([&](std::stop_token token) {
    const StopScope scope(std::move(token));
    work();
  });
  std::future<void> outcome = task.get_future();
  std::jthread thread(std::move(task));
  try {
    for (bool finished = false; !finished;) {
      finished = finishes_soon(outcome);
      library_log.flush();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  } catch (...) {
    const nb::gil_scoped_release unlocked;  // The work may need the GIL in order to end.
    thread.request_stop();
    thread.join();
    throw;
  }
  outcome.get();
}

void bind_calls(nb::module_& module) {
  set_listener(&library_log);
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  input_error.attr("__doc__") = "The call or its input was wrong. The message says what to do.";
  // Ahead of nanobind's own, which fails on a message that is not UTF-8.
  nb::register_exception_translator(translate, input_error.ptr());
  module.def("note", send_note);
  module.def("throw_if_stopped", throw_if_stopped);
}

}  // namespace facespan::python
