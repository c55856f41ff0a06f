// CodeMirror, set up for Prolog.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { lintKeymap } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from '@codemirror/view';
import { notify } from '../dom';
import type { Excerpt, Sources } from '../engine/types';
import { select, showFindings } from './findings';
import { help } from './help';
import { language } from './language';
import { problems } from './problems';
import { Tester, testMarks } from './testing';

export class Editor {
  private readonly view: EditorView;
  private readonly tester: Tester;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, sources: () => Sources, onEdit: (text: string) => void) {
    this.extensions = [
      testMarks,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      language,
      indentUnit.of('    '),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      highlightSpecialChars(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      placeholder('Write facts and rules here, such as  likes(ada, prolog).'),
      problems(sources),
      help(sources),
      // Tab otherwise moves on, so the keyboard is never trapped here. Ctrl-Enter belongs to the page.
      keymap.of([
        { key: 'Tab', run: acceptCompletion },
        { key: 'Mod-Enter', run: () => true },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ 'aria-label': 'Program' }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        onEdit(update.state.doc.toString());
        this.tester.forget();
      }),
    ];
    this.view = new EditorView({ parent });
    this.tester = new Tester(this.view, sources);
  }

  /** Undo does not reach back into the program before. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
    this.tester.forget();
    showFindings('#problems');
  }

  reveal({ file, from, to, text }: Excerpt): void {
    if (this.view.state.sliceDoc(from, to) === text) select(this.view, from, to);
    else notify(`That clause is no longer there, or ${file} is not the program on the screen.`);
  }
}
