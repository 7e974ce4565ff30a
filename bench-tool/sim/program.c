/* The tables of segments, steps and sites. */
#include "sim/program.h"

bool program_has_room(const Program *program)
{
    return program->segment_count < program->segment_capacity &&
           program->step_count + MAX_SEGMENT_STEPS <= program->step_capacity &&
           program->site_count + MAX_SEGMENT_SITES <= program->site_capacity;
}

static void make_room(Program *program, Pool *pool)
{
    POOL_RESERVE(pool, program->segments, program->segment_capacity, program->segment_count + 1);
    POOL_RESERVE(pool, program->steps, program->step_capacity,
                 program->step_count + MAX_SEGMENT_STEPS);
    POOL_RESERVE(pool, program->sites, program->site_capacity,
                 program->site_count + MAX_SEGMENT_SITES);
}

uint32_t program_add(Program *program, Pool *pool, uint64_t address, uint32_t function,
                     const Step *steps, size_t step_count, const Site *sites, size_t site_count)
{
    make_room(program, pool);
    uint32_t index = (uint32_t)program->segment_count++;
    Segment *segment = &program->segments[index];
    *segment = (Segment){
        .address = address,
        .function = function,
        .centre = steps[0].centre,
        .first_step = (uint32_t)program->step_count,
        .first_site = (uint32_t)program->site_count,
        .step_count = (uint8_t)step_count,
        .site_count = (uint16_t)site_count,
    };
    for (const Step *step = steps; step < steps + step_count; step++) {
        program->steps[program->step_count++] = *step;
        segment->work.instructions += step->instructions;
        segment->work.reads += step->reads;
        segment->work.writes += step->writes;
        segment->work.bus_events += step->bus_events;
        segment->work.syscalls += step->syscalls;
        if (step->centre != segment->centre)
            segment->centre = 0;
    }
    for (size_t i = 0; i < site_count; i++) {
        Site *site = &program->sites[program->site_count++];
        *site = sites[i];
        site->segment = index;
        site->first = i == 0;
        segment->has_guarded |= site->guarded;
    }
    return index;
}

bool program_fold(Program *program, uint64_t address, uint32_t *folded)
{
    uint64_t wanted = address >> CODE_WINDOW_BITS;
    for (unsigned tries = 0; tries < CODE_WINDOWS; tries++) {
        uint64_t window = (wanted + tries) % CODE_WINDOWS;
        uint64_t shift = (wanted - window) << CODE_WINDOW_BITS;
        if (!program->window_taken[window]) {
            program->window_taken[window] = true;
            program->window_shift[window] = shift;
        }
        if (program->window_shift[window] == shift) {
            *folded = (uint32_t)(address - shift);
            return true;
        }
    }
    return false;
}
