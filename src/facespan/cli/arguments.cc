#include "facespan/cli/arguments.h"

#include "facespan/core/address.h"
#include "facespan/core/advice.h"
#include "facespan/report/embedded_json.h"
#include "facespan/report/masks_json.h"

namespace facespan::cli {
namespace {

Inputs embedded_in(const Path& file) {
  const std::string text = read_file(file);
  try {
    Inputs inputs = embedded_inputs(parse_documents(text));
    if (inputs.empty())
      throw InputError("it holds nothing that {} printed", task_text("embed --json"));
    for (Input& input : inputs) {
      if (input.path.empty()) input.path = file;
    }
    return inputs;
  } catch (const InputError& error) {
    throw InputError("{}: {}", file, error.what());
  }
}

}  // namespace

void declare_inputs(Parser& parser, std::vector<Path>& inputs) {
  parser.positional("INPUT", inputs, "Photos and videos, or folders of them");
}

void declare_hiding(Parser& parser, bool& solid, bool& mute, Path& sheet, Path& masks) {
  parser.flag("--solid", solid, "Have --blur draw a grey mask in place of a blur");
  parser.flag("--mute", mute, "Have --blur drop the sound of videos");
  parser.option("--sheet", "FILE.png", sheet,
                "Draw the faces that --blur hid or left, the doubtful first");
  parser.option("--masks", "FILE", masks,
                "Have --blur hide what this corrected --json output lists, with no search");
}

std::optional<std::vector<Masks>> read_masks(const Path& file) {
  return file.empty() ? std::nullopt : std::optional(masks_from(read_file(file), file));
}

void declare_frames(Parser& parser, bool& every_frame) {
  parser.flag("--frames", every_frame, "Of a video, also report every frame");
}

void declare_gallery(Parser& parser, Path& gallery) {
  parser.option("--gallery", "FILE", gallery, "The file of people and their faces");
}

void declare_detector(Parser& parser, NetworkOptions& options) {
  parser.flag("--builtin", options.builtin,
              "Use no network: no download, but for posed photos only");
  parser.option("--detector", "NAME", options.detector,
                "A network that finds faces, haar, or a PCA model");
}

void declare_networks(Parser& parser, NetworkOptions& options) {
  declare_detector(parser, options);
  parser.option("--encoder", "NAME", options.encoder,
                "A network from 'facespan models'; for a gallery or verify, also a trained model");
}

void declare_search(Parser& parser, SearchOptions& options) {
  parser.option("--min-size", "PIXELS", options.min_size, "Leave out smaller faces");
  parser.option("--max-size", "PIXELS", options.max_size, "Leave out larger faces");
  parser.option("--count", "N", options.count, "Keep the N most confident faces of each photo");
  parser.option("--min-confidence", "C", options.min_confidence,
                "Leave out less confident faces; YuNet's own bar is 0.65");
  parser.option("--step", "FACTOR", options.step,
                "For a PCA model: from one size of window to the next");
  parser.flag("--skin", options.skin,
              "For a PCA model: look only near skin colour. Fails on grey photos and dark skin");
}

void declare_naming(Parser& parser, NamingOptions& options) {
  parser.option("--person", "NAME", options.person,
                "Keep only the body that has this person's face; with --at, name that body");
  parser.option("--at", "TIME,X,Y", options.at, "Keep only the body that is there at that time");
  parser.option("--gallery", "FILE", options.gallery,
                "The file of enrolled people; by default facespan.db, if it is there");
  parser.option("--false-match-rate", "R", options.false_match_rate,
                "Chance that one look at a stranger's face gives any name; by default 0.01");
}

void declare_court(Parser& parser, std::string& hoop, std::optional<double>& speed) {
  parser.option("--hoop", "[TIME,]X,Y,W,H", hoop,
                "The rim's box; by default it is found in the picture");
  parser.option("--speed", "S", speed,
                "2 if the video runs twice as fast as life; by default from the ball's fall");
}

void declare_data_options(Parser& parser, DataOptions& options) {
  parser.option("--label", "COLUMN", options.label,
                "Column or array of the labels, if it is not label, class, person or name");
  parser.option("--group", "COLUMN", options.group,
                "Keep samples that share this column, or 'folder', on one side of every split");
  parser.option("--per-class", "N", options.per_class,
                "Label a .mat or .npz whose samples come N to a class, in order");
  parser.option("--shape", "WxH", options.shape, "Size of images that are stored as rows");
  parser.option("--votes", "FILE", options.votes,
                "Label FER2013 by the votes in FER+'s fer2013new.csv");
  parser.option("--classes", "A,B", options.classes, "Keep only these classes");
  parser.option("--positive", "CLASS", options.positive, "Tell this class from all the others");
}

Inputs faces_at(const std::vector<Path>& arguments) {
  Inputs inputs;
  for (const Path& path : arguments) {
    if (is_address(path.native())) {
      inputs.push_back(Input::stream(path));
    } else if (extension_of(path) == ".json" || extension_of(path) == ".jsonl") {
      std::ranges::move(embedded_in(path), std::back_inserter(inputs));
    } else {
      inputs.emplace_back(path);
    }
  }
  return inputs;
}

Recognizer recognizer_of(const Path& gallery, const NetworkOptions& networks) {
  require_file(gallery);
  return Recognizer(gallery, networks);
}

}  // namespace facespan::cli
