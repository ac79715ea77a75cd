import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

// The rules that need a Svelte template, which oxlint does not parse. Every other rule is in oxlint.config.ts.
export default defineConfig(svelte.configs.recommended, {
  files: ['**/*.svelte', '**/*.svelte.ts'],
  languageOptions: { parserOptions: { parser: ts.parser } },
  plugins: { '@typescript-eslint': ts.plugin },
  rules: {
    eqeqeq: ['error', 'smart'],
    '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    // Maps that nothing renders from are plain on purpose.
    'svelte/prefer-svelte-reactivity': 'off',
  },
});
