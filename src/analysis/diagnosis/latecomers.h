/* The lanes that are late at some time, as opposed to those that are last by chance. */
#pragma once

#include "analysis/diagnosis/evidence.h"

/* In their order, and without those of `but`. The caller frees them. */
Ids latecomers_of(const Evidence *evidence, const DelayList *delays, const Ids *but);
/* The mean excess over the mean length of the bursts. */
double latecomers_part(const DelayList *delays);
