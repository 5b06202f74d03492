import path from 'node:path';

/** The clients whose agent files are roles, each by the start of its selectors. */
export type Client = '.claude' | '.codex' | '.opencode' | '.gemini' | '.github';

interface Layout {
  /** The folders that hold its agent files, below a project's folder or the person's home. */
  folders: string[];
  /** What follows NAME in a file's name. */
  ending: RegExp;
  /** The person's own folders, if the client keeps them elsewhere. */
  personal?: (home: string, env: NodeJS.ProcessEnv) => string[];
}

export const CLIENTS: Record<Client, Layout> = {
  '.claude': {
    folders: ['.claude/agents'],
    ending: /\.md$/i,
    personal: (home, env) => [path.resolve(home, env.CLAUDE_CONFIG_DIR || '.claude', 'agents')],
  },
  '.codex': {
    folders: ['.codex/agents'],
    ending: /\.toml$/i,
    personal: (home, env) => [path.resolve(home, env.CODEX_HOME || '.codex', 'agents')],
  },
  '.opencode': {
    folders: ['.opencode/agent', '.opencode/agents'],
    ending: /\.md$/i,
    personal: (home, env) =>
      [
        path.resolve(home, env.XDG_CONFIG_HOME || '.config', 'opencode'),
        path.join(home, '.opencode'),
      ].flatMap((folder) => [path.join(folder, 'agent'), path.join(folder, 'agents')]),
  },
  '.gemini': { folders: ['.gemini/agents'], ending: /\.md$/i },
  '.github': {
    folders: ['.github/agents'],
    ending: /(\.agent)?\.md$/i,
    personal: (home) => [path.join(home, '.copilot/agents'), path.join(home, '.github/agents')],
  },
};

export const CLIENT_NAMES = Object.keys(CLIENTS) as Client[];

/** The NAME of an agent file, or undefined for any other file in its folder. */
export function agentNameOf(client: Client, file: string): string | undefined {
  const base = path.posix.basename(file).normalize();
  const name = base.replace(CLIENTS[client].ending, '');
  return name === base || /^(\.|readme$|$)/i.test(name) ? undefined : name;
}
