// Prolog's tokens, for colour and indentation alone. What a text means is up to the interpreter.

import { element } from './dom';

export interface State {
  inComment: boolean;
  /** Whether a clause has started and has not met its full stop. */
  inClause: boolean;
}

/** The first that matches wins. A kind that is also a class in the styles has a colour. */
const PATTERNS = {
  space: /^\s+/,
  comment: /^(%.*|\/\*.*?\*\/)/,
  unclosed: /^\/\*.*/,
  end: /^\.(?=\s|%|$)/,
  number:
    /^(0'(''|\\(x[\da-fA-F]+\\|\d+\\|.)|.)|0x[\da-fA-F]+|\d+'[\da-zA-Z]+|\d+(_\d+)*(\.\d+)?([eE][+-]?\d+)?)/u,
  // A quotation that does not close ends with its line, so that one slip does not colour the rest.
  string: /^(['"`])(\\(x[\da-fA-F]+\\|\d+\\|.)|\1\1|(?!\1).)*\1?/,
  variable: /^[\p{Lu}_][\p{L}\p{M}\p{N}_]*/u,
  name: /^\p{L}[\p{L}\p{M}\p{N}_]*/u,
  operator: /^([-+*/\\^<>=~:.?@#&$]+|[!;])/,
  open: /^[([{]/,
  close: /^[)\]}]/,
};
export const COLOURED = ['comment', 'number', 'string', 'variable', 'operator'] as const;
/** Longer texts are shown plain. */
const MAX_HIGHLIGHTED = 5000;

type Kind = keyof typeof PATTERNS | 'head' | 'other';

/** The first token of what is left of a line. */
export function token(rest: string, state: State): [kind: Kind, text: string] {
  if (state.inComment) {
    const closed = /^.*?\*\//.exec(rest);
    state.inComment = !closed;
    return ['comment', closed?.[0] ?? rest];
  }
  for (const [kind, pattern] of Object.entries(PATTERNS) as [Kind, RegExp][]) {
    const text = pattern.exec(rest)?.[0];
    if (!text) continue;
    const isHead = kind === 'name' && !state.inClause;
    state.inComment = kind === 'unclosed';
    if (state.inComment) return ['comment', text];
    if (kind !== 'space' && kind !== 'comment') state.inClause = kind !== 'end';
    return [isHead ? 'head' : kind, text];
  }
  return ['other', rest.charAt(0)];
}

/** A text in the editor's colours, for use outside it. */
export function highlighted(text: string): (Node | string)[] {
  if (text.length > MAX_HIGHLIGHTED) return [text];
  const pieces: (Node | string)[] = [];
  const state = { inComment: false, inClause: true };
  for (let rest of text.split(/^/m)) {
    while (rest) {
      const [kind, piece] = token(rest, state);
      pieces.push(COLOURED.some((own) => own === kind) ? element('span', kind, piece) : piece);
      rest = rest.slice(piece.length);
    }
  }
  return pieces;
}
