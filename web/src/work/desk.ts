// Which program is on the screen: the menu, its name, and opening, saving and deleting.

import { download, element, find, messageOf, notify, showPane } from '../dom';
import { reviewing } from '../engine/engine';
import { EXAMPLES, type Example, FIRST_EXAMPLE } from './examples';
import { fromFragment } from './links';
import { Program, fileName } from './program';
import { preference, programNames, readProgram, setPreference } from './storage';

const MAX_FILE_BYTES = 16 << 20;
const AT_RISK =
  'This browser cannot keep your work: its storage is full or turned off. Press Save to download it.';

/** How the prompt introduces a program. */
export interface Introduction {
  title: string;
  about: string;
  queries: string[];
  /** A query to put in the box, and not to run. */
  typed?: string;
}

const plainly = (program: Program): Introduction => ({
  title: program.name,
  about:
    'Each query runs the program as it stands in the editor. Your work is kept in this browser.',
  queries: [],
});

export class Desk {
  program = Program.draft('', '');
  onOpen: (program: Program, introduction: Introduction) => void = () => {};
  private readonly menu = find<HTMLSelectElement>('#menu');
  private readonly name = find<HTMLInputElement>('#name');
  /** The menu's entry for a program that is not stored: `example:NAME`, or else `draft:`. */
  private origin = 'draft:';

  constructor() {
    const chooser = find<HTMLInputElement>('#chooser');
    this.menu.onchange = () => {
      if (this.mayLeave()) this.choose(this.menu.value);
      this.refresh();
    };
    this.name.onchange = () => this.rename(fileName(this.name.value));
    find('#new').onclick = () => this.startNew();
    find('#open').onclick = () => chooser.click();
    find('#save').onclick = () => this.save();
    find('#delete').onclick = () => this.delete();
    chooser.onchange = () => {
      void this.openFiles([...(chooser.files ?? [])]);
      chooser.value = '';
    };
    addEventListener('hashchange', () => void this.openLink());
    addEventListener('storage', () => {
      // A program that another tab has deleted comes back only if it is edited here.
      if (
        this.program.isStored &&
        this.program.isDisplaced &&
        readProgram(this.program.name) !== undefined
      )
        this.store();
      else this.fillMenu();
    });
    addEventListener('beforeunload', (event) => {
      if (this.program.isAtRisk) event.preventDefault();
    });
  }

  /** Opens the link in the address, or else what this tab or any other had open last. */
  async start(): Promise<void> {
    const own = preference('sessionStorage', 'open') ?? '';
    // A reload can overtake `forgetLink`, and bring back a link whose program has been edited.
    const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if ((arrival?.type === 'reload' && this.choose(own)) || (await this.openLink())) return;
    if (!this.choose(own) && !this.choose(preference('localStorage', 'open') ?? ''))
      this.openExample(FIRST_EXAMPLE);
  }

  edit(text: string): void {
    this.program.text = text;
    this.store();
  }

  save(): void {
    download(this.program.name, this.program.text);
  }

  private store(): void {
    const { program } = this;
    const { name, isStored, isAtRisk } = program;
    program.store();
    if (program.isAtRisk) notify(AT_RISK);
    else if (isStored && name !== program.name)
      notify(`Another tab changed ${name}. What you see here is kept as ${program.name}.`);
    if (name === program.name && isStored === program.isStored && isAtRisk === program.isAtRisk)
      return this.remember();
    if (program.isStored) forgetLink();
    this.refresh();
  }

  private mayLeave(): boolean {
    return (
      !this.program.isAtRisk ||
      confirm(
        `${this.program.name} could not be kept in this browser. Leave it, and lose the changes?`,
      )
    );
  }

  private open(program: Program, introduction = plainly(program), origin = 'draft:'): void {
    [this.program, this.origin] = [program, origin];
    this.refresh();
    this.onOpen(program, introduction);
  }

  private openExample(example: Example): void {
    this.open(Program.draft(example.name, example.text), example, `example:${example.name}`);
  }

  /** Tells whether the menu has such an entry. */
  private choose(entry: string): boolean {
    const example = EXAMPLES.find(({ name }) => entry === `example:${name}`);
    const stored = entry.startsWith('stored:')
      ? Program.stored(entry.slice('stored:'.length))
      : undefined;
    if (!example && !stored) return false;
    forgetLink();
    if (example) this.openExample(example);
    else if (stored) this.open(stored);
    return true;
  }

  private startNew(): void {
    if (!this.mayLeave()) return;
    forgetLink();
    this.open(Program.draft('program.pl', ''));
    showPane('program');
    document.querySelector<HTMLElement>('.cm-content')?.focus();
  }

  /** Tells whether the address held a link that could be read. */
  private async openLink(): Promise<boolean> {
    if (!location.hash || !this.mayLeave()) return false;
    try {
      const { name, program, query } = await fromFragment(location.hash);
      const about =
        'Someone shared this program. Nothing runs until you press Run, and your own work is still in the menu.';
      notify();
      this.open(Program.draft(name, program), {
        title: fileName(name),
        about,
        queries: [],
        typed: query,
      });
      return true;
    } catch (error) {
      notify(messageOf(error));
      return false;
    }
  }

  async openFiles(files: File[]): Promise<void> {
    for (const file of files) {
      try {
        if (file.size > MAX_FILE_BYTES) throw new Error('it is larger than 16 MB');
        const text = await reviewing().call('decode', new Uint8Array(await file.arrayBuffer()));
        if (!this.mayLeave()) return;
        const known = Program.stored(fileName(file.name));
        const program = known && known.text === text ? known : Program.draft(file.name, text);
        program.store();
        if (program.isAtRisk) notify(AT_RISK);
        forgetLink();
        this.open(program);
      } catch (error) {
        notify(`${file.name} cannot be opened: ${messageOf(error)}.`);
      }
    }
  }

  private rename(name: string): void {
    if (!this.program.rename(name)) notify(`You already have a program called ${name}.`);
    else if (this.program.isAtRisk) notify(AT_RISK);
    if (this.program.isStored) forgetLink();
    this.refresh();
  }

  private delete(): void {
    if (!confirm(`Delete ${this.program.name} from this browser? This cannot be undone.`)) return;
    this.program.delete();
    if (!this.choose(`stored:${programNames()[0] ?? ''}`)) this.openExample(FIRST_EXAMPLE);
  }

  private get entry(): string {
    return this.program.isStored ? `stored:${this.program.name}` : this.origin;
  }

  private remember(): void {
    setPreference('sessionStorage', 'open', this.entry);
    if (this.entry !== 'draft:') setPreference('localStorage', 'open', this.entry);
  }

  private refresh(): void {
    const { name, isStored, isAtRisk } = this.program;
    this.name.value = name;
    find('#kept').textContent = isAtRisk ? 'Not kept' : isStored ? 'Kept in this browser' : '';
    find('#delete').hidden = !isStored;
    this.fillMenu();
    this.remember();
  }

  private fillMenu(): void {
    const group = (label: string, options: HTMLOptionElement[]) =>
      options.length > 0 ? [Object.assign(element('optgroup', '', ...options), { label })] : [];
    const names = new Set([
      ...programNames(),
      ...(this.program.isStored ? [this.program.name] : []),
    ]);
    this.menu.replaceChildren(
      ...(this.entry === 'draft:' ? [new Option(this.program.name, 'draft:')] : []),
      ...group(
        'Examples',
        EXAMPLES.map(({ title, name }) => new Option(title, `example:${name}`)),
      ),
      ...group(
        'Your programs',
        [...names].map((name) => new Option(name, `stored:${name}`)),
      ),
    );
    this.menu.value = this.entry;
  }
}

/** Otherwise the address would stand for another program than the one on the screen. */
function forgetLink(): void {
  if (location.hash) history.replaceState(null, '', location.pathname + location.search);
}
