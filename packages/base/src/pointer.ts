import { shorten } from './diagnostic.ts';

/** The keys and indexes that lead from the top of a document to a value. */
export type JsonPath = readonly (string | number)[];

export function toPointer(path: JsonPath): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** How a message names a value: by its last key and any indexes after that, such as `models[0]`. */
export function nameOf(path: readonly string[]): string {
  const lastKey = path.findLastIndex((step) => !/^\d+$/.test(step));
  const indexes = path.slice(lastKey + 1).map((index) => `[${shorten(index)}]`);
  return shorten(path[lastKey] ?? 'The document') + indexes.join('');
}
