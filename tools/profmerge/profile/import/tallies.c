/* One thread may free what another allocated, and a claim is taken off a sum. So a single figure can be below zero,
 * modulo 2^64, and only the finished sums are checked. */
#include "profile/import/tallies.h"

#include "base/number.h"

static TallyLists list_by_context(const ProcessFile *file, const Tally *entries, size_t count) {
    if (count == 0)
        return (TallyLists){0};
    TallyLists lists = {xcalloc(file->context_count, sizeof(uint32_t)), xcalloc(count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        lists.next[i] = lists.first[entries[i].context];
        lists.first[entries[i].context] = i + 1;
    }
    return lists;
}

static uint32_t first_of(TallyLists lists, uint32_t context) {
    return lists.first ? lists.first[context] : 0;
}

Tallies tallies_new(const Labelling *labelling) {
    const ProcessFile *file = labelling->file;
    return (Tallies){.labelling = labelling,
                     .tallies = list_by_context(file, file->tallies, file->tally_count),
                     .claims = list_by_context(file, file->heap_claims, file->heap_claim_count)};
}

void tallies_free(Tallies *tallies) {
    free(tallies->tallies.first);
    free(tallies->tallies.next);
    free(tallies->claims.first);
    free(tallies->claims.next);
    free(tallies->shares);
}

static Tally as_sum(const ProcessFile *file, Tally tally) {
    tally.at_mark = file->peak ? lineprof_raw_tally_at_peak(&tally, file->peak->mark) : 0;
    return tally;
}

static void add_tally(Tally *sum, Tally other, int sign) {
    uint64_t factor = (uint64_t)(int64_t)sign;
    sum->allocs += factor * other.allocs;
    sum->alloc_bytes += factor * other.alloc_bytes;
    sum->frees += factor * other.frees;
    sum->freed_bytes += factor * other.freed_bytes;
    sum->reallocs += factor * other.reallocs;
    sum->realloc_bytes += factor * other.realloc_bytes;
    sum->regrowths += factor * other.regrowths;
    sum->at_mark += factor * other.at_mark;
    sum->line_peak = max_u64(sum->line_peak, other.line_peak);
}

static uint64_t at_least_zero(uint64_t value) {
    return value <= INT64_MAX ? value : 0;
}

Tally tallies_sum(const Tallies *tallies, uint32_t context) {
    const ProcessFile *file = tallies->labelling->file;
    Tally sum = {.context = context};
    uint32_t slice = 0;
    for (uint32_t link = first_of(tallies->tallies, context); link != 0; link = tallies->tallies.next[link - 1]) {
        add_tally(&sum, as_sum(file, file->tallies[link - 1]), 1);
        slice = slice ? slice : file->tallies[link - 1].slice;
    }
    sum.at_mark = min_u64(at_least_zero(sum.at_mark), sum.alloc_bytes);
    sum.slice = labelling_slice(tallies->labelling, slice);
    return sum;
}

static int compare_slices(const void *a, const void *b) {
    return compare_u64(((const Tally *)a)->slice, ((const Tally *)b)->slice);
}

static void join_equal_slices(Tallies *tallies) {
    Tally *shares = tallies->shares;
    array_sort(shares, tallies->share_count, sizeof *shares, compare_slices);
    size_t kept = 1;
    for (size_t i = 1; i < tallies->share_count; i++) {
        if (shares[i].slice == shares[kept - 1].slice)
            add_tally(&shares[kept - 1], shares[i], 1);
        else
            shares[kept++] = shares[i];
    }
    tallies->share_count = kept;
}

void tallies_divide(Tallies *tallies, Tally sum) {
    const ProcessFile *file = tallies->labelling->file;
    if (!tallies->shares)
        tallies->shares = xcalloc(file->heap_claim_count + 1, sizeof sum);
    tallies->shares[0] = sum;
    tallies->share_count = 1;
    for (uint32_t link = first_of(tallies->claims, sum.context); link != 0; link = tallies->claims.next[link - 1]) {
        Tally claim = as_sum(file, file->heap_claims[link - 1]);
        claim.slice = labelling_slice(tallies->labelling, claim.slice);
        add_tally(&tallies->shares[0], claim, -1);
        tallies->shares[tallies->share_count++] = claim;
    }
    if (tallies->share_count == 1)
        return;
    join_equal_slices(tallies);
    uint64_t at_peak = sum.at_mark;
    for (Tally *share = tallies->shares; share < tallies->shares + tallies->share_count; share++) {
        share->allocs = at_least_zero(share->allocs);
        share->alloc_bytes = at_least_zero(share->alloc_bytes);
        share->at_mark = min_u64(at_least_zero(share->at_mark), at_peak);
        at_peak -= share->at_mark;
    }
}
