import { readdir } from 'node:fs/promises';
import type { Diagnostic } from '@farero/base';
import type { Command, Component, Credential, McpServer, PackageRole, Template } from '@farero/manifest';
import type { Snapshot } from './snapshot.ts';

type Named<T> = { name: string } & T;

/** What a person sees before approving a package. Every text in it is the author's. */
export interface Review {
  name: string;
  version?: string;
  digest: string;
  source: string;
  /** How many. */
  files: number;
  commands: Named<Command>[];
  keys: Named<Credential>[];
  /** As declared. Nothing enforces them. */
  dataDestinations: string[];
  mcpServers: Named<McpServer>[];
  roles: Named<Omit<PackageRole, 'instructions'>>[];
  workflows: Named<Template>[];
  diagnostics: Diagnostic[];
  components: Component[];
}

export async function reviewOf({ staged, diagnostics }: Snapshot): Promise<Review> {
  const { name, version, digest, source, folder, package: pack } = staged;
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const commands = named(pack.commands);
  return {
    name,
    version,
    digest,
    source,
    files: entries.filter((entry) => entry.isFile()).length,
    commands,
    keys: named(pack.credentials),
    dataDestinations: [...new Set(commands.flatMap((command) => command.dataDestinations))],
    mcpServers: named(pack.mcpServers),
    roles: named(pack.roles).map(({ instructions, ...role }) => role),
    workflows: named(pack.workflows),
    diagnostics,
    components: pack.components,
  };
}

function named<T extends object>(record: Record<string, T>): Named<T>[] {
  return Object.entries(record).map(([name, value]) => ({ name, ...value }));
}
