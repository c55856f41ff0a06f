// Prolog's tokens, for colour and indentation alone. What a text means is up to the interpreter.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from '@codemirror/language';
import { highlightCode, tags } from '@lezer/highlight';
import { element } from '../dom';

interface State {
  inComment: boolean;
  /** Whether a clause has started and has not met its full stop. */
  inClause: boolean;
  /** The columns of the brackets that are open. */
  brackets: number[];
}

const NUMBER =
  /^(0'(''|\\(x[\da-fA-F]+\\|\d+\\|.)|.)|0x[\da-fA-F]+|\d+'[\da-zA-Z]+|\d+(_\d+)*(\.\d+)?([eE][+-]?\d+)?)/u;
/** A quotation that does not close ends with its line, so that one slip does not colour the rest. */
const QUOTED = /^(['"`])(\\(x[\da-fA-F]+\\|\d+\\|.)|\1\1|(?!\1).)*\1?/;
/** Longer texts are shown plain. */
const MAX_HIGHLIGHTED = 5000;

function token(stream: StringStream, state: State): string | null {
  if (stream.eatSpace()) return null;
  if (state.inComment || stream.match('/*')) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return 'comment';
  }
  if (stream.match(/^%.*/)) return 'comment';
  const isHead = !state.inClause;
  state.inClause = !stream.match(/^\.(?=\s|%|$)/);
  if (!state.inClause) {
    state.brackets = [];
    return null;
  }
  if (stream.match(NUMBER)) return 'number';
  if (stream.match(QUOTED)) return 'string';
  if (stream.match(/^[\p{Lu}_][\p{L}\p{M}\p{N}_]*/u)) return 'variableName';
  if (stream.match(/^\p{L}[\p{L}\p{M}\p{N}_]*/u)) return isHead ? 'heading' : null;
  if (stream.match(/^([-+*/\\^<>=~:.?@#&$]+|[!;])/)) return 'operator';
  const character = stream.next() ?? '';
  if ('([{'.includes(character)) state.brackets.push(stream.column());
  else if (')]}'.includes(character)) state.brackets.pop();
  return null;
}

const prolog = StreamLanguage.define<State>({
  name: 'prolog',
  startState: () => ({ inComment: false, inClause: false, brackets: [] }),
  token,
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

const style = HighlightStyle.define([
  { tag: tags.comment, class: 'comment' },
  { tag: tags.number, class: 'number' },
  { tag: tags.string, class: 'string' },
  { tag: tags.variableName, class: 'variable' },
  { tag: tags.heading, class: 'head' },
  { tag: tags.operator, class: 'operator' },
]);

export const language = [prolog, syntaxHighlighting(style)];

/** A text in the editor's colours, for use outside it. */
export function highlighted(text: string): (Node | string)[] {
  if (text.length > MAX_HIGHLIGHTED) return [text];
  const pieces: (Node | string)[] = [];
  const put = (piece: string, kind: string) =>
    pieces.push(kind && kind !== 'head' ? element('span', kind, piece) : piece);
  highlightCode(text, prolog.parser.parse(text), style, put, () => pieces.push('\n'));
  return pieces;
}
