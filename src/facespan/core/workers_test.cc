#include "facespan/core/workers.h"

#include <deque>

#include "facespan/core/testing.h"

namespace facespan {
namespace {

class Echo : public Workers {
 public:
  void start(const std::string& /*kind*/, const std::string& /*setup*/) override {}
  int threads() override { return 3; }

  std::size_t most_under_way = 0;

 protected:
  void send(const std::string& task) override {
    under_way_.push_back(task);
    most_under_way = std::max(most_under_way, under_way_.size());
  }

  Reply receive() override {
    Reply oldest = under_way_.front();
    under_way_.pop_front();
    return oldest;
  }

 private:
  std::deque<std::string> under_way_;
};

RC_GTEST_PROP(Workers, RepliesComeInOrderWithFourTasksAThreadUnderWay,
              (const std::vector<std::string>& tasks)) {
  Echo workers;
  std::vector<std::string> replies;
  workers.stream(
      std::ssize(tasks), [&](Index i) { return tasks[i]; },
      [&](Index /*i*/, const Workers::Reply& reply) { replies.push_back(*reply); });
  RC_ASSERT(replies == tasks);
  RC_ASSERT(workers.most_under_way == std::min<std::size_t>(tasks.size(), 12));
}

}  // namespace
}  // namespace facespan
