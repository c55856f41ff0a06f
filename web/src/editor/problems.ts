// What `check` says of the text, as it is typed.

import { type Diagnostic, linter } from '@codemirror/lint';
import type { Extension } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { button, element } from '../dom';
import { reviewing } from '../engine/engine';
import type { Problem, Sources } from '../engine/types';
import { select, showFindings } from './findings';

/** Messages put code between backquotes. */
export function worded(text: string): (Node | string)[] {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? element('code', '', part) : part));
}

function explanation({ title, hints }: Problem): HTMLElement {
  const lines = hints.map((hint) => element('div', 'aside', ...worded(hint)));
  return element('div', 'explanation', element('div', '', ...worded(title)), ...lines);
}

async function check(view: EditorView, sources: Sources): Promise<Diagnostic[]> {
  const { doc } = view.state;
  const found = await reviewing().call('problems', sources);
  if (view.state.doc !== doc) return [];
  const rows = [];
  const marks: Diagnostic[] = [];
  for (const problem of found) {
    const { range, edits, severity, title } = problem;
    const isHere = range?.file === sources.name;
    const [from, to] = isHere
      ? [Math.min(range.from, doc.length), Math.min(range.to, doc.length)]
      : [0, 0];
    const hasFix = edits.length > 0 && edits.every((edit) => edit.file === sources.name);
    const fix = () => {
      // The edits fit only the text that was checked.
      if (view.state.doc === doc)
        view.dispatch({ changes: edits, userEvent: 'input.fix', scrollIntoView: true });
      view.focus();
    };
    const place = isHere
      ? button(`Line ${doc.lineAt(from).number}`, () => select(view, from, to))
      : (range?.file ?? '');
    const where = element('span', 'where', element('span', 'severity', severity), place);
    rows.push(
      element('li', severity, where, explanation(problem), hasFix ? button('Fix', fix) : ''),
    );
    if (!isHere) continue;
    marks.push({
      from,
      to,
      severity: severity === 'note' ? 'info' : severity,
      message: title,
      renderMessage: () => explanation(problem),
      actions: hasFix ? [{ name: 'Fix', apply: fix }] : [],
    });
  }
  showFindings('#problems', ...rows);
  return marks;
}

export function problems(sources: () => Sources): Extension {
  return linter((view) => check(view, sources()), { delay: 400 });
}
