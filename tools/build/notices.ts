import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

const packageFolder = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/;
const noticeFile = /^(licen[cs]e|copying|notice)/i;

/** The licence of each library that one of these files, given by absolute path, belongs to. */
export async function licenceNotices(files: readonly string[]): Promise<string> {
  const folders = new Set(files.flatMap((file) => packageFolder.exec(file) ?? []));
  const notices = new Set(await Promise.all([...folders].map(noticeOf)));
  const preface = 'The files in this folder include code from the libraries below.';
  return `${[preface, ...[...notices].sort()].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

async function noticeOf(folder: string): Promise<string> {
  const read = (file: string): Promise<string> => readFile(path.join(folder, file), 'utf8');
  const { name, version } = JSON.parse(await read('package.json')) as { name: string; version: string };
  const files = (await readdir(folder)).filter((file) => noticeFile.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but ${folder} has no licence file.`);
  const texts = await Promise.all(files.map(read));
  return [`${name} ${version}`, ...texts.map((text) => text.trim())].join('\n\n');
}
