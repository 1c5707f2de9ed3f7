// Both ends of a job on Dask, and the command line that can reach one.

#include "workers.h"

#include "facespan/cli/program.h"
#include "facespan/evaluate/remote_attempts.h"
#include "facespan/gallery/ingest/scan_job.h"

namespace facespan::python {
namespace {

// Runs `call` with the GIL, from any thread. Python's InputError becomes the library's again.
template <class Call>
auto with_interpreter(Call call) {
  const nb::gil_scoped_acquire locked;
  try {
    return call();
  } catch (const nb::python_error& error) {
    if (!error.matches(nb::module_::import_("facespan._core").attr("InputError"))) throw;
    const nb::bytes message(nb::str(error.value()).attr("encode")("utf-8", "surrogateescape"));
    throw InputError("{}", view_of(message));
  }
}

class DaskWorkers : public Workers {
 public:
  explicit DaskWorkers(nb::handle cluster) : cluster_(cluster) {}

  void start(const std::string& kind, const std::string& setup) override {
    with_interpreter([&] { cluster_.attr("start")(kind, to_bytes(setup)); });
  }

  int threads() override {
    return with_interpreter([&] { return nb::cast<int>(cluster_.attr("threads")()); });
  }

 protected:
  void send(const std::string& task) override {
    with_interpreter([&] { cluster_.attr("send")(to_bytes(task)); });
  }

  Reply receive() override {
    return with_interpreter([&] {
      const nb::object reply = cluster_.attr("receive")();
      return reply.is_none() ? Reply() : Reply(view_of(nb::cast<nb::bytes>(reply)));
    });
  }

 private:
  nb::handle cluster_;
};

struct OpenJob {
  TaskRunner run;
};

OpenJob open_job(const std::string& kind, const nb::bytes& setup) {
  const std::map<std::string, TaskRunner (*)(std::string_view)> openers{
      {kEvaluationJob, open_evaluation_job}, {kScanJob, open_scan_job}};
  return released([&, view = view_of(setup)] { return OpenJob{openers.at(kind)(view)}; });
}

// `connect` gives the cluster at an address, and keeps it alive.
int run_program(const std::vector<nb::bytes>& words, const nb::callable& connect) {
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (const nb::bytes& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  const nb::gil_scoped_release unlocked;
  return cli::run_program(arguments, [&](const std::string& address) {
    return with_interpreter([&] { return workers_of(connect(to_text(address))); });
  });
}

}  // namespace

std::unique_ptr<Workers> workers_of(nb::handle cluster) {
  return cluster.is_none() ? nullptr : std::make_unique<DaskWorkers>(cluster);
}

void bind_workers(nb::module_& module) {
  nb::class_<OpenJob>(module, "Job").def("run", [](const OpenJob& job, const nb::bytes& task) {
    return to_bytes(released([&, view = view_of(task)] { return job.run(view); }));
  });
  module.def("open_job", open_job);
  module.def("run_program", run_program,
             nb::sig("def run_program(words: list[bytes], "
                     "connect: collections.abc.Callable[[str], object], /) -> int"));
}

}  // namespace facespan::python
