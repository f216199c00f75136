/* The selection's profile, for the views that are made from it. */
#pragma once

#include "analysis/profile.h"
#include "views/view.h"

/* The caller frees the profile, even after a failure. */
USE_RESULT bool scope_profile(Scope *scope, Split split, Profile *profile);
