import { pageOf } from '@farero/base';

export function shorten(text: string, size: number): string {
  const page = pageOf(text, 0, size);
  return page.nextOffset === undefined ? text : `${page.text} […]`;
}

/** Joins the parts that are present, as paragraphs. */
export function join(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
