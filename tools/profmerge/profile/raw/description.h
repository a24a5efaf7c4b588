/* A translation unit as the plugin described it. include/lineprof/description.h gives the format
 * and the meaning of each table. Every index in a parsed unit is in range. */
#ifndef PROFMERGE_PROFILE_RAW_DESCRIPTION_H
#define PROFMERGE_PROFILE_RAW_DESCRIPTION_H

#include "base/cursor.h"
#include "base/map.h"
#include "profile/model.h"

/* A line of a function. The indexes are the unit's own. */
typedef struct {
    uint32_t function, file, line;
} UnitLine;

typedef struct {
    uint32_t path; /* a string */
    uint64_t source_id;
    char *real_path; /* null unless the file has a link */
    bool misleading;
} UnitFile;

/* Part of an equation: result += value * coefficient. */
typedef struct {
    uint32_t result, value;
    int64_t coefficient;
} Term;

typedef struct {
    uint32_t symbol, flags, file, line, column;
    uint64_t tag;
    uint32_t first_line, last_line;
    uint32_t calls; /* a value, as are all the figures below */
} UnitFunction;

typedef struct {
    UnitLine at;
    uint32_t column, part, count;
} UnitPiece;

typedef struct {
    UnitLine at;
    uint32_t column, part, last_line, entries, passes;
} UnitLoop;

typedef struct {
    UnitLine at;
    uint32_t callee, count;
} UnitCall;

typedef struct {
    UnitLine at;
    uint32_t bytes;
} UnitCopy;

typedef struct {
    uint32_t flags, callee;
    uint32_t first_frame, frame_count; /* its part of `frames`, innermost first */
} UnitSite;

/* Part of a sum: value * factor. */
typedef struct {
    uint32_t value;
    uint64_t factor;
} Product;

/* A figure that is a sum of products. It names its part of `products`. */
typedef struct {
    uint32_t first_product, product_count;
} UnitSum;

typedef struct {
    UnitLine at;
    UnitSum instructions;
} UnitCost;

typedef struct {
    uint32_t symbol; /* a string */
    UnitSum instructions;
} UnitLibraryCost;

typedef struct {
    uint32_t loop;
    UnitSum own, added, lost;
} UnitBurden;

typedef struct {
    uint32_t flags, counter_count;
    char *main_file; /* null in version 1, as are the strings of `compiler` */
    Compiler compiler;
    char **strings;
    UnitFile *files;
    Term *terms;
    UnitFunction *functions;
    UnitPiece *pieces;
    UnitLoop *loops;
    UnitCall *calls;
    UnitCopy *copies;
    UnitSite *sites;
    UnitLine *frames;
    UnitCost *costs;
    UnitLibraryCost *library_costs;
    UnitBurden *burdens;
    Product *products;
    size_t string_count, file_count, term_count, equation_count, function_count, piece_count, loop_count, call_count,
        copy_count, site_count, frame_count, cost_count, library_cost_count, burden_count, product_count;
} Description;

/* Parses the payload of a UNIT blob with this version in its header. Release the result with description_free, also
 * after a failure. */
bool description_parse(Cursor payload, unsigned version, Description *description);
void description_free(Description *description);

size_t description_value_count(const Description *description);

/* One version of a source file. */
typedef struct {
    uint64_t version;
    bool partial, renumbered;
    char *text; /* as compiled; null if only the fingerprints were kept */
    size_t size;
    uint32_t *fingerprints;
    size_t line_count; /* of the fingerprints */
} SourceText;

/* The same for a SOURCE blob. */
bool source_text_parse(Cursor payload, SourceText *source);
void source_text_free(SourceText *source);

/* For a partial source, what made it: see Excerpt. False if the unit's description is too old to tell. */
bool excerpt_of(const Description *unit, const SourceText *source, Excerpt *excerpt);

#endif
