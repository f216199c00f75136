/* GPUs: which streams belong together, and how each device spent its time. */
#pragma once

#include "trace/trace.h"

/* For each device of each rank, the tracks of its streams. */
typedef ARRAY(TrackList) Devices;

bool devices_in(const Trace *trace);
/* Passes over the tracks of hosts. Devices come in the order of their first streams. */
Devices devices_of(const Trace *trace, const TrackList *tracks);
void devices_free(Devices *devices);

/* Each time is of the union over the device's streams, clipped to the window. */
typedef struct {
    Time span; /* from the start of its first kernel or copy to the end of its last */
    Time compute, communication;
    Time overlap; /* in both of those */
    Time idle;    /* in the span, with no kernel and no copy */
} DeviceTime;

/* One for each device. The caller frees them. */
DeviceTime *devices_measure(const Trace *trace, const Devices *devices, Window window, Work *work);
