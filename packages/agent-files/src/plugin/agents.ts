import type { PackageRole } from '@farero/manifest';
import { agentNameOf } from '../clients.ts';
import type { AgentDefinition } from '../definition.ts';
import { readClaudeAgent } from '../formats/claude.ts';
import { filesFor, listUnusedKeys, nameTaken, readMarkdown, type Plugin } from './plugin.ts';

/** Each agent is a role, named after its file. */
export async function readAgents(plugin: Plugin): Promise<Map<string, PackageRole>> {
  const roles = new Map<string, PackageRole>();
  for (const file of filesFor(plugin, 'agents')) {
    const name = agentNameOf('.claude', file);
    if (name === undefined) continue;
    const read = roles.has(name) ? nameTaken(file, name) : await readMarkdown(plugin, file);
    if (read.ok) {
      roles.set(name, toRole(readClaudeAgent(read.value)));
      listUnusedKeys(plugin, name, read.value.fields);
    } else plugin.findings.skip('role', roles.has(name) ? file : name, read.diagnostics);
  }
  return roles;
}

export function toRole(definition: Omit<AgentDefinition, 'ignored'>): PackageRole {
  const { title, description, instructions, readOnly, models } = definition;
  const requires = { commands: [], browser: false, independentFrom: [] };
  return {
    title,
    description,
    instructions,
    readOnly,
    concurrent: readOnly,
    models,
    modelsArePreferred: true,
    requires,
  };
}
