import type { Diagnostic } from '@farero/base';
import {
  keysOfPackage,
  keysOfServer,
  listFiles,
  type Command,
  type Component,
  type Credential,
  type McpServer,
  type Package,
  type PackageRole,
  type Template,
} from '@farero/manifest';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import type { Snapshot } from '../sources/snapshot.ts';
import { compareFiles, type FileChanges } from './file-changes.ts';
import { widenedAccess, type Widening } from './widened-access.ts';

type Named<T> = { name: string } & T;

/** What the user sees before approving a package. Every text in it comes from the package's author. */
export interface Review {
  name: string;
  displayName?: string;
  format?: Package['format'];
  version?: string;
  digest: string;
  source: string;
  /** The number of files. */
  files: number;
  bytes: number;
  contents: ReviewedFile[];
  skillSourceCommit?: string;
  commands: Named<Command>[];
  keys: Named<Credential>[];
  /** As the package declares them. Nothing enforces them. */
  dataDestinations: string[];
  /** `keys` are the names of the keys that a server asks for. */
  mcpServers: Named<McpServer & { keys: string[] }>[];
  roles: Named<Omit<PackageRole, 'instructions'>>[];
  workflows: Named<Template>[];
  diagnostics: Diagnostic[];
  components: Component[];
  /** Present when the user has approved another revision of the package. */
  changes?: Changes;
}

export interface ReviewedFile {
  /** From the package's root, with `/`. */
  path: string;
  bytes: number;
  executable: boolean;
}

export interface Changes {
  from: { version?: string; digest: string };
  files: FileChanges;
  widened: Widening[];
}

export async function buildReview(
  { staged, diagnostics }: Snapshot,
  before?: PinnedPackage,
): Promise<Review> {
  const { name, version, digest, source, folder, skillSourceCommit, package: pack } = staged;
  const files = await listFiles(folder);
  const commands = named(pack.commands);
  return {
    name,
    displayName: pack.displayName,
    format: pack.format,
    version,
    digest,
    source,
    files: files.length,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    contents: files.map(({ path, size, executable }) => ({ path, bytes: size, executable })),
    skillSourceCommit,
    commands,
    keys: named(keysOfPackage(pack)),
    dataDestinations: [...new Set(commands.flatMap((command) => command.dataDestinations))],
    mcpServers: named(pack.mcpServers).map((server) => ({
      ...server,
      keys: keysOfServer(server).map(({ name }) => name),
    })),
    roles: named(pack.roles).map(({ instructions, ...role }) => role),
    workflows: named(pack.workflows),
    diagnostics,
    components: pack.components,
    changes: before && {
      from: { version: before.version, digest: before.digest },
      files: await compareFiles(await listFiles(before.folder), files),
      widened: widenedAccess(before.package, pack),
    },
  };
}

function named<T extends object>(record: Record<string, T>): Named<T>[] {
  return Object.entries(record).map(([name, value]) => ({ name, ...value }));
}
