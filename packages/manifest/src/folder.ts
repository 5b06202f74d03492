import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, FareroError, type Diagnostic } from '@farero/base';
import { isArchive } from './archive/archive.ts';
import { withUnpacked } from './archive/unpack.ts';
import { errorAt, Findings } from './findings.ts';
import { chooseFormat, type PackageFormat } from './format.ts';
import { invalidPackage } from './invalid-package.ts';
import type { Package, PackageReport } from './package.ts';
import { MANIFEST } from './read-manifest.ts';
import { copyTree } from './tree/copy-tree.ts';
import { digestTree } from './tree/digest.ts';
import { listTree } from './tree/list-tree.ts';
import type { Tree } from './tree/tree.ts';

/** The formats to read besides the portable one. */
type Formats = readonly PackageFormat[];

const UNREADABLE = new Set(['EACCES', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ENOENT', 'ENOTDIR', 'EPERM']);

/** Checks and digests a folder or an archive. Whatever is wrong with the package is in the report, not thrown. */
export async function validatePackage(source: string, formats: Formats = []): Promise<PackageReport> {
  const check = (folder: string): Promise<PackageReport> =>
    withTree(folder, formats, (tree, findings) => reportOn(tree, formats, findings));
  return asReport((await isArchive(source)) ? withUnpacked(source, check) : check(source));
}

/**
 * Copies a package into `dest`, which is empty or absent, and reports on the copy: the digest is that of the
 * files in `dest` even if the folder changes meanwhile. Unless the report has a `package`, discard `dest`.
 * `except` is the real path of a file to leave out.
 */
export async function snapshotPackage(
  folder: string,
  dest: string,
  { except, formats = [] }: { except?: string; formats?: Formats } = {},
): Promise<PackageReport> {
  await mkdir(dest, { recursive: true });
  if ((await readdir(dest)).length > 0) {
    throw new FareroError('usage', 'folder-not-empty', `${dest} is not empty.`, {
      hint: 'Name an empty folder.',
    });
  }
  return asReport(
    withTree(folder, formats, async (tree, findings) => {
      for (const [file, real] of tree.files) if (real === except) tree.files.delete(file);
      return reportOn(findings.failed ? tree : await copyTree(tree, dest), formats, findings);
    }),
  );
}

/** Reads a package without measuring or hashing its files. Throws if it is invalid. */
export function loadPackage(folder: string, formats: Formats = []): Promise<Package> {
  return withTree(folder, formats, async (tree, findings) => {
    const report = await (await chooseFormat(tree, formats)).read(tree, findings);
    if (report.package === undefined) throw invalidPackage(report.diagnostics);
    return report.package;
  });
}

/** The digest of a folder's files, as `sha256:HEX`. It does not read the manifest. */
export function digestPackage(folder: string): Promise<string> {
  return withTree(folder, undefined, (tree, findings) => {
    if (findings.failed) throw invalidPackage(findings.diagnostics);
    return digestTree(tree);
  });
}

async function reportOn(tree: Tree, formats: Formats, findings: Findings): Promise<PackageReport> {
  const report = await (await chooseFormat(tree, formats)).read(tree, findings);
  return report.package === undefined ? report : { ...report, digest: await digestTree(tree) };
}

async function asReport(reading: Promise<PackageReport>): Promise<PackageReport> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof FareroError) || error.status !== 'invalid') throw error;
    return { diagnostics: error.details.diagnostics as Diagnostic[], components: [] };
  }
}

/** Without `formats`, the folder needs no manifest. */
async function withTree<T>(
  folder: string,
  formats: Formats | undefined,
  read: (tree: Tree, findings: Findings) => Promise<T>,
): Promise<T> {
  const root = await findRoot(folder);
  const findings = new Findings();
  try {
    if (formats) await requireManifest(root, formats);
    return await read(await listTree(root, findings), findings);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined || !UNREADABLE.has(code)) throw error;
    const file = path.relative(root, (error as NodeJS.ErrnoException).path ?? root) || '.';
    const fix = 'Check its permissions, and that nothing is changing the folder.';
    findings.error({ file }, { code: 'unreadable', message: `It cannot be read (${code}).`, fix });
    throw invalidPackage(findings.diagnostics);
  }
}

async function findRoot(folder: string): Promise<string> {
  const hint = `Name the folder that holds ${MANIFEST}.`;
  const root = await realpath(folder).catch((cause: unknown) => {
    const fault =
      codeOf(cause) === 'ENOENT' ? 'does not exist' : `cannot be opened (${String(codeOf(cause))})`;
    throw new FareroError('usage', 'no-such-folder', `${folder} ${fault}.`, { hint, cause });
  });
  if ((await stat(root)).isDirectory()) return root;
  throw new FareroError('usage', 'no-such-folder', `${folder} is not a folder.`, { hint });
}

// Checked before the walk, so that a large folder named by mistake is refused at once.
async function requireManifest(root: string, formats: Formats): Promise<void> {
  const names = await readdir(root);
  const others = formats.map(({ manifest }) => manifest);
  if (names.includes(MANIFEST) || others.some((manifest) => existsSync(path.join(root, manifest)))) return;
  const misnamed = names.find((name) => name.toLowerCase().startsWith(MANIFEST));
  const list = formats.find(
    ({ collection }) => collection && existsSync(path.join(root, collection)),
  )?.collection;
  const fix = list
    ? `It is a marketplace. Name the folder of one plugin: ${list} gives each as its "source".`
    : misnamed === undefined
      ? 'Add one, or name the folder that holds it.'
      : `Rename ${misnamed}.`;
  const message = `The folder has no ${MANIFEST} at its top${others.map((manifest) => `, and no ${manifest}`).join('')}.`;
  throw invalidPackage([errorAt({ file: MANIFEST }, { code: 'missing-manifest', message, fix })]);
}
