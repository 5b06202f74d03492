// Checks other clients' agent files and plugins, as their authors published them, against the access that each states.
import { cp, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { validatePackage } from '@farero/agent-files';
import { formatDiagnostic } from '@farero/base';
import { loadAgentFiles, resolveHome } from '@farero/store';

/** Where each client's folder of the corpus goes in a project. */
const PLACES = {
  claude: '.claude/agents',
  codex: '.codex/agents',
  copilot: '.github/agents',
  gemini: '.gemini/agents',
  opencode: '.opencode/agents',
};

/**
 * The files that grant editing and except no path, and the commands whose `allowed-tools` does not leave it out. All
 * others must be read-only.
 */
const WRITERS = new Set([
  'claude/team-implementer.md',
  'codex/backend-developer.toml',
  'codex/browser-debugger.toml',
  'copilot/se-security-reviewer.agent.md',
  'copilot/terraform-iac-reviewer.agent.md',
  'plugins/comprehensive-review/commands/full-review.md',
  'plugins/comprehensive-review/commands/pr-enhance.md',
]);

/** Whether a file's role is read-only, or else why the file did not load. */
type Loaded = Map<string, boolean | string>;

/** Gives what is wrong with each agent file and command in `folder`, by its path. That is undefined if nothing is. */
export async function checkAgentFiles(folder: string): Promise<Map<string, string | undefined>> {
  const loaded = new Map([...(await loadInProject(folder)), ...(await loadPlugins(folder))]);
  const files = (await readdir(folder, { recursive: true })).filter((file) => /\.(md|toml)$/.test(file));
  return new Map(
    files.map((file) => {
      const found = loaded.get(file) ?? 'It did not load.';
      if (typeof found === 'string') return [file, found];
      return [file, found === WRITERS.has(file) ? `readOnly is ${String(found)}.` : undefined];
    }),
  );
}

async function loadInProject(folder: string): Promise<Loaded> {
  const project = await mkdtemp(path.join(tmpdir(), 'farero-corpus-'));
  try {
    const present = await readdir(folder);
    const places = Object.entries(PLACES).filter(([client]) => present.includes(client));
    for (const [client, place] of places) {
      // File by file, since a copy of a read-only folder could not be removed.
      for (const file of await readdir(path.join(folder, client)))
        await cp(path.join(folder, client, file), path.join(project, place, file));
    }
    const roles = (await loadAgentFiles(resolveHome({ FARERO_HOME: project }), project)).project;
    return new Map(
      Object.values(roles).map(({ agentFile, readOnly = false, instructions }) => {
        const file = places.reduce(
          (name, [client, place]) => name.replace(place, client),
          agentFile?.path ?? '',
        );
        return [file, agentFile?.problem?.message ?? (instructions ? readOnly : 'It has no instructions.')];
      }),
    );
  } finally {
    await rm(project, { recursive: true, force: true });
  }
}

async function loadPlugins(folder: string): Promise<Loaded> {
  const loaded: Loaded = new Map();
  for (const name of await readdir(path.join(folder, 'plugins'))) {
    const { package: pack, diagnostics } = await validatePackage(path.join(folder, 'plugins', name));
    for (const [role, { readOnly }] of Object.entries(pack?.roles ?? {})) {
      const [command] =
        Object.entries(pack?.workflows ?? {}).find(([, { roles }]) => roles[0] === role) ?? [];
      loaded.set(`plugins/${name}/${command ? `commands/${command}` : `agents/${role}`}.md`, readOnly);
    }
    for (const found of diagnostics) loaded.set(`plugins/${name}/${found.file}`, formatDiagnostic(found));
  }
  return loaded;
}
