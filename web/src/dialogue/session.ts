// Drives the queries of the prompt. The page asks for each slice of work, so that a program can
// never send more than the page has time to show.

import { messageOf } from '../dom';
import { Closed, Engine } from '../engine/engine';
import type { Ended, Sources } from '../engine/types';
import type { Log } from './log';

/** `line` and `key` are what the program wants to read. `stuck` is a query that has ignored Stop. */
export type State = 'idle' | 'running' | 'answered' | 'line' | 'key' | 'stuck';

/** What the user does with a query that waits. `text` is missing at the end of the input. */
export type Move = 'next' | 'all' | 'enough' | 'stop' | { text?: string };

const STUCK_AFTER_MS = 1500;

export class Session {
  state: State = 'idle';
  onState: (state: State, cue: string) => void = () => {};
  private engine = this.newEngine();
  /** The name and text of the program that the engine holds. Empty if it can only be thrown away. */
  private loaded?: string;
  private lifeline = '';
  private mustStop = false;
  private stuckTimer?: number;
  private takeMove?: (move: Move) => void;
  private running: Promise<unknown> = Promise.resolve();

  constructor(private readonly log: Log) {}

  /** Runs a query on the program, and returns what was typed after it and never read. */
  ask(sources: Sources, text: string, tool?: string): Promise<string> {
    this.move('enough');
    const answered = this.running.then(() => this.answer(sources, text, tool));
    this.running = answered;
    return answered;
  }

  move(move: Move): void {
    this.takeMove?.(move);
    this.takeMove = undefined;
  }

  stop(): void {
    if (this.state === 'stuck')
      return this.restart('Stopped by force. What queries had asserted is gone.');
    if (this.state === 'answered') return this.move('enough');
    if (this.state === 'idle') return;
    this.mustStop = true;
    URL.revokeObjectURL(this.lifeline);
    this.stuckTimer ??= window.setTimeout(() => this.enter('stuck'), STUCK_AFTER_MS);
    this.move('stop');
  }

  /** Ends any query at once. The next one loads the program afresh. */
  restart(remark?: string): void {
    if (this.loaded !== undefined) this.replaceEngine();
    this.move('stop');
    if (remark) this.log.remark(remark);
  }

  private newEngine(): Engine {
    return new Engine((shown) => this.log.show(shown));
  }

  private replaceEngine(): void {
    this.engine.close();
    this.engine = this.newEngine();
    this.loaded = undefined;
  }

  private enter(state: State, cue = '?-'): void {
    this.state = state;
    this.onState(state, cue);
  }

  private async answer(sources: Sources, text: string, tool?: string): Promise<string> {
    this.enter('running');
    this.log.startTurn();
    try {
      const program = JSON.stringify([sources.name, sources.files[sources.name]]);
      if (program !== this.loaded && !(await this.load(sources, program))) return text;
      const engine = this.engine;
      this.log.query(await engine.call('ask', text, tool));
      const { ending, unread } = await this.drive(engine);
      if (ending === 'stopped') this.enter('idle');
      await engine.call('lastWord');
      if (ending === 'halted') this.restart('Halted. The next query starts afresh.');
      return ending === 'finished' ? unread : '';
    } catch (error) {
      if (error instanceof Closed) return '';
      this.log.show([
        { kind: 'message', text: `error: the interpreter had to stop: ${messageOf(error)}` },
      ]);
      this.restart('The next query starts afresh.');
      return '';
    } finally {
      this.log.closeAnswer('.');
      this.enter('idle');
    }
  }

  /** Tells whether the whole program was read. */
  private async load(sources: Sources, program: string): Promise<boolean> {
    if (this.loaded !== undefined) {
      this.replaceEngine();
      this.log.remark(`${sources.name} is loaded afresh.`);
    }
    const engine = this.engine;
    this.loaded = '';
    const [, { ending }] = await Promise.all([engine.call('load', sources), this.drive(engine)]);
    await engine.call('lastWord');
    if (ending === 'stopped')
      this.restart('The program did not finish loading, so the query was not run.');
    else this.loaded = program;
    return ending !== 'stopped';
  }

  private async drive(engine: Engine): Promise<Ended> {
    this.lifeline = URL.createObjectURL(new Blob());
    let lifeline = this.lifeline;
    let wantsAll = false;
    try {
      for (;;) {
        if (this.mustStop) {
          [this.mustStop, lifeline] = [false, ''];
          await engine.call('stop');
        }
        const status = await engine.call('resume', lifeline);
        if (status.state === 'ended') return status;
        if (status.state === 'answered') {
          let move: Move = 'enough';
          if (!this.mustStop) move = wantsAll ? 'all' : await this.waitFor('answered');
          wantsAll = move === 'all';
          this.log.closeAnswer(wantsAll || move === 'next' ? ';' : '.');
          if (move === 'enough') await engine.call('decline');
        } else if (status.state === 'reading' && !this.mustStop) {
          const cue = status.wants === 'line' ? status.prompt : '';
          const move = await this.waitFor(status.wants, cue.trim() || '|:');
          if (typeof move === 'string') continue;
          if (status.wants === 'line') this.log.typed(cue, move.text ?? '');
          await engine.call('reply', move.text);
        }
      }
    } finally {
      URL.revokeObjectURL(this.lifeline);
      this.stopWatching();
      this.mustStop = false;
    }
  }

  private stopWatching(): void {
    clearTimeout(this.stuckTimer);
    this.stuckTimer = undefined;
  }

  private async waitFor(state: State, cue?: string): Promise<Move> {
    this.stopWatching();
    const move = await new Promise<Move>((resolve) => {
      this.takeMove = resolve;
      this.enter(state, cue);
    });
    this.enter('running');
    return move;
  }
}
