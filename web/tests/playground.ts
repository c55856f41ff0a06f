// The page, as the tests use it.

import { readFile } from 'node:fs/promises';
import { type Page, test as base, expect } from '@playwright/test';

export const ENDLESS = {
  'a loop': 'repeat, fail',
  'a flood of output': 'repeat, writeln(again), fail',
  'a flood with no line breaks': 'repeat, write(again), fail',
  'a sleep': 'sleep(1000)',
  'a loop that catches everything': 'repeat, catch((repeat, fail), _, true), fail',
  'a loop of slow built-ins': 'numlist(1, 500000, L), repeat, ground(L), fail',
  'a loop of slow unifications':
    'numlist(1, 500000, A), numlist(1, 500000, B), repeat, A = B, fail',
  'a loop of the largest powers': 'repeat, _ is 7**93000, fail',
  'a loop of the largest divisors': 'A is 7**93000, B is 3**165000, repeat, _ is gcd(A, B), fail',
  'a loop of the longest numerals':
    'A is 7**93000, repeat, number_codes(A, T), number_codes(_, T), fail',
};

export class Playground {
  constructor(readonly page: Page) {}

  get log() {
    return this.page.getByRole('log');
  }

  get box() {
    return this.page.locator('#query');
  }

  get editor() {
    return this.page.getByRole('textbox', { name: 'Program', exact: true });
  }

  get notice() {
    return this.page.getByRole('alert');
  }

  get menu() {
    return this.page.getByRole('combobox', { name: 'Examples and your programs' });
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  async open(address = './') {
    await this.page.goto(address);
    await expect(this.log.locator('.welcome')).toBeAttached();
    return this;
  }

  /** Replaces the program. */
  async write(text: string) {
    await this.editor.focus();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
  }

  async enter(text: string) {
    await this.box.fill(text);
    await this.box.press('Enter');
  }

  async reaches(state: string) {
    await expect(this.page.locator('#prompt')).toHaveAttribute('data-state', state, { timeout: 0 });
  }

  /** Runs a query until it is in a state, and returns all that it has shown. */
  async ask(query: string, state = 'idle') {
    await this.button('Clear').dispatchEvent('click');
    await this.enter(query);
    await expect(this.log.locator('.query')).toBeAttached();
    await this.reaches(state);
    return (await this.log.locator('.query ~ *').allTextContents()).join('\n');
  }

  /** Presses Stop, and returns how many milliseconds the prompt took to come back. */
  stop() {
    return this.page.evaluate(async () => {
      const start = performance.now();
      document.querySelector<HTMLElement>('#stop')?.click();
      while (!document.querySelector('[data-state=idle]'))
        await new Promise((later) => setTimeout(later, 2));
      return performance.now() - start;
    });
  }

  async download(name: string) {
    const [file] = await Promise.all([
      this.page.waitForEvent('download'),
      this.button(name).click(),
    ]);
    return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
  }
}

/** Every test also checks that nothing is thrown, and that no other host is asked for anything. */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('request', (request) => {
      const address = request.url();
      if (!address.startsWith(String(baseURL)) && !/^(blob|data):/.test(address))
        faults.push(address);
    });
    await use(await new Playground(page).open());
    expect(faults).toEqual([]);
  },
});

export { expect };
