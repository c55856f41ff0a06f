import { expect, test } from './playground';

test('a mistake is shown as it is typed, and one click mends it', async ({ playground, page }) => {
  await playground.write("likes('é😀', tea).\nlikes(ben, jam)\nlikes(cleo, figs).");
  const problems = page.getByRole('list', { name: 'Problems' });
  await expect(problems).toContainText('full stop');
  await problems.getByRole('button', { name: 'Fix' }).click();
  await expect(problems).toBeHidden();
  expect((await playground.download('Save')).text).toBe(
    "likes('é😀', tea).\nlikes(ben, jam).\nlikes(cleo, figs).",
  );
});

test('completion offers the program’s predicates and the library’s', async ({
  playground,
  page,
}) => {
  await playground.write('memorable(x).\np(X) :- ');
  await page.keyboard.type('mem');
  const offers = page.getByRole('listbox').getByRole('option');
  await expect(offers.first()).toHaveText('memorable/1');
  await expect(offers).toContainText(['member/2']);
  await offers.first().click();
  await expect(playground.editor).toContainText('p(X) :- memorable');
});

test('help comes on hover, and with F1', async ({ playground, page }) => {
  await playground.write('%! tidy(+List)\n% It is in order.\ntidy(L) :- msort(L, L).');
  await page.locator('.head').hover();
  await expect(page.locator('.article')).toContainText('It is in order.');
  await page.mouse.move(0, 0);
  for (let step = 0; step < 9; step++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('F1');
  await expect(page.locator('.article').last()).toContainText('msort(');
});

test('examples and unit tests are marked at their lines', async ({ playground, page }) => {
  await playground.write(`double(X, Y) :- Y is 2 * X.
% ?- double(2, Y).
% Y = 4.

% ?- double(3, Y).
% Y = 7.

:- begin_tests(double).
test(zero) :- double(0, 0).
test(one, Y == 3) :- double(1, Y).
:- end_tests(double).`);
  await playground.button('Run tests').click();
  await expect(page.locator('#tally')).toHaveText('Tests: 2 passed, 2 failed');
  const marks = await page
    .locator('.test-mark')
    .evaluateAll((all) => all.map((mark) => `${mark.dataset.line}${mark.textContent}`));
  expect(marks).toEqual(['2✓', '5✗', '9✓', '10✗']);
  await expect(page.getByRole('list', { name: 'Failed tests' })).toContainText('Y = 6');
  await playground.write('changed.');
  await expect(page.locator('.test-mark')).toHaveCount(0);
});

for (const title of ['A family tree', 'A grammar', 'A constraint puzzle', 'A tabled graph']) {
  test(`"${title}" passes its own tests, and has no problems`, async ({ playground, page }) => {
    await playground.menu.selectOption({ label: title });
    await playground.button('Run tests').click();
    await expect(page.locator('#tally')).toHaveText(/^Tests: \d+ passed$/);
    await page.locator('.head').first().hover();
    await expect(page.locator('.article, .cm-tooltip').first()).toBeVisible();
    await expect(page.locator('#problems li')).toHaveCount(0);
  });
}

test('the keyboard passes through the editor, and Ctrl-Enter asks again', async ({
  playground,
  page,
}) => {
  await playground.write('n(1).');
  await playground.ask('n(X).');
  await playground.write('n(2).');
  await page.keyboard.press('Tab');
  await expect(playground.editor).not.toBeFocused();
  await playground.editor.press('ControlOrMeta+Enter');
  await expect(playground.log.locator('.answer')).toHaveText(['X = 1.', 'X = 2.']);
});
