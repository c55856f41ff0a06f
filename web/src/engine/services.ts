// What the interpreter asks of its worker: `Worker` in the crate's `src/web/browser.rs`.

import type { Shown } from './types';

/** How long the interpreter may go without returning before it looks for a stop by itself. */
const PATIENCE_MS = 100;

export class Services {
  private waiting: Shown[] = [];
  private lifeline = '';
  private lastHeard = 0;
  // Only shared memory can be waited on. This kind needs no special HTTP headers.
  private readonly pillow = new Int32Array(
    new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
  );

  constructor(private readonly send: (shown: Shown[]) => void) {}

  /** The page revokes `lifeline`, the address of a blob, when Stop is pressed. */
  watch(lifeline: string): void {
    this.lifeline = lifeline;
    this.lastHeard = performance.now();
  }

  flush(): void {
    if (this.waiting.length > 0) this.send(this.waiting.splice(0));
  }

  show(json: string): void {
    this.waiting.push(JSON.parse(json) as Shown);
  }

  now(): number {
    return performance.timeOrigin + performance.now();
  }

  sleep(time: number): void {
    this.flush();
    Atomics.wait(this.pillow, 0, 0, time);
  }

  minutesEastOfGreenwich(): number {
    return -new Date().getTimezoneOffset();
  }

  /**
   * A busy worker gets no messages, and sharing memory with the page would need special headers.
   * Whether a blob still exists is something that it can find out without returning.
   */
  mustStop(): boolean {
    if (!this.lifeline || performance.now() - this.lastHeard < PATIENCE_MS) return false;
    this.flush();
    try {
      const request = new XMLHttpRequest();
      request.open('GET', this.lifeline, false);
      request.send();
      this.lastHeard = performance.now();
      return false;
    } catch {
      this.lifeline = '';
      return true;
    }
  }
}
