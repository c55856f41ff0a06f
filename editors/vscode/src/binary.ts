import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ConfigurationTarget, commands, window, workspace } from 'vscode';
import which from 'which';

const settings = () => workspace.getConfiguration('tarologic');

/** The options that the server and the prompt both take. */
export function sharedOptions(): string[] {
  return ['games', 'iso'].filter((name) => settings().get(name)).map((name) => `--${name}`);
}

/** The full path of the program. If there is none that works, the user is told what to do. */
export async function findBinary(): Promise<string | undefined> {
  // On Windows, "Copy as path" adds quotes.
  const name = settings().get('path', '').trim().replaceAll('"', '') || 'tarologic';
  const found = await which(name, { nothrow: true });
  if (!found) {
    void advise(
      `The program "${name}" was not found. Download Tarologic for your system, unpack it, ` +
        'and then locate the file tarologic (on Windows, tarologic.exe).',
    );
    return;
  }
  const asked = promisify(execFile)(found, ['lsp', '--help'], { timeout: 30_000 });
  const help = await asked.catch(() => undefined);
  if (help?.stdout.includes('Language Server Protocol')) return found;
  void advise(
    `"${found}" cannot be run, or is not a Tarologic with a language server. ` +
      'Download the newest release for your system, and then locate it.',
  );
}

async function advise(message: string): Promise<void> {
  const [locate, retry] = ['Locate…', 'Try again'];
  const choice = await window.showErrorMessage(message, locate, retry);
  if (choice === retry) {
    await commands.executeCommand('tarologic.restart');
  } else if (choice === locate) {
    const [file] = (await window.showOpenDialog({ title: 'Locate tarologic' })) ?? [];
    if (file) await settings().update('path', file.fsPath, ConfigurationTarget.Global);
  }
}
