#ifndef SUPERTOROID_POSE_H
#define SUPERTOROID_POSE_H

#include "mesh/mesh.h"

#include <surf/supertoroid.h>

surf_status check_pose(const surf_pose *pose, surf_error *error);
void place_mesh(const surf_pose *pose, mesh_builder *builder);

#endif
