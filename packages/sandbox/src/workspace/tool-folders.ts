// Two questions are asked of what git ignores. Showing a path to a reader takes only a likely name: `toolFolderAt`.
// Letting it be lost takes more proof: `isRebuilt`.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesIn, statsOf } from '../paths.ts';

/** A build cannot do without `dependencies`. It makes its `output` again, but tests often expect that. */
export type ToolFolder = 'dependencies' | 'output';

/** Only tools give a folder one of these names. */
const RESERVED_NAMES = {
  dependencies: /^(node_modules|bower_components|__pypackages__|.*\.egg-info|\.(pixi|dart_tool))$/,
  output: /^\.(next|nuxt|svelte-kit|astro|gradle|tox|nox|zig-cache)$/,
  cache: /^(__pycache__|\.(turbo|parcel-cache|nyc_output))$/,
};
/** Tools use these names too, but so may a person. */
const USUAL_NAMES = {
  dependencies: /^(\.yarn|\.pnp\..*|\.?venv|vendor|deps|Pods)$/,
  output: /^(target|dist|[._]?build|out|lib|obj|generated|__generated__)$/,
};
/** Tools mark a virtual environment and a build folder with these. */
const MARKERS = ['pyvenv.cfg', 'CMakeCache.txt'];
/** An `out` or a `lib` may hold anything, unless it lies beside the file of a tool that writes there. */
const BESIDE: [folder: RegExp, file: RegExp][] = [
  [/^(dist|build|out|lib|coverage)$/, /^package\.json$/],
  [/^(dist|build)$/, /^(pyproject\.toml|setup\.py)$/],
  [/^target$/, /^(Cargo\.toml|pom\.xml|build\.sbt)$/],
  [/^build$/, /^(build\.gradle(\.kts)?|pubspec\.yaml)$/],
  [/^vendor$/, /^(go\.mod|composer\.json|Gemfile)$/],
  [/^(deps|_build)$/, /^(mix\.exs|rebar\.config|dune-project)$/],
  [/^(bin|obj)$/, /\.(cs|fs|vb)proj$/],
  [/^\.build$/, /^Package\.swift$/],
  [/^Pods$/, /^Podfile$/],
];

/** What a tool keeps at this path, judged by its name. Any other ignored path may hold a secret. */
export function toolFolderAt(path: string): ToolFolder | undefined {
  const isNamedAs = (kind: ToolFolder): boolean =>
    [RESERVED_NAMES, USUAL_NAMES].some((names) => names[kind].test(basename(path)));
  if (isNamedAs('dependencies') || existsSync(join(path, 'pyvenv.cfg'))) return 'dependencies';
  return isNamedAs('output') && statsOf(path)?.isDirectory() ? 'output' : undefined;
}

/** Whether a folder in which git tracks nothing is one that a tool makes again, and so holds nobody's work. */
export function isRebuilt(folder: string, { ignored }: { ignored: boolean }): boolean {
  const name = basename(folder);
  const isReserved = Object.values(RESERVED_NAMES).some((names) => names.test(name));
  if (isReserved || existsSync(join(folder, 'CACHEDIR.TAG'))) return true;
  const files = ignored ? BESIDE.filter(([names]) => names.test(name)).map(([, file]) => file) : [];
  if (files.some((file) => namesIn(dirname(folder)).some((other) => file.test(other)))) return true;
  // `python -m venv .` and `cmake .` mark a project's own folder, which git does not ignore.
  return (ignored || /^\.?v?env$/.test(name)) && MARKERS.some((marker) => existsSync(join(folder, marker)));
}
