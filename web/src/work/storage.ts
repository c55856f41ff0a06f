// What the browser keeps. Each program is one entry, so tabs that edit different ones never meet.

const PROGRAM = 'tarologic/program/';
const PREFERENCE = 'tarologic/preference/';

type Area = 'localStorage' | 'sessionStorage';

/** A browser may be full, or be set to keep nothing. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function programNames(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PROGRAM))
    .map((key) => key.slice(PROGRAM.length))
    .sort();
}

export function readProgram(name: string): string | undefined {
  return attempt(() => localStorage.getItem(PROGRAM + name)) ?? undefined;
}

/** Tells whether it was stored. */
export function writeProgram(name: string, text: string): boolean {
  attempt(() => localStorage.setItem(PROGRAM + name, text));
  return readProgram(name) === text;
}

export function deleteProgram(name: string): void {
  attempt(() => localStorage.removeItem(PROGRAM + name));
}

/** The name itself if no program has it, or else one such as `family-2.pl`. */
export function freeName(name: string): string {
  const [, stem, extension = ''] = /^([^]*?)(?:-\d+)?(\.\w+)?$/.exec(name) ?? [];
  let free = name;
  for (let number = 2; readProgram(free) !== undefined; number++)
    free = `${stem}-${number}${extension}`;
  return free;
}

export function preference(area: Area, name: string): string | undefined {
  return attempt(() => window[area].getItem(PREFERENCE + name)) ?? undefined;
}

export function setPreference(area: Area, name: string, value: string): void {
  attempt(() => window[area].setItem(PREFERENCE + name, value));
}
