import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the page live in any folder of any host.
  base: './',
  build: {
    target: 'es2023',
    cssTarget: 'chrome123',
    modulePreload: false,
    license: { fileName: 'licences.md' },
  },
  server: { fs: { allow: ['.', '../src/prolog/games'] } },
});
