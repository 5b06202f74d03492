import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, sep } from 'node:path';
import { isWithin } from '@farero/base';
import { ancestorsOf, namesIn, pathsIn, realPathOf } from '../paths.ts';

/** Whether a real path holds the files of many programs. */
export type IsShared = (path: string) => boolean;

const PROGRAM_FOLDER = /^(bin|sbin|shims|condabin)$/;

/** An allow-list, because tokens sit beside programs: `~/.cargo/credentials.toml`, `PREFIX/etc/npmrc`. */
const PREFIX_PARTS = /^(s?bin|lib(32|64|exec)?|include|share)$/;

interface InstallationKind {
  /** Paths that together only this kind has, and no ordinary repository. */
  markers: string[];
  /** The folders and files that it needs besides `PREFIX_PARTS`. */
  parts?: RegExp;
}

const MANAGER_PARTS = /^(shims|versions?|installs|plugins|\w+env\.d)$/;

const KINDS: InstallationKind[] = [
  { markers: ['pyvenv.cfg'], parts: /^pyvenv\.cfg$/ },
  { markers: ['conda-meta'], parts: /^(ssl|compiler_compat|.+-conda\w*-linux-gnu|.+-apple-darwin[\d.]*)$/ },
  // Go itself. The `src` and `pkg` of a GOPATH hold the person's repositories.
  { markers: ['pkg/tool', 'src/runtime'], parts: /^(api|go\.env|misc|pkg|src|VERSION)$/ },
  { markers: ['bin/java', 'release'], parts: /^(conf|jmods|jre|release)$/ },
  { markers: ['bin/m2.conf'], parts: /^boot$/ },
  // Version managers in the style of rbenv, of asdf, and nvm.
  { markers: ['libexec', 'versions'], parts: MANAGER_PARTS },
  { markers: ['shims', 'installs'], parts: MANAGER_PARTS },
  { markers: ['nvm.sh'] },
  { markers: ['Cellar'], parts: /^(Cellar|Caskroom|Homebrew|Library|opt)$/ },
];

/** Homebrew's programs find their certificates here, beside settings that may hold tokens. */
const CERTIFICATES = ['etc/ca-certificates', 'etc/openssl@3/cert.pem'];

const NODE_CODE = /\.([cm]?[jt]s|[jt]sx|node|wasm)$/;
const CODE = [NODE_CODE, /\.py$/, /\.rb$/, /\.p[lm]$/, /\.(ba|z)?sh$/];
const SHARED_LIBRARY = /\.(so(\.\d+)*|dylib)$/;

export function isProgramFolder(folder: string): boolean {
  return PROGRAM_FOLDER.test(basename(folder));
}

/** What the programs in `folder`, a real path such as `PREFIX/bin`, load from the folder above it. */
export function prefixParts(folder: string, isShared: IsShared): string[] {
  const prefix = dirname(folder);
  // `~/.local` is a prefix as well, though its `share` belongs to every program.
  if (!isProgramFolder(folder) || (isShared(prefix) && basename(prefix) !== '.local')) return [];
  const kinds = kindsOf(prefix);
  // The `lib` of a repository is its source code.
  const isSource = kinds.length === 0 && isInRepository(folder, isShared);
  const allowed = isSource ? [/^libexec$/] : [PREFIX_PARTS, ...kinds.flatMap(({ parts }) => parts ?? [])];
  const names = namesIn(prefix).filter((name) => allowed.some((parts) => parts.test(name)));
  return [...names, ...CERTIFICATES]
    .map((name) => join(prefix, name))
    .filter((path) => {
      const real = realPathOf(path);
      // A part may have moved to another disk, but a link named `lib` must not bring in `~/.ssh`.
      const isPart = real !== undefined && (isWithin(prefix, real) || basename(real) === basename(path));
      return isPart && !isShared(real);
    });
}

/** What the program at `file`, a real path, needs besides itself. */
export function installationOf(file: string, isShared: IsShared): string[] {
  const folder = dirname(file);
  const needsModules = NODE_CODE.test(file) || isInstalledModule(file) || !isProgramFolder(folder);
  const modules = needsModules ? moduleFolders(file) : [];
  if (isInstalledModule(file)) return modules;
  if (isProgramFolder(folder) && !isShared(folder)) {
    const parts = prefixParts(folder, isShared);
    // A repository's `bin` is not among its parts.
    if (parts.includes(folder)) return [...parts, ...modules];
    return [...parts, ...importsOf(file, isShared), ...modules];
  }
  const application = ancestorsOf(file).findLast(
    (above) => above.endsWith('.app') && existsSync(join(above, 'Contents/Info.plist')),
  );
  if (application !== undefined) return [application];
  const isChromium = existsSync(join(folder, 'icudtl.dat'));
  return isChromium && !isShared(folder) ? [folder] : [...importsOf(file, isShared), ...modules];
}

/** `file` is a real path. */
export function nodePackageOf(file: string, isShared: IsShared): string | undefined {
  const folder = ancestorsOf(file).find((above) => existsSync(join(above, 'package.json')));
  if (folder === undefined || isShared(folder)) return undefined;
  // nvm has a package.json of its own, far above each `bin/node`.
  const hasOwnPrefix = isProgramFolder(dirname(file)) && dirname(dirname(file)) !== folder;
  if (hasOwnPrefix && !NODE_CODE.test(file)) return undefined;
  return holdsRepositories(folder) && !isRepository(folder) ? undefined : folder;
}

export function isRepository(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

export function holdsRepositories(folder: string): boolean {
  return pathsIn(folder).some(isRepository);
}

/** A HOME under git does not count, and nor does the clone that a version manager or Homebrew installs into. */
function isInRepository(path: string, isShared: IsShared): boolean {
  const root = ancestorsOf(path).find(isRepository);
  return root !== undefined && !isShared(root) && kindsOf(root).length === 0;
}

function kindsOf(prefix: string): InstallationKind[] {
  return KINDS.filter(({ markers }) => markers.every((marker) => existsSync(join(prefix, marker))));
}

function isInstalledModule(file: string): boolean {
  return file.split(sep).includes('node_modules');
}

/** The `node_modules` folders in which Node would look. */
function moduleFolders(file: string): string[] {
  return ancestorsOf(file)
    .map((folder) => join(folder, 'node_modules'))
    .filter((folder) => basename(realPathOf(folder) ?? '') === 'node_modules');
}

/** The files beside a loose program that it may load: code in its own language, or a binary's libraries. */
function importsOf(file: string, isShared: IsShared): string[] {
  const folder = dirname(file);
  const language = CODE.find((extensions) => extensions.test(extname(file)));
  const siblings = namesIn(folder).filter(
    (name) => !name.startsWith('.') && (language ?? SHARED_LIBRARY).test(name),
  );
  // An unpacked compiler, such as Zig, has its library beside it.
  const isUnpacked = language === undefined && !isShared(folder) && !isInRepository(file, isShared);
  const paths = [...siblings, ...(isUnpacked ? ['lib'] : [])].map((name) => join(folder, name));
  // The nearest package.json says whether a `.js` file is a module.
  const manifests =
    language === NODE_CODE ? ancestorsOf(file).map((above) => join(above, 'package.json')) : [];
  return [...paths, ...manifests.filter((path) => existsSync(path)).slice(0, 1)].filter(
    (path) => dirname(realPathOf(path) ?? '') === dirname(path) && !isRepository(path),
  );
}
