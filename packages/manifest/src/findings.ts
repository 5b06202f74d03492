import { toPointer, type Diagnostic, type JsonDocument, type JsonPath, type Rejected } from '@farero/base';
import type { Component } from './package.ts';

const MAX_ERRORS = 100;
const SKIPPED = { skill: 'skill', mcpServer: 'server', role: 'role', workflow: 'template' };

export interface Problem {
  code: string;
  message: string;
  fix: string;
}

export type Place = Pick<Diagnostic, 'file' | 'line' | 'pointer'>;

export function placeOf(document: JsonDocument, path: JsonPath): Place {
  const pointer = toPointer(path);
  return { file: document.file, line: document.lineOf(pointer), pointer };
}

export function errorAt(place: Place, problem: Problem): Diagnostic {
  return { severity: 'error', ...place, ...problem };
}

export function rejectAt(place: Place, problem: Problem): Rejected {
  return { ok: false, diagnostics: [errorAt(place, problem)] };
}

/** The diagnostics and components found so far while reading a package. */
export class Findings {
  readonly diagnostics: Diagnostic[] = [];
  readonly components: Component[] = [];
  #errors = 0;

  get failed(): boolean {
    return this.#errors > 0;
  }

  /** Whether further errors are dropped, so that callers can skip costly suggestions. */
  get isFull(): boolean {
    return this.#errors >= MAX_ERRORS;
  }

  add(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) {
      if (diagnostic.severity === 'error' && this.#errors++ >= MAX_ERRORS) continue;
      this.diagnostics.push(diagnostic);
    }
  }

  /** Returns a successful result. Of a rejected one, it records the diagnostics. */
  accept<Result extends { ok: true }>(result: Result | Rejected): Result | undefined {
    if (result.ok) return result;
    this.add(result.diagnostics);
    return undefined;
  }

  error(place: Place, problem: Problem): void {
    this.add([errorAt(place, problem)]);
  }

  warn(place: Place, problem: Problem): void {
    this.add([{ severity: 'warning', ...place, ...problem }]);
  }

  /** Records errors as warnings, adding their `consequence` to each message. */
  addAsWarnings(diagnostics: readonly Diagnostic[], consequence: string): void {
    this.add(diagnostics.map((d) => ({ ...d, severity: 'warning', message: `${d.message} ${consequence}` })));
  }

  skip(kind: keyof typeof SKIPPED, name: string, diagnostics: readonly Diagnostic[]): void {
    this.addAsWarnings(diagnostics, `The ${SKIPPED[kind]} is skipped.`);
    this.components.push({ kind, name, status: 'skipped', reason: diagnostics[0]?.message });
  }

  /** With a `reason`, the component is unavailable. */
  addComponent(kind: Component['kind'], name: string, reason?: string): void {
    if (reason === undefined) this.components.push({ kind, name, status: 'available' });
    else this.components.push({ kind, name, status: 'unavailable', reason });
  }
}
