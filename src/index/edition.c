#include "index/edition.h"

/* The Makefile works it out, and compiles this file again whenever it changes. */
const uint64_t EDITION = SOURCE_CHECKSUM;
