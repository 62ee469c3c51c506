/* Random numbers keyed by seed and position, so that no result depends on who draws them when. */
#ifndef CORE_RANDOM_H
#define CORE_RANDOM_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* The finalizer of SplitMix64: a bijection in which every bit affects every other. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

/* Also serves to derive an independent seed from a seed. */
static inline uint64_t random_bits(uint64_t seed, uint64_t position) {
    return scramble(scramble(seed) + (position + 1) * 0x9E3779B97F4A7C15U);
}

/* Uniform in [0, 1). */
static inline double random_uniform(uint64_t seed, uint64_t position) {
    return (double)(random_bits(seed, position) >> 11U) * 0x1p-53;
}

/* For one thread's run of draws. */
typedef struct random_stream {
    uint64_t seed, position;
} random_stream;

static inline double next_uniform(random_stream *stream) {
    return random_uniform(stream->seed, stream->position++);
}

/* Box and Muller's. */
static inline double next_normal(random_stream *stream) {
    const double radius = sqrt(-2 * log(1 - next_uniform(stream)));
    return radius * cos(2 * M_PI * next_uniform(stream));
}

static inline size_t next_below(random_stream *stream, size_t limit) {
    return (size_t)(next_uniform(stream) * (double)limit);
}

#endif
