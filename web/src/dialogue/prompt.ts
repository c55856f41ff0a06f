// The box that queries and input are typed in, and the buttons under it.

import { button, find } from '../dom';
import type { Sources } from '../engine/types';
import { History } from './history';
import type { Session, State } from './session';

/** For each state: what the prompt is doing, what the empty box says, and which keys work. */
const WORDING: Record<State, [doing: string, hint: string, keys: string]> = {
  idle: ['', 'Type a query', 'Enter runs · ↑ recalls'],
  running: ['Running…', '', 'Esc stops'],
  answered: ['There may be more answers', 'Press ; for the next answer', '; next · Enter stops'],
  line: ['The program is reading', 'Type your reply', 'A term ends with a full stop'],
  key: ['The program waits for a key', 'Press a key', 'Esc stops'],
  stuck: ['Busy inside one built-in', '', 'Stop again to restart, and lose what was asserted'],
};

export class Prompt {
  private readonly box = find<HTMLTextAreaElement>('#query');
  private readonly history = new History();
  /** The last query that was run on this program. */
  private latest = '';

  constructor(
    private readonly session: Session,
    private readonly sources: () => Sources,
  ) {
    session.onState = (state, cue) => this.showState(state, cue);
    this.showState('idle', '?-');
    this.box.onkeydown = (event) => {
      if (!event.isComposing && this.press(event)) event.preventDefault();
    };
    // Keyboards on phones do not say which key was pressed, but they do report the text.
    this.box.oninput = () => {
      const { value } = this.box;
      if (value.length === 1 && this.obey(value)) this.text = '';
      else this.text = value;
    };
    find('#ask').onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
    find('#prompt').addEventListener('keydown', (event) => {
      if (event.key === 'Escape') session.stop();
    });
    const actions = {
      '#why': () => this.run(this.query, 'why'),
      '#tree': () => this.run(this.query, 'search_tree'),
      '#next': () => session.move('next'),
      '#all': () => session.move('all'),
      '#end': () => session.move({}),
      '#stop': () => session.stop(),
    };
    for (const [selector, action] of Object.entries(actions)) find(selector).onclick = action;
  }

  /** What is typed, or else what was asked last. */
  get query(): string {
    return this.text.trim() ? this.text : this.latest;
  }

  get text(): string {
    return this.box.value;
  }

  set text(text: string) {
    if (this.box.value !== text) this.box.value = text;
    this.box.rows = Math.min(6, text.split('\n').length);
  }

  /** Starts on another program, with some queries to try. */
  suggest(queries: string[]): void {
    this.latest = '';
    const offer = (query: string) =>
      button(query, () => {
        // While the program reads, a suggestion is offered as the reply.
        if (this.session.state === 'line') this.text = query;
        this.run(query);
      });
    find('#suggestions').replaceChildren(...queries.map(offer));
  }

  focus(): void {
    // On a phone, focus would cover the answer with the keyboard.
    if (matchMedia('(pointer: fine)').matches) this.box.focus();
  }

  run(query: string, tool?: string): void {
    const { state } = this.session;
    this.focus();
    if (!query.trim() || (state !== 'idle' && state !== 'answered')) return;
    if (query === this.text) this.text = '';
    this.latest = query;
    this.history.add(query);
    void this.session.ask(this.sources(), query, tool).then((unread) => {
      if (unread) this.text = unread + this.text;
    });
  }

  private submit(): void {
    const { session, text } = this;
    if (session.state === 'line' || session.state === 'key') {
      this.text = '';
      session.move({ text: session.state === 'key' ? '\n' : text });
    } else if (text.trim()) this.run(text);
    else if (session.state === 'answered') session.move('enough');
  }

  /** Tells whether a character, typed in the empty box, was a command. */
  private obey(character: string): boolean {
    const { session } = this;
    if (session.state === 'key') session.move({ text: character });
    else if (session.state === 'answered' && '; '.includes(character)) session.move('next');
    else if (session.state === 'answered' && character === '.') session.move('enough');
    // A `;` too many, after the last answer, would spoil the next query.
    else return character === ';' && session.state !== 'line';
    return true;
  }

  /** Tells whether the key was used. */
  private press({ key, shiftKey, ctrlKey }: KeyboardEvent): boolean {
    const { value, selectionStart, selectionEnd } = this.box;
    const { state } = this.session;
    if (key === 'Enter' && !shiftKey) this.submit();
    else if (key === 'c' && ctrlKey && selectionStart === selectionEnd) this.session.stop();
    else if (key === 'd' && ctrlKey && state === 'line') this.session.move({});
    else if (key === 'ArrowUp' && !value.slice(0, selectionStart).includes('\n'))
      this.text = this.history.step(-1, value);
    else if (key === 'ArrowDown' && !value.slice(selectionEnd).includes('\n'))
      this.text = this.history.step(1, value);
    else return false;
    return true;
  }

  private showState(state: State, cue: string): void {
    const [doing, hint, keys] = WORDING[state];
    find('#prompt').dataset.state = state;
    find('#state').textContent = doing;
    find('#keys').textContent = keys;
    find('#cue').textContent = cue;
    // A screen reader waits for the end of a flood of output.
    find('#log').ariaBusy = String(state === 'running');
    for (const offer of find('#suggestions').querySelectorAll('button')) {
      offer.disabled = state === 'running' || state === 'stuck';
    }
    this.box.placeholder = hint;
    this.box.ariaLabel = state === 'line' || state === 'key' ? 'Input for the program' : 'Query';
    for (const action of document.querySelectorAll<HTMLElement>('[data-when]')) {
      const isShown = action.dataset.when?.split(' ').includes(state);
      if (!isShown && action === document.activeElement) this.focus();
      action.hidden = !isShown;
    }
  }
}
