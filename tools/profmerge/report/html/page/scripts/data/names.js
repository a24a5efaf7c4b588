/* C++ names: their short forms, and how a query matches them. */

/* Matches an operator's name up to its parameters. In `operator()(int)` those are the second pair of brackets. */
const OPERATOR = /(?:^|::)operator\b.*?(?=\((?!\)(?:<[^(]*>)?\())/g;

/**
 * Removes what stands in angle or round brackets.
 * @param {string} text
 */
function withoutBrackets(text) {
    let depth = 0;
    return [...text].filter(character => {
        const outside = depth === 0;
        depth = Math.max(0, depth + Number('<('.includes(character)) - Number('>)'.includes(character)));
        return outside && depth === 0;
    }).join('');
}

/**
 * `ns::Map<int>::find(int) const` gives `ns`, `Map` and `find`.
 * @param {string} name
 */
function scopesOf(name) {
    /* The brackets in an operator's name, as in `operator<`, must not be removed, so such names are set aside first.
     * If there are several, the last is the function's own, and the others belong to its scope. */
    const operators = name.match(OPERATOR) || [];
    const masked = name.replace(OPERATOR, '::\0');
    const scopes = withoutBrackets(masked).replace(/ (const|volatile|&&?)/g, '').split('::').filter(Boolean);
    return scopes.reverse().map(scope => scope === '\0' ? (operators.pop() || '').replace(/^::/, '') : scope).reverse();
}

/**
 * The function and its innermost scope: `ns::Map<int>::find(int) const` gives `Map::find`.
 * @param {string} name
 */
export function shortName(name) {
    return scopesOf(name).slice(-2).join('::').trim() || name;
}

/**
 * @param {string} text
 * @returns {string}
 */
function withoutTemplateArguments(text) {
    const stripped = text.replace(/<[^<>]*>/g, '');
    return stripped === text ? text : withoutTemplateArguments(stripped);
}

/** @param {string} text */
function comparable(text) {
    return text.toLowerCase().replace(/\s/g, '');
}

/** @type {Map<string, {bare: string, others: string[]}>} */
const spellings = new Map();

/**
 * The ways to write a name: as its scopes alone, in full, and without only its template arguments.
 * @param {string} name
 */
function spellingsOf(name) {
    const known = spellings.get(name) ||
        {bare: comparable(scopesOf(name).join('::')), others: [name, withoutTemplateArguments(name)].map(comparable)};
    spellings.set(name, known);
    return known;
}

/**
 * Rates names against a query: 2 if it is the function's name, with any number of its scopes, 1 if it is some other
 * part of a way to write the name, and else 0. Case, spaces and template arguments do not matter.
 * @param {string} query
 * @returns {(name: string) => number}
 */
export function nameRater(query) {
    const typed = comparable(query.trim().replace(/^(…|\.\.\.)/, ''));
    const wanted = [typed, withoutTemplateArguments(typed) || typed];
    return name => {
        const {bare, others} = spellingsOf(name);
        if (wanted.some(text => `::${bare}`.endsWith(`::${text}`)))
            return 2;
        return Number([bare, ...others].some(spelling => wanted.some(text => spelling.includes(text))));
    };
}
