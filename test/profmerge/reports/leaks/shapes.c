// The judgement of a timeline, on shapes that a real program cannot be made to give reliably.
//
// RUN: %clang -I %root/tools/profmerge %s %build/tools/profmerge/libprofmerge_lib.a -lm -lxxhash -o shapes && ./shapes | FileCheck %s
#include "report/analysis/trend.h"

#include <stdio.h>

enum { POINTS = 64,
       MIB = 1 << 20 };

static const uint64_t second_ns = 1000000000;

/* `shape` gives the live bytes in each of 64 seconds. */
static void judge(const char *name, uint64_t (*shape)(uint64_t second)) {
    Point points[POINTS];
    for (uint64_t i = 0; i < POINTS; i++)
        points[i] = (Point){(i * second_ns) + 1, shape(i)};
    Trend trend = trend_of(&(Timeline){points, POINTS}, POINTS * second_ns);
    if (trend.likelihood < 0.5)
        printf("%s: no leak\n", name);
    else
        printf("%s: %.0f%%, %.0f bytes a second\n", name, 100 * trend.likelihood, trend.rate);
}

// CHECK: steady: 97%, 1000 bytes a second
static uint64_t steady(uint64_t second) {
    return 1000 * (second + 1);
}

// CHECK: on_a_table: 97%, 1000 bytes a second
static uint64_t on_a_table(uint64_t second) {
    return (100 * MIB) + steady(second);
}

// CHECK: under_noise: {{9[0-9]}}%
static uint64_t under_noise(uint64_t second) {
    return steady(second) + (second % 2 == 0 ? MIB : 0);
}

// CHECK: late: {{[5-8][0-9]}}%, 1000 bytes a second
static uint64_t late(uint64_t second) {
    return second < 40 ? 0 : steady(second - 40);
}

// CHECK: warm_up: no leak
static uint64_t warm_up(uint64_t second) {
    return steady(second < 20 ? second : 20);
}

// CHECK: built_then_used: no leak
static uint64_t built_then_used(uint64_t second) {
    return steady(second < 56 ? second : 56);
}

// CHECK: seldom_added_to: no leak
static uint64_t seldom_added_to(uint64_t second) {
    return steady(second < 48 ? second : 48) + (second * 10);
}

// CHECK: stopped_lately: {{8[0-9]|9[0-4]}}%
static uint64_t stopped_lately(uint64_t second) {
    return steady(second < 59 ? second : 59);
}

// CHECK: saturating: no leak
static uint64_t saturating(uint64_t second) {
    return MIB - (MIB / (second + 1));
}

// CHECK: final_burst: no leak
static uint64_t final_burst(uint64_t second) {
    return second < 54 ? 0 : MIB * (second - 53);
}

// CHECK: sawtooth: no leak
static uint64_t sawtooth(uint64_t second) {
    return MIB * (second % 22);
}

/* Thinning kept none of its peaks but the last. */
// CHECK: thinned_sawtooth: no leak
static uint64_t thinned_sawtooth(uint64_t second) {
    return second == POINTS - 1 ? 30 * MIB : (MIB * (second % 3 * 10)) + (second / 12 * MIB);
}

/* It swings in small steps, and happens to end at its highest. */
// CHECK: swinging: no leak
static uint64_t swinging(uint64_t second) {
    static const uint64_t swing[] = {0, 10, 20, 10};
    return 1000 * (second == POINTS - 1 ? 120 : 75 + swing[second % 4] + (second / 12));
}

#define JUDGE(shape) judge(#shape, shape)

int main(void) {
    JUDGE(steady);
    JUDGE(on_a_table);
    JUDGE(under_noise);
    JUDGE(late);
    JUDGE(warm_up);
    JUDGE(built_then_used);
    JUDGE(seldom_added_to);
    JUDGE(stopped_lately);
    JUDGE(saturating);
    JUDGE(final_burst);
    JUDGE(sawtooth);
    JUDGE(thinned_sawtooth);
    JUDGE(swinging);
}
