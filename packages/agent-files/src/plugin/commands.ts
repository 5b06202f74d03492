import type { Package, PackageRole, Template } from '@farero/manifest';
import { agentNameOf } from '../clients.ts';
import { define } from '../common-fields.ts';
import type { Read } from '../definition.ts';
import { Fields, isMap } from '../fields.ts';
import { exceptsPaths, leavesEditing } from '../formats/claude.ts';
import { hasInlineShell } from '../inline-shell.ts';
import { parseMarkdown, type Markdown } from '../markdown.ts';
import { toolsIn } from '../tools.ts';
import { toRole } from './agents.ts';
import {
  declaredPaths,
  filesFor,
  listUnusedKeys,
  nameTaken,
  notRun,
  readMarkdown,
  type Plugin,
} from './plugin.ts';

/** Commands hand work to this agent, which Claude Code has built in. */
const GENERAL_PURPOSE = toRole({
  description:
    'Takes any task that needs no change to the files: searching, reading, checking and summing up.',
  instructions: 'Do the task that you are given, and report what you found.',
  readOnly: true,
  models: [],
});

interface Command {
  name: string;
  file: string;
  read: Read<Markdown>;
}

/** Each command is a template. Its text is the root, and the members are the plugin's agents. */
export async function readCommands(
  plugin: Plugin,
  agents: ReadonlyMap<string, PackageRole>,
): Promise<Pick<Package, 'roles' | 'workflows'>> {
  const members = new Map(agents);
  if (!members.has('general-purpose')) members.set('general-purpose', GENERAL_PURPOSE);
  const roots = new Map<string, PackageRole>();
  const workflows = new Map<string, Template>();
  for (const { name, file, read: parsed } of await findCommands(plugin)) {
    const read = workflows.has(name) ? nameTaken(file, name) : parsed;
    if (!read.ok) {
      plugin.findings.skip('workflow', workflows.has(name) ? file : name, read.diagnostics);
      continue;
    }
    let root = name;
    while (members.has(root) || roots.has(root)) root += '-command';
    const role = toRoot(read.value);
    roots.set(root, role);
    const roles = [root, ...members.keys()];
    workflows.set(name, {
      description: role.description,
      roles,
      defaultObjective: `Run ${name} with no arguments.`,
    });
    listUnusedKeys(plugin, name, read.value.fields);
    if (hasInlineShell(role.instructions))
      notRun(plugin, `inline shell of ${name}`, 'It does not run. The root sees it as text.');
  }
  const roles = Object.fromEntries(workflows.size === 0 ? agents : [...roots, ...members]);
  return { roles, workflows: Object.fromEntries(workflows) };
}

function toRoot({ fields, body }: Markdown): PackageRole {
  // A key with no value lists no tools.
  const listed = fields.unread.includes('allowed-tools') ? (fields.peek('allowed-tools') ?? []) : '*';
  const allowed = toolsIn(listed).some(({ name }) => name === '*') ? 'Edit, Write' : listed;
  const disallowed = fields.peek('disallowed-tools');
  const access = { mayEdit: leavesEditing(allowed, disallowed), exceptsPaths: exceptsPaths(disallowed) };
  return toRole(define(fields, { instructions: body, ...access, effortKeys: ['effort'] }));
}

async function findCommands(plugin: Plugin): Promise<Command[]> {
  const declared = plugin.fields.peek('commands');
  const commands: Command[] = [];
  if (isMap(declared)) {
    for (const [name, entry] of Object.entries(declared))
      if (isMap(entry)) commands.push(...(await readDeclared(plugin, name, new Fields(entry))));
    return commands;
  }
  for (const file of filesFor(plugin, 'commands')) {
    const name = agentNameOf('.claude', file);
    if (name === undefined) continue;
    // `commands/git/push.md`, which Claude Code calls `git:push`, is `git-push`.
    const folders = file.startsWith('commands/') ? file.split('/').slice(1, -1) : [];
    commands.push({ name: [...folders, name].join('-'), file, read: await readMarkdown(plugin, file) });
  }
  return commands;
}

/** A command that the manifest describes. What it says there overrides the command's frontmatter. */
async function readDeclared(plugin: Plugin, given: string, entry: Fields): Promise<Command[]> {
  const [source] = declaredPaths(plugin, 'commands', entry.text('source'));
  const content = entry.text('content');
  if (source === undefined && content === undefined) return [];
  const [name, file] = [given.replaceAll('/', '-'), source ?? plugin.document.file];
  const read = source === undefined ? parseMarkdown(content ?? '', file) : await readMarkdown(plugin, source);
  if (!read.ok) return [{ name, file, read }];
  const fields = read.value.fields.with({
    description: entry.peek('description'),
    model: entry.peek('model'),
    'allowed-tools': entry.peek('allowedTools'),
  });
  return [{ name, file, read: { ok: true, value: { ...read.value, fields } } }];
}
