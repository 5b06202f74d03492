/** The keys of the better known of opencode's providers. Any other goes in the provider's `passEnv`. */
export const KEY_VARIABLES = [
  ...['OPENCODE', 'ANTHROPIC', 'OPENAI', 'GEMINI', 'GOOGLE_GENERATIVE_AI', 'OPENROUTER', 'XAI', 'MISTRAL'],
  ...['DEEPSEEK', 'GROQ', 'CEREBRAS', 'TOGETHER', 'FIREWORKS', 'MOONSHOT', 'AZURE'],
].map((vendor) => `${vendor}_API_KEY`);

export const VARIABLES = [
  ...KEY_VARIABLES,
  'AZURE_RESOURCE_NAME',
  ...['OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME'],
];
