import { readFile } from 'node:fs/promises';
import { own } from '@farero/base';
import { sameModel, type OfferedModel } from '@farero/roles';
import * as z from 'zod';

const source = z.object({ api: z.string().optional(), npm: z.string().optional() });

/** A provider, as opencode's catalog and its config both describe one. A model may be served from elsewhere. */
export const providerEntry = source.extend({
  env: z.array(z.string()).optional(),
  models: z
    .record(
      z.string(),
      z.object({ provider: source.optional(), canonical_model_id: z.string().optional().catch(undefined) }),
    )
    .optional(),
});
export type ProviderEntry = z.infer<typeof providerEntry>;

const vendor = (api: string, ...names: string[]): ProviderEntry => ({
  api,
  env: names.map((name) => `${name}_API_KEY`),
});

/**
 * The better known providers. The catalog leaves out an address that is built into a provider's package, and a user
 * who has never started opencode has no catalog.
 */
const KNOWN_PROVIDERS: Readonly<Record<string, ProviderEntry>> = {
  opencode: vendor('https://opencode.ai', 'OPENCODE'),
  anthropic: vendor('https://api.anthropic.com', 'ANTHROPIC'),
  openai: vendor('https://api.openai.com', 'OPENAI'),
  google: vendor('https://generativelanguage.googleapis.com', 'GOOGLE_GENERATIVE_AI', 'GEMINI', 'GOOGLE'),
  openrouter: vendor('https://openrouter.ai', 'OPENROUTER'),
  xai: vendor('https://api.x.ai', 'XAI'),
  mistral: vendor('https://api.mistral.ai', 'MISTRAL'),
  deepseek: vendor('https://api.deepseek.com', 'DEEPSEEK'),
  groq: vendor('https://api.groq.com', 'GROQ'),
  cerebras: vendor('https://api.cerebras.ai', 'CEREBRAS'),
  togetherai: vendor('https://api.together.xyz', 'TOGETHER'),
  'fireworks-ai': vendor('https://api.fireworks.ai', 'FIREWORKS'),
  moonshotai: vendor('https://api.moonshot.ai', 'MOONSHOT'),
  azure: vendor('https://${AZURE_RESOURCE_NAME}.openai.azure.com', 'AZURE'),
  cohere: vendor('https://api.cohere.com', 'COHERE'),
  deepinfra: vendor('https://api.deepinfra.com', 'DEEPINFRA'),
  perplexity: vendor('https://api.perplexity.ai', 'PERPLEXITY'),
  venice: vendor('https://api.venice.ai', 'VENICE'),
  vercel: vendor('https://ai-gateway.vercel.sh', 'AI_GATEWAY'),
  'github-copilot': { api: 'https://api.githubcopilot.com', env: ['GITHUB_TOKEN'] },
  'amazon-bedrock': {
    api: 'https://bedrock-runtime.${AWS_REGION}.amazonaws.com',
    env: ['AWS_BEARER_TOKEN_BEDROCK'],
  },
};

/** The providers in the catalog that opencode last downloaded for the user. Like opencode, it skips a broken one. */
export async function readCatalog(file: string): Promise<Record<string, ProviderEntry>> {
  const catalog = await readFile(file, 'utf8')
    .then((text) => z.record(z.string(), providerEntry.catch({})).parse(JSON.parse(text)))
    .catch((): Record<string, ProviderEntry> => ({}));
  const known = Object.entries(KNOWN_PROVIDERS).map(
    ([id, entry]) => [id, { ...entry, ...catalog[id] }] as const,
  );
  return { ...catalog, ...Object.fromEntries(known) };
}

/** A gateway may serve a model under a name of its own, such as `green-r`. The catalog then tells which model it is. */
export function withCatalogName(model: OfferedModel, catalog: Record<string, ProviderEntry>): OfferedModel {
  const [provider = '', ...rest] = model.id.split('/');
  const sameAs = own(own(catalog, provider)?.models, rest.join('/'))?.canonical_model_id;
  return sameAs === undefined || sameModel(model.id, sameAs) ? model : { ...model, sameAs };
}
