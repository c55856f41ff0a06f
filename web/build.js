// Builds the playground into web/dist. With --debug the interpreter is quick to build, and slow.

import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

const TARGET = 'wasm32-unknown-unknown';
/** The default of 1 MB is less than the main thread of a native program has. */
const STACK_BYTES = 8 << 20;
/** Optimising for size alone inlines not even an index into a slice, and is three times slower. */
const INLINE_THRESHOLD = 35;
const web = import.meta.dirname;
const isDebug = process.argv.includes('--debug');

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** Runs a program in web/. With `stdout` as 'pipe', returns what it printed. */
function run(program, words, stdout = 'inherit') {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = program === 'npm' && process.platform === 'win32';
  const result = spawnSync(program, words, {
    cwd: web,
    stdio: ['ignore', stdout, 'inherit'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    shell,
  });
  if (result.error)
    fail(`${program} could not be started. The playground needs Rust, Node.js and npm.`);
  if (result.status !== 0) fail(`this command failed: ${program} ${words.join(' ')}`);
  return result.stdout?.trim();
}

function installPackages() {
  const installed = statSync(join(web, 'node_modules', '.package-lock.json'), {
    throwIfNoEntry: false,
  });
  if (!installed || installed.mtimeMs < statSync(join(web, 'package-lock.json')).mtimeMs)
    run('npm', ['ci']);
}

/** The tool must have exactly the version of the crate, so the build keeps its own copy. */
function bindgen(targetFolder) {
  const version = run('cargo', ['pkgid', 'wasm-bindgen'], 'pipe').split('@').at(-1);
  const root = join(process.env.TAROLOGIC_TOOLS ?? targetFolder, `wasm-bindgen-${version}`);
  if (!existsSync(join(root, 'bin'))) {
    run('cargo', [
      'install',
      'wasm-bindgen-cli',
      '--version',
      version,
      '--bin',
      'wasm-bindgen',
      '--debug',
      '--root',
      root,
    ]);
  }
  return join(root, 'bin', 'wasm-bindgen');
}

function buildInterpreter() {
  const features = ['--no-default-features', '--features', 'web'];
  const output = [
    '--crate-type',
    'cdylib',
    '--target',
    TARGET,
    '--profile',
    isDebug ? 'dev' : 'web',
  ];
  run('cargo', [
    'rustc',
    '--lib',
    ...features,
    ...output,
    '--',
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    `-Cllvm-args=-inline-threshold=${INLINE_THRESHOLD}`,
  ]);
  const targetFolder = JSON.parse(
    run('cargo', ['metadata', '--no-deps', '--format-version=1'], 'pipe'),
  ).target_directory;
  const module = join(targetFolder, TARGET, isDebug ? 'debug' : 'web', 'tarologic.wasm');
  const trimming = isDebug ? [] : ['--remove-name-section', '--remove-producers-section'];
  run(bindgen(targetFolder), [
    module,
    '--target',
    'web',
    '--omit-default-module-path',
    '--out-dir',
    'generated',
    ...trimming,
  ]);
}

if (!web) fail(`Node.js ${process.version} is too old. The playground needs 20.19 or later.`);
if (!existsSync(run('rustc', ['--print', 'target-libdir', '--target', TARGET], 'pipe'))) {
  fail(`Rust cannot build for the browser yet. Run: rustup target add ${TARGET}`);
}
installPackages();
buildInterpreter();
run('npm', ['exec', 'vite', 'build']);
