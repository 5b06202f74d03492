// Says whether dist/ is up to date. It compares contents, not times, since a build may overlap another or an edit.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/**
 * @typedef {object} Stamp
 * @property {string} sources The digest of the sources, taken before the build read them.
 * @property {boolean} release
 * @property {Record<string, string>} outputs The digest of each file written to `dist/`.
 */

const stampFile = 'node_modules/.cache/farero/build.json';

/**
 * @param {string} checkout
 * @param {{ release: boolean }} wanted
 * @returns {boolean}
 */
export function isBuilt(checkout, wanted) {
  const file = path.join(checkout, stampFile);
  if (!existsSync(file)) return false;
  /** @type {Stamp} */
  const { sources, release, outputs } = JSON.parse(readFileSync(file, 'utf8'));
  return (
    (release || !wanted.release) &&
    sources === digestSources(checkout) &&
    Object.entries(outputs).every(([name, hash]) => digestFile(path.join(checkout, 'dist', name)) === hash)
  );
}

/**
 * @param {string} checkout
 * @param {{ sources: string, release: boolean, files: { name: string, text: string }[] }} build
 * @returns {void}
 */
export function writeStamp(checkout, { sources, release, files }) {
  const outputs = Object.fromEntries(files.map(({ name, text }) => [name, digest(text)]));
  const file = path.join(checkout, stampFile);
  const draft = `${file}.${process.pid}`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(draft, JSON.stringify({ sources, release, outputs }));
  renameSync(draft, file);
}

/**
 * @param {string} checkout
 * @returns {string}
 */
export function digestSources(checkout) {
  const packages = readdirSync(path.join(checkout, 'packages')).map((name) => `packages/${name}`);
  const files = [
    ...['package.json', 'package-lock.json', 'tsconfig.base.json', 'tools/paths.mjs'],
    ...packages.map((folder) => `${folder}/package.json`),
    ...['tools/build', ...packages.map((folder) => `${folder}/src`)].flatMap((folder) =>
      listFiles(checkout, folder),
    ),
  ];
  const digests = files.sort().map((file) => [file, digestFile(path.join(checkout, file))]);
  // The build makes bytecode for the Node that runs it.
  return digest(JSON.stringify([process.version, digests]));
}

/**
 * @param {string} checkout
 * @param {string} folder
 * @returns {string[]} Paths from the checkout.
 */
function listFiles(checkout, folder) {
  if (!existsSync(path.join(checkout, folder))) return [];
  return readdirSync(path.join(checkout, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(checkout, path.join(entry.parentPath, entry.name)));
}

/**
 * @param {string} file
 * @returns {string | undefined}
 */
function digestFile(file) {
  return existsSync(file) ? digest(readFileSync(file)) : undefined;
}

/**
 * @param {string | Buffer} content
 * @returns {string}
 */
function digest(content) {
  return createHash('sha256').update(content).digest('hex');
}
