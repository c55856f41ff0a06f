// The page, as the tests use it.

import { readFile } from 'node:fs/promises';
import { type Page, test as base, expect } from '@playwright/test';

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
    await expect(this.page.locator('#prompt')).toHaveAttribute('data-state', state);
  }

  /** Runs a query until it is in a state, and returns all that it has shown. */
  async ask(query: string, state = 'idle') {
    await this.button('Clear').dispatchEvent('click');
    await this.enter(query);
    await expect(this.log.locator('.query')).toBeAttached();
    await this.reaches(state);
    return (await this.log.locator('.query ~ *').allTextContents()).join('\n');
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
