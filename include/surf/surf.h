/* libsurf: radial basis function networks and supertoroids. This header includes the rest. */
#ifndef SURF_SURF_H
#define SURF_SURF_H

#include <surf/cloud.h>
#include <surf/core.h>
#include <surf/flow.h>
#include <surf/mesh.h>
#include <surf/model.h>
#include <surf/rbf.h>
#include <surf/rules.h>
#include <surf/search.h>
#include <surf/supertoroid.h>
#include <surf/table.h>

#endif
