// Starts `ruleplay lsp`, and starts it again when the setting that names the program changes.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(watcher) {
  const command = vscode.workspace.getConfiguration("ruleplay").get("path");
  client = new LanguageClient(
    "ruleplay",
    "Ruleplay",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ language: "ruleplay", scheme })),
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
  } catch {
    const message = `Cannot start "${command} lsp". Set ruleplay.path to the ruleplay program.`;
    vscode.window.showErrorMessage(message, "Open the setting").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "ruleplay.path");
    });
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{rules,csv,tsv,xlsx,ods}");
  let started = start(watcher);
  context.subscriptions.push(
    watcher,
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ruleplay.path")) {
        started = started.then(stop).then(() => start(watcher));
      }
    }),
  );
};

exports.deactivate = stop;
