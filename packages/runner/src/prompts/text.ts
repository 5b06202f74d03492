import { pageOf } from '@farero/base';

export function shorten(text: string, size: number): string {
  const page = pageOf(text, 0, size);
  return page.nextOffset === undefined ? text : `${page.text} […]`;
}

export function join(parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n\n');
}
