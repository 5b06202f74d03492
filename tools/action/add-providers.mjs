import { fail, farero } from './job.mjs';

const KEYS = { claude: 'ANTHROPIC_API_KEY', codex: 'OPENAI_API_KEY' };

const providers = Object.entries(KEYS).flatMap(([name, key]) => (process.env[key] ? [name] : []));
if (providers.length === 0) {
  fail(
    'No key was given. Set anthropic-api-key or openai-api-key. A run for a fork or for Dependabot gets no secrets.',
  );
}
for (const name of providers) {
  const { status } = await farero(['providers', 'add', name]);
  if (status !== 0) fail(`The provider ${name} could not be added. The log has the reason.`, status);
}
