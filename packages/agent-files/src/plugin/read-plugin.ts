import { parseDocument } from '@farero/base';
import {
  exists,
  listComponents,
  placeOf,
  readBytes,
  type Findings,
  type Package,
  type PackageReport,
  type Tree,
} from '@farero/manifest';
import { Fields, isMap } from '../fields.ts';
import { readAgents } from './agents.ts';
import { readCommands } from './commands.ts';
import { HOOKS_DO_NOT_RUN, notRun, type Plugin } from './plugin.ts';
import { readServers } from './servers.ts';
import { readSkills } from './skills.ts';

const MAX_NAME_LENGTH = 64;

/** What only Claude Code can run: its key in the manifest, its usual place, and what the review says. */
const NOT_RUN = [
  ['hooks', 'hooks/hooks.json', HOOKS_DO_NOT_RUN],
  ['lspServers', '.lsp.json', 'Language servers are not started.'],
  ['monitors', 'monitors', 'Monitors are not started.'],
  ['outputStyles', 'output-styles', 'Output styles are not applied.'],
  ['settings', 'settings.json', "Claude Code's settings are not applied."],
  ['workflows', 'workflows', "Claude Code's workflow scripts do not run."],
  ['bin', 'bin', "Its programs are not put on an agent's PATH."],
  ['dependencies', undefined, 'The plugins that it depends on are not installed with it.'],
] as const;

/** Reads a Claude Code plugin as a package. A broken part is skipped, and only a broken manifest makes it invalid. */
export async function readPlugin(tree: Tree, file: string, findings: Findings): Promise<PackageReport> {
  const { diagnostics, components } = findings;
  const read = await readBytes(tree, file);
  const { document } = findings.accept(read.ok ? parseDocument(read.bytes, { file }) : read) ?? {};
  if (document === undefined) return { diagnostics, components: [] };
  const fields = new Fields(isMap(document.value) ? document.value : {});
  const name = toPackageName(fields.text('name') ?? '');
  if (name === '') {
    const fix = `Give "name" up to ${MAX_NAME_LENGTH} of a-z and 0-9, with single hyphens between words.`;
    findings.error(placeOf(document, ['name']), {
      code: 'invalid-name',
      message: 'The plugin has no name that a package can have.',
      fix,
    });
  }
  const version = fields.text('version');
  if (findings.failed) return { version, diagnostics, components: [] };

  const plugin: Plugin = { tree, findings, document, fields };
  const pkg: Package = {
    name,
    version,
    description: fields.text('description'),
    format: 'claude-code',
    config: {},
    credentials: {},
    commands: {},
    skills: await readSkills(plugin, name),
    mcpServers: await readServers(plugin),
    ...(await readCommands(plugin, await readAgents(plugin))),
    components,
  };
  for (const [key, place, reason] of NOT_RUN)
    if (fields.has(key) || (place !== undefined && exists(tree, place))) notRun(plugin, key, reason);
  listComponents(pkg, findings);
  return { name, version, diagnostics, components, package: pkg };
}

/** Claude Code takes capitals and underscores too, and a package's name is used in paths. Empty if there is none. */
function toPackageName(name: string): string {
  const isPlain = name.length <= MAX_NAME_LENGTH && /^[a-z0-9]+([ ._-][a-z0-9]+)*$/i.test(name);
  return isPlain ? name.toLowerCase().replace(/[ _]/g, '-') : '';
}
