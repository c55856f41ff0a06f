// Joins the parts of the page.

import { Log } from './dialogue/log';
import { Prompt } from './dialogue/prompt';
import { Session } from './dialogue/session';
import { find, messageOf, notify, showPane } from './dom';
import { compiled } from './engine/engine';
import { Desk } from './work/desk';
import { share } from './work/sharing';

const desk = new Desk();
const sources = () => desk.program.sources;
const log = new Log(find('#log'), (source) => void editor.then((ready) => ready.reveal(source)));
const session = new Session(log);
const prompt = new Prompt(session, sources);
// CodeMirror is nine tenths of the script, so the prompt and the interpreter do not wait for it.
const editor = import('./editor/editor').then(
  ({ Editor }) => new Editor(find('#editor'), sources, (text) => desk.edit(text)),
);

desk.onOpen = (program, { title, about, queries, typed }) => {
  void editor.then((ready) => ready.open(program.text));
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
  else if (event.key === 'Enter' && document.activeElement?.matches('.cm-content')) {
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

Promise.all([compiled, editor]).catch((error: unknown) =>
  notify(`A part of the page could not be loaded: ${messageOf(error)}. Try reloading the page.`),
);
void desk.start().then(() => prompt.focus());
