import {
  checkDocument,
  FareroError,
  formatDiagnostic,
  MAX_DIAGNOSTICS,
  readDocument,
  toPointer,
  type Diagnostic,
  type JsonDocument,
} from '@farero/base';
import type { Script } from './script.schema.ts';
import { isAnyStep, isOutline, isStep } from './script.validators.ts';

export function parseScript(bytes: Uint8Array, file: string): Script {
  const outline = readDocument(bytes, isOutline, { file, comments: true, maxValues: Infinity });
  const diagnostics = outline.ok ? checkSteps(outline.document, outline.value.roles) : outline.diagnostics;
  if (outline.ok && diagnostics.length === 0) return outline.value as Script;

  throw new FareroError('refused', 'invalid-script', diagnostics.map(formatDiagnostic).join('\n'), {
    hint: 'A script is {"roles": {"ROLE": [STEP, ...]}}. A step is one of say, call, wait, run, fail and usage.',
    details: { diagnostics },
  });
}

/** One step at a time, since a check of the whole script would collect every error before any is left out. */
function checkSteps(document: JsonDocument, roles: Record<string, unknown[]>): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const [role, steps] of Object.entries(roles)) {
    for (const [index, step] of steps.entries()) {
      if (isStep(step)) continue;
      const checked = checkDocument<unknown>(
        document,
        isAnyStep(step) ? isStep : isAnyStep,
        toPointer(['roles', role, index]),
      );
      if (!checked.ok) diagnostics.push(...checked.diagnostics);
      if (diagnostics.length >= MAX_DIAGNOSTICS) return diagnostics.slice(0, MAX_DIAGNOSTICS);
    }
  }
  return diagnostics;
}
