/* Measures the stretch of a thread from the end of one marker to the start of the next. */
#ifndef BG_NATIVE_METER_H
#define BG_NATIVE_METER_H

#include "native/clock.h"
#include "native/usage.h"

typedef struct {
    Usage usage;
    uint64_t began_ticks; /* the trampoline sets it again, as the last thing that it does */
    int64_t began_ns;     /* where there are no ticks */
    Reading began;
    Pace pace;
    int64_t pace_measured_ns;
} Meter;

void meter_start(Meter *meter);

/* The stretch that ended at `ticks`, as it was read. */
void meter_stop(Meter *meter, uint64_t ticks, Reading *stretch);

/* Takes the markers' own cost off such a stretch, and works out its cycles. */
void meter_correct(Meter *meter, const Reading *marker_cost, Reading *stretch);

#endif
