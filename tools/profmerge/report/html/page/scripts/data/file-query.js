/* Finds the files that a query names, as a person or a compiler writes them. */

/* `main.c`, `main.c:12`, `main.c:12:5`, or one of the last two with a colon and a message after it. */
const PLACE = /^([^]*?)(?::(\d+)(?::\d+)?(?::(?:\s[^]*)?)?|:)?$/;

/**
 * The parts of a path, last first, without those that only say where it starts.
 * @param {string} path
 */
function partsOf(path) {
    return path.toLowerCase().split('/').filter(part => !['', '.', '..'].includes(part)).reverse();
}

/**
 * 0 if the file does not match. A file with just that name rates above 1, and higher for each folder that agrees too.
 * @param {SourceFile} file
 * @param {string} wanted
 */
function rateFile(file, wanted) {
    const parts = partsOf(file.path);
    const wantedParts = partsOf(wanted);
    const differing = wantedParts.findIndex((part, at) => part !== parts[at]);
    const agreeing = differing < 0 ? wantedParts.length : differing;
    if (file.name.toLowerCase() === wanted.toLowerCase())
        return 1 + Math.max(1, agreeing);
    return agreeing > 0 ? 1 + agreeing : Number(file.path.toLowerCase().includes(wanted.toLowerCase()));
}

/**
 * The matching files, best first, and the line if the query has one. `exact` ones have just the name that it gives.
 * @param {SourceFile[]} files
 * @param {string} query
 */
export function queryFiles(files, query) {
    const [, wanted, number] = /** @type {RegExpExecArray} */ (PLACE.exec(query));
    const matches = files.map(file => ({file, rating: wanted ? rateFile(file, wanted) : 0}))
        .filter(({rating}) => rating > 0).sort((a, b) => b.rating - a.rating);
    return {
        line: number === undefined ? undefined : Number(number),
        matches: matches.map(({file, rating}) => ({file, exact: rating > 1})),
    };
}
