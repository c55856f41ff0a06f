// The program on the screen, and how it is kept.

import type { Sources } from '../engine/types';
import { deleteProgram, freeName, programNames, readProgram, writeProgram } from './storage';

/** A name that can stand for a file. */
export function fileName(wanted: string): string {
  const name = wanted
    .replace(/[/\\\p{C}]/gu, '_')
    .replace(/^[.\s]+/, '')
    .slice(0, 80)
    .trim();
  return name.includes('.') ? name : `${name || 'program'}.pl`;
}

/**
 * An example or a link is stored only once it is edited. A text is only ever stored over the one
 * that this tab last saw under that name, so no other work can be overwritten.
 */
export class Program {
  /** Whether the text on the screen would be lost with the tab. */
  isAtRisk = false;

  private constructor(
    public name: string,
    public text: string,
    private lastSeen?: string,
  ) {}

  static draft(name: string, text: string): Program {
    return new Program(freeName(fileName(name)), text);
  }

  static stored(name: string): Program | undefined {
    const text = readProgram(name);
    return text === undefined ? undefined : new Program(name, text, text);
  }

  get isStored(): boolean {
    return this.lastSeen !== undefined;
  }

  /** Whether another tab has changed, deleted or taken its entry. */
  get isDisplaced(): boolean {
    return readProgram(this.name) !== this.lastSeen;
  }

  /** It may read the user's other programs as files. */
  get sources(): Sources {
    const others = programNames().map((name) => [name, readProgram(name) ?? ''] as const);
    return {
      name: this.name,
      files: Object.fromEntries([...others, [this.name, this.text]]),
    };
  }

  /** Takes a new name, if it has to. */
  store(): void {
    if (this.isDisplaced) [this.name, this.lastSeen] = [freeName(this.name), undefined];
    this.isAtRisk = !writeProgram(this.name, this.text);
    if (!this.isAtRisk) this.lastSeen = this.text;
  }

  /** Tells whether the name was free. */
  rename(name: string): boolean {
    if (name === this.name) return true;
    if (readProgram(name) !== undefined) return false;
    const old = this.isStored && !this.isDisplaced ? this.name : undefined;
    [this.name, this.lastSeen] = [name, undefined];
    this.store();
    if (old !== undefined && !this.isAtRisk) deleteProgram(old);
    return true;
  }

  delete(): void {
    if (!this.isDisplaced) deleteProgram(this.name);
    this.isAtRisk = false;
  }
}
