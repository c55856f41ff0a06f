import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const PORT = 4317;
const folders = process.env.PATH?.split(delimiter) ?? [];

export default defineConfig({
  // The tests of Stop, and the benchmark, need the processor to themselves.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    { name: 'page', testDir: 'tests' },
    { name: 'bench', testDir: 'bench', timeout: 0 },
  ],
  use: {
    // In a folder, as on a teacher's own site.
    baseURL: `http://localhost:${PORT}/course/`,
    launchOptions: {
      // Without one of these, Playwright uses the browser that it has installed itself.
      executablePath:
        process.env.CHROMIUM ?? folders.map((folder) => join(folder, 'chromium')).find(existsSync),
    },
  },
  webServer: {
    command: `npm run serve -- --base /course/ --port ${PORT} --strictPort`,
    port: PORT,
  },
});
