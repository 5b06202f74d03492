import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesIn } from '../paths.ts';

/** Only tools give a folder one of these names. */
const TOOL_FOLDER =
  /^(node_modules|bower_components|__pycache__|__pypackages__|.*\.egg-info|\.(tox|nox|pixi|gradle|next|nuxt|svelte-kit|astro|turbo|parcel-cache|nyc_output|dart_tool|zig-cache))$/;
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

/** Whether a folder in which git tracks nothing is one that a tool makes again, and so holds nobody's work. */
export function isRebuilt(folder: string, { ignored }: { ignored: boolean }): boolean {
  const name = basename(folder);
  if (TOOL_FOLDER.test(name) || existsSync(join(folder, 'CACHEDIR.TAG'))) return true;
  const files = ignored ? BESIDE.filter(([names]) => names.test(name)).map(([, file]) => file) : [];
  if (files.some((file) => namesIn(dirname(folder)).some((other) => file.test(other)))) return true;
  // `python -m venv .` and `cmake .` mark a project's own folder, which git does not ignore.
  return (ignored || /^\.?v?env$/.test(name)) && MARKERS.some((marker) => existsSync(join(folder, marker)));
}
