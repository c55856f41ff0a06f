// Joins the parts of the page.

import { Log } from './dialogue/log';
import { Prompt } from './dialogue/prompt';
import { Session } from './dialogue/session';
import { find, messageOf, notify, showPane } from './dom';
import { Editor } from './editor/editor';
import { select, showFindings } from './editor/findings';
import { Tester } from './editor/testing';
import { compiled } from './engine/engine';
import type { Excerpt } from './engine/types';
import { Desk } from './work/desk';
import { share } from './work/sharing';

const desk = new Desk();
const sources = () => desk.program.sources;
const log = new Log(find('#log'), reveal);
const session = new Session(log);
const prompt = new Prompt(session, sources);
const editor = new Editor(find('#editor'), sources, (text) => {
  desk.edit(text);
  tester.forget();
});
const tester = new Tester(editor.view, sources);

function reveal({ file, from, to, text }: Excerpt): void {
  if (editor.view.state.sliceDoc(from, to) === text) select(editor.view, from, to);
  else notify(`That clause is no longer there, or ${file} is not the program on the screen.`);
}

desk.onOpen = (program, { title, about, queries, typed }) => {
  editor.open(program.text);
  tester.forget();
  showFindings('#problems');
  session.restart();
  log.clear();
  log.welcome(title, about);
  prompt.suggest(queries);
  if (typed !== undefined) prompt.text = typed;
};

find('#notice button').onclick = () => notify();
find('#clear').onclick = () => log.clear();
find('#restart').onclick = () => {
  log.startTurn();
  session.restart('Restarted. The next query loads the program afresh.');
};
find('#share').onclick = () =>
  void share({ name: desk.program.name, program: desk.program.text, query: prompt.query });
for (const tab of document.querySelectorAll<HTMLElement>('#panes button')) {
  tab.onclick = () => showPane(tab.dataset.pane ?? '');
}

addEventListener('keydown', (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  if (event.key === 's') desk.save();
  else if (event.key === 'Enter' && editor.view.hasFocus) {
    showPane('prompt');
    prompt.run(prompt.query);
  } else return;
  event.preventDefault();
});

// A file that is dropped anywhere is opened. Left alone, the browser would leave the page for it.
addEventListener('dragover', (event) => {
  if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
});
addEventListener(
  'drop',
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void desk.openFiles([...event.dataTransfer.files]);
  },
  { capture: true },
);

compiled.catch((error: unknown) =>
  notify(`The interpreter could not be loaded: ${messageOf(error)}. Try reloading the page.`),
);
void desk.start().then(() => prompt.focus());
