import { pageWithin } from '@farero/base';
import { ToolRefusal } from './definition.ts';

interface Output {
  stdout: string;
  stderr: string;
}

/**
 * A page of a command's output, within `maxBytes`. Offsets count through stderr and then stdout, so that the reason for
 * a failure is on the first page.
 */
export function pageOfOutput(
  { stdout, stderr }: Output,
  from: number,
  maxBytes: number,
): Output & { nextOffset?: number } {
  const whole = stderr + stdout;
  if (from > whole.length) throw new ToolRefusal(`The offset must be from 0 to ${whole.length}.`);
  const { text, offset, nextOffset } = pageWithin(whole, from, maxBytes, maxBytes);
  const border = Math.max(0, stderr.length - offset);
  return { stdout: text.slice(border), stderr: text.slice(0, border), nextOffset };
}
