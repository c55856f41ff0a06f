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
  test.slow();
  await playground.write(`grow(N, [N|L]) :- M is N + 1, grow(M, L), true(L).
true(_).
many(Code, Text) :- format(string(Text), "~*c", [60000000, Code]).
double(Atom) :- atom_concat(Atom, Atom, Longer), double(Longer).`);
  await playground.ask('assertz(kept(yes)).');
  for (const query of [
    'grow(0, _).',
    'length(L, 2000000000).',
    'findall(X, between(1, inf, X), L).',
    'set_prolog_flag(stack_limit, 8000000000), grow(0, _).',
    'tab(2**32 + 1).',
    'format("~*c", [4294967297, 0\'x]).',
    'compound_name_arity(_, f, 4294967297).',
    'nth0(4294967296, _, x).',
    'many(0\'a, Text), split_string(Text, "a", "", _).',
    "many(0'a, Text), re_split(a, Text, _).",
    "many(0'(, Text), term_string(_, Text).",
    'double(a).',
  ]) {
    expect(await playground.ask(query), query).toMatch(/^error: out of memory/);
  }
  expect(await playground.ask('\\+ \\+ length(_, 10000000), kept(X).')).toBe('X = yes.');
});

test('integers above 32 bits keep their value', async ({ playground }) => {
  for (const [query, answer] of [
    ['write_term(f(g(h)), [max_depth(4294967297)])', 'f(g(h))\ntrue.'],
    ['nth_integer_root_and_remainder(4294967297, -100, R, _)', 'R = -1.'],
    ['sub_atom(hello, 4294967297, 1, _, _)', 'false.'],
    ['sub_atom(hello, 2147483648, 2147483649, _, _)', 'false.'],
    ['findall(X, (L = [a,b,c|L], nth0(4294967296, L, X)), Xs)', 'Xs = [b].'],
  ] as const) {
    expect(await playground.ask(query)).toBe(answer);
  }
  const seek = "open('tarologic.pl', read, S), seek(S, 4294967297, bof, Place)";
  expect(await playground.ask(seek)).toContain('Place = 4294967297');
});

test('files and the processor’s time start with the session', async ({ playground }) => {
  const query = "\\+ \\+ (time_file('tarologic.pl', T), get_time(Now), Now - T < 99, cputime < 99)";
  expect(await playground.ask(query)).toBe('true.');
});

test('deep terms do not overflow the browser’s stack', async ({ playground }) => {
  await playground.write(`sum(0, 0) :- !.
sum(N, T + 1) :- M is N - 1, sum(M, T).
deep(N, X) :-
    sum(N, T), copy_term(T, U), term_string(U, S), term_string(V, S), T == V,
    assertz((value(N, Y) :- Y is V)), forall(between(1, 3, _), value(N, _)), value(N, X).`);
  // The first is nearly the deepest that is compiled.
  expect(await playground.ask('deep(290, X), deep(200000, Y), !.')).toBe('X = 290,\nY = 200000.');
});

test('a program reads back the files that it writes', async ({ playground }) => {
  await playground.write(`again(Encoding, Text) :-
    open(file, write, Out, [encoding(Encoding)]), write(Out, 'é€😀'), close(Out),
    open(file, read, In, [encoding(Encoding)]), read_string(In, _, Text), close(In).`);
  expect(await playground.ask('again(utf8, A), again(utf16be, A).')).toBe('A = "é€😀".');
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
