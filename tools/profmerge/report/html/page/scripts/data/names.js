/* Short forms of C++ names, for where room is short. */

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
 * The function and its innermost scope: `ns::Map<int>::find(int) const` gives `Map::find`.
 * @param {string} name
 */
export function shortName(name) {
    /* The brackets in an operator's name, as in `operator<`, must not be removed, so such names are set aside first.
     * If there are several, the last is the function's own, and the others belong to its scope. */
    const operators = name.match(OPERATOR) || [];
    const masked = name.replace(OPERATOR, '::\0');
    const scopes = withoutBrackets(masked).replace(/ (const|volatile|&&?)/g, '').split('::').filter(Boolean);
    const named = scopes.slice(-2).reverse()
        .map(scope => scope === '\0' ? (operators.pop() || '').replace(/^::/, '') : scope);
    return named.reverse().join('::') || name;
}
