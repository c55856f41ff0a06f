// Earlier queries, which the arrow keys recall.

import { preference, setPreference } from '../work/storage';

const MAX_QUERIES = 200;
/** A longer query is not stored, since the room is needed for programs. */
const MAX_LENGTH = 2000;
/** No query that is typed holds this character. */
const SEPARATOR = '\0';

const stored = () => preference('localStorage', 'history')?.split(SEPARATOR) ?? [];

export class History {
  private queries = stored();
  private position = this.queries.length;
  private unsent = '';

  add(query: string): void {
    const withQuery = (queries: string[]) =>
      [...queries.filter((old) => old !== query), query].slice(-MAX_QUERIES);
    this.queries = withQuery(this.queries);
    this.position = this.queries.length;
    if (query.length <= MAX_LENGTH)
      setPreference('localStorage', 'history', withQuery(stored()).join(SEPARATOR));
  }

  /** The query before or after the one that is shown. */
  step(direction: -1 | 1, shown: string): string {
    if (this.position === this.queries.length) this.unsent = shown;
    this.position = Math.max(0, Math.min(this.queries.length, this.position + direction));
    return this.queries[this.position] ?? this.unsent;
  }
}
