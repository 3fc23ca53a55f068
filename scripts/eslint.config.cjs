// This is CommonJS so that NODE_PATH can lead to the packages, which are installed outside the checkout.
module.exports = [
  require("@eslint/js").configs.recommended,
  // The type checker knows each script's globals.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  // Browsers that are too old for Credence must still be able to read the loader.
  { files: ["static/start.js"], languageOptions: { ecmaVersion: 2020 } },
];
