// Starts `rules lsp` for .rules and .veh files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function activate() {
  const command = vscode.workspace.getConfiguration("rules").get("path", "rules");
  client = new LanguageClient("rules", "Rules", { command, args: ["lsp"] }, { documentSelector: [{ scheme: "file", language: "rules" }] });
  try {
    await client.start();
  } catch {
    client = undefined;
    void vscode.window.showErrorMessage(`Cannot run "${command} lsp". Put rules on your PATH, or give its place in the setting rules.path.`);
  }
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
