/* Figures as people read them. The text must be that of base/text/figure.c; the same test vectors check both. */

/**
 * Rounds as C's printf does. toFixed differs on an exact half, which printf rounds to the even digit.
 * @param {number} value
 * @param {number} decimals
 */
function rounded(value, decimals) {
    const isExactHalf = value * 2 ** (decimals + 1) % 2 === 1;
    const cut = value.toFixed(decimals + 1).replace(/\.?5$/, '');
    return isExactHalf && /[02468]$/.test(cut) ? cut : value.toFixed(decimals);
}

/**
 * Shows three significant digits and a suffix. The first suffix stands for `step`, the next for `step` squared, and so
 * on.
 * @param {number} value
 * @param {number} step
 * @param {string[]} suffixes
 */
function scaled(value, step, suffixes) {
    let shown = value / step;
    let at = 0;
    for (; shown >= step - 0.5 && at + 1 < suffixes.length; at++)
        shown /= step;
    return rounded(shown, shown < 9.995 ? 2 : shown < 99.95 ? 1 : 0) + suffixes[at];
}

/** A value below `least` is shown whole, with the suffix `bare`. */
const SCALES = {
    count: {least: 100000, step: 1000, bare: '', suffixes: ['k', 'M', 'G', 'T', 'P', 'E']},
    bytes: {least: 1024, step: 1024, bare: ' B', suffixes: [' KiB', ' MiB', ' GiB', ' TiB', ' PiB', ' EiB']},
    time: {least: 1000, step: 1000, bare: ' ns', suffixes: [' us', ' ms', ' s']},
};

/**
 * A small figure keeps its fraction, which a mean over runs or units can have.
 * @param {Quantity} quantity
 * @param {number} value
 */
export function formatValue(quantity, value) {
    const {least, step, bare, suffixes} = SCALES[quantity];
    if (value < 100 && !Number.isInteger(value))
        return (value < 0.01 ? Number(value.toPrecision(1)) : rounded(value, 2)) + bare;
    const whole = Math.round(value);
    return whole < least ? whole + bare : scaled(whole, step, suffixes);
}

/**
 * Every digit. JavaScript rounds above 2^53, and the text then says so.
 * @param {number} value
 */
export function digits(value) {
    const [whole, fraction] = value.toFixed(2).split('.');
    const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ',') + `.${fraction}`.replace(/\.?0*$/, '');
    return value > Number.MAX_SAFE_INTEGER ? `about ${grouped}` : grouped;
}

/** @param {number} value */
export function formatCount(value) {
    return formatValue('count', value);
}

/** @param {number} value */
export function formatBytes(value) {
    return formatValue('bytes', value);
}

/** @param {number} nanoseconds */
export function formatTime(nanoseconds) {
    return formatValue('time', nanoseconds);
}

/** @param {number} bytesPerSecond */
export function formatRate(bytesPerSecond) {
    return `${formatBytes(bytesPerSecond)}/s`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
    const share = whole > 0 ? part / whole : 0;
    if (share === 0)
        return '0%';
    return share < 0.0005 ? '<0.1%' : `${rounded(100 * share, share < 0.9995 ? 1 : 0)}%`;
}

/**
 * A change in percent, with its sign and at least one digit that is not 0.
 * @param {number} percent
 */
export function formatGrowth(percent) {
    const size = Math.abs(percent);
    let decimals = size >= 100 ? 0 : 1;
    while (size < 10 ** -decimals && decimals < 20)
        decimals++;
    return `${percent < 0 ? '-' : '+'}${rounded(size, decimals)}%`;
}

/**
 * "1 line", "2 lines".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}
