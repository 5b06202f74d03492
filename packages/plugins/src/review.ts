import type { Diagnostic } from '@farero/base';
import type { Command, Component, Credential, McpServer, PackageRole, Template } from '@farero/manifest';
import { compareFiles, listFiles, type FileChanges, type PackageFile } from './files.ts';
import type { PinnedPackage } from './pinned-package.ts';
import type { Snapshot } from './snapshot.ts';
import { widenedAccess, type Widening } from './widened-access.ts';

type Named<T> = { name: string } & T;

/** What a person sees before approving a package. Every text in it is the author's. */
export interface Review {
  name: string;
  displayName?: string;
  version?: string;
  digest: string;
  source: string;
  /** How many. */
  files: number;
  bytes: number;
  contents: PackageFile[];
  skillSourceCommit?: string;
  commands: Named<Command>[];
  keys: Named<Credential>[];
  /** As declared. Nothing enforces them. */
  dataDestinations: string[];
  mcpServers: Named<McpServer>[];
  roles: Named<Omit<PackageRole, 'instructions'>>[];
  workflows: Named<Template>[];
  diagnostics: Diagnostic[];
  components: Component[];
  /** Present when the user has approved another revision of the package. */
  changes?: Changes;
}

export interface Changes {
  from: { version?: string; digest: string };
  files: FileChanges;
  widened: Widening[];
}

export async function reviewOf({ staged, diagnostics }: Snapshot, before?: PinnedPackage): Promise<Review> {
  const { name, version, digest, source, folder, skillSourceCommit, package: pack } = staged;
  const contents = await listFiles(folder);
  const commands = named(pack.commands);
  return {
    name,
    displayName: pack.displayName,
    version,
    digest,
    source,
    files: contents.length,
    bytes: contents.reduce((sum, file) => sum + file.bytes, 0),
    contents,
    skillSourceCommit,
    commands,
    keys: named(pack.credentials),
    dataDestinations: [...new Set(commands.flatMap((command) => command.dataDestinations))],
    mcpServers: named(pack.mcpServers),
    roles: named(pack.roles).map(({ instructions, ...role }) => role),
    workflows: named(pack.workflows),
    diagnostics,
    components: pack.components,
    changes: before && {
      from: { version: before.version, digest: before.digest },
      files: await compareFiles(before.folder, folder, contents),
      widened: widenedAccess(before.package, pack),
    },
  };
}

function named<T extends object>(record: Record<string, T>): Named<T>[] {
  return Object.entries(record).map(([name, value]) => ({ name, ...value }));
}
