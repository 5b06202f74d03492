import { baseEnvironment } from '@farero/sandbox';
import type { Launch } from '../profile.ts';

const FOLDER_VARIABLES = ['CONFIG', 'DATA', 'CACHE', 'STATE'].map((kind) => `XDG_${kind}_HOME`);

/**
 * A plugin that sends a provider's requests to its key relay. Setting `baseURL` would not do: packages build their
 * addresses in ways that depend on it, and one provider can have several.
 */
export function relayPlugin(relayed: [string, string][]): string {
  return `
export const relay = async () => {
  const { fetch } = globalThis;
  globalThis.fetch = Object.assign((input, init) => {
    const address = input instanceof Request ? input.url : String(input);
    const url = URL.canParse(address) ? new URL(address).href : address;
    const [from, to] = ${JSON.stringify(relayed)}.find(([start]) => url.startsWith(start + '/')) ?? [];
    if (from === undefined) return fetch(input, init);
    const relayUrl = to + url.slice(from.length);
    return fetch(input instanceof Request ? new Request(relayUrl, input) : relayUrl, init);
  }, fetch);
  return {};
};
`;
}

/** A plugin that gives the agent's commands their usual folders again, once opencode has found its private ones. */
export function foldersPlugin({ env, sandboxed }: Launch): string {
  const usual = sandboxed ? baseEnvironment(env) : env;
  return `
export const folders = async () => {
  for (const [name, value] of ${JSON.stringify(FOLDER_VARIABLES.map((name) => [name, usual[name]]))}) {
    if (value) process.env[name] = value;
    else delete process.env[name];
  }
  return {};
};
`;
}

/**
 * A plugin that takes out the rules files which opencode appends to a file that it reads in a subfolder. The file's own
 * lines are numbered, so none can look like the start of that appendix.
 */
export const NO_NESTED_RULES_PLUGIN = `
export const noNestedRules = async () => ({
  'tool.execute.after': async ({ tool }, result) => {
    if (tool === 'read') result.output = result.output.split('\\n\\n<system-reminder>\\n')[0];
  },
});
`;
