export default {
  ssr: { noExternal: true },
  // Its usual entry has other packages built in, whose licences would be missed.
  resolve: { alias: [{ find: /^minimatch$/, replacement: 'minimatch/raw' }] },
  build: {
    ssr: 'src/extension.ts',
    outDir: 'out',
    minify: true,
    license: { fileName: 'licences.md' },
    rolldownOptions: { external: ['vscode'], output: { format: 'cjs' } },
  },
};
