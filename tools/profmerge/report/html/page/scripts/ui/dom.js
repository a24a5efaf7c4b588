/* Builds elements. Strings always become text nodes, so nothing in a profile is ever read as markup. */

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

const UNPRINTABLE = /(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/**
 * Spells out control characters, and those that reorder text, as escapes.
 * @param {string} text
 */
export function printable(text) {
    return text.replace(UNPRINTABLE, character => {
        const code = character.charCodeAt(0);
        return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
    });
}

/**
 * Replaces the children of an element. Absent ones are skipped, so `condition && child` works.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat()) {
        if (child)
            element.append(typeof child === 'string' ? printable(child) : child);
    }
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== undefined && value !== false)
            element.setAttribute(name, String(value));
    }
    fill(element, ...children);
    return element;
}

/**
 * An HTML element. A string in place of the attributes is its class.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes = {}, ...children) {
    const all = typeof attributes === 'string' ? {class: attributes || undefined} : attributes;
    return furnish(document.createElement(tag), all, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes, ...children) {
    return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * An element of index.html.
 * @param {string} id
 */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}
