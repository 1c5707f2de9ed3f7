#include "facespan/cli/data_arguments.h"

namespace facespan::cli {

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

}  // namespace facespan::cli
