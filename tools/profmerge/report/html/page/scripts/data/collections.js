/* Sums, groups and rankings of lists. */

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 */
export function sum(items, value) {
    return items.reduce((total, item) => total + value(item), 0);
}

/**
 * The largest value, or 0.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 */
export function maximum(items, value) {
    return items.reduce((most, item) => Math.max(most, value(item)), 0);
}

/**
 * The items whose value is above zero, largest first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 * @param {number} limit
 */
export function largest(items, value, limit = Infinity) {
    return items.filter(item => value(item) > 0).sort((a, b) => value(b) - value(a)).slice(0, limit);
}

/**
 * @template T, Key
 * @param {Iterable<T>} items
 * @param {(item: T) => Key} key
 */
export function groupBy(items, key) {
    /** @type {Map<Key, T[]>} */
    const groups = new Map();
    for (const item of items) {
        const itemKey = key(item);
        const group = groups.get(itemKey);
        if (group)
            group.push(item);
        else
            groups.set(itemKey, [item]);
    }
    return groups;
}
