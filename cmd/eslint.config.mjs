import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["internal/serve/static/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["vscode/*.js"], languageOptions: { globals: globals.node, sourceType: "commonjs" } },
];
