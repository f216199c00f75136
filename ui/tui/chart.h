/* The cursor in a picture other than the timeline. */
#pragma once

#include "ui/tui/browser.h"

/* Before the rows are fetched: where bands stand for rows, keeps the two cursors together. */
void chart_follow_rows(Pane *pane);
/* After the picture is drawn: puts the cursor inside it. */
void chart_place_cursor(const Browser *browser, Pane *pane);
/* To the next column or box on either side. */
void chart_step(Browser *browser, int direction);
/* Narrows or widens the axis around the cursor. A direction of 0 shows all of it. */
void chart_zoom(Browser *browser, int direction);
/* Returns false if it leaves the cursor to be drawn as a mark. */
bool chart_draw_cursor(Canvas *canvas, const Pane *pane);
