// Holds one instance of the interpreter, and answers the calls of `Engine`.

import { Prompt, Review, decode, initSync, test } from '../../generated/tarologic';
import { Services } from './services';
import type { Lookup, Problem, Shown, Sources, Status, TestResult } from './types';

/** How long a query runs before the page gets a say. */
const SLICE_MS = 80;

export type Request = { id: number; name: keyof Calls; values: unknown[] };
export type Response =
  { id: number; result: unknown } | { id: number; error: string } | { shown: Shown[] };
export type Calls = typeof calls;

const respond = (response: Response) => postMessage(response);
const services = new Services((shown) => respond({ shown }));
let prompt: Prompt;
let latest: { key: string; review: Review } | undefined;

/** Hover, completion and diagnostics of one text share its analysis. */
function review(sources: Sources): Review {
  const key = JSON.stringify(sources);
  if (latest?.key !== key) {
    latest?.review.free();
    latest = { key, review: new Review(services, JSON.stringify(sources.files), sources.name) };
  }
  return latest.review;
}

const calls = {
  start: (module: WebAssembly.Module) => void initSync({ module }),
  load({ name, files }: Sources) {
    prompt = new Prompt(services, JSON.stringify(files));
    prompt.load(name);
  },
  ask: (text: string, tool?: string) => prompt.ask(text, tool),
  resume(lifeline: string) {
    services.watch(lifeline);
    return JSON.parse(prompt.resume(SLICE_MS)) as Status;
  },
  lastWord() {
    services.watch('');
    prompt.lastWord();
  },
  reply: (text?: string) => prompt.reply(text),
  decline: () => prompt.decline(),
  stop: () => prompt.stop(),
  problems: (sources: Sources) => JSON.parse(review(sources).problems()) as Problem[],
  hover: (sources: Sources, at: number) => JSON.parse(review(sources).hover(at)) as Lookup | null,
  complete: (sources: Sources, at: number) =>
    JSON.parse(review(sources).complete(at)) as Lookup | null,
  test: ({ name, files }: Sources) =>
    JSON.parse(test(services, JSON.stringify(files), name)) as TestResult[],
  decode,
};

onmessage = ({ data: { id, name, values } }: MessageEvent<Request>) => {
  let response: Response;
  try {
    response = { id, result: (calls[name] as (...values: unknown[]) => unknown)(...values) };
  } catch (error) {
    response = { id, error: error instanceof Error ? error.message : String(error) };
  }
  services.flush();
  respond(response);
};
