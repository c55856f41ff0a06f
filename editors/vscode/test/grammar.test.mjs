import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';

const require = createRequire(import.meta.url);
await oniguruma.loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require('../prolog.tmLanguage.json'),
});
const grammar = await registry.loadGrammar('source.prolog');

/** The parts of a text that have a scope. */
function parts(text, scope) {
  let state = textmate.INITIAL;
  return text.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter((token) => token.scopes.some((name) => name.startsWith(scope)))
      .map((token) => line.slice(token.startIndex, token.endIndex));
  });
}

const cases = [
  ['heads', 'père(X) :-\n    fils(X).\nmain.', 'entity.name', ['père', 'main']],
  ['variables', 'p(Été, _, x1Y, isX)', 'variable', ['Été', '_']],
  [
    'numbers',
    "p(a1, 1.5e3, 0xff, 16'f) :- X = 1.",
    'constant.numeric',
    ['1.5e3', '0xff', "16'f", '1'],
  ],
  ['character codes', "p(0'%, A, 0''', B, 0'\", C, 0'\\\\, D).", 'variable', ['A', 'B', 'C', 'D']],
  [
    'escaped quotes',
    "p('it''s X', A, 'a\\'% X', B, '', C, \"'\", D, '\\x41\\', E)",
    'variable',
    [...'ABCDE'],
  ],
  ['a quote that is not closed', "p('X).\nq(A).", 'variable', ['A']],
  ['a quotation that goes on', "p('X\\\nY', A).", 'variable', ['A']],
  ['comments', "A % X's\n/* X /* Y */\nZ */ B", 'variable', ['A', 'B']],
  [
    'control',
    'p :- \\+ a, !, X =.. L -> b ; c.',
    'keyword.control',
    [':-', '\\+', '!', '->', ';', '.'],
  ],
];
for (const [name, text, scope, expected] of cases) {
  test(name, () => assert.deepEqual(parts(text, scope), expected));
}
