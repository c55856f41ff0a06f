// The lists under the editor: its problems, and its failed tests.

import { EditorView } from '@codemirror/view';
import { find, showPane } from '../dom';

export function select(view: EditorView, from: number, to = from): void {
  const [anchor, head] = [
    Math.min(from, view.state.doc.length),
    Math.min(to, view.state.doc.length),
  ];
  showPane('program');
  view.dispatch({
    selection: { anchor, head },
    effects: EditorView.scrollIntoView(anchor, { y: 'center' }),
  });
  view.focus();
}

export function showFindings(
  part: '#problems' | '#failures' | '#tally',
  ...content: (Node | string)[]
): void {
  find(part).replaceChildren(...content);
  const findings = find('#findings');
  findings.hidden = [...findings.children].every((child) => !child.hasChildNodes());
}
