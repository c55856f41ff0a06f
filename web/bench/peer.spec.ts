// The playground beside swipl-wasm in the same browser. It prints the tables of docs/playground.md.

import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Browser, type Page, expect, test } from '@playwright/test';
import { ENDLESS, Playground } from '../tests/playground';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const PROGRAMS = '../benches/programs';
const PEER = 'node_modules/swipl-wasm/dist/swipl';
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.wasm': 'application/wasm',
};

interface Swipl {
  prolog: {
    load_string(text: string): Promise<unknown>;
    query(goal: string): { once(): { Output: string; Seconds: number } };
  };
}
declare const SWIPL: (options: object) => Promise<Swipl>;

/** Each system's files by their address, compressed as a web host would send them. */
const files = new Map<string, Buffer>([
  ['/peer/index.html', gzipSync('<script src="swipl-web.js"></script>')],
]);
for (const name of ['swipl-web.js', 'swipl-web.wasm', 'swipl-web.data']) {
  files.set(`/peer/${name}`, gzipSync(readFileSync(join(PEER, name)), { level: 9 }));
}
for (const name of [
  'index.html',
  ...readdirSync('dist/assets').map((asset) => `assets/${asset}`),
]) {
  files.set(`/own/${name}`, gzipSync(readFileSync(join('dist', name)), { level: 9 }));
}
const server = createServer(({ url = '' }, response) => {
  const headers = {
    'content-encoding': 'gzip',
    'content-type': TYPES[extname(url)] ?? 'application/octet-stream',
  };
  if (files.has(url)) response.writeHead(200, headers).end(files.get(url));
  else response.writeHead(404).end();
});
const address = (system: string) =>
  `http://localhost:${(server.address() as AddressInfo).port}/${system}/index.html`;
test.beforeAll(() => new Promise<void>((ready) => server.listen(0, 'localhost', ready)));
test.afterAll(() => void server.close());

const row = (name: string, own: number, peer: number) =>
  console.log(`| ${name} | ${own.toFixed(2)} | ${peer.toFixed(2)} | ${(own / peer).toFixed(2)} |`);

/** The least of several measurements, each in a browser profile with an empty cache. */
async function best(
  browser: Browser,
  rounds: number,
  ...measures: ((page: Page) => Promise<number>)[]
): Promise<[number, number]> {
  const least = [Infinity, Infinity] as [number, number];
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) {
      const page = await browser.newPage();
      least[index] = Math.min(least[index] ?? Infinity, await measure(page));
      await page.close();
    }
  }
  return least;
}

test('the download', () => {
  const megabytes = (system: string) =>
    [...files].reduce(
      (sum, [name, bytes]) => sum + (name.startsWith(system) ? bytes.length / 1e6 : 0),
      0,
    );
  row('Download with gzip, MB', megabytes('/own'), megabytes('/peer'));
});

test('the first answer', async ({ browser }) => {
  const own = async (page: Page) => {
    await page.goto(address('own'));
    return page.evaluate(async () => {
      const shown = async (selector: string) => {
        while (!document.querySelector(selector))
          await new Promise((later) => setTimeout(later, 2));
        return document.querySelector<HTMLElement>(selector);
      };
      (await shown('#suggestions button'))?.click();
      await shown('.answer');
      return performance.now() / 1000;
    });
  };
  // The peer has no page to draw, and no program to load.
  const peer = async (page: Page) => {
    await page.goto(address('peer'));
    return page.evaluate(async () => {
      (await SWIPL({ arguments: ['-q'] })).prolog.query('X is 1 + 1').once();
      return performance.now() / 1000;
    });
  };
  row('First answer, seconds', ...(await best(browser, 3 * ROUNDS, own, peer)));
  const megabits = 20;
  const slowly = (measure: typeof own) => async (page: Page) => {
    const network = await page.context().newCDPSession(page);
    await network.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 20,
      downloadThroughput: megabits * 125_000,
      uploadThroughput: -1,
    });
    return measure(page);
  };
  row(
    `First answer at ${megabits} Mbit/s, seconds`,
    ...(await best(browser, ROUNDS, slowly(own), slowly(peer))),
  );
});

test('Stop', async ({ page }) => {
  const playground = await new Playground(page).open(address('own'));
  for (const [kind, goal] of Object.entries(ENDLESS)) {
    await playground.enter(goal);
    await page.waitForTimeout(1000);
    await playground.reaches('running');
    const milliseconds = await playground.stop();
    console.log(`| Stop in ${kind} | ${milliseconds.toFixed(0)} ms |`);
  }
});

test('the twelve programs', async ({ browser }) => {
  const goal = 'get_time(T0), with_output_to(atom(Output), main), get_time(T1), Seconds is T1 - T0';
  const times: [number, number][] = [];
  for (const line of readFileSync(join(PROGRAMS, 'checksums.tsv'), 'utf8').trim().split('\n')) {
    const [name = '', checksum = ''] = line.split('\t');
    const text = readFileSync(join(PROGRAMS, `${name}.pl`), 'utf8');
    const own = async (page: Page) => {
      const playground = await new Playground(page).open(address('own'));
      await playground.write(text);
      await playground.enter(goal);
      const answer = await playground.log.locator('.answer').textContent({ timeout: 0 });
      expect(answer).toContain(checksum);
      return Number(/Seconds = ([\d.]*\d)/.exec(answer ?? '')?.[1]);
    };
    const peer = async (page: Page) => {
      await page.goto(address('peer'));
      const answer = await page.evaluate(
        async ([text, goal]) => {
          const { prolog } = await SWIPL({ arguments: ['-q'] });
          await prolog.load_string(text);
          return prolog.query(goal).once();
        },
        [text, goal] as const,
      );
      expect(answer.Output).toContain(checksum);
      return answer.Seconds;
    };
    const pair = await best(browser, ROUNDS, own, peer);
    times.push(pair);
    row(name, ...pair);
  }
  const mean = (side: 0 | 1) =>
    Math.exp(times.reduce((sum, pair) => sum + Math.log(pair[side]), 0) / times.length);
  row('Geometric mean', mean(0), mean(1));
});
