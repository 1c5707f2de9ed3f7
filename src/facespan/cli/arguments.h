#pragma once

// The arguments that several commands share.

#include "facespan/cli/parser.h"
#include "facespan/data/read_dataset.h"
#include "facespan/tasks/bodies/naming.h"
#include "facespan/tasks/recognizer.h"

namespace facespan::cli {

void declare_inputs(Parser& parser, std::vector<Path>& inputs);
void declare_frames(Parser& parser, bool& every_frame);
void declare_hiding(Parser& parser, bool& solid, bool& mute, Path& sheet, Path& masks);
std::optional<std::vector<Masks>> read_masks(const Path& file);  // Nothing for an empty path.
void declare_gallery(Parser& parser, Path& gallery);
void declare_detector(Parser& parser, NetworkOptions& options);
void declare_networks(Parser& parser, NetworkOptions& options);  // The detector and the encoder.
void declare_search(Parser& parser, SearchOptions& options);
void declare_naming(Parser& parser, NamingOptions& options);
void declare_court(Parser& parser, std::string& hoop, std::optional<double>& speed);
void declare_data_options(Parser& parser, DataOptions& options);

// An address is a stream, and a .json or .jsonl file holds what 'facespan embed --json' printed.
Inputs faces_at(const std::vector<Path>& arguments);

inline Inputs inputs_at(const std::vector<Path>& paths) { return {paths.begin(), paths.end()}; }

// Throws InputError unless the gallery is a file, as one in memory would end with the command.
Recognizer recognizer_of(const Path& gallery, const NetworkOptions& networks = {});

}  // namespace facespan::cli
