import path from 'node:path';
import {
  type ExtensionContext,
  ProgressLocation,
  type Uri,
  commands,
  window,
  workspace,
} from 'vscode';
import {
  ExecuteCommandRequest,
  LSPErrorCodes,
  LanguageClient,
  type ResponseError,
} from 'vscode-languageclient/node';
import { findBinary, sharedOptions } from './binary';

let client: LanguageClient | undefined;
/** Restarts wait for one another, so that only one server runs. */
let restarted = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel('Tarologic', { log: true });
  const fileEvents = workspace.createFileSystemWatcher('**/*.{pl,plt,pro,prolog}');

  async function start(): Promise<void> {
    await deactivate();
    const command = await findBinary();
    if (!command) return;
    client = new LanguageClient(
      'tarologic',
      'Tarologic',
      { command, args: ['lsp', ...sharedOptions()] },
      {
        documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'prolog' })),
        outputChannel: output,
        synchronize: { fileEvents },
        middleware: { executeCommand: runLens },
      },
    );
    await client.start();
  }

  // The client has told the user why it could not start.
  const restart = () =>
    (restarted = restarted.then(start).catch((error) => output.error(`${error}`)));

  context.subscriptions.push(
    output,
    fileEvents,
    commands.registerCommand('tarologic.openPrompt', openPrompt),
    commands.registerCommand('tarologic.restart', restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('tarologic')) void restart();
    }),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

/** Runs a code lens, with a button that stops it. */
function runLens(command: string, args: unknown[]): Thenable<unknown> {
  return window.withProgress(
    { location: ProgressLocation.Notification, title: 'Running…', cancellable: true },
    async (_, token) =>
      client
        ?.sendRequest<unknown>(ExecuteCommandRequest.method, { command, arguments: args }, token)
        .catch((error: ResponseError) => {
          if (error.code !== LSPErrorCodes.RequestCancelled) throw error;
        }),
  );
}

/** Saves a file, and loads it at a new prompt that starts in its folder. */
async function openPrompt(chosen?: Uri): Promise<void> {
  const uri = chosen ?? window.activeTextEditor?.document.uri;
  const binary = uri && (await findBinary());
  const saved = binary && (await workspace.save(uri));
  if (!saved) return;
  // It may load the others.
  for (const other of workspace.textDocuments) {
    if (other.languageId === 'prolog' && other.isDirty && !other.isUntitled) await other.save();
  }
  // No shell comes between, so a path needs no quoting.
  const terminal = window.createTerminal({
    name: `Prolog: ${path.basename(saved.fsPath)}`,
    shellPath: binary,
    shellArgs: ['--pause', ...sharedOptions(), saved.fsPath],
    cwd: path.dirname(saved.fsPath),
    isTransient: true,
  });
  terminal.show();
}
