// Runs the examples in comments and the unit tests, and marks each at its line.

import { RangeSet, StateEffect, StateField } from '@codemirror/state';
import { type EditorView, GutterMarker, gutter } from '@codemirror/view';
import { button, element, find, messageOf } from '../dom';
import { Closed, Engine } from '../engine/engine';
import type { Sources, TestResult } from '../engine/types';
import { select, showFindings } from './findings';

const SIGNS = { passed: '✓', failed: '✗', skipped: '–' };
const NO_TESTS =
  'There are no tests yet. Put a query and its answer in a comment, as the family tree does, or use plunit.';

class Mark extends GutterMarker {
  constructor(private readonly result: TestResult) {
    super();
  }

  override toDOM(): Node {
    const { grade, detail, line } = this.result;
    const mark = element('span', `test-mark ${grade}`, SIGNS[grade]);
    mark.title = detail || grade;
    mark.dataset.line = String(line);
    return mark;
  }
}

const setMarks = StateEffect.define<RangeSet<Mark>>();

/** A mark speaks of the text that was tested, so any edit removes it. */
export const testMarks = StateField.define<RangeSet<Mark>>({
  create: () => RangeSet.empty,
  update(marks, { effects, docChanged }) {
    return (
      effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? RangeSet.empty : marks)
    );
  },
  provide: (field) => gutter({ class: 'test-marks', markers: (view) => view.state.field(field) }),
});

export class Tester {
  /** Tests get an engine of their own, so they leave the prompt's database alone. */
  private engine?: Engine;
  private readonly button = find('#test');

  constructor(
    private readonly view: EditorView,
    sources: () => Sources,
  ) {
    this.button.onclick = () => (this.engine ? this.forget() : void this.run(sources()));
  }

  /** Stops any tests that are running, and takes the results away. */
  forget(): void {
    this.engine?.close();
    this.engine = undefined;
    this.button.textContent = 'Run tests';
    showFindings('#tally');
    showFindings('#failures');
  }

  private async run(sources: Sources): Promise<void> {
    this.forget();
    this.engine = new Engine();
    this.button.textContent = 'Stop tests';
    showFindings('#tally', 'Running the tests…');
    try {
      const results = await this.engine.call('test', sources);
      this.forget();
      this.show(results);
    } catch (error) {
      if (error instanceof Closed) return;
      this.forget();
      showFindings('#tally', `The tests could not finish: ${messageOf(error)}`);
    }
  }

  private show(results: TestResult[]): void {
    const { doc } = this.view.state;
    const start = ({ line }: TestResult) => doc.line(Math.min(line, doc.lines)).from;
    const marks = results
      .filter(({ line }) => line > 0)
      .map((result) => new Mark(result).range(start(result)));
    this.view.dispatch({ effects: setMarks.of(RangeSet.of(marks, true)) });

    const counts = Object.keys(SIGNS).flatMap((grade) => {
      const count = results.filter((result) => result.grade === grade).length;
      return count > 0 ? [', ', element('span', grade, `${count} ${grade}`)] : [];
    });
    showFindings('#tally', ...(results.length > 0 ? ['Tests: ', ...counts.slice(1)] : [NO_TESTS]));
    const row = (result: TestResult) => {
      const place =
        result.line > 0
          ? button(`Line ${result.line}`, () => select(this.view, start(result)))
          : '';
      const where = element('span', 'where', element('span', 'severity', result.grade), place);
      const explanation = element(
        'div',
        'explanation',
        element('code', '', result.title),
        element('pre', '', result.detail),
      );
      return element('li', result.grade === 'failed' ? 'error' : 'note', where, explanation);
    };
    showFindings('#failures', ...results.filter(({ grade }) => grade !== 'passed').map(row));
  }
}
