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

// One worker, whose death takes all the tasks that are under way.
class Mortal : public Workers {
 public:
  void start(const std::string& /*kind*/, const std::string& /*setup*/) override {}
  int threads() override { return 1; }

  std::deque<Reply> under_way;

 protected:
  void send(const std::string& task) override {
    under_way.emplace_back(task);
    if (task == "fatal" || !under_way.front()) std::ranges::fill(under_way, std::nullopt);
  }

  Reply receive() override {
    Reply oldest = under_way.front();
    under_way.pop_front();
    return oldest;
  }
};

RC_GTEST_PROP(Workers, OnlyATaskThatKillsIsLost, (const std::vector<bool>& fatal)) {
  Mortal workers;
  Index next = 0;
  workers.stream(
      std::ssize(fatal), [&](Index i) { return fatal[i] ? "fatal" : std::to_string(i); },
      [&](Index i, const Workers::Reply& reply) {
        RC_ASSERT(i == next++);
        RC_ASSERT(reply.value_or("lost") == (fatal[i] ? "lost" : std::to_string(i)));
        if (!reply) RC_ASSERT(workers.under_way.empty());
      });
  RC_ASSERT(next == std::ssize(fatal));
}

}  // namespace
}  // namespace facespan
