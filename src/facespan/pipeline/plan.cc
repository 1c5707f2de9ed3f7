#include "facespan/pipeline/plan.h"

#include <utility>

#include "facespan/pipeline/registry.h"

namespace facespan {
namespace {

Operation operation_of(const Call& call) {
  Arguments arguments(call);
  return naming_stage(call, [&] { return stage_named(call.name).make(arguments); });
}

// What a join takes of one branch.
Vector describe_branch(const Plan& branch, Specimen specimen, const Networks& networks) {
  for (const Filter& filter : branch.images.filters) specimen = filter.apply(specimen, networks);
  Vector vector = branch.images.descriptor.describe(specimen, networks);
  for (const Step& step : branch.steps) vector = step.learner()->load({})->apply(vector);
  return vector;
}

// Takes a chain's stages one by one, and refuses those that cannot stand where they do.
class Planner {
 public:
  // Of a stage: whether `face` comes before it, and how near.
  enum class Place { kNoFace, kAtFace, kPastFace };

  explicit Planner(Place place = Place::kNoFace) : place_(place) {}

  Plan plan(const Chain& chain) && {
    for (const Call& call : chain) {
      if (plan_.estimator() != nullptr) {
        throw InputError("'{}' cannot follow '{}', which is an estimator and must come last",
                         to_text(call), plan_.steps.back().call.name);
      }
      std::visit([&](auto operation) { add(call, std::move(operation)); },
                 call.branches.empty() ? operation_of(call) : joined(call));
    }
    ImagePlan& images = plan_.images;
    images.text = to_text(image_stages_);
    if (!images.descriptor.describe) {
      images.descriptor = std::get<Descriptor>(operation_of({.name = "pixels"}));
    }
    if (images.descriptor.body && !images.filters.empty()) refuse_mixing();
    const Learner* first = plan_.steps.empty() ? nullptr : plan_.steps.front().learner();
    images.may_leave_gaps = first != nullptr && first->fills_gaps;
    return std::move(plan_);
  }

 private:
  [[noreturn]] static void refuse_mixing() {
    throw InputError(
        "a stage on clips follows the body as it was filmed; take out the stages that work on "
        "images");
  }

  Operation joined(const Call& join) {
    std::vector<Plan> branches;
    std::optional<BodyNeeds> body;
    for (const Chain& chain : join.branches) {
      const Plan& branch = branches.emplace_back(Planner(place_).plan(chain));
      const auto is_per_image = [](const Step& step) {
        return step.learner() != nullptr && step.learner()->fits_nothing;
      };
      if (branch.images.mirrors || !std::ranges::all_of(branch.steps, is_per_image)) {
        throw InputError(
            "'+' joins descriptions of one image, which '{}' is not; put 'mirror' before the join, "
            "and stages that learn after it",
            to_text(chain));
      }
      const std::optional<BodyNeeds>& needs = branch.images.descriptor.body;
      if (branches.size() > 1 && needs.has_value() != body.has_value()) refuse_mixing();
      if (needs) {
        const BodyNeeds others = body.value_or(BodyNeeds{});
        body = {others.fingers || needs->fingers, others.a_throw || needs->a_throw,
                others.ball || needs->ball};
      }
      plan_.images.needs_detector |= branch.images.needs_detector;
      plan_.images.needs_encoder |= branch.images.needs_encoder;
      plan_.images.named_networks.insert(branch.images.named_networks.begin(),
                                         branch.images.named_networks.end());
      plan_.images.filtered_networks.insert(branch.images.filtered_networks.begin(),
                                            branch.images.filtered_networks.end());
      plan_.images.filters_inside_join |=
          !branch.images.filters.empty() || branch.images.filters_inside_join;
    }
    const auto describe = [branches](const Specimen& specimen, const Networks& networks) {
      Vector all;
      for (const Plan& branch : branches) {
        const Vector part = describe_branch(branch, specimen, networks);
        all.conservativeResize(all.size() + part.size());
        all.tail(part.size()) = part;
      }
      return all;
    };
    return Descriptor{.describe = describe, .body = body};
  }

  void add_image_stage(const Call& call) {
    if (!made_vectors_.empty()) {
      throw InputError(
          "'{0}' needs images, but '{1}' before it gives vectors; move it before '{1}', or join "
          "descriptors with '+'",
          to_text(call), made_vectors_);
    }
    image_stages_.push_back(call);
  }

  void add(const Call& call, Filter filter) {
    add_image_stage(call);
    if (filter.finds_face && image_stages_.size() > (plan_.images.mirrors ? 2U : 1U)) {
      throw InputError("'{}' searches the photo as it is, so put it first", call.name);
    }
    if (place_ == Place::kAtFace) place_ = Place::kPastFace;
    if (filter.finds_face) place_ = Place::kAtFace;
    plan_.images.needs_detector |= filter.finds_face;
    plan_.images.filters.push_back(std::move(filter));
  }

  void place_embedding(const Call& call, Descriptor& descriptor) {
    plan_.images.needs_encoder |= descriptor.network.empty();
    if (place_ == Place::kNoFace) descriptor.describe = descriptor.describe_crop;
    if (!descriptor.describe) {
      throw InputError("'{}' is for crops that are aligned already; take out 'face' or the eyes",
                       to_text(call));
    }
    if (place_ != Place::kPastFace) return;
    if (descriptor.network.empty()) {
      throw InputError("'{0}' describes a face that was just found; write 'face | {0}'", call.name);
    }
    plan_.images.filtered_networks.insert(descriptor.network);
  }

  void add(const Call& call, Descriptor descriptor) {
    add_image_stage(call);
    if (descriptor.describe_crop) place_embedding(call, descriptor);
    made_vectors_ = to_text(call);
    if (!descriptor.gives_pixels) lost_pixels_ = made_vectors_;
    if (!descriptor.network.empty()) plan_.images.named_networks.insert(descriptor.network);
    plan_.images.descriptor = std::move(descriptor);
  }

  void add(const Call& call, Mirror /*mirror*/) {
    add_image_stage(call);
    if (std::exchange(plan_.images.mirrors, true)) {
      throw InputError("'mirror' is there twice; keep one");
    }
  }

  void add(const Call& call, Augmenter augmenter) {
    const auto is_required = [&](const Step& step) { return step.call.name == augmenter.follows; };
    if (!augmenter.follows.empty() && std::ranges::none_of(plan_.steps, is_required)) {
      throw InputError("'{}' needs '{}' before it", to_text(call), augmenter.follows);
    }
    if (!augmenter.only_picks_rows && made_vectors_.empty()) made_vectors_ = call.name;
    plan_.steps.push_back({call, std::move(augmenter)});
  }

  void add(const Call& call, Learner learner) {
    if (learner.needs_pixels && !lost_pixels_.empty()) {
      throw InputError("'{}' works on the pixels of images; take '{}' out", call.name,
                       lost_pixels_);
    }
    if (made_vectors_.empty()) made_vectors_ = call.name;
    if (!learner.keeps_pixels) lost_pixels_ = call.name;
    plan_.steps.push_back({call, std::move(learner)});
  }

  Plan plan_;
  Chain image_stages_;
  Place place_;
  std::string made_vectors_;  // The first stage that gives vectors.
  std::string lost_pixels_;   // A stage whose vectors are no longer pixels.
};

}  // namespace

Plan Plan::of(const Pipeline& pipeline) {
  if (!pipeline.open_options().empty()) {
    throw InputError("'{}' still has lists of values; tune it first", pipeline.text());
  }
  return Planner().plan(pipeline.chain());
}

const Learner* Plan::estimator() const {
  const Learner* last = steps.empty() ? nullptr : steps.back().learner();
  return last != nullptr && last->score_kind ? last : nullptr;
}

void Plan::require_completion() const {
  if (estimator() == nullptr || !estimator()->load_completer) {
    throw InputError("completion needs a pipeline that ends in 'ridge'");
  }
  if (std::ranges::any_of(images.filters, &Filter::mixes_halves)) {
    throw InputError(
        "'{}' would let the hidden half show in the other; leave the lighting as it is",
        images.text);
  }
  if (!images.descriptor.gives_pixels) {
    throw InputError("completion works on pixels; take the descriptor out of '{}'", images.text);
  }
}

void Plan::check(Extent extent) const {
  for (const Step& step : steps) {
    const Learner* learner = step.learner();
    // How many rows such a stage leaves is known only once it has run.
    if (learner == nullptr && std::get<Augmenter>(step.operation).only_picks_rows) return;
    if (learner == nullptr || !learner->check) continue;
    extent.width = naming_stage(step.call, [&] { return learner->check(extent); });
  }
}

}  // namespace facespan
