// The queries so far, and all that came of them.

import { element } from '../dom';
import type { Excerpt, Shown } from '../engine/types';
import { highlighted } from '../tokens';
import { drawOutline } from './outline';
import { drawSearchTree } from './search-tree';

/** How many lines are kept. More would make the page slow under a program that prints for ever. */
const MAX_LINES = 3000;
/** Output goes on in a new block after so many lines, so that old blocks can be dropped. */
const BLOCK_LINES = 200;
const LINE_WIDTH = 80;

function linesIn(text: string): number {
  return text.split('\n').length - 1 + text.length / LINE_WIDTH;
}

/** The end of a text that is too long to keep. */
function ending(text: string): string {
  const lines = text.slice((-MAX_LINES * LINE_WIDTH) / 2).split('\n');
  return lines.slice(-MAX_LINES / 2).join('\n');
}

export class Log {
  private readonly sizes = new Map<Element, number>();
  private total = 0;
  private readonly gap = element('p', 'remark', 'Earlier lines were dropped.');
  private openAnswer?: HTMLElement;
  private startsTurn = false;
  private isFollowing = true;
  private isScrollPlanned = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly reveal: (source: Excerpt) => void,
  ) {
    let top = 0;
    root.onscroll = () => {
      const isAtEnd = root.scrollHeight - root.scrollTop - root.clientHeight < 40;
      if (isAtEnd || root.scrollTop < top) this.isFollowing = isAtEnd;
      top = root.scrollTop;
    };
    new ResizeObserver(() => this.follow()).observe(root);
  }

  clear(): void {
    this.root.replaceChildren();
    this.sizes.clear();
    this.total = 0;
  }

  welcome(title: string, text: string): void {
    this.startTurn();
    this.add(element('div', 'welcome', element('h3', '', title), element('p', '', text)), 1);
  }

  /** Sets what comes next apart from what came before. */
  startTurn(): void {
    this.startsTurn = this.isFollowing = true;
  }

  query(text: string): void {
    this.add(
      element('pre', 'query', element('span', 'cue', '?- '), ...highlighted(text)),
      linesIn(text),
    );
  }

  remark(text: string): void {
    this.add(element('p', 'remark', text), 1);
  }

  /** Echoes a line of input. As on a terminal, the cue shows only at the start of a line. */
  typed(cue: string, text: string): void {
    const isAfterText = this.openOutput()?.textContent.endsWith('\n') === false;
    this.write(
      element('span', 'typed', element('span', 'cue', isAfterText ? '' : cue), `${text}\n`),
    );
    this.isFollowing = true;
  }

  /** Ends the answer that was waiting, if one was. */
  closeAnswer(mark: ';' | '.'): void {
    this.openAnswer?.append(element('span', 'cue', ` ${mark}`));
    this.openAnswer = undefined;
  }

  show(batch: Shown[]): void {
    const kept: Shown[] = [];
    let room = MAX_LINES;
    for (const shown of batch.toReversed()) {
      if (room <= 0) break;
      const isTooLong = 'text' in shown && linesIn(shown.text) > MAX_LINES;
      kept.push(isTooLong ? { ...shown, text: ending(shown.text) } : shown);
      room -= 'text' in shown ? Math.max(1, linesIn(shown.text)) : 1;
    }
    if (room <= 0) {
      this.clear();
      this.root.append(this.gap);
    }
    for (const shown of kept.reverse()) this.showOne(shown);
  }

  private showOne(shown: Shown): void {
    switch (shown.kind) {
      case 'output':
        return this.write(document.createTextNode(shown.text));
      case 'message':
        return this.message(shown.text);
      case 'false':
        return this.add(element('pre', 'answer false', 'false.'), 1);
      case 'outline':
        return this.add(drawOutline(shown.lines, this.reveal), shown.lines.length);
      case 'searchTree':
        return this.add(
          drawSearchTree(shown, this.reveal),
          Math.min(shown.nodes.length, BLOCK_LINES),
        );
      case 'answer': {
        const answer = element(
          'pre',
          shown.text === 'true' ? 'answer true' : 'answer',
          ...highlighted(shown.text),
        );
        if (shown.more) this.openAnswer = answer;
        else answer.append('.');
        return this.add(answer, linesIn(shown.text));
      }
    }
  }

  private message(text: string): void {
    const [, severity, title, rest] = /^\n*(error|warning|note)(:.*\n?)([^]*)/.exec(text) ?? [];
    // Anything else is what the program wrote to `user_error`, perhaps a part of a line.
    if (!severity) return this.write(element('span', 'standard-error', text));
    const heading = element('strong', '', element('span', 'severity', severity), title ?? '');
    const lines = (rest ?? '').trimEnd().split(/^/m);
    const rows = lines.map((line) => element('span', '', line));
    this.add(element('pre', `message ${severity}`, heading, ...rows), linesIn(text));
  }

  private openOutput(): Element | undefined {
    const last = this.root.lastElementChild;
    return !this.startsTurn && last?.className === 'output' ? last : undefined;
  }

  private write(piece: Node): void {
    const [block, lines] = [this.openOutput(), linesIn(piece.textContent ?? '')];
    const size = (block && this.sizes.get(block)) ?? Infinity;
    const hasRoom =
      size < (block?.lastChild?.textContent?.endsWith('\n') ? BLOCK_LINES : 2 * BLOCK_LINES);
    if (!block || !hasRoom) return this.add(element('pre', 'output', piece), lines);
    block.append(piece);
    this.count(block, lines);
  }

  private add(block: HTMLElement, lines: number): void {
    if (this.startsTurn) block.dataset.startsTurn = '';
    this.startsTurn = false;
    this.root.append(block);
    this.count(block, Math.max(1, lines));
  }

  private count(block: Element, lines: number): void {
    this.sizes.set(block, (this.sizes.get(block) ?? 0) + lines);
    this.total += lines;
    for (const [oldest, size] of this.sizes) {
      if (this.total <= MAX_LINES || oldest === block) break;
      oldest.replaceWith(this.gap);
      this.sizes.delete(oldest);
      this.total -= size;
    }
    this.follow();
  }

  private follow(): void {
    if (this.isScrollPlanned) return;
    this.isScrollPlanned = true;
    requestAnimationFrame(() => {
      this.isScrollPlanned = false;
      if (this.isFollowing) this.root.scrollTop = this.root.scrollHeight;
    });
  }
}
