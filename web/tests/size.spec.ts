import { readFileSync, readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';

test('the whole page is at most 1.2 MB with gzip', () => {
  const names = ['index.html', ...readdirSync('dist/assets').map((name) => `assets/${name}`)];
  const sizes = names.map((name) => gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(1_200_000);
});
