// The JSON of the crate's `src/web`.

/** The program on the screen, among the files that it may read. */
export interface Sources {
  name: string;
  files: Record<string, string>;
}

export interface Range {
  file: string;
  from: number;
  to: number;
}

export interface Excerpt extends Range {
  line: number;
  text: string;
}

export interface OutlineLine {
  depth: number;
  text: string;
  remark: string | null;
  note: string | null;
  /** How many lines this one stands for, if it marks a gap. */
  hidden: number;
  source: Excerpt | null;
}

export interface SearchTree {
  svg: string;
  /** In the order of execution. */
  nodes: { goals: string; bindings: string; source: Excerpt | null }[];
}

export type Shown =
  | { kind: 'output' | 'message'; text: string }
  | { kind: 'answer'; text: string; more: boolean }
  | { kind: 'false' }
  | { kind: 'outline'; lines: OutlineLine[] }
  | ({ kind: 'searchTree' } & SearchTree);

export interface Ended {
  state: 'ended';
  ending: 'finished' | 'stopped' | 'halted';
  unread: string;
}

export type Status =
  | { state: 'running' | 'answered' }
  | { state: 'reading'; wants: 'line'; prompt: string }
  | { state: 'reading'; wants: 'key' }
  | Ended;

export interface Problem {
  range: Range | null;
  severity: 'error' | 'warning' | 'note';
  title: string;
  hints: string[];
  /** Together they are one fix. */
  edits: (Range & { insert: string })[];
}

export interface Article {
  name: string;
  arity: number;
  heading: string;
  description: string;
}

/** What may be said of, or put in place of, a stretch of the program. */
export interface Lookup {
  from: number;
  to: number;
  articles: Article[];
}

export interface TestResult {
  /** Zero if it is about the program as a whole. */
  line: number;
  grade: 'passed' | 'failed' | 'skipped';
  title: string;
  detail: string;
}
