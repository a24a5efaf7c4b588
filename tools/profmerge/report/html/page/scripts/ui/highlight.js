/* Syntax colours from Prism, worked out a block of lines at a time so that a huge file costs only what is seen. */
import {el} from './dom.js';

/** @typedef {{text: string, kind: string}} Span */

const BLOCK_LINES = 100;
const LONGEST_COLOURED_LINE = 1000; /* Prism's patterns can be slow on generated tables */

/* Raw strings, comments, strings and characters: inside these, `/*` opens nothing. */
const QUOTED = /R"([^(\s]{0,16})\([^]*?\)\1"|\/\*[^]*?(?:\*\/|$)|\/\/.*|"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g;

/**
 * The indexes of lines where colouring can start afresh: outside any comment, string or macro.
 * @param {string[]} lines
 */
function blockStarts(lines) {
    const joined = lines.join('\n');
    const spanning = [...joined.matchAll(QUOTED)].filter(match => match[0].includes('\n'))
        .map(match => ({from: match.index || 0, to: (match.index || 0) + match[0].length}));
    const starts = [0];
    for (let index = 1, offset = 0, next = 0; index < lines.length; index++) {
        offset += lines[index - 1].length + 1;
        while (next < spanning.length && spanning[next].to <= offset)
            next++;
        const continued = lines[index - 1].endsWith('\\') || (next < spanning.length && spanning[next].from < offset);
        if (!continued && index - starts[starts.length - 1] >= BLOCK_LINES)
            starts.push(index);
    }
    return starts;
}

/**
 * Adds Prism's nested tokens to the last line of `lines`, and starts a new one at each line break.
 * @param {PrismContent} content
 * @param {string} kind
 * @param {Span[][]} lines
 */
function flattenTokens(content, kind, lines) {
    if (typeof content === 'string') {
        content.split('\n').forEach((text, index) => {
            if (index > 0)
                lines.push([]);
            lines[lines.length - 1].push({text, kind});
        });
    } else if (Array.isArray(content)) {
        content.forEach(part => flattenTokens(part, kind, lines));
    } else {
        flattenTokens(content.content, content.type, lines);
    }
}

/**
 * @param {string[]} lines
 * @param {string} path
 */
function colour(lines, path) {
    const plain = (/** @type {string} */ text) => text.length > LONGEST_COLOURED_LINE || text.includes('\n');
    const grammar = path.endsWith('.c') ? Prism.languages.c : Prism.languages.cpp;
    /** @type {Span[][]} */
    const spans = [[]];
    flattenTokens(Prism.tokenize(lines.map(text => plain(text) ? '' : text).join('\n'), grammar), '', spans);
    return lines.map((text, index) => plain(text) ? [{text, kind: ''}] : spans[index]);
}

/** @param {Span[]} spans */
function codeElement(spans) {
    return el('code', 'source', spans.map(({text, kind}) => kind && text ? el('span', `token-${kind}`, text) : text));
}

/** @type {Map<SourceFile, {starts: number[], spans: Span[][]}>} */
const colouredFiles = new Map();

/**
 * A line of a listing, coloured together with the lines around it, which may open a comment or a string.
 * @param {SourceFile} file
 * @param {number} line
 */
export function sourceCode(file, line) {
    if (line > file.text.length)
        return el('code');
    const state = colouredFiles.get(file) || {starts: blockStarts(file.text), spans: new Array(file.text.length)};
    colouredFiles.set(file, state);
    if (!state.spans[line - 1]) {
        const end = state.starts.find(start => start >= line) || file.text.length;
        const begin = state.starts.filter(start => start < line).pop() || 0;
        colour(file.text.slice(begin, end), file.path).forEach((spans, index) => state.spans[begin + index] = spans);
    }
    return codeElement(state.spans[line - 1]);
}

/**
 * One line quoted on its own, without its indentation.
 * @param {SourceFile} file
 * @param {number} line
 */
export function snippet(file, line) {
    const text = (file.text[line - 1] || '').trim();
    const code = codeElement(colour([text], file.path)[0]);
    code.title = text;
    return code;
}
