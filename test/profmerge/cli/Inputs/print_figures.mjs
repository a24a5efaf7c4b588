/* Does what print_figures.c does, with the page's code. */
import {readFileSync} from 'fs';
import {formatGrowth, formatShare, formatValue} from './format.mjs';

const others = {share: value => formatShare(value, 1), growth: formatGrowth};
for (const line of readFileSync(0, 'utf8').trim().split('\n')) {
    const [kind, number] = line.split(' ');
    const text = kind in others ? others[kind](Number(number)) : formatValue(kind, Number(number));
    console.log(`${kind} ${number} = ${text}`);
}
