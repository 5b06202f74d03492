import { warning } from '../views/diagnostics.ts';
import { line } from './blocks.ts';
import { stderr } from './channel.ts';

export function printNote(text: string): void {
  void stderr.print([line(text)]);
}

export function printWarning(text: string): void {
  void stderr.print([warning(text)]);
}
