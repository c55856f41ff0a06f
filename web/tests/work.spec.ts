import { gzipSync } from 'node:zlib';
import { Playground, expect, test } from './playground';

const link = (shared: object) => `./#v1=${gzipSync(JSON.stringify(shared)).toString('base64url')}`;

test('work survives a reload and a closed tab', async ({ playground, page, context }) => {
  await playground.write('mine(1).');
  await page.reload();
  await expect(playground.editor).toHaveText('mine(1).');
  await page.close();
  const later = await new Playground(await context.newPage()).open();
  await expect(later.editor).toHaveText('mine(1).');
});

test('an example, even when edited, never overwrites work', async ({ playground }) => {
  await playground.write('mine(1).');
  await playground.menu.selectOption({ label: 'The cards' });
  await expect(playground.editor).toContainText('module(tarologic');
  await playground.write('mine(2).');
  await playground.menu.selectOption({ label: 'tarologic.pl' });
  await expect(playground.editor).toHaveText('mine(1).');
  await playground.menu.selectOption({ label: 'tarologic-2.pl' });
  await expect(playground.editor).toHaveText('mine(2).');
});

test('a second tab never overwrites work', async ({ playground, page, context }) => {
  await playground.write('first.');
  const second = await new Playground(await context.newPage()).open();
  await second.write('second.');
  await expect(playground.notice).toContainText('kept as tarologic-2.pl');
  await Promise.all([page.reload(), second.page.reload()]);
  await expect(playground.editor).toHaveText('first.');
  await expect(second.editor).toHaveText('second.');
});

test('a link carries the program and the query, and runs nothing until asked', async ({
  playground,
  page,
}) => {
  await playground.write(":- writeln(loaded).\nword('naïve 😀').");
  await playground.box.fill('word(W).');
  await playground.button('Share').click();
  const address = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await playground.button('Close').click();
  await playground.write('mine.');
  await playground.box.fill('');

  await playground.open(address);
  await expect(playground.editor).toContainText('naïve 😀');
  await expect(playground.box).toHaveValue('word(W).');
  await page.waitForTimeout(1000);
  await expect(playground.log.locator('pre')).toHaveCount(0);
  await playground.button('Run').click();
  await expect(playground.log.locator('.output')).toHaveText('loaded');
  await expect(playground.log.locator('.answer')).toHaveText("W = 'naïve 😀'.");

  await playground.write('changed.');
  await expect(page).toHaveURL('./');
  await page.reload();
  await expect(playground.editor).toHaveText('changed.');
  await playground.menu.selectOption({ label: 'tarologic.pl' });
  await expect(playground.editor).toHaveText('mine.');
});

test('a reload shows the edit, even if the address still holds the link', async ({
  playground,
  page,
}) => {
  await playground.open(link({ name: 'a.pl', program: 'shared.', query: '' }));
  await expect(playground.editor).toHaveText('shared.');
  await page.reload();
  await expect(playground.editor).toHaveText('shared.');
  // A reload can overtake the change of address.
  await page.evaluate(() => void (history.replaceState = () => {}));
  await playground.write('changed.');
  await page.reload();
  await expect(playground.editor).toHaveText('changed.');
  await expect(page).toHaveURL('./');
});

test('a link of version 1 opens, and a bad one says what is wrong', async ({
  playground,
  page,
}) => {
  const sound = link({ name: 'a.pl', program: 'shared.', query: '' });
  await playground.open(sound);
  await expect(playground.editor).toHaveText('shared.');
  await playground.write('mine.');
  const bad = [
    [sound.slice(0, -6), 'damaged'],
    [sound.slice(0, 30) + (sound[30] === 'A' ? 'B' : 'A') + sound.slice(31), 'damaged'],
    [link({ name: 'a.pl', program: 7, query: '' }), 'damaged'],
    [link({ name: 'a.pl', program: ' '.repeat(5 << 20), query: '' }), 'too large'],
    ['./#v2=abc', 'newer'],
  ] as const;
  for (const [address, cause] of bad) {
    await page.goto('about:blank');
    await playground.open(address);
    await expect(playground.notice).toContainText(cause);
    await expect(playground.editor).toHaveText('mine.');
  }
});

test('files open however they were saved, and can consult each other', async ({
  playground,
  page,
}) => {
  const open = (name: string, buffer: Buffer) =>
    page.locator('#chooser').setInputFiles({ name, mimeType: 'text/plain', buffer });
  await open('prices.pl', Buffer.from("price('café', '£5').\r\n", 'latin1'));
  await expect(playground.editor).toContainText("price('café', '£5').");
  await open('main.pl', Buffer.from('\ufeff:- consult(prices).\r\n', 'utf16le'));
  await expect(playground.editor).toContainText('consult(prices)');
  expect(await playground.ask('price(_, P).')).toBe("P = '£5'.");
  expect(await playground.download('Save')).toEqual({
    name: 'main.pl',
    text: ':- consult(prices).\n',
  });
  await open('photo.png', Buffer.from([137, 80, 78, 71, 0, 0]));
  await expect(playground.notice).toContainText('photo.png cannot be opened: it is a binary file');
});

test('a program can be renamed and deleted, but not over another', async ({ playground, page }) => {
  const name = page.getByRole('textbox', { name: 'File name' });
  await playground.write('first.');
  await playground.button('New').click();
  await playground.write('second.');
  await name.fill('tarologic');
  await name.press('Enter');
  await expect(playground.notice).toContainText('already have');
  await name.fill('lab');
  await name.press('Enter');
  await expect(playground.menu.locator('[label="Your programs"] option')).toHaveText([
    'lab.pl',
    'tarologic.pl',
  ]);
  page.once('dialog', (dialog) => void dialog.accept());
  await playground.button('Delete').click();
  await expect(playground.editor).toHaveText('first.');
});

test('full storage is reported, and the program still runs', async ({ playground, page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await playground.write('mine.');
  await expect(playground.notice).toContainText('cannot keep your work');
  expect(await playground.ask('mine.')).toBe('true.');
});
