/* How fine the columns of a picture in pixels are. */
#pragma once

#include "export/canvas.h"
#include "views/view.h"

/* Like view_picture. A timeline gets a column for each pixel. If it would be slow to send over
 * ssh, it gets lower lanes, and then wider columns. Likewise a heat map gets larger cells. */
USE_RESULT bool grain_make_picture(const View *view, Scope *scope, Table *table, Display display,
                                   Picture *picture);
