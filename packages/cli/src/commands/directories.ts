import { signDirectory, type SignOptions } from '@farero/plugins';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { addedView, directoryList, searchView, signedView } from '../views/directories.ts';
import { withFarero } from './with-farero.ts';

export function add(name: string, url: string, given: Record<string, string>): Promise<Outcome> {
  const keys = Object.entries(given).map(([id, publicKey]) => ({ id, publicKey }));
  return withFarero(async ({ plugins }) => {
    const directory = await plugins.directories.add({ name, url, keys });
    return { fields: directory, ...addedView(name) };
  });
}

export function remove(name: string): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    await plugins.directories.remove(name);
    return { fields: { name }, stdout: [line(`Removed the directory ${name}`)] };
  });
}

export function list(): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const directories = await plugins.directories.list();
    return { fields: { directories }, ...directoryList(directories) };
  });
}

export function search(text: string): Promise<Outcome> {
  return withFarero(async (farero) => {
    const plugins = await farero.plugins.search(text);
    return { fields: { plugins }, ...searchView(plugins) };
  });
}

/** Needs no home folder, so it works in any build job. */
export async function sign(folder: string, options: SignOptions): Promise<Outcome> {
  const signed = await signDirectory(folder, options);
  return { fields: signed, ...signedView(signed, options.key) };
}
