import type { Directory, ListedPackage, SignedIndex } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { cyan, dim, line, table, yellow } from '../output/blocks.ts';
import { commandLine, emptyList } from './next-steps.ts';
import { commandWords, localTime } from './words.ts';

export function addedView(name: string): Outcome {
  return {
    stdout: [line(`Added the directory ${name}`)],
    stderr: [line('See what it offers: ', cyan(commandLine('plugins search')))],
  };
}

export function directoryList(directories: Directory[]): Outcome {
  if (directories.length === 0) {
    return emptyList('No directories yet. Add one', 'plugins directory add NAME URL --key ID=KEY');
  }
  const rows = directories.map(({ name, url, keys }) => [name, url, keys.map(({ id }) => id).join(', ')]);
  return { stdout: [table(rows, { head: ['DIRECTORY', 'INDEX', 'KEYS'] })] };
}

export function searchView(found: ListedPackage[]): Outcome {
  if (found.length === 0) return { stderr: [line('No package was found.')] };
  const rows = found.map(({ name, version, source, description = '' }) => [
    name,
    version,
    source,
    dim(description),
  ]);
  return { stdout: [table(rows, { head: ['PACKAGE', 'VERSION', 'SOURCE', 'ABOUT'] })] };
}

export function signedView(signed: SignedIndex, keyFile: string): Outcome {
  const { path, url, key, keyCreated, expiresAt, entries } = signed;
  const rows = entries.map(({ name, version, withdrawn }) => [
    name,
    version,
    withdrawn ? yellow('withdrawn') : '',
  ]);
  const add = commandWords([
    'plugins',
    'directory',
    'add',
    'NAME',
    url,
    '--key',
    `${key.id}=${key.publicKey}`,
  ]);
  return {
    stdout: [line(`Signed ${path}, valid until ${localTime(expiresAt)}`), table(rows, { indent: 2 })],
    stderr: [
      ...(keyCreated ? [line(`Made the private key ${keyFile}. Keep it secret, and keep a copy.`)] : []),
      line('Once it is hosted, people add it with: ', cyan(`farero ${add}`)),
    ],
  };
}
