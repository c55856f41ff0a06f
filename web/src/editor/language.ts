// Colour and indentation in the editor.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { Tag } from '@lezer/highlight';
import { COLOURED, type State, token } from '../tokens';

/** The prefix keeps them from CodeMirror's own names. */
const tags = Object.fromEntries(
  [...COLOURED, 'head'].map((kind) => [`prolog-${kind}`, Tag.define()]),
);

/** `brackets` holds the columns of those that are open. */
const prolog = StreamLanguage.define<State & { brackets: number[] }>({
  name: 'prolog',
  startState: () => ({ inComment: false, inClause: false, brackets: [] }),
  token(stream, state) {
    const [kind, text] = token(stream.string.slice(stream.pos), state);
    stream.pos += text.length;
    if (kind === 'open') state.brackets.push(stream.column());
    else if (kind === 'close') state.brackets.pop();
    else if (kind === 'end') state.brackets = [];
    return `prolog-${kind}` in tags ? `prolog-${kind}` : null;
  },
  tokenTable: tags,
  indent(state, line, { unit }) {
    const bracket = state.brackets.at(-1);
    if (state.inComment) return null;
    if (bracket === undefined) return state.inClause ? unit : 0;
    return /^([;)\]}]|\*?->)/.test(line) ? bracket : bracket + unit;
  },
  languageData: {
    commentTokens: { line: '%' },
    closeBrackets: { brackets: ['(', '[', '{'] },
    indentOnInput: /^\s*([;)]|->)$/,
  },
});

const style = HighlightStyle.define(
  Object.entries(tags).map(([name, tag]) => ({ tag, class: name.slice('prolog-'.length) })),
);

export const language = [prolog, syntaxHighlighting(style)];
