// What `why/1` found, as a tree that folds.

import { button, element } from '../dom';
import type { Excerpt, OutlineLine } from '../engine/types';
import { highlighted } from '../tokens';

export function drawOutline(lines: OutlineLine[], reveal: (source: Excerpt) => void): HTMLElement {
  const root = element('div', 'outline');
  /** Where a line of each depth goes. */
  const parents: HTMLElement[] = [root];
  lines.forEach((line, index) => {
    const hasChildren = (lines[index + 1]?.depth ?? 0) > line.depth;
    const row = element(hasChildren ? 'summary' : 'div', 'row');
    if (line.hidden > 0) row.append(element('span', 'aside', `… ${line.hidden} more`));
    else row.append(...highlighted(line.text));
    const { remark, source } = line;
    if (remark)
      row.append(
        ' ',
        source ? button(remark, () => reveal(source)) : element('span', 'aside', remark),
      );
    if (line.note) row.append(element('div', 'aside', line.note));

    parents.length = Math.min(parents.length, line.depth + 1);
    if (!hasChildren) return parents.at(-1)?.append(row);
    const children = element('div', 'children');
    const branch = element('details', '', row, children);
    branch.open = true;
    parents.at(-1)?.append(branch);
    parents.push(children);
  });
  return root;
}
