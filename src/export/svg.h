/* Shapes as SVG. */
#pragma once

#include "base/buffer.h"
#include "export/shapes.h"

/* On white paper of that size. */
void svg_write(const Shapes *shapes, double width, double height, Buffer *buffer);
