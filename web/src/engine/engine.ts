// The page's side of a worker.

import address from '../../generated/tarologic_bg.wasm?url';
import type { Shown } from './types';
import type { Calls, Request, Response } from './worker';
// Inlined, so that starting another worker needs no network.
import EngineWorker from './worker?worker&inline';

export const compiled: Promise<WebAssembly.Module> = fetch(address).then(async (response) => {
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${address}`);
  // Compiling as it arrives needs a media type that not every host knows.
  const headers = { 'content-type': 'application/wasm' };
  return WebAssembly.compileStreaming(new Response(response.body, { headers }));
});

/** What a call is rejected with when its engine was closed on purpose. */
export class Closed extends Error {}

/** A worker with an interpreter of its own. Closing it is the only way to give its memory back. */
export class Engine {
  private readonly worker = new EngineWorker();
  private readonly pending = new Map<
    number,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();
  private calls = 0;
  private failure?: Error;

  constructor(show?: (shown: Shown[]) => void) {
    compiled
      .then((module) => this.send('start', [module]))
      .catch((error: Error) => this.close(error));
    this.worker.onerror = (event) =>
      this.close(new Error(event.message || 'its worker could not start'));
    this.worker.onmessage = ({ data }: MessageEvent<Response>) => {
      if (this.failure) return;
      if ('shown' in data) return show?.(data.shown);
      // After a trap the interpreter's state cannot be trusted.
      if ('error' in data) return this.close(new Error(data.error));
      this.pending.get(data.id)?.resolve(data.result);
      this.pending.delete(data.id);
    };
  }

  get isClosed(): boolean {
    return this.failure !== undefined;
  }

  async call<Name extends keyof Calls>(
    name: Name,
    ...values: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    // Messages keep their order, so this need not wait for the reply to `start`.
    await compiled;
    return (await this.send(name, values)) as ReturnType<Calls[Name]>;
  }

  close(reason: Error = new Closed()): void {
    this.failure ??= reason;
    this.worker.terminate();
    for (const call of this.pending.values()) call.reject(reason);
    this.pending.clear();
  }

  private send(name: keyof Calls, values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const request: Request = { id: this.calls++, name, values };
      this.pending.set(request.id, { resolve, reject });
      this.worker.postMessage(request);
    });
  }
}

let reviewer: Engine | undefined;

/** The engine that serves the editor, so that a busy query never holds up the help. */
export function reviewing(): Engine {
  if (!reviewer || reviewer.isClosed) reviewer = new Engine();
  return reviewer;
}
