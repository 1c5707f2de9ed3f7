#pragma once

#include "facespan/body/pose.h"
#include "facespan/body/skeleton.h"

namespace facespan {

enum class Joint { kKnee, kHip, kElbow, kShoulder, kWrist, kForefinger, kMiddleFinger };

constexpr std::array kJoints{Joint::kKnee,        Joint::kHip,   Joint::kElbow,
                             Joint::kShoulder,    Joint::kWrist, Joint::kForefinger,
                             Joint::kMiddleFinger};

inline bool is_finger(Joint joint) { return joint >= Joint::kForefinger; }
std::string name_of(Joint joint);             // "knee"
std::string name_of(Side side, Joint joint);  // "left_knee"

// The angle at `corner` in degrees, from 0 to 180. NaN if a point is unseen or lies on the corner.
double angle_between(const Point& first, const Point& corner, const Point& second);

// 180 is a straight joint, and for the shoulder an arm straight up. NaN if it was not seen.
double angle_of(const Skeleton& skeleton, Side side, Joint joint);

// Of every joint on both sides, by its name: as the camera sees them, or in space.
std::vector<std::pair<std::string, double>> angles_of(const Pose& pose, bool in_space);

}  // namespace facespan
