// Completion, and help on hover.

import {
  type CompletionContext,
  type CompletionResult,
  autocompletion,
  completionKeymap,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { type Tooltip, activateHover, hoverTooltip, keymap } from '@codemirror/view';
import { element } from '../dom';
import { reviewing } from '../engine/engine';
import type { Article, Sources } from '../engine/types';
import { worded } from './problems';

function describe({ heading, description }: Article): HTMLElement {
  return element(
    'div',
    'article',
    element('code', '', heading),
    element('p', '', ...worded(description)),
  );
}

async function complete(
  sources: Sources,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_]{2}/u)) return null;
  const found = await reviewing().call('complete', sources, context.pos);
  if (!found) return null;
  const options = found.articles.map((article) => ({
    label: article.name,
    detail: `/${article.arity}`,
    info: () => describe(article),
  }));
  // The interpreter has put the program's own predicates first.
  return { from: found.from, options, filter: false };
}

async function hover(sources: Sources, at: number): Promise<Tooltip | null> {
  const found = await reviewing().call('hover', sources, at);
  if (!found) return null;
  return {
    pos: found.from,
    end: found.to,
    create: () => ({ dom: element('div', '', ...found.articles.map(describe)) }),
  };
}

export function help(sources: () => Sources): Extension {
  return [
    autocompletion({
      override: [(context) => complete(sources(), context)],
      icons: false,
      defaultKeymap: false,
    }),
    // Enter always starts a line, whatever is on offer. Tab accepts.
    Prec.highest(keymap.of(completionKeymap.filter(({ key }) => key !== 'Enter'))),
    hoverTooltip((_, at) => hover(sources(), at), { hideOnChange: true }),
    keymap.of([
      {
        key: 'F1',
        run(view) {
          activateHover(view, view.state.selection.main.head, 1);
          return true;
        },
      },
    ]),
  ];
}
