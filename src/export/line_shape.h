/* What a line of a report needs to know of its neighbours and its page, to be painted. */
#pragma once

#include "base/text.h"

typedef struct {
    size_t label_width, figure_width,
        text_width;     /* the widest among the lines that it aligns with */
    size_t height;      /* of a strip, if it may be so tall */
    bool before, after; /* its ruler has a margin on that side */
    bool brief;         /* a finding is cut short */
    bool ruled;         /* headings and bars reach across the width */
} LineShape;
