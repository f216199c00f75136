/* Ways of saving a file that we do not read, and what to tell the user about each. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Fails if the first bytes show such a form. `head` is already decompressed, if we can do that. */
USE_RESULT bool form_check(const char *path, Text head, Error *error);
