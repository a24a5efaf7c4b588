/* What the plugin says about the code that it compiled.
 *
 * The description is a run of blobs. The linker joins them, the runtime copies them into the run's
 * folder once for each build, and profmerge reads them. A blob is a header and a payload, padded with
 * zeros to a multiple of 8 bytes; more zeros, 8 at a time, may stand between blobs. The same blob
 * may appear twice. */
#ifndef LINEPROF_DESCRIPTION_H
#define LINEPROF_DESCRIPTION_H

#include <stdint.h>

#define LINEPROF_BLOB_MAGIC UINT32_C(0x4250504c) /* "LPPB" */
#define LINEPROF_BLOB_VERSION 2

enum lineprof_blob_kind { LINEPROF_BLOB_SOURCE = 1, LINEPROF_BLOB_UNIT = 2 };

struct lineprof_blob {
    uint32_t magic;
    uint16_t version;
    uint16_t kind;
    uint64_t size; /* of the payload, without padding */
    uint64_t id;   /* XXH3_64bits of the payload */
};

/* In a payload every field is an unsigned LEB128 number, except that `bytes` is a length followed
 * by that many bytes. `list of X` is a length followed by that many X. Indexes start at 0.
 *
 * A SOURCE blob is one version of one file:
 *
 *     version        lineprof_source_version of the text
 *     flags          lineprof_source_flag
 *     with TEXT:     bytes, as compiled
 *     without:       list of lineprof_line_fingerprint, one for each line
 *
 * A UNIT blob:
 *
 *     flags          lineprof_unit_flag, of abi.h
 *     counters       how many a slab has
 *     strings        list of bytes
 *     files          list of {path (string), id of the SOURCE blob}
 *     equations      list of (list of {value, coefficient (zigzag)})
 *     functions      list of {symbol (string), flags, file, line, column, tag,
 *                             first line, last line, calls (value)}
 *     pieces         list of {function, file, line, column, part, count (value)}
 *     loops          list of {function, file, line, column, part, last line,
 *                             entries (value), passes (value)}
 *     calls          list of {function, file, line, callee's symbol (string), count (value)}
 *     copies         list of {function, file, line, bytes (value)}
 *     sites          list of {flags, callee's symbol (string), list of {function, file, line}}
 *     costs          list of {function, file, line, instructions (sum)}             since version 2
 *     library costs  list of {symbol (string), instructions (sum)}                  since version 2
 *     burdens        list of {loop, own (sum), added (sum), lost (sum)}             since version 2
 *     compiler       {main file (bytes), version (bytes), flags (bytes),            since version 2
 *                    1 and macros (bytes), or else 0}
 *     links          {file, 1 if its path is misleading or else 0,                  since version 2
 *                    real path (bytes)}, repeated to the end of the payload
 *
 * Values. Value 0 is zero, values 1 to `counters` are the counters summed over a process's slabs,
 * and each equation defines the next value as a sum of earlier ones, modulo 2^64. A thread that
 * stopped at an arbitrary instruction can leave a value a little under zero, which is read as zero.
 * A `sum` is a list of {value, factor}, and stands for the sum of their products. No factor is
 * negative, so it can be worked out once, after the values of all processes have been added up.
 *
 * A unit with LINEPROF_UNIT_NO_COUNTS lists its functions, pieces and loops to say where they are.
 * Their values mean nothing, and it lists no calls.
 *
 * Functions. There is one for each function as compiled. Those with equal file, line, column and
 * tag are one source function: instantiations, variants of a destructor, copies in other units.
 * The tag tells apart functions at one position, such as those that one use of a macro defines.
 * Code outside the spans of these functions and the lines of their pieces is library code.
 *
 * Pieces. A piece is code on one line that has one count: `for (i = 0; i < n; i++)` has three. It is
 * known by its source function, file, line, column and part, where the part numbers the pieces at one
 * column, as in a macro. Pieces that agree in all five add up, and the same holds for loops. A line
 * shows its largest piece, so a piece that can never exceed another of its line may be left out.
 *
 * Calls are those written in the source, inlined or not, and only under mode=full. The symbol is
 * empty for an indirect call, and may name a function that is not in the project.
 *
 * Sites are the calls left after optimization. Each lists the project lines inlined at it,
 * innermost first; there is at least one.
 *
 * Costs are the estimated machine instructions that a line executed, with the library code inlined
 * into it. Library costs are those of code with no project line, by the function that holds it. Only
 * a unit with LINEPROF_UNIT_INSTRUCTIONS has them.
 *
 * A burden tells what counting did to a loop, which is an index into `loops`. `own` is the instructions
 * of the loop and of all that is nested or inlined in it, and `added` is those that counting added to
 * them. Only the ratio of the two has a meaning. `lost` is above zero if a copy of the loop has run
 * that the compiler would have vectorized or removed but for the counting.
 *
 * Compiler. The main file is the path of the file that the compiler was given, which need not be among
 * `files`. `flags` has the flags that shape code, as words with a space between them, and then lineprof's
 * options, which have no dash: "-O2 -fPIC -std=gnu17 mode=full". `macros` has the project's own -D flags
 * in the same form, and is left out under source=omit. docs/compiling.md says which flags are kept.
 *
 * Links. A file's path is the one in the line table. If symbolic links make that differ from its real path,
 * the file has a link, so that units which reached it in different ways agree on what it is. Prefix maps
 * apply to the real path too. A path is misleading if it does not lead to the file: that of `link/../a.h`
 * is `a.h`, which is right only if the link leads to a folder beside itself. */

/* A row of `calls` with this symbol stands for no call, and any mode may have one. It counts the times that the
 * compiled code could not tell whether the tail call on that line returned. */
#define LINEPROF_UNSURE_RETURNS "(unsure returns)"
/* A row whose symbol starts with this has no count, and any mode may have one. The rest of the symbol is a function
 * that a closing brace on that line calls, such as a destructor. It may be library code. */
#define LINEPROF_CLEANUP "(clean-up) "

enum lineprof_source_flag {
    LINEPROF_SOURCE_TEXT = 1,
    /* A #line directive named a file that could not be read. The text is that of the lines that
     * the directive covers, and the other lines are empty. */
    LINEPROF_SOURCE_PARTIAL = 2,
    /* Only with PARTIAL: the file was read, but its own #line directives gave its lines other numbers. */
    LINEPROF_SOURCE_RENUMBERED = 4,
};

enum lineprof_function_flag {
    LINEPROF_FUNCTION_COUNTED = 1, /* `calls` is measured: it is not an implicit member or a thunk */
    LINEPROF_FUNCTION_LOCAL = 2,   /* the symbol means this function in this unit alone */
};

enum lineprof_site_flag {
    /* The call goes straight back to the function that makes it. Without this flag, a sample whose
     * program counter is in the function that holds the top site was taken outside that call. */
    LINEPROF_SITE_RECURSIVE = 1,
};

#endif
