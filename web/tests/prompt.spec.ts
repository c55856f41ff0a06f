import { ENDLESS, expect, test } from './playground';

test('a newcomer scores a stack, steps through answers and plays', async ({ playground }) => {
  expect(await playground.ask('[card(king, hearts),card(4,spades)]')).toContain(
    'The stack has 3 points',
  );
  await playground.ask('value(Stack, P).', 'answered');
  await playground.box.press(';');
  await expect(playground.log.locator('.answer')).toHaveCount(2);
  await playground.button('Next answer').click();
  await expect(playground.log.locator('.answer')).toHaveCount(3);
  await playground.box.press('Enter');
  await playground.reaches('idle');
  expect(await playground.ask('game(john,paul).', 'line')).toContain('Describe the stack of john');
  await playground.enter('[card(king, hearts),card(4,spades)]');
  await expect(playground.log).toContainText('Describe the stack of paul');
  await playground.button('Stop').click();
  await playground.reaches('idle');
});

const EXAMPLES = [
  ['Noughts and crosses', 'user to play'],
  ['A family tree', 'Who = dora'],
  ['A grammar', 'Tree = s(np(the, cat), vp(sees, np(the, dogs)))'],
  ['A constraint puzzle', '[9, 5, 6, 7]+[1, 0, 8, 5]'],
  ['A tabled graph', 'Town = '],
] as const;
for (const [title, shown] of EXAMPLES) {
  test(`the first query of "${title}" runs`, async ({ playground, page }) => {
    await playground.menu.selectOption({ label: title });
    await page.locator('#suggestions button').first().click();
    await expect(playground.log).toContainText(shown);
    await expect(playground.log.locator('.message')).toHaveCount(0);
  });
}

test('all answers, and a new query in the middle of them', async ({ playground }) => {
  await playground.ask('member(X, [a,b,c]).', 'answered');
  await playground.button('All answers').click();
  await expect(playground.log.locator('.answer')).toHaveText(['X = a ;', 'X = b ;', 'X = c.']);
  await playground.ask('between(1, inf, X).', 'answered');
  await playground.enter('fail.');
  await expect(playground.log.locator('.answer')).toHaveText(['X = 1 .', 'false.']);
});

test('a query runs the text on the screen, and the database lasts until that changes', async ({
  playground,
}) => {
  await playground.write(':- dynamic seen/1.\ncolour(red).');
  expect(await playground.ask('colour(X), assertz(seen(X))')).toBe('X = red.');
  expect(await playground.ask('seen(X)')).toBe('X = red.');
  await playground.write(':- dynamic seen/1.\ncolour(blue).');
  expect(await playground.ask('colour(X), \\+ seen(_)')).toBe('X = blue.');
});

test('input for read/1, the tracer and the end of the input', async ({ playground }) => {
  await playground.ask('read(X), read(Y).', 'line');
  await playground.enter('f(a,');
  await playground.reaches('line');
  await playground.enter('b).');
  await playground.button('End input').click();
  await expect(playground.log.locator('.answer')).toHaveText('X = f(a, b), Y = end_of_file.');
  await playground.write('p :- q.\nq.');
  await playground.ask('trace, p.', 'key');
  await playground.box.press('c');
  await expect(playground.log).toContainText(/Call: \(\d+\) q/);
});

test('of several pasted queries, none is lost', async ({ playground }) => {
  expect(await playground.ask('?- X = 1.\n?- Y = 2.')).toBe('X = 1.');
  await expect(playground.box).toHaveValue('?- Y = 2.');
});

test('history survives a reload', async ({ playground, page }) => {
  await playground.ask('X = 1.');
  await playground.ask('X = 2.');
  await page.reload();
  await playground.box.press('ArrowUp');
  await playground.box.press('ArrowUp');
  await expect(playground.box).toHaveValue('X = 1.');
});

for (const [kind, goal] of Object.entries(ENDLESS)) {
  test(`Stop ends ${kind} and keeps the database`, async ({ playground, page }) => {
    await playground.ask('assertz(kept(yes)).');
    await playground.enter(`${goal}.`);
    await page.waitForTimeout(700);
    await playground.reaches('running');
    // Half a second is for the benchmark to show. This allows for a busy computer.
    expect(await playground.stop()).toBeLessThan(1500);
    await expect(playground.log).toContainText(/interrupted/i);
    expect(await playground.ask('kept(X).')).toBe('X = yes.');
  });
}

test('arithmetic that Stop could not end is refused', async ({ playground }) => {
  for (const value of ['7**(10**8)', '7**(10**6)', 'powm(3, 7**9000, 7**9000 + 2)']) {
    expect(await playground.ask(`X is ${value}.`)).toContain('too many digits');
  }
  expect(await playground.ask('X is powm(3, 2**3217 - 2, 2**3217 - 1).')).toBe('X = 1.');
});

test('a directive that loops can be stopped', async ({ playground }) => {
  await playground.write(':- writeln(started), repeat, fail.');
  await playground.enter('true.');
  await expect(playground.log).toContainText('started');
  await playground.box.press('Escape');
  await expect(playground.log).toContainText('did not finish loading');
  await playground.write('mended.');
  expect(await playground.ask('mended.')).toBe('true.');
});

test('running out of memory is an error like any other', async ({ playground }) => {
  await playground.write('grow(N, [N|L]) :- M is N + 1, grow(M, L), true(L).\ntrue(_).');
  await playground.ask('assertz(kept(yes)).');
  for (const query of [
    'grow(0, _).',
    'length(L, 2000000000).',
    'findall(X, between(1, inf, X), L).',
  ]) {
    expect(await playground.ask(query)).toMatch(/^error: .*memory/);
  }
  expect(await playground.ask('kept(X).')).toBe('X = yes.');
});

test('halt starts afresh', async ({ playground }) => {
  expect(await playground.ask('halt.')).toContain('Halted');
  expect(await playground.ask('value([], P).')).toBe('P = 0.');
});

test('text stays text', async ({ playground, page }) => {
  const markup = '<img src=x id=injected>';
  await playground.write(`%! p(X)\n% ${markup}\np('${markup}').`);
  for (const query of ['p(X), write(X)', 'p(X), throw(X)', 'why(p(X))', 'search_tree(p(X))']) {
    expect(await playground.ask(query)).toContain(markup);
    await expect(page.locator('#injected')).toHaveCount(0);
  }
});

test('at the width of a phone, each pane fits', async ({ playground, page }) => {
  await page.setViewportSize({ width: 340, height: 640 });
  await playground.ask('search_tree(card(ace, S)).');
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await expect(playground.box).toBeInViewport();
  expect(await overflow()).toBe(0);
  await playground.button('Program').click();
  await expect(playground.editor).toBeInViewport();
  expect(await overflow()).toBe(0);
});
