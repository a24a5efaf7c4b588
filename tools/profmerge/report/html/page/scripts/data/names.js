/* Short forms of C++ names, for where room is short. */

/* Up to the parameters, which for `operator()` are the second pair of brackets. */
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
    /* An operator's own brackets are hidden meanwhile. The last is the function's; an earlier one is in its scope. */
    const operators = name.match(OPERATOR) || [];
    const masked = name.replace(OPERATOR, '::\0');
    const scopes = withoutBrackets(masked).replace(/ (const|volatile|&&?)/g, '').split('::').filter(Boolean);
    const named = scopes.slice(-2).reverse()
        .map(scope => scope === '\0' ? (operators.pop() || '').replace(/^::/, '') : scope);
    return named.reverse().join('::') || name;
}
