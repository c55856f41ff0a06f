import { expect, test } from './playground';

test.beforeEach(({ playground }) => playground.menu.selectOption({ label: 'A family tree' }));

test('a proof folds, and leads to its clauses', async ({ playground, page }) => {
  await playground.box.fill('ancestor(ada, X), X == dora.');
  await playground.button('Why?').click();
  const leaf = page.locator('.outline .row', { hasText: 'parent(ben, dora)' });
  await leaf.getByRole('button').click();
  await expect(page.locator('.cm-activeLine')).toHaveText('parent(ben, dora).');
  await page.locator('.outline summary').first().press('Enter');
  await expect(leaf).toBeHidden();
});

test('a search tree steps, zooms, pans, shows clauses and is saved', async ({
  playground,
  page,
}) => {
  await playground.ask('grandparent(ada, Who).', 'answered');
  await playground.button('Search tree').click();
  const [tree, caption] = [page.locator('.search-tree svg'), page.locator('figcaption')];
  await expect(tree.locator('.success')).toHaveCount(2);

  await playground.button('Next step').click();
  await playground.button('Next step').click();
  await expect(tree.locator('g:not(.later)')).toHaveCount(2);
  await expect(caption).toContainText('grandparent(Elder, Child) :-');
  await tree.locator('.success text').last().click();
  await expect(caption).toContainText('parent(cleo, emil).');

  const box = async () => (await tree.boundingBox()) ?? { y: NaN, width: NaN };
  const { width } = await box();
  for (let step = 0; step < 4; step++) await playground.button('Zoom in').click();
  const before = await box();
  expect(before.width).toBeGreaterThan(2 * width);
  const view = page.locator('.viewport');
  await view.hover({ position: { x: 200, y: 60 } });
  await page.mouse.down();
  await view.hover({ position: { x: 200, y: 100 } });
  await page.mouse.up();
  expect((await box()).y).toBeCloseTo(before.y + 40, -1);

  const saved = await playground.download('Save SVG');
  expect(saved.name).toBe('search-tree.svg');
  expect(saved.text).toMatch(/^<svg [^]*Who = emil/);
});
