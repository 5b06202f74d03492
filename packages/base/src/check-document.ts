import type { Validator } from './compile.ts';
import type { Rejected } from './diagnostic.ts';
import { own } from './own.ts';
import { parseDocument, type JsonDocument, type ParseOptions } from './parse-document.ts';
import { fromPointer } from './pointer.ts';
import { explainSchemaError } from './schema-error.ts';
import { narrowUnions } from './unions.ts';

export const MAX_DIAGNOSTICS = 100;
// Far more than MAX_DIAGNOSTICS, because a union's several errors make one diagnostic.
const MAX_ERRORS_READ = 10_000;

/** Parses a file's bytes and checks them against a schema. */
export function readDocument<T>(
  bytes: Uint8Array,
  validator: Validator<T>,
  options: ParseOptions,
): { ok: true; value: T; document: JsonDocument } | Rejected {
  const parsed = parseDocument(bytes, options);
  if (!parsed.ok) return parsed;
  const checked = checkDocument(parsed.document, validator);
  return checked.ok ? { ...checked, document: parsed.document } : checked;
}

/** Checks a document, or only its part at the pointer `at`. Gives the first 100 faults, in line order. */
export function checkDocument<T>(
  document: JsonDocument,
  validator: Validator<T>,
  at = '',
): { ok: true; value: T } | Rejected {
  const value = valueAt(document.value, at);
  if (validator(value)) return { ok: true, value };

  const diagnostics = narrowUnions(validator.errors?.slice(0, MAX_ERRORS_READ) ?? [])
    // A `propertyNames` error only repeats the error before it, which says what is wrong with the name.
    .filter(({ keyword }) => keyword !== 'propertyNames')
    .slice(0, MAX_DIAGNOSTICS)
    .map((error) => explainSchemaError({ ...error, instancePath: at + error.instancePath }))
    .map((problem) => ({
      severity: 'error' as const,
      file: document.file,
      line: document.lineOf(problem.pointer),
      ...problem,
    }))
    .sort((a, b) => a.line - b.line);
  return { ok: false, diagnostics };
}

function valueAt(root: unknown, pointer: string): unknown {
  return fromPointer(pointer).reduce<unknown>(
    (value, step) =>
      typeof value === 'object' && value !== null ? own(value as Record<string, unknown>, step) : undefined,
    root,
  );
}
