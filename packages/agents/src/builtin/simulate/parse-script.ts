import { checkDocument, FareroError, formatDiagnostic, readDocument } from '@farero/base';
import type { Script } from './script.schema.ts';
import { isOutline, isScript } from './script.validators.ts';

/** Reads a simulation script, or refuses it with the line of each fault. */
export function parseScript(bytes: Uint8Array, file: string): Script {
  const outline = readDocument(bytes, isOutline, { file, comments: true });
  const script = outline.ok ? checkDocument(outline.document, isScript) : outline;
  if (script.ok) return script.value;

  const { diagnostics } = script;
  throw new FareroError('refused', 'invalid-script', diagnostics.map(formatDiagnostic).join('\n'), {
    hint: 'A script is {"roles": {"ROLE": [STEP, ...]}}. A step is one of say, call, wait, run, fail and usage.',
    details: { diagnostics },
  });
}
