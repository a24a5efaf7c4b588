/* The page's state lives in the address after `#`, so every link survives a reload. */

/** @typedef {Record<string, string | number | undefined>} RouteChanges */

/** The window's event after `remember`. */
export const REMEMBERED = 'remembered';

export function currentRoute() {
    return new URLSearchParams(location.hash.slice(1));
}

/**
 * An address that holds these settings. An undefined one is left out.
 * @param {RouteChanges} settings
 */
export function linkTo(settings) {
    const route = new URLSearchParams();
    for (const [name, value] of Object.entries(settings)) {
        if (value !== undefined)
            route.set(name, String(value));
    }
    return '#' + route.toString().replace(/%2F/g, '/');
}

/**
 * The current address with some settings changed.
 * @param {RouteChanges} changes
 */
export function linkWith(changes) {
    return linkTo({...Object.fromEntries(currentRoute()), ...changes});
}

/**
 * Records a change that the view has already made, with no step in the browser's history.
 * @param {RouteChanges} changes
 */
export function remember(changes) {
    history.replaceState(history.state, '', linkWith(changes));
    dispatchEvent(new Event(REMEMBERED));
}

/**
 * A setting of the address if it is among the choices, else the fallback.
 * @template {string} Choice
 * @param {string} name
 * @param {Choice[]} choices
 * @param {Choice} fallback
 */
export function chosen(name, choices, fallback = choices[0]) {
    const wanted = currentRoute().get(name);
    return choices.find(choice => choice === wanted) || fallback;
}

/**
 * The address of a source line, or of a file's hottest line. It names the file by path, so it also fits a report
 * made from a later run. It keeps the choice of figures.
 * @param {SourceFile} file
 * @param {number} [line]
 * @param {string | null} by What ranks the line's callers. By default it is the figure that the reader chose here.
 */
export function sourceLink(file, line, by = currentRoute().get('metric')) {
    const route = currentRoute();
    const kept = file.side ? {metric: route.get('metric') || undefined} :
        {figures: route.get('figures') || undefined, by: line && by || undefined};
    return linkTo({view: 'source', side: file.side, file: file.path, version: file.version || undefined, line,
        ...kept});
}

/**
 * The file that the address names.
 * @param {SourceFile[]} files
 */
export function routedFile(files) {
    const route = currentRoute();
    return files.find(file => file.path === route.get('file') && file.version === Number(route.get('version')));
}
