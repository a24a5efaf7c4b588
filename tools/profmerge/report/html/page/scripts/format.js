/* Figures as people read them, in the units that profmerge prints. */

/**
 * Three significant digits, in the first unit that needs no fourth.
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function scaled(value, step, units) {
    let unit = 0;
    for (; value >= 999.5 && unit < units.length - 1; unit++)
        value /= step;
    const whole = unit === 0 && Number.isInteger(value);
    return value.toFixed(whole || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2) + units[unit];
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
    return value < 100000 ? digits(value) : scaled(value, 1000, ['', 'k', 'M', 'G', 'T', 'P', 'E']);
}

/** @param {number} value */
export function formatBytes(value) {
    const units = [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB', ' EiB'];
    return value < 1024 ? `${Number(value.toFixed(2))} B` : scaled(value, 1024, units);
}

/** @param {number} nanoseconds */
export function formatTime(nanoseconds) {
    return scaled(nanoseconds, 1000, [' ns', ' µs', ' ms', ' s']);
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
    const percent = whole > 0 ? 100 * part / whole : 0;
    if (percent === 0)
        return '0%';
    return percent < 0.05 ? '<0.1%' : `${percent.toFixed(percent >= 99.95 ? 0 : 1)}%`;
}

/**
 * "1 line", "2 lines".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`;
}
