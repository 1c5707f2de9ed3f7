#include "facespan/cli/timelines.h"

#include "facespan/cli/footage.h"
#include "facespan/cli/photo_arguments.h"
#include "facespan/pipeline/clip_reader.h"
#include "facespan/report/timeline_json.h"

namespace facespan::cli {

void say_timelines(Context& context, const Model& model, const Path& video, const Naming& naming) {
  try {
    const Footage footage = model.describer->clips()->follower().follow(video, naming);
    const Timelines timelines = timelines_of(model, footage);
    if (!timelines.main_action) throw PhotoError(video, naming.nobody());
    if (!footage.flaw.empty()) context.skip(part_of({video, footage.flaw}));
    context.emit(timelines_json(video, timelines));
    context.say("{}: {}", video, *timelines.main_action);
    for (const auto& [person, actions] : timelines.people) {
      context.say("  {}", person.title());
      for (const Action& action : actions) {
        context.say("    {}  {}", span_text(action.span), action.name);
      }
    }
  } catch (const PhotoError& error) {
    report_skipped(context, {video, error.cause()});
  }
}

}  // namespace facespan::cli
